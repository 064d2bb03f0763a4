// What the nodes of the default scene hold. A part, in the id pass, is a node that has a mesh.
#include "import/gltf/reader.h"

#include <stdlib.h>

typedef struct {
    Gltf *gltf;
    GltfPrimitives *meshes;     // those that no node poses
    ARRAY(uint32_t) part_nodes; // in the rig; the first is that of id 1
    Strokes strokes;
} Parts;

static bool add_strokes(Parts *parts, const RigInstance *part) {
    const Model *model = parts->gltf->model;
    const Mesh *mesh = &parts->gltf->stroke_meshes.meshes.items[part->instance.mesh];
    Instance instance = part->instance;
    if (!part->is_skinned)
        instance.transform =
            transform_compose(parts->gltf->rig.nodes.items[part->node].world, instance.transform);
    const Transform world = instance_transform(&instance, mesh);
    bool ok = true;
    for (size_t i = 0; ok && i < mesh->triangle_count; i++) {
        Stroke stroke = {.material = instance.material, .id = instance.id};
        Vec3 color = vec3_all(0);
        for (size_t end = 0; end < 2; end++) {
            const uint32_t vertex = mesh->indices[3 * i + end];
            stroke.ends[end] = transform_point(&world, mesh_vector(mesh, VERTEX_POSITION, vertex));
            if (mesh->attributes[VERTEX_COLOR])
                color = vec3_step(color, mesh_vector(mesh, VERTEX_COLOR, vertex), 0.5);
        }
        if (mesh->attributes[VERTEX_COLOR])
            stroke.material = stroke_tint(model->scene, instance.material, color);
        ok = strokes_add(&parts->strokes, stroke, model->path, model->error);
    }
    return ok;
}

static bool add_copy(Parts *parts, const GltfPrimitives *primitives, RigInstance part) {
    Gltf *gltf = parts->gltf;
    bool ok = true;
    for (size_t i = 0; ok && i < primitives->count; i++) {
        const GltfPrimitive *primitive = &primitives->items[i];
        part.instance.mesh = primitive->mesh;
        part.instance.material = primitive->material;
        ok = primitive->is_strokes && primitive->mesh != NO_MESH
                 ? add_strokes(parts, &part)
                 : rig_add_instance(&gltf->rig, part, gltf->model->path, gltf->root.error);
    }
    return ok;
}

static Vec3 vector_or(const GltfArray *array, size_t index, double otherwise) {
    const float *v = array->values;
    return v ? vec3(v[3 * index], v[3 * index + 1], v[3 * index + 2]) : vec3_all(otherwise);
}

// Once, or as often as EXT_mesh_gpu_instancing says.
static bool add_copies(Parts *parts, const JsonPlace *node, const GltfPrimitives *primitives) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    GltfItem extension;
    gltf_extension(node, "EXT_mesh_gpu_instancing", &extension);
    const JsonPlace accessors = place_member(&extension.place, "attributes");
    GltfArray arrays[3] = {0};
    size_t count = NO_ITEM;
    bool ok = true;
    for (size_t i = 0; ok && i < 3; i++) {
        const JsonPlace reference = place_member(&accessors, names[i]);
        ok = gltf_floats(parts->gltf, &reference, 3 + i % 2, 3 + i % 2, &arrays[i]);
        if (ok && arrays[i].values) {
            ok = count == NO_ITEM || count == arrays[i].count ||
                 FAIL_AT(&accessors, "their counts differ");
            count = arrays[i].count;
        }
    }
    RigInstance part = {parts->gltf->nodes[node->index].in_rig,
                        json_object_get(node->value, "skin") != NULL,
                        {.id = (uint32_t)parts->part_nodes.count}};
    for (size_t i = 0; ok && i < (count == NO_ITEM ? 1 : count); i++) {
        double rotation[4] = {0, 0, 0, 1};
        for (size_t c = 0; arrays[1].values && c < 4; c++)
            rotation[c] = ((const float *)arrays[1].values)[4 * i + c];
        part.instance.transform = transform_from_parts(vector_or(&arrays[0], i, 0), rotation,
                                                       vector_or(&arrays[2], i, 1));
        ok = add_copy(parts, primitives, part);
    }
    for (size_t i = 0; i < 3; i++)
        free(arrays[i].values);
    return ok;
}

// One that is always hidden still takes an id, so that hiding it renumbers no others.
static bool add_part(Parts *parts, const JsonPlace *node) {
    Gltf *gltf = parts->gltf;
    const GltfNode *own = &gltf->nodes[node->index];
    GltfItem mesh;
    if (!gltf_follow(gltf, node, "mesh", "meshes", &mesh) ||
        (mesh.place.value && !ARRAY_PUSH(&parts->part_nodes, own->in_rig, node->error)))
        return false;
    if (!mesh.place.value || !own->is_shown)
        return true;
    GltfPrimitives posed = {0};
    GltfPrimitives *primitives =
        gltf_poses_mesh(own, node->value) ? &posed : &parts->meshes[mesh.place.index];
    const bool ok = (primitives->count > 0 || gltf_mesh(gltf, node, &mesh.place, primitives)) &&
                    add_copies(parts, node, primitives);
    free(posed.items);
    const char *name = gltf_name(node->value);
    return ok && scene_name_object(gltf->model->scene, (uint32_t)parts->part_nodes.count,
                                   name ? name : gltf_name(mesh.place.value), node->error);
}

bool gltf_parts(Gltf *gltf) {
    const size_t mesh_count = gltf_count(gltf, "meshes");
    Parts parts = {gltf, calloc(mesh_count + 1, sizeof(GltfPrimitives))};
    bool ok = parts.meshes || FAIL_NO_MEMORY(gltf->root.error);
    for (size_t n = 0; ok && n < gltf_count(gltf, "nodes"); n++) {
        GltfItem node;
        gltf_item(gltf, "nodes", n, &node);
        ok = !gltf->nodes[n].is_in_scene ||
             (add_part(&parts, &node.place) && gltf_camera(gltf, &node.place) &&
              (!gltf->nodes[n].is_shown || gltf_lamp(gltf, &node.place)));
    }
    ok =
        ok &&
        model_mount_strokes(gltf->model, &gltf->rig, &parts.strokes, parts.part_nodes.items) &&
        (!gltf->has_deformed_strokes || gltf->rig.animations.count == 0 ||
         model_warn(gltf->model,
                    "points and lines follow their nodes, but no skin or morph target moves them"));
    for (size_t i = 0; parts.meshes && i < mesh_count; i++)
        free(parts.meshes[i].items);
    free(parts.meshes);
    free(parts.part_nodes.items);
    free(parts.strokes.items);
    return ok;
}
