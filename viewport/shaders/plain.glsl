// The paint of a mesh with no texture and no alpha.
#ifdef VERTEX
void hand_on_paint() {}
#else
vec4 paint() {
    return vec4(1.0);
}
#endif
