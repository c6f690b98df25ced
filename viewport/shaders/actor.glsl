// A skin in the sun.
#ifdef VERTEX
uniform vec4 dye;  // a colour, and how far it replaces the skin's own hue
uniform vec3 eye;
layout(location = 6) in float undyed;

void main() {
    mat3x4 skin = skinning();
    vec3 place = vec4(vertex, 1.0) * skin;
    vec3 x = skin[0].xyz, y = skin[1].xyz, z = skin[2].xyz;
    vec3 facing = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    facing *= inversesqrt(max(dot(facing, facing), 1e-36));
    if (dot(facing, normalize(eye - place)) < -0.4) facing = -facing;
    hand_on_paint();
    vec3 dyed = dye.rgb * min(1.5 * dot(color.rgb, vec3(0.3, 0.6, 0.1)), 1.1);
    shine(place, facing, mix(color.rgb, dyed, dye.a * (1.0 - undyed)));
    gl_Position = camera * vec4(place, 1.0);
}
#else
out vec4 pixel;

void main() {
    vec4 coat = paint();
    pixel = vec4(shone() * sqrt(coat.rgb), 1.0) * coat.a;
}
#endif
