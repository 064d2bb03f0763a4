// The form of the kernels that a device uses: the caller's wish, over what was saved for that
// device and driver, over the defaults for its maker.
#pragma once

#include "pack/layout.h"
#include "scene/scene.h"

// Meshes bring textures and the layered material, and so much larger kernels.
typedef enum { SCENE_OF_SPHERES, SCENE_OF_MESHES, SCENE_KIND_COUNT } SceneKind;

static inline SceneKind scene_kind(const Scene *scene) {
    return scene->instances.count > 0 ? SCENE_OF_MESHES : SCENE_OF_SPHERES;
}

Layout default_form(const DeviceInfo *info, SceneKind kind);
Layout tuned_form(const Device *device, SceneKind kind, Layout wish);

// `path` is set to the file's.
bool tuning_save(const Device *device, const Layout forms[SCENE_KIND_COUNT], char path[PATH_MAX],
                 Error *error);
