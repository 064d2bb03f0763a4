// Finds the pairs of particles that lie close, within a set and across the faces of its cell.
#pragma once

#include "import/particles/frame.h"
#include "scene/particles.h"

// `offset` leads from the particle to the other, or to its image.
typedef bool PairVisitor(void *context, uint32_t particle, uint32_t other, Vec3 offset);

typedef struct {
    const Particles *set;
    const bool *takes_part; // by kind
    double range;
    PairVisitor *visit;
    void *context;
    const char *path;
    Error *error;
} PairSearch;

// Visits each pair once, from its later particle.
bool visit_pairs(const PairSearch *search);
// Visits those that are close only by way of the cell, each from both sides.
bool visit_periodic_pairs(const PairSearch *search, const Cell *cell);
