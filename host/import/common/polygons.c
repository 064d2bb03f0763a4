#include "import/common/polygons.h"

#include <stdlib.h>
#include <string.h>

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
static FaceRun *current_run(Polygons *polygons, Error *error) {
    const FaceRun next = {polygons->id, polygons->material, polygons->corners.count, 0};
    const size_t count = polygons->runs.count;
    FaceRun *runs = polygons->runs.items;
    if (count > 0 && runs[count - 1].id == next.id && runs[count - 1].material == next.material)
        return &runs[count - 1];
    return ARRAY_PUSH(&polygons->runs, next, error) ? &polygons->runs.items[count] : NULL;
}

bool polygons_end_face(Polygons *polygons, const char *path, Error *error) {
    const size_t count = polygons->face.count;
    bool ok = true;
    if (count >= 3) {
        FaceRun *run = current_run(polygons, error);
        ok = run && add_triangles(polygons, path, error);
        if (ok)
            run->corner_count += 3 * (count - 2);
    }
    polygons->face.count = 0;
    return ok;
}

typedef struct {
    Corner corner;
    uint32_t next; // another vertex at the same position
} Vertex;

// Gives each different corner of one mesh a vertex.
typedef struct {
    const Polygons *polygons;
    Vec3 origin;
    uint32_t *first_at; // by position
    ARRAY(Vertex) vertices;
} Welder;

static bool weld_corner(Welder *welder, Corner corner, uint32_t *index, Error *error) {
    // Past this many at one position, the search would cost more than a repeated vertex.
    enum { MOST_TRIES = 16 };
    *index = welder->first_at[corner.position];
    for (int tries = 0; *index < welder->vertices.count && tries < MOST_TRIES; tries++) {
        if (memcmp(&welder->vertices.items[*index].corner, &corner, sizeof corner) == 0)
            return true;
        *index = welder->vertices.items[*index].next;
    }
    const Vertex vertex = {corner, welder->first_at[corner.position]};
    *index = welder->first_at[corner.position] = (uint32_t)welder->vertices.count;
    return ARRAY_PUSH(&welder->vertices, vertex, error);
}

// Normals that were not given are left at zero, for mesh_finish to work out.
static bool copy_attribute(Mesh *mesh, VertexAttribute attribute, size_t vertex, const Floats *list,
                           uint32_t index, Error *error) {
    if (index == NO_INDEX)
        return true;
    const size_t size = attribute_size(attribute);
    if (!mesh->attributes[attribute]) {
        if (!mesh_allocate(mesh, attribute, error))
            return false;
        for (size_t i = 0; attribute == VERTEX_COLOR && i < size * mesh->vertex_count; i++)
            mesh->attributes[attribute][i] = 1;
    }
    if (index < SMOOTHING_GROUP(0))
        memcpy(mesh->attributes[attribute] + vertex * size, list[index].values,
               size * sizeof(float));
    return true;
}

static bool fill_vertices(const Welder *welder, Mesh *mesh, Error *error) {
    const Polygons *polygons = welder->polygons;
    mesh->vertex_count = (uint32_t)welder->vertices.count;
    bool ok = mesh_allocate(mesh, VERTEX_POSITION, error);
    for (size_t i = 0; ok && i < welder->vertices.count; i++) {
        const Corner corner = welder->vertices.items[i].corner;
        welder->first_at[corner.position] = NO_INDEX;
        mesh_set_vector(mesh, VERTEX_POSITION, i,
                        vec3_sub(polygons->positions.items[corner.position], mesh->origin));
        ok =
            copy_attribute(mesh, VERTEX_UV, i, polygons->uvs.items, corner.uv, error) &&
            copy_attribute(mesh, VERTEX_NORMAL, i, polygons->normals.items, corner.normal, error) &&
            copy_attribute(mesh, VERTEX_COLOR, i, polygons->colors.items, corner.color, error);
    }
    return ok;
}

