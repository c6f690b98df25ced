// Lays a picture with premultiplied alpha over the framebuffer.
#ifdef FRAGMENT
uniform sampler2D layer;
in vec2 screen;
out vec4 pixel;

void main() {
    pixel = textureLod(layer, screen * 0.5 + 0.5, 0.0);
}
#endif
