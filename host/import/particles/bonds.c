// Finds bonds by distance, through a hashed grid whose cells are as wide as the longest bond.
#include "import/particles/frame_edit.h"

#include "base/random.h"

#include <stdlib.h>

#define NO_PARTICLE UINT32_MAX

typedef struct {
    Scene *scene;
    const char *path;
    const Particles *set;
    const uint16_t *types;
    const double *reach;
    double radius, cell_size;
    uint32_t *first, *next; // by bucket, and by particle
    size_t bucket_count;
} Search;

static size_t bucket_at(const Search *search, Vec3 position, int neighbour) {
    const int steps[3] = {neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - 1};
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double cell = floor(
            (vec3_axis(position, axis) - vec3_axis(search->set->origin, axis)) / search->cell_size);
        hash =
            scramble(hash + (uint64_t)((int64_t)smaller(larger(cell, -1e15), 1e15) + steps[axis]));
    }
    return hash % search->bucket_count;
}

// Each half has the colour of its atom.
static bool add_stick(const Search *search, const Sphere ends[2], Error *error) {
    for (int i = 0; i < 2; i++) {
        const Cylinder half = {ends[i].center,
                               vec3_scale(vec3_sub(ends[1 - i].center, ends[i].center), 0.5),
                               search->radius, ends[i].material, ends[i].id};
        if (!ARRAY_PUSH(&search->scene->cylinders, half, error))
            return false;
    }
    return true;
}

static bool bond_to_earlier(const Search *search, uint32_t index, Error *error) {
    enum { MOST_BONDS = 64, MOST_NEIGHBOURS = 2000 };
    Sphere ends[2] = {particle_sphere(search->set, index)};
    size_t buckets[27];
    int bonds = 0;
    int neighbours = 0;
    for (int n = 0; n < 27; n++) {
        buckets[n] = bucket_at(search, ends[0].center, n);
        int same = 0;
        while (buckets[same] != buckets[n])
            same++;
        for (uint32_t other = same < n ? NO_PARTICLE : search->first[buckets[n]];
             other != NO_PARTICLE; other = search->next[other]) {
            ends[1] = particle_sphere(search->set, other);
            const double length = vec3_distance(ends[0].center, ends[1].center);
            const bool is_bond = length > 0 && length <= search->reach[search->types[index]] +
                                                             search->reach[search->types[other]];
            bonds += is_bond;
            if (bonds > MOST_BONDS || ++neighbours > MOST_NEIGHBOURS)
                return FAIL(error, ERROR_INPUT,
                            "%s: an atom would have over %d bonds or %d close neighbours; are the "
                            "coordinates in angstroms?",
                            search->path, MOST_BONDS, MOST_NEIGHBOURS);
            if (is_bond && !add_stick(search, ends, error))
                return false;
        }
    }
    search->next[index] = search->first[buckets[13]];
    search->first[buckets[13]] = index;
    return true;
}

bool add_bonds(Scene *scene, const uint16_t *types, const double *reach, size_t type_count,
               double radius, const char *path, Error *error) {
    const Particles *set = &scene->particle_sets.items[scene->particle_sets.count - 1];
    Search search = {scene, path, set, types, reach, radius, .bucket_count = set->count + 1};
    for (size_t i = 0; i < type_count; i++)
        search.cell_size = larger(search.cell_size, 2 * reach[i]);
    search.first = malloc(2 * search.bucket_count * sizeof(uint32_t));
    if (!search.first)
        return FAIL_NO_MEMORY(error);
    memset(search.first, NO_PARTICLE & 0xFF, search.bucket_count * sizeof(uint32_t));
    search.next = search.first + search.bucket_count;
    bool ok = true;
    for (uint32_t i = 0; ok && i < set->count; i++)
        ok = bond_to_earlier(&search, i, error);
    free(search.first);
    return ok;
}
