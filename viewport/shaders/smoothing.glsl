// Copies a picture, blurring along its edges to hide their steps. It costs far less than more samples would.
#ifdef FRAGMENT
uniform sampler2D layer;
in vec2 screen;
out vec4 pixel;

float brightness(vec2 at) {
    return dot(textureLod(layer, at, 0.0).rgb, vec3(0.3, 0.6, 0.1));
}

void main() {
    vec2 at = screen * 0.5 + 0.5, side = 1.0 / vec2(textureSize(layer, 0));
    vec2 rising = 0.5 * side, falling = vec2(rising.x, -rising.y);
    float up = brightness(at + rising) - brightness(at - rising);
    float down = brightness(at + falling) - brightness(at - falling);
    vec2 along = vec2(down - up, up + down);
    along *= 0.75 * side / (max(abs(along.x), abs(along.y)) + 0.03);
    pixel = 0.5 * (textureLod(layer, at + along, 0.0) + textureLod(layer, at - along, 0.0));
}
#endif
