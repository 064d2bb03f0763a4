// Blender's FBX gives a shape key no normals, and the mesh's own would shade it as if unmoved.
#include "import/assimp/reader.h"

#include <stdlib.h>

// Assimp has a vertex for each corner. Those of one place and normal are shaded as one.
typedef struct {
    struct aiVector3D place_and_normal[2];
    unsigned vertex;
    Vec3 normals[2]; // of the faces around it, before and after
} Corner;

static int compare_corners(const void *a, const void *b) {
    return memcmp(a, b, offsetof(Corner, vertex));
}

// Weighted by angle, as Blender does.
static void add_face(const struct aiMesh *given, const unsigned *face, const float *shifts,
                     Corner *corners) {
    for (size_t after = 0; after < 2; after++) {
        Vec3 points[3];
        for (size_t i = 0; i < 3; i++) {
            const float *shift = shifts + 3 * (size_t)face[i];
            points[i] = vec3_step(widen(given->mVertices[face[i]]),
                                  vec3(shift[0], shift[1], shift[2]), (double)after);
        }
        for (size_t i = 0; i < 3; i++) {
            const Vec3 u = vec3_sub(points[(i + 1) % 3], points[i]);
            const Vec3 v = vec3_sub(points[(i + 2) % 3], points[i]);
            const double size = vec3_length(vec3_cross(u, v));
            Vec3 *sum = &corners[face[i]].normals[after];
            if (size > 0)
                *sum = vec3_step(*sum, vec3_cross(u, v), atan2(size, vec3_dot(u, v)) / size);
        }
    }
}

bool derive_normal_shifts(const struct aiMesh *given, const float *position_shifts, float *shifts,
                          Error *error) {
    const size_t count = given->mNumVertices;
    Corner *corners = calloc(count + 1, sizeof *corners);
    if (!corners)
        return FAIL_NO_MEMORY(error);
    for (unsigned v = 0; v < count; v++)
        corners[v] = (Corner){{given->mVertices[v], given->mNormals[v]}, v};
    for (unsigned f = 0; f < given->mNumFaces; f++) {
        if (given->mFaces[f].mNumIndices == 3)
            add_face(given, given->mFaces[f].mIndices, position_shifts, corners);
    }
    qsort(corners, count, sizeof *corners, compare_corners);
    for (size_t first = 0, end = 0; first < count; first = end) {
        Vec3 before = vec3_all(0);
        Vec3 after = vec3_all(0);
        for (; end < count && compare_corners(&corners[first], &corners[end]) == 0; end++) {
            before = vec3_add(before, corners[end].normals[0]);
            after = vec3_add(after, corners[end].normals[1]);
        }
        const Vec3 shift = vec3_sub(vec3_unit(after), vec3_unit(before));
        for (size_t i = first; i < end; i++)
            vec3_store(shifts + 3 * (size_t)corners[i].vertex,
                       isfinite(vec3_length(shift)) ? shift : vec3_all(0));
    }
    free(corners);
    return true;
}
