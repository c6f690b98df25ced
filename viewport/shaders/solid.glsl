// An object in the sun. Its colour's alpha is how far it replaces the form's own.
#ifdef VERTEX
uniform vec3 eye;
uniform float two_sided;
out float height;

void main() {
    vec3 place = placed(), out_of = facing();
    if (two_sided * dot(out_of, normalize(eye - place)) < -0.2) out_of = -out_of;
    shine(place, out_of, mix(own_color, color.rgb, color.a));
    height = size.w + turned(vertex * size.xyz).y + max(out_of.y, 0.0);
}
#else
in float height;
out vec4 pixel;

void main() {
    // The ground keeps some of the sky from the foot of a wall.
    float low = 1.0 - clamp(height * 0.7, 0.0, 1.0);
    pixel = vec4(shone() * (1.0 - 0.2 * low * low), 1.0);
}
#endif
