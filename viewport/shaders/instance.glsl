// One form, drawn once for each row of a table of things.
#ifdef VERTEX
uniform mat4 camera;
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 own_color;
layout(location = 3) in vec3 base;
layout(location = 4) in vec4 size;  // and how far that base is over the ground
layout(location = 5) in vec4 color;
layout(location = 6) in vec4 rotation;
// A ghost is drawn by two programs, whose depths must agree exactly.
invariant gl_Position;

vec3 turned(vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

vec3 placed() {
    vec3 place = base + turned(vertex * size.xyz);
    gl_Position = camera * vec4(place, 1.0);
    return place;
}

vec3 facing() {
    return normalize(turned(normal / size.xyz));
}
#endif
