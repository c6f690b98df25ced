// Depth alone.
#ifdef VERTEX
void main() {
    hand_on_paint();
    gl_Position = camera * vec4(vec4(vertex, 1.0) * skinning(), 1.0);
}
#else
void main() {
    paint();
}
#endif
