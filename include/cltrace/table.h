/* Particles from memory, with the colours, radii, bonds and legend that a file of them would get.
 */
#ifndef CLTRACE_TABLE_H
#define CLTRACE_TABLE_H

#include <cltrace/cltrace.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Start these zeroed. A name means what it does in a file: "element", "type", "name", "residue",
 * "radius" and so on. */
typedef struct {
    const char *name;
    cltrace_array numbers; /* NaN is a missing value; left out for words */
    const char *words;     /* each takes `word_size` bytes, and ends early at a zero */
    size_t word_size;
    uint64_t reserved[4];
} cltrace_column;

typedef struct {
    size_t count;
    cltrace_array positions; /* in angstroms, if they are atoms' */
    const cltrace_column *columns;
    size_t column_count;
    double cell[9]; /* its three edges; one with no volume is no cell */
    bool is_periodic[3];
    bool is_in_angstroms;  /* for sure, so that a scale bar may say so */
    const uint32_t *bonds; /* two rows for each. With any, none is found by distance */
    size_t bond_count;
    uint64_t reserved[16];
} cltrace_table;

/* As cltrace_scene_load does for a particle file. `options` may be NULL. */
CLTRACE_API cltrace_status cltrace_scene_load_table(const cltrace_table *table,
                                                    const cltrace_load_options *options,
                                                    cltrace_scene **scene, cltrace_error *error);

/* Colours the `count` spheres of an object by the values, and makes that scale the scene's legend,
 * under the column's name. Of `options`, which may be NULL, only the colour map, range and scale
 * are used. */
CLTRACE_API cltrace_status cltrace_scene_color_spheres(cltrace_scene *scene, uint32_t object,
                                                       const cltrace_column *values, size_t count,
                                                       const cltrace_load_options *options,
                                                       cltrace_error *error);

#ifdef __cplusplus
}
#endif

#endif
