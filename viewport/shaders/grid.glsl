// The ground's grid, and the haze over it. Lengths are in grid cells, from the point on the ground under the camera's
// target. Colours are sRGB.
#ifdef FRAGMENT
uniform vec2 shift;     // where that point lies in the grid's pattern, which repeats every ten cells
uniform vec2 origin;    // of the world
uniform float reach;    // where the ground is half lost in the haze
uniform float line_width;
uniform float grid;
uniform vec3 background;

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

vec3 ruled(vec2 place, float strength) {
    vec2 across = dFdx(place), up = dFdy(place);
    vec2 pixels_per_cell = inversesqrt(across * across + up * up + 1e-12) / line_width;
    vec2 cell = place + shift;
    float ink = max(0.38 * lines(cell, pixels_per_cell, 1.0), 0.62 * lines(cell, pixels_per_cell, 10.0));
    vec3 ground = mix(FLOOR, LINE, grid * strength * ink);
    vec2 on_axis = 0.75 * grid * strength * clamp(1.25 - abs(place - origin) * pixels_per_cell, 0.0, 1.0);
    return mix(mix(ground, X_AXIS, on_axis.y), Z_AXIS, on_axis.x);
}

float clearness(vec2 place) {
    float far = dot(place, place) / (reach * reach);
    return 1.0 / (1.0 + far * (2.0 + far));
}

// The line of sight rises by `climb` for each unit of depth.
vec4 hazed(vec3 ground, float clear, float climb, vec2 on_screen) {
    vec3 sky = mix(HAZE, background, clamp(climb * 4.0, 0.0, 1.0));
    return vec4(mix(sky, ground, clear) * (1.0 - 0.07 * dot(on_screen, on_screen)), 1.0);
}
#endif
