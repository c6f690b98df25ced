// A line just outside what a mask covers.
#ifdef FRAGMENT
uniform sampler2D layer;
uniform vec2 reach;
uniform vec3 color;
in vec2 screen;
out vec4 pixel;

void main() {
    vec2 at = screen * 0.5 + 0.5, aside = vec2(1.0, 0.0);
    float around = 0.0;
    for (int tap = 0; tap < 8; ++tap) {
        around += textureLod(layer, at + aside * reach, 0.0).a;
        aside = vec2(aside.x - aside.y, aside.x + aside.y) * 0.70710678;
    }
    pixel = vec4(color, 1.0) * mix(min(around * 0.7, 1.0), 0.1, textureLod(layer, at, 0.0).a);
}
#endif
