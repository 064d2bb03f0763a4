// Draws the bonds that the file lists, and those that distances imply.
#include "import/particles/draw/bond_rules.h"
#include "import/particles/draw/neighbours.h"

#include <stdlib.h>

enum {
    MOST_BONDS = 64, // of an atom
    // Beyond so many, a bond between alike atoms is one cylinder, which halves the memory.
    MOST_HALVED = 3000000,
    // A metal atom with so many anions round it is an ion, and repels the next.
    LEAST_LIGANDS = 2
};

typedef struct {
    const Styling *job;
    Particles *set;
    BondRules rules;
    Cell cell;        // in the scene
    uint8_t *ligands; // by particle; NULL where no metal has any
    ARRAY(Stick) whole;
    ARRAY(Cylinder) halves; // that end at a face of the cell
    size_t overlaps;        // among those
    uint32_t latest, latest_count;
} Bonding;

static const BondEnd *end_of(const Bonding *bonding, uint32_t particle) {
    return &bonding->rules.ends[bonding->set->kind_of[particle]];
}

static bool count_ligand(void *context, uint32_t particle, uint32_t other, Vec3 offset) {
    const Bonding *bonding = context;
    const BondEnd *ends[2] = {end_of(bonding, particle), end_of(bonding, other)};
    if (ends[0]->nature == NATURE_METAL && ends[1]->nature == NATURE_ANION &&
        vec3_length(offset) <= ends[0]->reach + ends[1]->reach &&
        bonding->ligands[particle] < LEAST_LIGANDS)
        bonding->ligands[particle]++;
    return true;
}

static bool count_ligands(void *context, uint32_t later, uint32_t earlier, Vec3 offset) {
    return count_ligand(context, later, earlier, offset) &&
           count_ligand(context, earlier, later, offset);
}

// The longest that their bond may be.
static double limit_for(const Bonding *bonding, uint32_t particle, uint32_t other) {
    const BondEnd *a = end_of(bonding, particle);
    const BondEnd *b = end_of(bonding, other);
    const double cutoff = a->sides && b->sides ? bond_cutoff(&bonding->rules, a, b) : NAN;
    const bool are_ions =
        a->nature == NATURE_ION || b->nature == NATURE_ION ||
        (bonding->ligands && a->nature == NATURE_METAL && b->nature == NATURE_METAL &&
         count_max(bonding->ligands[particle], bonding->ligands[other]) >= LEAST_LIGANDS);
    return value_or(cutoff, are_ions ? 0 : a->reach + b->reach);
}

static bool is_listed(const Bonding *bonding, uint32_t particle, uint32_t other) {
    const Frame *frame = &bonding->job->file->frame;
    const Bond bond = bond_of(particle, other);
    return frame->bonds.count > 0 &&
           bsearch(&bond, frame->bonds.items, frame->bonds.count, sizeof bond, compare_bonds);
}

static bool check_count(Bonding *bonding, uint32_t particle) {
    const ParticleFile *file = bonding->job->file;
    bonding->latest_count = bonding->latest == particle ? bonding->latest_count + 1 : 1;
    bonding->latest = particle;
    return bonding->latest_count <= MOST_BONDS ||
           FAIL(file->error, ERROR_INPUT, "%s: an atom would have over %d bonds; %s", file->path,
                MOST_BONDS,
                file->options->bond_cutoff ? "give a shorter cutoff"
                                           : "are the coordinates in angstroms?");
}

static Stick stick_between(uint32_t from, uint32_t to, bool is_half) {
    return (Stick){from, to & INT32_MAX, is_half};
}

static bool join(void *context, uint32_t particle, uint32_t other, Vec3 offset) {
    Bonding *bonding = context;
    const double length = vec3_length(offset);
    return length == 0 || length > limit_for(bonding, particle, other) ||
           is_listed(bonding, particle, other) ||
           (check_count(bonding, particle) &&
            ARRAY_PUSH(&bonding->whole, stick_between(particle, other, false),
                       bonding->job->file->error));
}

// It has the colour of its atom.
static bool add_half(Bonding *bonding, uint32_t particle, Vec3 offset) {
    const Sphere atom = particle_sphere(bonding->set, particle);
    const Cylinder half = {atom.center, vec3_scale(offset, 0.5), bonding->rules.radius,
                           atom.material, atom.id};
    return ARRAY_PUSH(&bonding->halves, half, bonding->job->file->error);
}

static bool join_across(void *context, uint32_t particle, uint32_t other, Vec3 offset) {
    Bonding *bonding = context;
    const double length = vec3_length(offset);
    const double limit = limit_for(bonding, particle, other);
    const bool overlaps = length < 0.25 * limit;
    bonding->overlaps += overlaps;
    return overlaps || length > limit || limit == 0 || is_listed(bonding, particle, other) ||
           (check_count(bonding, particle) && add_half(bonding, particle, offset));
}

