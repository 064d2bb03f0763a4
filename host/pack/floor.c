// The floor under a model, and the directions from which the sky lights it.
#include "pack/packing.h"

#include <stdlib.h>

// The upper half of the sky is cut into cells, numbered along a Z-order curve, so that numbers
// spread evenly over the list are spread evenly over the sky.
enum { SIDE_BITS = 7, CELL_COUNT = 1 << 2 * SIDE_BITS };

static size_t z_order(uint32_t x, uint32_t y) {
    size_t index = 0;
    for (int bit = 0; bit < SIDE_BITS; bit++)
        index |= (size_t)((x >> bit & 1) | (y >> bit & 1) << 1) << 2 * bit;
    return index;
}

// Sums in each cell the directions of its texels, weighted by what they give the floor. `arounds`
// has room for a row.
static void sum_cells(const Image *map, double turns, Vec3 *arounds, Vec3 *cells) {
    for (uint32_t x = 0; x < map->width; x++) {
        const double longitude = 2 * M_PI * ((x + 0.5) / map->width - 0.5 - turns);
        arounds[x] = vec3(sin(longitude), 1, -cos(longitude));
    }
    for (uint32_t y = 0; 2 * y + 1 < map->height; y++) {
        const double angle = M_PI * (y + 0.5) / map->height;
        const Vec3 tilt = vec3_scale(vec3(sin(angle), cos(angle), sin(angle)), sin(2 * angle) / 2);
        for (uint32_t column = 0, x = 0; x < map->width; column++) {
            Vec3 sum = {0};
            for (; x << SIDE_BITS < (column + 1) * map->width; x++) {
                const float *rgb = image_pixel(map, x, y);
                sum = vec3_step(sum, arounds[x], (double)rgb[0] + rgb[1] + rgb[2]);
            }
            Vec3 *cell = &cells[z_order(column, (2 * y << SIDE_BITS) / map->height)];
            *cell = vec3_add(*cell, vec3_mul(sum, tilt));
        }
    }
}

// Returns false if no light comes from above.
static bool spread_directions(const Vec3 *cells, Float4 *directions) {
    double total = 0;
    for (size_t i = 0; i < CELL_COUNT; i++)
        total += vec3_length(cells[i]);
    double sum = 0;
    size_t next = 0;
    for (size_t i = 0; i < CELL_COUNT; i++) {
        sum += vec3_length(cells[i]);
        while (next < FLOOR_DIRECTIONS && ((double)next + 0.5) / FLOOR_DIRECTIONS * total < sum)
            directions[next++] = narrow(vec3_unit(cells[i]), 0);
    }
    return total > 0;
}

static bool pack_lit_floor(const Packing *job, const EnvironmentMap *sky, Error *error) {
    const Image *map = &sky->image;
    job->packed->constants.floor = (Float4){0};
    if (!map->values)
        return pack_buffer(job, SCENE_FLOOR_DIRECTIONS, NULL, 0, "the floor", error);
    Vec3 *cells = calloc(CELL_COUNT + (size_t)map->width, sizeof *cells);
    Float4 *directions = calloc(FLOOR_DIRECTIONS, sizeof *directions);
    bool ok = (cells && directions) || FAIL_NO_MEMORY(error);
    if (ok) {
        Constants *constants = &job->packed->constants;
        sum_cells(map, sky_turns(job->shot), cells + CELL_COUNT, cells);
        const Bounds bounds = job->shot->floored;
        const Vec3 up = axis_vector(job->shot->up_axis);
        // A hair lower, so that a flat model lies above it.
        const Vec3 lowest =
            vec3_step(bounds.min, up, -1e-4 * vec3_distance(bounds.min, bounds.max));
        if (spread_directions(cells, directions) && !bounds_is_empty(bounds))
            constants->floor =
                narrow(up, vec3_dot(up, place_point(&job->packed->placement, lowest)));
    }
    ok = ok && pack_buffer(job, SCENE_FLOOR_DIRECTIONS, directions,
                           FLOOR_DIRECTIONS * sizeof *directions, "the floor", error);
    free(cells);
    free(directions);
    return ok;
}

bool pack_floor(const Packing *job, Error *error) {
    return job->shot->has_floor ? with_sky_map(job, pack_lit_floor, error)
                                : pack_lit_floor(job, &(EnvironmentMap){0}, error);
}
