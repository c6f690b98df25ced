// The paint of a mesh with a texture or an alpha: what its colour is multiplied by, and how much it covers.
#ifdef VERTEX
out vec3 spot;

void hand_on_paint() {
    spot = vec3(uv, color.a);
}
#else
uniform sampler2D picture;
uniform vec3 alphas;  // the least that is drawn, the least that is not, and 1 if alpha shows through
in vec3 spot;

vec4 paint() {
    vec4 texel = texture(picture, spot.xy);
    float alpha = texel.a * spot.z;
    if (alpha < alphas.x || alpha >= alphas.y) discard;
    return vec4(texel.rgb, mix(1.0, alpha, alphas.z));
}
#endif
