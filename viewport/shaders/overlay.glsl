// Lays a picture with premultiplied alpha over the framebuffer, pixel for pixel.
#ifdef FRAGMENT
uniform sampler2D layer;
out vec4 pixel;

void main() {
    pixel = texelFetch(layer, ivec2(gl_FragCoord.xy), 0);
}
#endif
