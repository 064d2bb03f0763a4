#include "import/particles/draw/bond_rules.h"

#include "import/particles/elements.h"

#include <stdlib.h>

// Atoms are bonded within this much more than their covalent radii, in angstroms.
#define TOLERANCE 0.45

static Nature nature_of(int element) {
    const Span symbol = span_of(element > 0 ? element_symbol(element) : "H");
    if (span_is_among(symbol, "N O F S Cl Se Br I"))
        return NATURE_ANION;
    if (span_is_among(symbol, "Li Na K Rb Cs Fr Mg Ca Sr Ba Ra"))
        return NATURE_ION;
    return span_is_among(symbol, "H He B C Ne Si P Ar Ge As Kr Sb Te Xe At Rn") ? NATURE_COVALENT
                                                                                : NATURE_METAL;
}

// Where the file has nothing to take their electrons, alkali metals are metals like the others.
static void find_natures(BondRules *rules) {
    const Catalog *catalog = &rules->job->file->catalog;
    bool has[NATURE_ION + 1] = {0};
    for (size_t i = 0; i < catalog->looks.count; i++) {
        rules->ends[i].nature = nature_of(catalog->looks.items[i].element);
        has[rules->ends[i].nature] = true;
    }
    for (size_t i = 0; !has[NATURE_ANION] && i < catalog->looks.count; i++) {
        if (rules->ends[i].nature == NATURE_ION)
            rules->ends[i].nature = NATURE_METAL;
    }
    rules->has_metal_salt = has[NATURE_ANION] && has[NATURE_METAL];
}

bool bond_rules_create(const Styling *job, BondRules *rules) {
    const ParticleFile *file = job->file;
    const Catalog *catalog = &file->catalog;
    *rules = (BondRules){job, calloc(catalog->looks.count + 1, sizeof(BondEnd)),
                         calloc(catalog->looks.count + 1, sizeof(bool)),
                         .radius = 0.6 * job->size * value_or(file->options->radius, INFINITY)};
    if (!rules->ends || !rules->takes_part)
        return FAIL_NO_MEMORY(file->error);
    for (size_t i = 0; i < catalog->looks.count; i++) {
        const ParticleLook *look = &catalog->looks.items[i];
        // Those that are left out count too, unless a style may have taken their place.
        if (job->styles[i].bonds != BONDS_ON || (!catalog->is_drawn[i] && file->options->style))
            continue;
        const bool is_atom = look->element != NO_ELEMENT;
        const double reach =
            is_atom ? (element_covalent_radius(look->element) + TOLERANCE / 2) * file->angstrom
                    : 0.6 * job->scale->spacing;
        rules->has_any = rules->takes_part[i] = true;
        rules->ends[i] =
            (BondEnd){file->frame.lists_all_bonds ? 0 : job->size * reach, .sides = look->sides};
        rules->range = larger(rules->range, 2 * rules->ends[i].reach);
        rules->radius = smaller(rules->radius, job->size * (is_atom ? 0.15 * file->angstrom
                                                                    : 0.09 * job->scale->spacing));
        if (is_set(job->styles[i].radius) || is_set(job->styles[i].scale))
            rules->radius = smaller(rules->radius, job->set.kinds.items[i].radius);
    }
    // One for all pairs leaves nothing to the radii.
    for (size_t i = 0; i < file->query.cutoffs.count; i++)
        rules->range = file->query.cutoffs.items[i].names[0].length ? rules->range : 0;
    for (size_t i = 0; i < file->query.cutoffs.count; i++)
        rules->range = larger(rules->range, job->size * file->query.cutoffs.items[i].distance);
    if (rules->has_any)
        find_natures(rules);
    return true;
}

void bond_rules_free(BondRules *rules) {
    free(rules->ends);
    free(rules->takes_part);
}

// The last for the pair wins, and else the last for all.
double bond_cutoff(const BondRules *rules, const BondEnd *a, const BondEnd *b) {
    const Query *query = &rules->job->file->query;
    const uint64_t fits = (a->sides & b->sides >> 1) | (b->sides & a->sides >> 1);
    double distance = NAN;
    for (size_t i = query->cutoffs.count; i-- > 0;) {
        const Cutoff *cutoff = &query->cutoffs.items[i];
        if (cutoff->names[0].length && fits >> 2 * i & 1)
            return cutoff->distance * rules->job->size;
        if (!cutoff->names[0].length)
            distance = value_or(distance, cutoff->distance * rules->job->size);
    }
    return distance;
}
