// A scene's light. It is worked out at the vertices, both in the sun and out of it, so that a pixel need only choose.
#ifdef VERTEX
uniform mat4 light;
uniform vec3 sun;
uniform float texel;  // metres across one of the shadow map's
out vec3 in_sun;
out vec3 in_shade;
out vec3 in_map;

vec3 shown(vec3 linear) {
    vec3 over = max(linear - 0.7, 0.0);
    return pow(linear + over * (0.3 / (0.3 + over) - 1.0), vec3(1.0 / 2.2));
}

void shine(vec3 place, vec3 normal, vec3 albedo) {
    vec3 sky = mix(vec3(0.30, 0.255, 0.20), vec3(0.36, 0.38, 0.45), normal.y * 0.5 + 0.5)
        + max(dot(normal, vec3(0.86, 0.1, 0.5)), 0.0) * vec3(0.15, 0.15, 0.16);
    in_shade = shown(albedo * sky);
    in_sun = shown(albedo * (sky + max(dot(normal, sun), 0.0) * vec3(0.86, 0.79, 0.66)));
    // Looking up from a little off the surface keeps it from shadowing itself.
    in_map = (light * vec4(place + (2.2 * normal + sun) * texel, 1.0)).xyz * 0.5 + 0.5;
}
#else
uniform sampler2DShadow shadow_map;
in vec3 in_sun;
in vec3 in_shade;
in vec3 in_map;

float sunny() {
    vec3 at = vec3(in_map.xy, min(in_map.z, 0.999));
#ifdef SOFT
    const vec3 aside = vec3(0.0007, 0.0003, 0.0), across = vec3(-aside.y, aside.xz);
    float lit = 0.25 * (textureLod(shadow_map, at + aside, 0.0) + textureLod(shadow_map, at - aside, 0.0)
        + textureLod(shadow_map, at + across, 0.0) + textureLod(shadow_map, at - across, 0.0));
#else
    float lit = textureLod(shadow_map, at, 0.0);
#endif
    vec2 off = abs(in_map.xy - 0.5);
    return max(lit, clamp(max(off.x, off.y) * 100.0 - 48.8, 0.0, 1.0));
}

vec3 shone() {
    return mix(in_shade, in_sun, sunny());
}
#endif
