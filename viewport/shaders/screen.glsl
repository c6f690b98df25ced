// One triangle over the whole picture.
#ifdef VERTEX
layout(location = 0) in vec2 corner;
out vec2 screen;

void main() {
    screen = corner;
    gl_Position = vec4(corner, 0.0, 1.0);
}
#endif
