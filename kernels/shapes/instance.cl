// The transforms of instances.

INLINE void instance_to_mesh(const Scene *scene, Uints index, Vec4 rows[3]) {
#pragma unroll
    for (int i = 0; i < 3; i++)
        rows[i] = LOAD_VEC4(scene->instances, index, to_mesh[i]);
}

INLINE void instance_to_scene(const Scene *scene, Uints index, Vec4 rows[3]) {
#pragma unroll
    for (int i = 0; i < 3; i++)
        rows[i] = LOAD_VEC4(scene->instances, index, to_scene[i]);
}

INLINE Vec instance_vector(const Vec4 rows[3], Vec v) {
    return vec(vec_dot(rows[0].xyz, v), vec_dot(rows[1].xyz, v), vec_dot(rows[2].xyz, v));
}

INLINE Vec instance_point(const Vec4 rows[3], Vec p) {
    return add(instance_vector(rows, p), vec(rows[0].w, rows[1].w, rows[2].w));
}
