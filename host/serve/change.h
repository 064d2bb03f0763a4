// What the page may change in the command line, and what each change costs.
#pragma once

#include "serve/invocation.h"

enum { MAX_PAGE_IMAGE_SIDE = 4096 };

typedef enum {
    EFFECT_LOOK = 1 << 0,   // the samples stay
    EFFECT_VIEW = 1 << 1,   // the scene stays
    EFFECT_CAMERA = 1 << 2, // these two may sway how a model with a camera of its own is staged
    EFFECT_SIZE = 1 << 3,
    EFFECT_POSE = 1 << 4,
    EFFECT_SCENE = 1 << 5,
} Effect;

typedef struct {
    const char *name;
    unsigned effects;
    const char *displaces; // options that it would clash with, between spaces
    const char *restores;  // those that go back to how the viewer was started
} Control;

// It ends with a NULL name.
extern const Control controls[];

// Where a change sets out from.
typedef struct {
    const json_t *first_arguments;
    const Invocation *invocation;
    const cltrace_settings *resolved;
    bool frames_each_pose; // the camera would jump from one frame to the next
    bool only_file_lights; // light the model, which they might not from elsewhere
} Situation;

// The request is an object from the names of controls to a text, true for a flag, or false or null
// for none. Or it is {"reset": "camera"} or {"reset": "all"}. The caller owns the new arguments.
cltrace_status change_apply(const Situation *situation, json_t *request, json_t **arguments,
                            cltrace_error *error);
// The arguments that keep the camera where it is, whatever the scene. NULL for lack of memory.
json_t *change_pin_camera(const Situation *situation);
// A set of Effect.
unsigned change_effects(json_t *before, json_t *after);

// An orthographic view gets the one that spans its height at `at`, as --orthographic takes it.
double field_of_view(const cltrace_settings *resolved);
double camera_distance(const cltrace_settings *resolved);
