#include "import/common/polygons.h"

#include <stdlib.h>

Polygons polygons_empty(void) {
    return (Polygons){.id = 1, .material = NO_INDEX};
}

void polygons_free(Polygons *polygons) {
    free(polygons->positions.items);
    free(polygons->uvs.items);
    free(polygons->normals.items);
    free(polygons->colors.items);
    free(polygons->face.items);
    free(polygons->corners.items);
    free(polygons->runs.items);
}

static bool add_triangles(Polygons *polygons, const char *path, Error *error) {
    enum { SMALL = 8 };
    const size_t count = polygons->face.count;
    if (count == 3) {
        const Corner *face = polygons->face.items;
        return ARRAY_PUSH(&polygons->corners, face[0], error) &&
               ARRAY_PUSH(&polygons->corners, face[1], error) &&
               ARRAY_PUSH(&polygons->corners, face[2], error);
    }
    Vec3 small_points[SMALL] = {{0}};
    uint32_t small_numbers[4 * SMALL];
    Vec3 *points = count <= SMALL ? small_points : malloc(count * sizeof *points);
    uint32_t *numbers = count <= SMALL ? small_numbers : malloc(4 * count * sizeof *numbers);
    bool ok = (points && numbers) || FAIL_NO_MEMORY(error);
    if (ok) {
        for (size_t i = 0; i < count; i++)
            points[i] = polygons->positions.items[polygons->face.items[i].position];
        ok = triangulate(points, count, numbers, numbers + 3 * count) ||
             FAIL(error, ERROR_INPUT,
                  "%s: a concave face of %zu vertices is past the limit; export the model as "
                  "triangles",
                  path, count);
    }
    for (size_t i = 0; ok && i < 3 * (count - 2); i++)
        ok = ARRAY_PUSH(&polygons->corners, polygons->face.items[numbers[i]], error);
    if (count > SMALL) {
        free(points);
        free(numbers);
    }
    return ok;
}

// Starts a new one if the part or the material has changed. NULL if that fails.
static FaceRun *current_run(Polygons *polygons, Primitive primitive, Error *error) {
    const FaceRun next = {primitive, polygons->id, polygons->material, polygons->corners.count, 0};
    const size_t count = polygons->runs.count;
    if (count > 0 && runs_belong_together(&polygons->runs.items[count - 1], &next))
        return &polygons->runs.items[count - 1];
    return ARRAY_PUSH(&polygons->runs, next, error) ? &polygons->runs.items[count] : NULL;
}

bool polygons_end_face(Polygons *polygons, const char *path, Error *error) {
    const size_t count = polygons->face.count;
    bool ok = true;
    if (count >= 3) {
        FaceRun *run = current_run(polygons, PRIMITIVE_TRIANGLE, error);
        ok = run && add_triangles(polygons, path, error);
        if (ok)
            run->corner_count += 3 * (count - 2);
    }
    polygons->face.count = 0;
    return ok;
}

bool polygons_end_stroke(Polygons *polygons, Primitive primitive, Error *error) {
    FaceRun *run = current_run(polygons, primitive, error);
    bool ok = run != NULL;
    for (size_t first = 0; ok && first + primitive <= polygons->face.count; first++) {
        for (size_t i = first; ok && i < first + primitive; i++)
            ok = ARRAY_PUSH(&polygons->corners, polygons->face.items[i], error);
        run->corner_count += primitive;
    }
    polygons->face.count = 0;
    return ok;
}

bool polygons_add_loose_points(Polygons *polygons, size_t colored, Error *error) {
    bool *is_used = calloc(polygons->positions.count + 1, sizeof *is_used);
    bool ok = is_used || FAIL_NO_MEMORY(error);
    for (size_t i = 0; ok && i < polygons->corners.count; i++)
        is_used[polygons->corners.items[i].position] = true;
    for (uint32_t i = 0; ok && i < polygons->positions.count; i++) {
        const Corner corner = {i, NO_INDEX, NO_INDEX, i < colored ? i : NO_INDEX};
        ok = is_used[i] || ARRAY_PUSH(&polygons->face, corner, error);
    }
    free(is_used);
    return ok && polygons_end_stroke(polygons, PRIMITIVE_POINT, error);
}
