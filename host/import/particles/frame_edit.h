// From a frame as it was read to particles in a scene.
#pragma once

#include "import/particles/particle_file.h"
#include "scene/outline.h"

enum { WARNING_KINDS = 5 };

// What all frames of a sequence share. NaN is found from the frame at hand, and then kept.
typedef struct {
    double spacing;
    double range[2];
    bool colors_each; // particle, and not by its look
    Legend key;       // to the values of all frames so far, so that even an empty one has it
    uint64_t warned[WARNING_KINDS]; // a hash of the first frame that had each; or 0
} FrameScale;

// Decides the elements, then wraps, replicates and selects, in that order.
bool frame_arrange(ParticleFile *file);
// Its steps. The listed bonds then go by row, the lower first.
bool frame_settle_bonds(ParticleFile *file);
// Gives each particle its look, and leaves only numbers among the values.
bool frame_classify(ParticleFile *file);
bool frame_select(ParticleFile *file);
// For qsort.
int compare_bonds(const void *a, const void *b);

// The usual distance to the nearest other particle; 1 if there is none.
double frame_spacing(const Frame *frame);
// Of the values that colour the frame; infinite the wrong way round if there are none.
void frame_range(const Frame *frame, double range[2]);

// Where a scene file puts the particles. A bare file has the defaults.
typedef struct {
    Transform transform;      // it scales evenly
    const uint32_t *material; // NULL keeps their colours
    uint32_t id;              // 0 numbers them
} ParticlePlace;

// Takes the frame's arrays.
bool frame_move_to_scene(ParticleFile *file, FrameScale *scale, const ParticlePlace *place,
                         Scene *scene);

// Adds the scene's shapes to the outline, but for particles that lie far from all the others.
void outline_add_frame(Outline *outline, const Scene *scene);
