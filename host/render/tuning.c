#include "render/tuning.h"

// Its name changes with its layout, so that no other version's file is taken for it.
#define SAVED_NAME "tuning 1"
typedef struct {
    uint32_t profile, schedule, node_width, leaf_width, compresses_nodes, group_size;
} SavedForm;

// docs/performance.md has the figures behind these choices.
Layout default_form(const DeviceInfo *info, SceneKind kind) {
    const bool is_known_gpu = info->kind == DEVICE_GPU && info->vendor != VENDOR_OTHER;
    if (is_known_gpu && kind == SCENE_OF_MESHES)
        return (Layout){.profile = PROFILE_GPU, .schedule = SCHEDULE_STAGED};
    return (Layout){0};
}

Layout tuned_form(const Device *device, SceneKind kind, Layout wish) {
    SavedForm saved[SCENE_KIND_COUNT];
    if (!device_recall(device, SAVED_NAME, saved, sizeof saved))
        return layout_over(wish, default_form(device_info(device), kind));
    const SavedForm *own = &saved[kind];
    return layout_over(wish, (Layout){.profile = (Profile)own->profile,
                                      .schedule = (Schedule)own->schedule,
                                      .node_width = own->node_width,
                                      .leaf_width = own->leaf_width,
                                      .compresses_nodes = own->compresses_nodes,
                                      .group_size = own->group_size});
}

bool tuning_save(const Device *device, const Layout forms[SCENE_KIND_COUNT], char path[PATH_MAX],
                 Error *error) {
    SavedForm saved[SCENE_KIND_COUNT];
    for (SceneKind kind = 0; kind < SCENE_KIND_COUNT; kind++) {
        const Layout *form = &forms[kind];
        saved[kind] = (SavedForm){form->profile,    form->schedule,         form->node_width,
                                  form->leaf_width, form->compresses_nodes, form->group_size};
    }
    return device_remember(device, SAVED_NAME, saved, sizeof saved, path, error);
}
