// The backdrop and, if the ground is level, an endless grid.
#ifdef FRAGMENT
uniform mat3 rays;  // from (x, y, 1) on the screen to a direction in the world
uniform vec3 eye;
uniform float level;
in vec2 screen;
out vec4 pixel;

void main() {
    vec3 ray = rays * vec3(screen, 1.0);
    float toward = max(-ray.y * sign(eye.y), 1e-5);
    vec2 place = eye.xz + ray.xz * (abs(eye.y) / toward);
    pixel = hazed(ruled(place, 1.0), level * smoothstep(0.0, 0.06, toward) * clearness(place), ray.y, screen);
}
#endif