static bool weld_runs(Welder *welder, const FaceRun *runs, size_t count, Mesh *mesh, Error *error) {
    size_t corner_count = 0;
    bool has_normals = false;
    for (size_t r = 0; r < count; r++) {
        corner_count += runs[r].corner_count;
        for (size_t i = 0; i < runs[r].corner_count && !has_normals; i++)
            has_normals =
                welder->polygons->corners.items[runs[r].first_corner + i].normal != NO_INDEX;
    }
    *mesh = (Mesh){welder->origin, .indices = malloc((corner_count + 1) * sizeof(uint32_t)),
                   .triangle_count = (uint32_t)(corner_count / 3)};
    bool ok = mesh->indices || FAIL_NO_MEMORY(error);
    welder->vertices.count = 0;
    uint32_t *index = mesh->indices;
    for (size_t r = 0; r < count; r++) {
        for (size_t i = 0; ok && i < runs[r].corner_count; i++) {
            const Corner corner = welder->polygons->corners.items[runs[r].first_corner + i];
            // A flat face among smooth ones keeps its vertices to itself, and so its own normal.
            const bool is_flat = has_normals && corner.normal == NO_INDEX;
            *index = (uint32_t)welder->vertices.count;
            ok = is_flat ? ARRAY_PUSH(&welder->vertices, ((Vertex){corner, NO_INDEX}), error)
                         : weld_corner(welder, corner, index, error);
            index++;
        }
    }
    return ok && fill_vertices(welder, mesh, error);
}

static bool add_mesh(Welder *welder, const FaceRun *runs, size_t count, Model *model) {
    Mesh mesh;
    Instance instance = {transform_identity(), .material = runs->material, .id = runs->id};
    const bool ok =
        weld_runs(welder, runs, count, &mesh, model->error) &&
        (runs->material != NO_INDEX ||
         model_default_material(model, mesh.attributes[VERTEX_COLOR] != NULL,
                                &instance.material)) &&
        scene_add_mesh(model->scene, &mesh, model->path, &instance.mesh, model->error) &&
        scene_add_instance(model->scene, instance, model->path, model->error);
    mesh_free(&mesh);
    return ok;
}

static int compare_runs(const void *a, const void *b) {
    const FaceRun *left = a;
    const FaceRun *right = b;
    if (left->id != right->id)
        return left->id < right->id ? -1 : 1;
    if (left->material != right->material)
        return left->material < right->material ? -1 : 1;
    return left->first_corner < right->first_corner ? -1 : 1;
}

bool polygons_add_to_scene(Polygons *polygons, Model *model) {
    if (polygons->corners.count / 3 > MAX_TRIANGLES || polygons->positions.count > INT32_MAX)
        return FAIL(model->error, ERROR_INPUT, "%s: it has more than the limit of %d triangles",
                    model->path, MAX_TRIANGLES);
    // One origin for all, so that meshes which share an edge round it alike.
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < polygons->corners.count; i += 3)
        bounds = bounds_union(
            bounds,
            bounds_around(polygons->positions.items[polygons->corners.items[i].position], 0));
    const size_t bytes = (polygons->positions.count + 1) * sizeof(uint32_t);
    Welder welder = {polygons, mesh_origin_for(bounds), malloc(bytes)};
    if (!welder.first_at)
        return FAIL_NO_MEMORY(model->error);
    memset(welder.first_at, NO_INDEX & 0xFF, bytes);
    FaceRun *runs = polygons->runs.items;
    const size_t run_count = runs ? polygons->runs.count : 0;
    if (runs)
        qsort(runs, run_count, sizeof *runs, compare_runs);
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < run_count; first = end) {
        while (end < run_count && runs[end].id == runs[first].id &&
               runs[end].material == runs[first].material)
            end++;
        ok = add_mesh(&welder, runs + first, end - first, model);
    }
    free(welder.first_at);
    free(welder.vertices.items);
    return ok;
}
