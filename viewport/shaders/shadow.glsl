// The figure's shadow on the ground.
#ifdef VERTEX
uniform mat4 camera;
uniform mat4 light;
layout(location = 0) in vec3 corner;
out vec3 in_map;

void main() {
    in_map = (light * vec4(corner, 1.0)).xyz * 0.5 + 0.5;
    gl_Position = camera * vec4(corner, 1.0);
}
#else
uniform sampler2DShadow shadow_map;
in vec3 in_map;
out vec4 pixel;

const int TAPS = 8;
const float GOLDEN_ANGLE = 2.39996323;
const float SOFTNESS = 0.009;  // of the map's width

void main() {
    // The ground may lie beyond the map's far side, where all that the map holds is in front of it.
    float depth = min(in_map.z, 0.999);
    float lit = 0.0;
    for (int tap = 0; tap < TAPS; ++tap) {
        float angle = float(tap) * GOLDEN_ANGLE;
        vec2 aside = SOFTNESS * sqrt((float(tap) + 0.5) / float(TAPS)) * vec2(cos(angle), sin(angle));
        lit += texture(shadow_map, vec3(in_map.xy + aside, depth));
    }
    pixel = vec4(0.02, 0.025, 0.045, 1.0) * 0.55 * (1.0 - lit / float(TAPS));
}
#endif
