// Uneven ground, lit by the key light, which fades into the backdrop before its edge.
#ifdef VERTEX
uniform mat4 camera;
uniform vec3 offset;  // of the mesh, from the camera's target
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
out vec3 place;
out vec3 facing;
out vec4 clip;

void main() {
    place = corner + offset;
    facing = normal;
    gl_Position = clip = camera * vec4(place, 1.0);
}
#else
uniform vec3 key;
uniform float cell;
uniform float rim;
uniform float rise;  // of the eye, over the target
uniform float underfoot;  // the height of the ground about the subject, over the target
uniform float brink;
in vec3 place;
in vec3 facing;
in vec4 clip;
out vec4 pixel;

void main() {
    vec2 spot = place.xz / cell;
    vec3 normal = normalize(facing);
    // Level ground keeps the floor's own colour, and a step's face is darker from every side.
    float shade = 1.0 + 0.62 * (dot(normal, key) - key.y) - 0.12 * (1.0 - normal.y);
    shade += clamp(0.2 * (place.y - underfoot) / cell, -0.15, 0.2);
    vec3 ground = brink > 0.5 ? 0.9 * LINE : ruled(spot, step(0.3, normal.y)) * max(shade, 0.5);
    float clear = clearness(spot * 0.7) * (1.0 - smoothstep(0.6 * rim, rim, length(place.xz)));
    pixel = hazed(ground, clear, (place.y - rise) / clip.w, clip.xy / clip.w);
}
#endif
