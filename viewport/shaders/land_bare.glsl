// The ground itself. Beyond the rectangle it fades into the backdrop.
#ifdef FRAGMENT
uniform vec3 background;
uniform vec4 grid;  // its shift, 1 over its spacing, and its strength
uniform vec2 fading;  // over the rectangle's sides

void main() {
    vec2 beyond = max(abs(mapped.xy - 0.5) - 0.5, 0.0) * fading;
    float clear = max(1.0 - dot(beyond, beyond), 0.0);
    pixel = vec4(mix(background, daylight() + grid.w * ruled((spot + grid.xy) * grid.z), clear * clear), 1.0);
}
#endif
