// Turns collected polygons into meshes and strokes.
#include "import/common/polygons.h"

#include <stdlib.h>
#include <string.h>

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

// Only glTF says that vertex colours tint a texture. Elsewhere they repeat it, or are left over.
static void drop_colors_under_texture(const Model *model, uint32_t material, Mesh *mesh) {
    const Scene *scene = model->scene;
    const Texture *texture = material_texture(scene, &scene->materials.items[material], ROLE_COLOR);
    if (texture && mesh->attributes[VERTEX_UV] &&
        model->images.items[texture->bitmap - model->first_bitmap].bytes.data) {
        free(mesh->attributes[VERTEX_COLOR]);
        mesh->attributes[VERTEX_COLOR] = NULL;
    }
}

static bool add_mesh(Welder *welder, const FaceRun *runs, size_t count, Model *model) {
    Mesh mesh;
    Instance instance = {transform_identity(), .material = runs->material, .id = runs->id};
    bool ok =
        weld_runs(welder, runs, count, &mesh, model->error) &&
        (runs->material != NO_INDEX ||
         model_default_material(model, mesh.attributes[VERTEX_COLOR] != NULL, &instance.material));
    if (ok)
        drop_colors_under_texture(model, instance.material, &mesh);
    ok = ok && scene_add_mesh(model->scene, &mesh, model->path, &instance.mesh, model->error) &&
         scene_add_instance(model->scene, instance, model->path, model->error);
    mesh_free(&mesh);
    return ok;
}

static bool add_stroke(const Polygons *polygons, const FaceRun *run, size_t first, Model *model) {
    const Corner from = polygons->corners.items[first];
    const Corner to = polygons->corners.items[first + run->primitive - 1];
    const bool has_colors = from.color != NO_INDEX && to.color != NO_INDEX;
    Stroke stroke = {
        {polygons->positions.items[from.position], polygons->positions.items[to.position]},
        run->material,
        run->id};
    if (run->primitive == PRIMITIVE_LINE && vec3_distance(stroke.ends[0], stroke.ends[1]) == 0)
        return true;
    if (run->material == NO_INDEX && !model_default_material(model, has_colors, &stroke.material))
        return false;
    if (has_colors) {
        const Vec3 sum = vec3_add(vec3_widen(polygons->colors.items[from.color].values),
                                  vec3_widen(polygons->colors.items[to.color].values));
        stroke.material = stroke_tint(model->scene, stroke.material, vec3_scale(sum, 0.5));
    }
    return strokes_add(&model->strokes, stroke, model->path, model->error);
}

static bool add_strokes(const Polygons *polygons, const FaceRun *runs, size_t count, Model *model) {
    for (const FaceRun *run = runs; run < runs + count; run++) {
        for (size_t i = 0; i < run->corner_count; i += run->primitive) {
            if (!add_stroke(polygons, run, run->first_corner + i, model))
                return false;
        }
    }
    return true;
}

static int compare_runs(const void *a, const void *b) {
    const FaceRun *left = a;
    const FaceRun *right = b;
    if (left->id != right->id)
        return left->id < right->id ? -1 : 1;
    if (left->material != right->material)
        return left->material < right->material ? -1 : 1;
    if (left->primitive != right->primitive)
        return left->primitive < right->primitive ? -1 : 1;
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
        while (end < run_count && runs_belong_together(&runs[first], &runs[end]))
            end++;
        ok = runs[first].primitive == PRIMITIVE_TRIANGLE
                 ? add_mesh(&welder, runs + first, end - first, model)
                 : add_strokes(polygons, runs + first, end - first, model);
    }
    free(welder.first_at);
    free(welder.vertices.items);
    return ok;
}
