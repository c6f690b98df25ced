// The shadow of one of a crowd, on a level at the height that ends its note.
#ifdef VERTEX
uniform vec3 key;
uniform vec3 eye;

void main() {
    vec3 place = vec4(vertex, 1.0) * skinning();
    float over = place.y - note().w;
    hand_on_paint();
    vec3 fallen = place - key * (over / key.y);
    // It comes toward the eye, where it looks the same, so that a slope doesn't bury it.
    vec3 ray = eye - fallen;
    gl_Position = camera * vec4(fallen + ray * min((0.5 + 2.0 * abs(over)) / length(ray), 0.5), 1.0);
}
#else
out vec4 pixel;

void main() {
    paint();
    pixel = vec4(0.02, 0.025, 0.045, 1.0) * 0.42;
}
#endif
