// What the steps share that turn an arranged frame into shapes.
#pragma once

#include "import/particles/frame_edit.h"

typedef struct {
    ParticleFile *file;
    FrameScale *scale;
    const ParticlePlace *place;
    Scene *scene;
    double size;   // how much the place's transform scales
    Style *styles; // of each look, with its bonds decided
    Particles set;
    bool has_gaps; // some particle lacks what colours it
} Styling;

// Before the positions are moved.
double styling_spacing(const Styling *job);
Vec3 look_color(const Styling *job, size_t look);
// Gives the set its own colours if it needs them, and the scene its legend.
bool color_particles(Styling *job);
// Counts the types and the elements.
bool take_notes(Styling *job);
bool warn_of_frame(const Styling *job);

// These come once the set is the scene's last.
bool add_bonds(const Styling *job, Particles *set);
bool frame_on_crowd(const Styling *job, const Particles *set);