static bool add_listed(Bonding *bonding) {
    Frame *frame = &bonding->job->file->frame;
    const Transform to_fractions =
        bonding->cell.is_known ? transform_inverse(&bonding->cell.axes) : (Transform){0};
    if (frame->bonds.count > 1)
        qsort(frame->bonds.items, frame->bonds.count, sizeof(Bond), compare_bonds);
    bool ok = true;
    for (size_t i = 0; ok && i < frame->bonds.count; i++) {
        const Bond *bond = &frame->bonds.items[i];
        const uint32_t a = bond->ends[0];
        const uint32_t b = bond->ends[1];
        Vec3 offset = vec3_sub(particle_offset(bonding->set, b), particle_offset(bonding->set, a));
        const Vec3 cells = cells_apart(&bonding->cell, &to_fractions, offset);
        offset = vec3_sub(offset, transform_vector(&bonding->cell.axes, cells));
        if ((i > 0 && compare_bonds(bond - 1, bond) == 0) || vec3_magnitude(offset) == 0 ||
            !bonding->rules.takes_part[bonding->set->kind_of[a]] ||
            !bonding->rules.takes_part[bonding->set->kind_of[b]] ||
            vec3_length(offset) >
                bond_cutoff(&bonding->rules, end_of(bonding, a), end_of(bonding, b)))
            continue;
        ok =
            vec3_magnitude(cells) == 0
                ? ARRAY_PUSH(&bonding->whole, stick_between(a, b, false), bonding->job->file->error)
                : add_half(bonding, a, offset) && add_half(bonding, b, vec3_scale(offset, -1));
    }
    return ok;
}

static bool search_with(Bonding *bonding, PairVisitor *within, PairVisitor *across) {
    const ParticleFile *file = bonding->job->file;
    PairSearch search = {
        bonding->set, bonding->rules.takes_part, bonding->rules.range, within, bonding, file->path,
        file->error};
    if (!visit_pairs(&search))
        return false;
    search.visit = across;
    return !bonding->cell.is_known || visit_periodic_pairs(&search, &bonding->cell);
}

static bool add_found(Bonding *bonding) {
    if (bonding->rules.has_metal_salt) {
        bonding->ligands = calloc(bonding->set->count + 1, 1);
        if (!bonding->ligands)
            return FAIL_NO_MEMORY(bonding->job->file->error);
        if (!search_with(bonding, count_ligands, count_ligand))
            return false;
    }
    const size_t listed = bonding->halves.count;
    const bool ok = search_with(bonding, join, join_across);
    // Atoms that run into their images are not periodic in that cell, or are listed on both faces.
    if (bonding->overlaps * 100 > bonding->halves.count - listed)
        bonding->halves.count = listed;
    return ok;
}

static bool is_halved(const Bonding *bonding, Stick bond) {
    return bonding->whole.count <= MOST_HALVED ||
           particle_material(bonding->set, bond.from) != particle_material(bonding->set, bond.to);
}

// The bonds become sticks where they lie, from the last to the first.
static bool add_sticks(Bonding *bonding) {
    Particles *set = bonding->set;
    size_t count = bonding->whole.count;
    for (size_t i = 0; i < bonding->whole.count; i++)
        count += is_halved(bonding, bonding->whole.items[i]);
    set->sticks = realloc(bonding->whole.items, (count + 1) * sizeof(Stick));
    if (!set->sticks)
        return FAIL_NO_MEMORY(bonding->job->file->error);
    bonding->whole.items = NULL;
    set->stick_count = count;
    set->stick_radius = bonding->rules.radius;
    bonding->job->scene->stick_count += count;
    for (size_t i = bonding->whole.count; count > i;) {
        const Stick bond = set->sticks[--i];
        const bool is_half = is_halved(bonding, bond);
        if (is_half)
            set->sticks[--count] = stick_between(bond.to, bond.from, true);
        set->sticks[--count] = stick_between(bond.from, bond.to, is_half);
    }
    return true;
}

static bool add_cylinders(Bonding *bonding) {
    bonding->set->notes->bond_count = bonding->whole.count + bonding->halves.count / 2;
    bool ok = add_sticks(bonding);
    for (size_t i = 0; ok && i < bonding->halves.count; i++)
        ok = ARRAY_PUSH(&bonding->job->scene->cylinders, bonding->halves.items[i],
                        bonding->job->file->error);
    return ok;
}

// A simulation in two dimensions still gives its box a thickness.
static Cell placed_cell(const Styling *job, const Particles *set) {
    Cell cell = job->file->frame.cell;
    cell.axes = transform_compose(job->place->transform, cell.axes);
    bool is_flat = set->count > 1;
    for (size_t i = 0; is_flat && i < set->count; i++)
        is_flat = job->file->catalog.looks.items[set->kind_of[i]].element == NO_ELEMENT &&
                  fabs(vec3_dot(particle_offset(set, i), cell.axes.z)) <
                      1e-4 * vec3_dot(cell.axes.z, cell.axes.z);
    cell.is_open[2] |= is_flat;
    return cell;
}

bool add_bonds(const Styling *job, Particles *set) {
    Bonding bonding = {job, set};
    bool ok = bond_rules_create(job, &bonding.rules);
    if (ok && bonding.rules.has_any) {
        bonding.cell = placed_cell(job, set);
        ok = add_listed(&bonding) && (bonding.rules.range == 0 || add_found(&bonding)) &&
             add_cylinders(&bonding);
    }
    bond_rules_free(&bonding.rules);
    free(bonding.ligands);
    free(bonding.whole.items);
    free(bonding.halves.items);
    return ok;
}
