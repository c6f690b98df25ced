// A map on the ground. It takes only a hint of the shadows, so that its colours can be read off a legend.
#ifdef FRAGMENT
uniform sampler2D chart;

void main() {
    vec4 ink = textureLod(chart, mapped.xy, 0.0) * covered();
    pixel = vec4(ink.rgb * min(0.78 + 0.26 * daylight().g, 1.0), ink.a);
}
#endif
