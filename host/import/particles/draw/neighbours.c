// The particles are sorted into a grid whose boxes are as wide as the range. Its buckets are
// hashed, unless the set is large and dense: each box then has its own, and near ones lie near in
// memory.
#include "import/particles/draw/neighbours.h"

#include "base/random.h"

#include <stdlib.h>

#define NO_PARTICLE UINT32_MAX

enum { AROUND = 27, MIDDLE = 13, MOST_NEIGHBOURS = 2000, MOST_IMAGES = 1000 };

typedef struct {
    float place[3]; // from the set's origin
    uint32_t next;  // in its bucket
} Entry;

typedef struct {
    const PairSearch *search;
    Entry *entries;  // by particle
    uint32_t *first; // by bucket
    uint32_t bucket_count;
    int64_t sides[3]; // the boxes after which the buckets repeat; 0 if they are hashed
    // For a periodic search.
    const Cell *cell;
    Transform to_fractions; // from offsets
} Grid;

static void choose_buckets(Grid *grid) {
    enum { LEAST_DENSE = 50000, MOST_BOXES_EACH = 4 };
    const Particles *set = grid->search->set;
    const Vec3 size = vec3_sub(set->bounds.max, set->bounds.min);
    const Vec3 sides = vec3_step(vec3_all(3), size, 1 / grid->search->range);
    grid->bucket_count = (uint32_t)set->count + 1;
    if (set->count < LEAST_DENSE ||
        !(sides.x * sides.y * sides.z <= MOST_BOXES_EACH * (double)set->count))
        return;
    for (int axis = 0; axis < 3; axis++)
        grid->sides[axis] = (int64_t)vec3_axis(sides, axis);
    grid->bucket_count = (uint32_t)(grid->sides[0] * grid->sides[1] * grid->sides[2]);
}

static bool grid_create(Grid *grid) {
    choose_buckets(grid);
    grid->entries = calloc(grid->search->set->count + 1, sizeof *grid->entries);
    prefer_huge_pages(grid->entries, grid->search->set->count * sizeof *grid->entries);
    grid->first = malloc(grid->bucket_count * sizeof *grid->first);
    if (grid->first)
        memset(grid->first, NO_PARTICLE & 0xFF, grid->bucket_count * sizeof *grid->first);
    return (grid->entries && grid->first) || FAIL_NO_MEMORY(grid->search->error);
}

static void grid_free(Grid *grid) {
    free(grid->entries);
    free(grid->first);
}

static int64_t first_box(const Grid *grid, Vec3 place, int axis) {
    const double box = floor(vec3_axis(place, axis) / grid->search->range);
    return (int64_t)smaller(larger(box, -1e15), 1e15) - 1;
}

static void find_own_buckets(const Grid *grid, Vec3 place, uint32_t buckets[AROUND]) {
    uint32_t terms[3][3];
    int64_t stride = 1;
    for (int axis = 0; axis < 3; stride *= grid->sides[axis++]) {
        const int64_t side = grid->sides[axis];
        int64_t box = first_box(grid, place, axis) % side;
        box += box < 0 ? side : 0;
        for (int step = 0; step < 3; step++, box = box + 1 < side ? box + 1 : 0)
            terms[axis][step] = (uint32_t)(box * stride);
    }
#pragma GCC unroll 27
    for (int n = 0; n < AROUND; n++)
        buckets[n] = terms[0][n % 3] + terms[1][n / 3 % 3] + terms[2][n / 9];
}

static void find_buckets(const Grid *grid, Vec3 place, uint32_t buckets[AROUND]) {
    if (grid->sides[0]) {
        find_own_buckets(grid, place, buckets);
        return;
    }
    uint64_t hashes[AROUND] = {0};
    for (int axis = 0, count = 1; axis < 3; axis++, count *= 3) {
        const uint64_t first = (uint64_t)first_box(grid, place, axis);
        for (int step = 2; step >= 0; step--) {
            for (int i = 0; i < count; i++)
                hashes[step * count + i] = scramble(hashes[i] + first + (uint64_t)step);
        }
    }
    for (int n = 0; n < AROUND; n++) {
        buckets[n] = (uint32_t)(hashes[n] % grid->bucket_count);
        __builtin_prefetch(&grid->first[buckets[n]]);
    }
}

static void insert(const Grid *grid, uint32_t particle, Vec3 place, uint32_t bucket) {
    vec3_store(grid->entries[particle].place, place);
    grid->entries[particle].next = grid->first[bucket];
    grid->first[bucket] = particle;
}

// Whether the two are that close where they stand, and not by way of the cell.
static bool is_direct(const Grid *grid, uint32_t particle, uint32_t other, Vec3 offset) {
    const Particles *set = grid->search->set;
    const Vec3 direct = vec3_sub(particle_offset(set, other), particle_offset(set, particle));
    return vec3_magnitude(transform_vector(&grid->to_fractions, vec3_sub(direct, offset))) < 0.5;
}

