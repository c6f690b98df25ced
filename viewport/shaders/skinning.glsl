// Linear blend skinning. Each joint has four rows: three of its matrix, then its weight in a mask.
#ifdef VERTEX
uniform samplerBuffer joint_rows;
uniform mat4 camera;
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 joints;
layout(location = 3) in vec4 weights;
layout(location = 4) in vec3 color;
// A see-through skin is drawn by two programs, whose depths must agree exactly.
invariant gl_Position;

vec4 blended(int row) {
    ivec4 at = ivec4(joints) * 4 + row;
    return weights.x * texelFetch(joint_rows, at.x) + weights.y * texelFetch(joint_rows, at.y)
        + weights.z * texelFetch(joint_rows, at.z) + weights.w * texelFetch(joint_rows, at.w);
}

// Its columns are the matrix's rows, so a point goes on its left.
mat3x4 skinning() {
    return mat3x4(blended(0), blended(1), blended(2));
}
#endif
