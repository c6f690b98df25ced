// Linear blend skinning. Each joint has four rows: three of its matrix, then its weight in a mask.
// Copies that are drawn in one call follow each other, and the fourth row of each one's first joint is its note.
#ifdef VERTEX
uniform samplerBuffer joint_rows;
uniform int rows_each;
// After one idle row, each vertex's influences beyond its first four: by turns, four joints and their weights.
uniform samplerBuffer influences;
uniform int further_sets;
uniform mat4 camera;
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 joints;
layout(location = 3) in vec4 weights;
layout(location = 4) in vec4 color;
layout(location = 5) in vec2 uv;
// A see-through skin is drawn by two programs, whose depths must agree exactly.
invariant gl_Position;

vec4 blend_of_four(int row, vec4 four, vec4 shares) {
    ivec4 at = ivec4(four) * 4 + (gl_InstanceID * rows_each + row);
    return shares.x * texelFetch(joint_rows, at.x) + shares.y * texelFetch(joint_rows, at.y)
        + shares.z * texelFetch(joint_rows, at.z) + shares.w * texelFetch(joint_rows, at.w);
}

vec4 blended(int row) {
    vec4 sum = blend_of_four(row, joints, weights);
    for (int set = 0; set < further_sets; set++) {
        int at = 1 + 2 * (gl_VertexID * further_sets + set);
        sum += blend_of_four(row, texelFetch(influences, at), texelFetch(influences, at + 1));
    }
    return sum;
}

vec4 note() {
    return texelFetch(joint_rows, gl_InstanceID * rows_each + 3);
}

// Its columns are the matrix's rows, so a point goes on its left.
mat3x4 skinning() {
    return mat3x4(blended(0), blended(1), blended(2));
}
#endif
