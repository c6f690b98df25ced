// A scene's ground, for the shaders of what lies on it. Lengths are metres from the camera's target.
#ifdef VERTEX
uniform mat4 camera;
uniform vec3 offset;
uniform vec3 albedo;
uniform vec4 shelter_window;  // the corner of its picture, and 1 over its sides
uniform mat3 to_patch;        // from (x, z, 1) to a rectangle that runs from 0 to 1
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
out vec2 spot;
out vec4 mapped;

void main() {
    vec3 place = corner + offset;
    spot = place.xz;
    mapped = vec4((to_patch * vec3(spot, 1.0)).xy, (spot - shelter_window.xy) * shelter_window.zw);
    shine(place, normal, albedo);
    gl_Position = camera * vec4(place, 1.0);
}
#else
uniform sampler2D shelter;  // how much of the sky the objects nearby hide
in vec2 spot;
in vec4 mapped;
out vec4 pixel;

vec3 daylight() {
    return shone() * (1.0 - 0.42 * textureLod(shelter, mapped.zw, 0.0).r);
}

// How much of this pixel the rectangle covers.
float covered() {
    vec2 inside = clamp((0.5 - abs(mapped.xy - 0.5)) / fwidth(mapped.xy) + 0.5, 0.0, 1.0);
    return inside.x * inside.y;
}

// How much of this pixel lines cover, which lie where `cells` is whole. They fade before they shimmer.
float ruled(vec2 cells) {
    vec2 apart = 1.0 / max(fwidth(cells), 1e-6);
    vec2 cover = clamp(1.0 - abs(fract(cells + 0.5) - 0.5) * apart, 0.0, 1.0) * clamp(apart / 12.0 - 0.3, 0.0, 1.0);
    return max(cover.x, cover.y);
}
#endif
