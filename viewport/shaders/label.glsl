// Text on a dark plate that fills the viewport.
#ifdef FRAGMENT
uniform sampler2D letters;
uniform vec3 color;
in vec2 screen;
out vec4 pixel;

void main() {
    float ink = textureLod(letters, screen * vec2(0.5, -0.5) + 0.5, 0.0).r;
    pixel = mix(vec4(0.05, 0.055, 0.07, 0.72), vec4(color, 1.0), ink);
}
#endif
