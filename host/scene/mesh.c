#include "scene/mesh.h"

#include <stdlib.h>
#include <string.h>

bool mesh_allocate(Mesh *mesh, VertexAttribute attribute, Error *error) {
    free(mesh->attributes[attribute]);
    mesh->attributes[attribute] =
        calloc((size_t)mesh->vertex_count + 1, attribute_size(attribute) * sizeof(float));
    return mesh->attributes[attribute] || FAIL_NO_MEMORY(error);
}

void mesh_free(Mesh *mesh) {
    for (int attribute = 0; attribute < VERTEX_ATTRIBUTE_COUNT; attribute++)
        free(mesh->attributes[attribute]);
    free(mesh->indices);
    *mesh = (Mesh){0};
}

Vec3 mesh_origin_for(Bounds bounds) {
    if (bounds_is_empty(bounds))
        return vec3_all(0);
    const Vec3 center = bounds_center(bounds);
    return vec3_magnitude(center) > 4 * vec3_magnitude(vec3_sub(bounds.max, bounds.min))
               ? center
               : vec3_all(0);
}

// `new_index` starts as 1 for a vertex in use and 0 for the others.
static void drop_unused_vertices(Mesh *mesh, uint32_t *new_index) {
    uint32_t kept = 0;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (!new_index[vertex])
            continue;
        for (VertexAttribute a = 0; a < VERTEX_ATTRIBUTE_COUNT && kept != vertex; a++) {
            const size_t size = attribute_size(a);
            if (mesh->attributes[a])
                memcpy(mesh->attributes[a] + kept * size, mesh->attributes[a] + vertex * size,
                       size * sizeof(float));
        }
        new_index[vertex] = kept++;
    }
    if (kept == mesh->vertex_count)
        return;
    mesh->vertex_count = kept;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        mesh->indices[i] = new_index[mesh->indices[i]];
    for (VertexAttribute a = 0; a < VERTEX_ATTRIBUTE_COUNT; a++) {
        float *shrunk =
            mesh->attributes[a]
                ? realloc(mesh->attributes[a], (kept + 1) * attribute_size(a) * sizeof(float))
                : NULL;
        if (shrunk)
            mesh->attributes[a] = shrunk;
    }
}

// A normal that is zero or not finite becomes the mean of the faces around it.
static void mend_normals(const Mesh *mesh, uint32_t *is_broken) {
    bool any = false;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const Vec3 normal = mesh_vector(mesh, VERTEX_NORMAL, vertex);
        is_broken[vertex] = !isnormal(vec3_dot(normal, normal));
        any |= is_broken[vertex];
        if (is_broken[vertex])
            mesh_set_vector(mesh, VERTEX_NORMAL, vertex, vec3_all(0));
    }
    for (size_t i = 0; any && i < 3 * (size_t)mesh->triangle_count; i++) {
        const uint32_t vertex = mesh->indices[i];
        if (!is_broken[vertex])
            continue;
        const uint32_t *triangle = mesh->indices + i - i % 3;
        const Vec3 corner = mesh_vector(mesh, VERTEX_POSITION, vertex);
        const Vec3 u = vec3_sub(mesh_vector(mesh, VERTEX_POSITION, triangle[(i + 1) % 3]), corner);
        const Vec3 v = vec3_sub(mesh_vector(mesh, VERTEX_POSITION, triangle[(i + 2) % 3]), corner);
        const Vec3 area = vec3_cross(u, v);
        // Weighted by the angle, so that it does not matter how a face was cut up.
        const double size = vec3_length(area);
        const double weight = size > 0 ? atan2(size, vec3_dot(u, v)) / size : 0;
        mesh_set_vector(mesh, VERTEX_NORMAL, vertex,
                        vec3_step(mesh_vector(mesh, VERTEX_NORMAL, vertex), area, weight));
    }
}

static bool mark_used(const Mesh *mesh, uint32_t *is_used, const char *name, Error *error) {
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        if (mesh->indices[i] >= mesh->vertex_count) {
            return FAIL(error, ERROR_INPUT,
                        "%s: triangle %zu uses vertex %u, and there are only %u", name, i / 3,
                        mesh->indices[i], mesh->vertex_count);
        }
        is_used[mesh->indices[i]] = 1;
    }
    return true;
}

// With NULL, all vertices are in use.
static bool find_bounds(Mesh *mesh, const uint32_t *is_used, const char *name, Error *error) {
    Bounds bounds = bounds_empty();
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (is_used && !is_used[vertex])
            continue;
        const Vec3 offset = mesh_vector(mesh, VERTEX_POSITION, vertex);
        const Vec3 position = vec3_add(mesh->origin, offset);
        if (!(vec3_dot(position, position) <= MAX_COORDINATE * MAX_COORDINATE))
            return FAIL(error, ERROR_INPUT, "%s: vertex %zu is not a number, or beyond %g", name,
                        vertex, MAX_COORDINATE);
        bounds = bounds_union(bounds, bounds_around(offset, 0));
    }
    mesh->bounds = bounds;
    return true;
}

bool mesh_finish(Mesh *mesh, const char *name, Error *error) {
    uint32_t *marks = calloc((size_t)mesh->vertex_count + 1, sizeof *marks);
    const bool ok =
        marks ? mark_used(mesh, marks, name, error) && find_bounds(mesh, marks, name, error)
              : FAIL_NO_MEMORY(error);
    if (ok) {
        drop_unused_vertices(mesh, marks);
        if (mesh->attributes[VERTEX_NORMAL])
            mend_normals(mesh, marks);
    }
    free(marks);
    return ok;
}

bool mesh_refresh(Mesh *mesh, const char *name, Error *error) {
    uint32_t *marks = calloc((size_t)mesh->vertex_count + 1, sizeof *marks);
    const bool ok = marks ? find_bounds(mesh, NULL, name, error) : FAIL_NO_MEMORY(error);
    if (ok && mesh->attributes[VERTEX_NORMAL])
        mend_normals(mesh, marks);
    free(marks);
    return ok;
}

Bounds bounds_transformed(Bounds bounds, const Transform *transform) {
    Bounds result = bounds_empty();
    for (int i = 0; i < 8; i++) {
        const Vec3 corner =
            vec3(i & 1 ? bounds.max.x : bounds.min.x, i & 2 ? bounds.max.y : bounds.min.y,
                 i & 4 ? bounds.max.z : bounds.min.z);
        result = bounds_union(result, bounds_around(transform_point(transform, corner), 0));
    }
    return result;
}

bool instance_is_collapsed(const Instance *instance) {
    const Transform areas = transform_cofactors(&instance->transform);
    return vec3_length(areas.x) + vec3_length(areas.y) + vec3_length(areas.z) == 0;
}

bool check_instance_count(size_t count, const char *name, Error *error) {
    return count <= MAX_INSTANCES ||
           FAIL(error, ERROR_INPUT, "%s: it has more than the limit of %d instances", name,
                MAX_INSTANCES);
}

bool instance_check(const Instance *instance, const Mesh *mesh, const char *name, Error *error) {
    const Transform transform = instance_transform(instance, mesh);
    const double reach = vec3_length(transform_point(&transform, mesh->bounds.min)) +
                         vec3_length(transform_point(&transform, mesh->bounds.max));
    if (!(reach <= MAX_COORDINATE))
        return FAIL(error, ERROR_INPUT, "%s: a transform is not a number, or puts a mesh beyond %g",
                    name, MAX_COORDINATE);
    return true;
}
