// A ribbon with smooth edges.
#ifdef VERTEX
uniform mat4 camera;
layout(location = 0) in vec3 corner;
layout(location = 1) in vec2 side_and_opacity;
out float side;
out float opacity;

void main() {
    side = side_and_opacity.x;
    opacity = side_and_opacity.y;
    gl_Position = camera * vec4(corner, 1.0);
}
#else
uniform vec3 color;
in float side;
in float opacity;
out vec4 pixel;

void main() {
    // The ink takes the middle half, which leaves room for its edge to fade across a pixel.
    float blur = clamp(fwidth(side), 1e-4, 1.0);
    pixel = vec4(color, 1.0) * 0.85 * opacity * clamp((0.5 - abs(side)) / blur + 0.5, 0.0, 1.0);
}
#endif
