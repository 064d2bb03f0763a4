// How long a bond may be between particles of two kinds.
#pragma once

#include "import/particles/draw/styling.h"

// What a kind of particle is to those next to it.
typedef enum {
    NATURE_COVALENT,
    NATURE_ANION, // to a metal
    NATURE_METAL,
    NATURE_ION // a metal that has given up its electrons, and is bonded to nothing
} Nature;

typedef struct {
    double reach; // its share of the longest bond
    Nature nature;
    uint64_t sides; // as in its look
} BondEnd;

typedef struct {
    const Styling *job;
    BondEnd *ends;    // by kind
    bool *takes_part; // likewise
    bool has_any, has_metal_salt;
    double range;  // of the longest that is looked for; 0 if none is
    double radius; // of a stick
} BondRules;

// Free them even if this fails.
bool bond_rules_create(const Styling *job, BondRules *rules);
void bond_rules_free(BondRules *rules);
// The one that the options give for these kinds, or NaN.
double bond_cutoff(const BondRules *rules, const BondEnd *a, const BondEnd *b);
