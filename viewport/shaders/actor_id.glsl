// A skin in one flat colour.
#ifdef VERTEX
void main() {
    hand_on_paint();
    gl_Position = camera * vec4(vec4(vertex, 1.0) * skinning(), 1.0);
}
#else
uniform vec4 code;
out vec4 pixel;

void main() {
    paint();
    pixel = code;
}
#endif
