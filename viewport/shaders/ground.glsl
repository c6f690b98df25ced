// The backdrop and an endless grid. Lengths are in grid cells, from the point on the ground under the camera's
// target. Colours are sRGB.
#ifdef FRAGMENT
uniform mat3 rays;      // from (x, y, 1) on the screen to a direction in the world
uniform vec3 eye;
uniform vec2 shift;     // where that point lies in the grid's pattern, which repeats every ten cells
uniform vec2 origin;    // of the world
uniform float reach;    // where the ground is half lost in the haze
uniform float line_width;
uniform float grid;
uniform vec3 background;
in vec2 screen;
out vec4 pixel;

const vec3 HAZE = vec3(0.165, 0.178, 0.208);
const vec3 FLOOR = vec3(0.285, 0.302, 0.340);
const vec3 LINE = vec3(0.60, 0.63, 0.69);
const vec3 X_AXIS = vec3(0.78, 0.36, 0.38);
const vec3 Z_AXIS = vec3(0.36, 0.54, 0.84);

// How much of a pixel the lines cover. They fade out before they are close enough to shimmer.
float lines(vec2 place, vec2 pixels_per_cell, float spacing) {
    vec2 apart = pixels_per_cell * spacing;
    vec2 away = abs(fract(place / spacing + 0.5) - 0.5) * apart;
    vec2 cover = clamp(1.1 - away, 0.0, 1.0) * clamp(apart / 12.0 - 0.2, 0.0, 1.0);
    return max(cover.x, cover.y);
}

void main() {
    vec3 ray = rays * vec3(screen, 1.0);
    float toward = max(-ray.y * sign(eye.y), 1e-5);
    vec2 place = eye.xz + ray.xz * (abs(eye.y) / toward);
    vec2 across = dFdx(place), up = dFdy(place);
    vec2 pixels_per_cell = inversesqrt(across * across + up * up + 1e-12) / line_width;

    float far = dot(place, place) / (reach * reach);
    float clear = smoothstep(0.0, 0.06, toward) / (1.0 + far * (2.0 + far));
    vec2 cell = place + shift;
    float ink = max(0.38 * lines(cell, pixels_per_cell, 1.0), 0.62 * lines(cell, pixels_per_cell, 10.0));
    vec3 ground = mix(FLOOR, LINE, grid * ink);
    vec2 on_axis = 0.75 * grid * clamp(1.25 - abs(place - origin) * pixels_per_cell, 0.0, 1.0);
    ground = mix(mix(ground, X_AXIS, on_axis.y), Z_AXIS, on_axis.x);

    vec3 sky = mix(HAZE, background, clamp(ray.y * 4.0, 0.0, 1.0));
    pixel = vec4(mix(sky, ground, clear) * (1.0 - 0.07 * dot(screen, screen)), 1.0);
}
#endif
