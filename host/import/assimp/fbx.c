// FBX: the meshes and materials are assimp's, and the rest comes from the file's records.
#include "import/assimp/fbx.h"

#include <stdlib.h>

enum { OLDEST_VERSION = 7100 };

static void apply_settings(Conversion *job, const FbxExtras *extras) {
    Scene *scene = job->model->scene;
    if (extras->up_axis >= 0 && extras->up_axis <= 2)
        scene->up_axis = (int)extras->up_axis;
    if (extras->centimetres >= MIN_RADIUS && extras->centimetres <= MAX_COORDINATE)
        scene->unit = extras->centimetres / 100;
    // Assimp 5.4 turns and scales the root, and the versions before it do not.
    job->source->mRootNode->mTransformation = narrow_matrix(
        extras->up_sign < 0 ? transform_rotation(scene->up_axis == 0, 180) : transform_identity());
    job->has_principled_materials =
        fbx_is_from_blender(extras) && !span_after(extras->creator, " - 2.7").start;
    scene->has_photometric_units = job->has_principled_materials;
}

static bool add_rig(Conversion *job, const FbxExtras *extras) {
    Fbx fbx = {job, extras, calloc(extras->nodes.count, sizeof(FbxChain))};
    if (!fbx.chains)
        return FAIL_NO_MEMORY(job->model->error);
    apply_settings(job, extras);
    fbx_find_driven_nodes(&fbx);
    bool ok = fbx_match_nodes(&fbx);
    for (size_t i = 0; ok && i < fbx.in_tree.count; i++)
        ok = fbx_mend_meshes(&fbx, fbx.in_tree.items[i]);
    ok = ok && assimp_add_nodes(job) && fbx_hide_nodes(&fbx) && fbx_add_takes(&fbx) &&
         fbx_paint_copies(&fbx);
    for (size_t i = 0; ok && i < fbx.in_tree.count; i++)
        ok = fbx_add_camera(&fbx, fbx.in_tree.items[i]) && fbx_add_lamp(&fbx, fbx.in_tree.items[i]);
    free(fbx.chains);
    free(fbx.in_tree.items);
    return ok;
}

bool read_fbx_rig(Conversion *job, Bytes bytes, Isolation *isolation) {
    Model *model = job->model;
    FbxExtras *extras = &job->fbx;
    const bool is_scanned = fbx_scan(bytes, model->path, extras, model->error);
    if (extras->version > 0 && extras->version < OLDEST_VERSION)
        return FAIL(model->error, ERROR_INPUT,
                    "%s: it is FBX %u.%u, and assimp reads 7.1 and later; convert it with Blender "
                    "4.5 or later: blender -b --python-expr \"import bpy; "
                    "bpy.ops.wm.read_homefile(use_empty=True); "
                    "bpy.ops.wm.fbx_import(filepath='IN'); "
                    "bpy.ops.export_scene.gltf(filepath='OUT.glb')\"",
                    model->path, extras->version / 1000, extras->version / 100 % 10);
    if (!is_scanned)
        return false;
    job->source = assimp_import(model, bytes, isolation);
    return job->source && add_rig(job, extras);
}
