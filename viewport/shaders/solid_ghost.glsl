// A remembered object, like glass. Its colour is sRGB.
#ifdef VERTEX
uniform vec3 eye;
out vec4 glass;

void main() {
    vec3 place = placed(), out_of = facing();
    float edge = 1.0 - abs(dot(out_of, normalize(eye - place)));
    glass = vec4(color.rgb * (0.8 + 0.2 * out_of.y), 1.0) * color.a * (0.5 + 0.4 * edge * edge);
}
#else
in vec4 glass;
out vec4 pixel;

void main() {
    pixel = glass;
}
#endif
