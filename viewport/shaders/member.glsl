// One of a crowd, in the lights of a lone figure but lit at its vertices. Its note starts with a dye, or with -1.
#ifdef VERTEX
uniform vec3 key;
uniform vec3 eye;
uniform mat3 axes;  // the camera's right, up and back
layout(location = 6) in float undyed;
out vec3 shade;

void main() {
    mat3x4 skin = skinning();
    vec3 place = vec4(vertex, 1.0) * skin;
    vec3 x = skin[0].xyz, y = skin[1].xyz, z = skin[2].xyz;
    vec3 facing = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    facing *= inversesqrt(max(dot(facing, facing), 1e-36));
    float toward = dot(facing, normalize(eye - place));
    if (toward < -0.4) facing = -facing;
    hand_on_paint();

    vec3 dye = note().rgb;
    vec3 dyed = dye * min(1.5 * dot(color.rgb, vec3(0.3, 0.6, 0.1)), 1.1);
    vec3 albedo = mix(color.rgb, dyed, step(0.0, dye.r) * (1.0 - undyed));
    float edge = 1.0 - abs(toward);
    float rim = max(dot(facing, axes * vec3(0.74, 0.40, -0.54)) + 0.25, 0.0) * edge * edge;
    vec3 diffuse = mix(vec3(0.11, 0.105, 0.11), vec3(0.22, 0.24, 0.29), facing.y * 0.5 + 0.5)
        + max(dot(facing, key), 0.0) * vec3(1.0, 0.94, 0.86)
        + max(dot(facing, axes * vec3(0.62, 0.05, 0.78)), 0.0) * vec3(0.14, 0.16, 0.20);
    shade = albedo * diffuse + rim * vec3(0.42, 0.52, 0.70) * (0.15 + 0.65 * albedo);
    gl_Position = camera * vec4(place, 1.0);
}
#else
in vec3 shade;
out vec4 pixel;

void main() {
    vec4 coat = paint();
    pixel = vec4(sqrt(min(shade * coat.rgb, 1.0)), 1.0) * coat.a;
}
#endif
