// glTF's primitives. Until they are placed, points and lines are held as triangles without area.
#include "import/gltf/reader.h"

#include <stdlib.h>

size_t gltf_shape_count(size_t mode, size_t corners) {
    const size_t by_mode[] = {corners,     corners / 2,
                              corners,     count_max(corners, 1) - 1,
                              corners / 3, count_max(corners, 2) - 2};
    return by_mode[count_min(mode, MODE_STRIP)];
}

static size_t corner_of(size_t mode, size_t count, size_t shape, size_t corner) {
    switch (mode) {
    case MODE_POINTS:
        return shape;
    case MODE_LINES:
        return 2 * shape + (corner > 0);
    case MODE_TRIANGLES:
        return 3 * shape + corner;
    case MODE_STRIP:
        return shape + (shape % 2 && corner > 0 ? 3 - corner : corner);
    case MODE_FAN:
        return corner == 2 ? 0 : shape + 1 + corner;
    default:
        return (shape + (corner > 0)) % count;
    }
}

static bool list_triangles(const GltfVertices *vertices, Mesh *mesh, Error *error) {
    const uint32_t *given = vertices->indices.values;
    const size_t count = given ? vertices->indices.count : mesh->vertex_count;
    const size_t triangles = gltf_shape_count(vertices->mode, count);
    mesh->triangle_count = (uint32_t)triangles;
    mesh->indices = calloc(3 * triangles + 1, sizeof(uint32_t));
    if (!mesh->indices)
        return FAIL_NO_MEMORY(error);
    for (size_t t = 0; t < triangles; t++) {
        for (size_t i = 0; i < 3; i++) {
            const size_t position = corner_of(vertices->mode, count, t, i);
            mesh->indices[3 * t + i] = given ? given[position] : (uint32_t)position;
        }
    }
    return true;
}

static bool read_attributes(Gltf *gltf, GltfVertices *vertices, Mesh *mesh) {
    bool ok = true;
    for (VertexAttribute a = 0; ok && a < VERTEX_ATTRIBUTE_COUNT; a++) {
        GltfArray array;
        const size_t size = attribute_size(a);
        ok = gltf_attribute(gltf, vertices, gltf_attribute_name(a), a == VERTEX_COLOR ? 3 : size,
                            size, &array);
        mesh->attributes[a] = array.values;
        if (!mesh->attributes[VERTEX_POSITION])
            break;
        mesh->vertex_count = (uint32_t)vertices->count;
    }
    return ok;
}

static bool add_mesh(Gltf *gltf, const JsonPlace *node, GltfVertices *vertices, Mesh *mesh,
                     GltfPrimitive *result) {
    Error *error = node->error;
    RigDeformer deformer;
    if (!gltf_deformer(gltf, node, vertices, mesh, &deformer))
        return false;
    char name[MESSAGE_SIZE] = "";
    place_describe(vertices->primitive, name, sizeof name);
    Scene *scene = result->is_strokes ? &gltf->stroke_meshes : gltf->model->scene;
    if (deformer.target_count + deformer.joint_count == 0)
        return scene_add_mesh(scene, mesh, name, &result->mesh, error);
    if (!rig_add_mesh(&gltf->rig, deformer, scene, mesh, name, &result->mesh, error))
        return false;
    if (!result->is_strokes || result->mesh == NO_MESH)
        return true;
    gltf->has_deformed_strokes = true;
    return rig_bake_last_mesh(&gltf->rig, scene, name, error);
}

static bool read_primitive(Gltf *gltf, const JsonPlace *node, const JsonPlace *primitive,
                           GltfPrimitive *result) {
    GltfVertices vertices;
    Mesh mesh = {0};
    bool ok =
        gltf_vertices_open(gltf, primitive, &vertices) && read_attributes(gltf, &vertices, &mesh);
    *result = (GltfPrimitive){NO_MESH, .is_strokes = vertices.mode < MODE_TRIANGLES};
    if (ok && mesh.attributes[VERTEX_POSITION])
        ok = list_triangles(&vertices, &mesh, primitive->error) &&
             gltf_variant_material(gltf, primitive, mesh.attributes[VERTEX_COLOR] != NULL,
                                   &result->material) &&
             add_mesh(gltf, node, &vertices, &mesh, result);
    mesh_free(&mesh);
    gltf_vertices_close(&vertices);
    return ok;
}

bool gltf_mesh(Gltf *gltf, const JsonPlace *node, const JsonPlace *mesh,
               GltfPrimitives *primitives) {
    const JsonPlace list = place_member(mesh, "primitives");
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        const JsonPlace place = place_element(&list, i);
        GltfPrimitive primitive;
        if (!read_primitive(gltf, node, &place, &primitive) ||
            !ARRAY_PUSH(primitives, primitive, mesh->error))
            return false;
    }
    return true;
}
