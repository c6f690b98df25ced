// A satin surface under a shadowed key light, a fill, a rim and the sky. Light adds up linearly; sRGB comes out.
uniform float tinted;
#ifdef VERTEX
uniform vec3 weight_map[9];
out vec3 place;
out vec3 facing;
out vec3 tint;

void main() {
    mat3x4 skin = skinning();
    place = vec4(vertex, 1.0) * skin;
    // Cofactors keep normals true where a joint is stretched.
    vec3 x = skin[0].xyz, y = skin[1].xyz, z = skin[2].xyz;
    facing = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    facing *= inversesqrt(max(dot(facing, facing), 1e-36));
    hand_on_paint();
    tint = color.rgb;
    if (tinted > 0.5) {
        float along = clamp(blended(3).x, 0.0, 1.0) * 8.0;
        int below = min(int(along), 7);
        tint = mix(weight_map[below], weight_map[below + 1], along - float(below));
    }
    gl_Position = camera * vec4(place, 1.0);
}
#else
uniform sampler2DShadow shadow_map;
uniform mat4 light;
uniform float light_radius;
uniform vec3 key;
uniform mat3 axes;  // the camera's right, up and back
uniform vec3 eye;
uniform float shadowed;
uniform float ghost;
in vec3 place;
in vec3 facing;
in vec3 tint;
out vec4 pixel;

float lit(vec3 normal) {
    // Looking up from a little off the surface keeps it from shadowing itself.
    vec3 at = (light * vec4(place + normal * light_radius * 0.014, 1.0)).xyz * 0.5 + vec3(0.5, 0.5, 0.497);
    const vec3 aside = vec3(0.0012, 0.0005, 0.0);
    return 0.5 * (texture(shadow_map, at + aside) + texture(shadow_map, at - aside));
}

// A least-squares fit to sRGB's curve, within half a level of 255. On a software rasteriser, pow is dear.
vec3 to_srgb(vec3 linear) {
    vec3 root = sqrt(linear);
    return max(-0.0498 * linear + 0.8170 * root + 0.3124 * sqrt(root) - 0.0800, 0.0);
}

void main() {
    vec4 coat = paint();
    vec3 albedo = tint * mix(coat.rgb, vec3(1.0), tinted);
    vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
    vec3 view = normalize(eye - place);
    float edge = 1.0 - clamp(dot(normal, view), 0.0, 1.0);
    float sun = max(dot(normal, key), 0.0) * mix(1.0, lit(normal), shadowed);
    float fill = max(dot(normal, axes * vec3(0.62, 0.05, 0.78)), 0.0);
    float rim = max(dot(normal, axes * vec3(0.74, 0.40, -0.54)) + 0.25, 0.0) * edge * edge;

    vec3 diffuse = mix(vec3(0.075, 0.072, 0.075), vec3(0.19, 0.21, 0.26), normal.y * 0.5 + 0.5)
        + sun * vec3(1.0, 0.94, 0.86) + fill * vec3(0.11, 0.13, 0.17);
    float glint = max(1.0 - 11.0 * (1.0 - dot(normal, normalize(key + view))), 0.0);
    float gloss = 0.12 * sun * glint * glint * glint;
    vec3 light_out = albedo * diffuse + gloss + rim * vec3(0.42, 0.52, 0.70) * (0.35 + 0.65 * albedo);
    // A shoulder, so that white paint keeps its shape where it would burn out.
    vec3 over = max(light_out - 0.7, 0.0);
    light_out += over * (0.3 / (0.3 + over) - 1.0);

    float opacity = coat.a * mix(1.0, 0.14 + 0.5 * edge * edge, ghost);
    pixel = vec4(to_srgb(light_out), 1.0) * opacity;
}
#endif
