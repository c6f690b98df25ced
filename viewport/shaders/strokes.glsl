// An overlay's faces and lines. A line is a rectangle in which a capsule is inked.
#ifdef VERTEX
layout(location = 0) in vec4 corner;
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 stroke;  // pixels along and across the line, its length and half its width
out vec4 ink;
out vec4 within;

void main() {
    ink = color;
    within = stroke;
    gl_Position = corner;
}
#else
uniform float pixel_ratio;
in vec4 ink;
in vec4 within;
out vec4 pixel;

void main() {
    float away = length(vec2(within.x - clamp(within.x, 0.0, within.z), within.y));
    pixel = vec4(ink.rgb, 1.0) * ink.a * clamp((within.w - away) * pixel_ratio + 0.5, 0.0, 1.0);
}
#endif
