// What the readers that fill a rig share.
#pragma once

#include "import/common/model.h"
#include "import/common/strokes.h"
#include "scene/rig/rig.h"

// As model_add_camera and model_add_lamp, for one that is given in the coordinates of a node, and
// follows it.
bool model_mount_camera(Model *model, Rig *rig, uint32_t node, const char *name, CameraSpec camera);
bool model_mount_lamp(Model *model, Rig *rig, uint32_t node, Lamp lamp);
// As strokes_add_to_scene, once the rig has all its instances. The strokes are in the world, as
// saved. Those with the id i follow part_nodes[i - 1].
bool model_mount_strokes(Model *model, Rig *rig, const Strokes *strokes,
                         const uint32_t *part_nodes);

// Poses the model as the options say, and gives the scene its instances. The scene may take what
// the rig holds; call rig_free afterwards all the same.
bool model_finish_rig(Model *model, Rig *rig);

// Finds `wish`, a name or a number from 0, among `count` names that lie `stride` bytes apart.
// `kind` is for the message, which lists them.
bool choose_by_name(const char *path, const char *kind, const char *wish, const void *names,
                    size_t count, size_t stride, size_t *index, Error *error);

// Refuses the name of an animation, and warns of a time.
bool note_no_animation(const char *path, const cltrace_load_options *options, Scene *scene,
                       Error *error);
