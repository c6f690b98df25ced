// A coloured floor.
#ifdef FRAGMENT
uniform vec3 tiles;  // how many along each side, and how dark their joints are

void main() {
    pixel = vec4(daylight() * (1.0 - tiles.z * ruled(mapped.xy * tiles.xy)), 1.0) * covered();
}
#endif
