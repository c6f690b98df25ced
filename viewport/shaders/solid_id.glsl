// An object in one flat colour.
#ifdef VERTEX
flat out vec4 code;

void main() {
    placed();
    code = color;
}
#else
flat in vec4 code;
out vec4 pixel;

void main() {
    pixel = code;
}
#endif