static bool visit_near(const Grid *grid, uint32_t particle, Vec3 place,
                       const uint32_t buckets[AROUND]) {
    const PairSearch *search = grid->search;
    // The slack leaves it to the visitor to draw the line.
    const double limit = search->range * search->range * 1.0001;
    uint32_t heads[AROUND];
    int count = 0;
    for (int n = 0; n < AROUND; n++) {
        heads[count] = grid->first[buckets[n]];
        count += heads[count] != NO_PARTICLE;
    }
    for (int n = 0; n < count; n++)
        __builtin_prefetch(&grid->entries[heads[n]]);
    for (int n = 0, seen = 0; n < count; n++) {
        // Two boxes may share a hashed bucket.
        int same = grid->sides[0] ? n : 0;
        while (heads[same] != heads[n])
            same++;
        for (uint32_t other = same < n ? NO_PARTICLE : heads[n]; other != NO_PARTICLE;
             other = grid->entries[other].next) {
            if (++seen > MOST_NEIGHBOURS)
                return FAIL(search->error, ERROR_INPUT,
                            "%s: an atom would have over %d close neighbours; are the coordinates "
                            "in angstroms?",
                            search->path, MOST_NEIGHBOURS);
            const Vec3 offset = vec3_sub(vec3_widen(grid->entries[other].place), place);
            if (vec3_dot(offset, offset) <= limit &&
                !(grid->cell && is_direct(grid, particle, other, offset)) &&
                !search->visit(search->context, particle, other, offset))
                return false;
        }
    }
    return true;
}

static bool takes_part(const PairSearch *search, size_t particle) {
    return search->takes_part[search->set->kind_of[particle]];
}

bool visit_pairs(const PairSearch *search) {
    Grid grid = {search};
    bool ok = grid_create(&grid);
    for (uint32_t i = 0; ok && i < search->set->count; i++) {
        if (!takes_part(search, i))
            continue;
        const Vec3 place = particle_offset(search->set, i);
        uint32_t buckets[AROUND];
        find_buckets(&grid, place, buckets);
        ok = visit_near(&grid, i, place, buckets);
        insert(&grid, i, place, buckets[MIDDLE]);
    }
    grid_free(&grid);
    return ok;
}

// A particle's place once it is moved into the cell, and the shifts by whole cells that leave it
// within range of that.
typedef struct {
    Vec3 place;
    bool was_outside;
    int first[3], counts[3];
} Images;

static Images images_of(const Grid *grid, uint32_t particle, const double margins[3]) {
    const Vec3 offset = particle_offset(grid->search->set, particle);
    const Vec3 fractions = transform_point(&grid->to_fractions, offset);
    Images images = {.counts = {1, 1, 1}};
    bool is_inner = true;
    for (int axis = 0; axis < 3; axis++)
        is_inner &= fabs(vec3_axis(fractions, axis) - 0.5) < 0.499 - margins[axis];
    if (is_inner)
        return (Images){offset, .counts = {1, 1, 1}};
    double cells[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (grid->cell->is_open[axis])
            continue;
        cells[axis] = floor(vec3_axis(fractions, axis) + margins[axis] / 16);
        const double within =
            smaller(larger(vec3_axis(fractions, axis) - cells[axis], -margins[axis] / 16), 1);
        images.first[axis] = (int)ceil(-margins[axis] - within);
        images.counts[axis] = (int)floor(1 + margins[axis] - within) - images.first[axis] + 1;
        images.was_outside |= cells[axis] != 0;
    }
    images.place = vec3_sub(offset, transform_vector(&grid->cell->axes, vec3_load(cells)));
    return images;
}

static int image_count(const Images *images) {
    return images->counts[0] * images->counts[1] * images->counts[2];
}

static bool visit_images(const Grid *grid, uint32_t particle, const Images *images,
                         bool tries_own) {
    bool ok = true;
    for (int n = 0; ok && n < image_count(images); n++) {
        const int steps[3] = {n % images->counts[0], n / images->counts[0] % images->counts[1],
                              n / images->counts[0] / images->counts[1]};
        const Vec3 shift = vec3(images->first[0] + steps[0], images->first[1] + steps[1],
                                images->first[2] + steps[2]);
        if (vec3_magnitude(shift) == 0 && !tries_own)
            continue;
        const Vec3 place = vec3_add(images->place, transform_vector(&grid->cell->axes, shift));
        uint32_t buckets[AROUND];
        find_buckets(grid, place, buckets);
        ok = visit_near(grid, particle, place, buckets);
    }
    return ok;
}

bool visit_periodic_pairs(const PairSearch *search, const Cell *cell) {
    Transform from_fractions = cell->axes;
    from_fractions.shift = vec3_sub(from_fractions.shift, search->set->origin);
    Grid grid = {search, .cell = cell, .to_fractions = transform_inverse(&from_fractions)};
    // The range in fractions of the cell, with room for particles a little outside it.
    double margins[3];
    double most_images = 1;
    for (int axis = 0; axis < 3; axis++) {
        margins[axis] = 1.1 * search->range *
                        vec3_length(transform_back(&grid.to_fractions, axis_vector(axis)));
        most_images *= cell->is_open[axis] ? 1 : 2 + 2 * margins[axis];
    }
    if (!(most_images <= MOST_IMAGES))
        return true;
    // While all lie in the cell, only those near its faces count.
    bool takes_all = false;
    for (uint32_t i = 0; !takes_all && i < search->set->count; i++)
        takes_all = takes_part(search, i) && images_of(&grid, i, margins).was_outside;
    bool ok = grid_create(&grid);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; ok && i < search->set->count; i++) {
            const Images images = images_of(&grid, i, margins);
            if (!takes_part(search, i) || (!takes_all && image_count(&images) == 1))
                continue;
            uint32_t buckets[AROUND];
            if (pass == 0) {
                find_buckets(&grid, images.place, buckets);
                insert(&grid, i, images.place, buckets[MIDDLE]);
            } else {
                ok = visit_images(&grid, i, &images, takes_all);
            }
        }
    }
    grid_free(&grid);
    return ok;
}
