// Small-molecule CIF: sites as fractions of the cell, and the symmetry that fills it with them.
#include "import/particles/cif_atoms.h"

#include "base/name_table.h"
#include "import/particles/symmetry.h"

#include <stdio.h>

typedef struct {
    Transform operations[MAX_OPERATIONS];
    size_t count;
    NameTable taken; // places in the cell
} Crystal;

static bool read_operations(ParticleFile *file, const CifBlock *block, Crystal *crystal) {
    const CifColumn column =
        cif_find(block, "_space_group_symop_operation_xyz _symmetry_equiv_pos_as_xyz");
    if (column.table && column.table->ragged_line && column.table->tags.ends.count > 1 &&
        column.table->values.ends.count % column.table->tags.ends.count)
        return fail_as_ragged(file, column.table);
    for (; column.table && crystal->count < cif_row_count(column.table); crystal->count++) {
        const Span text = cif_value(column, crystal->count);
        text_file_look_back(&file->text, column.table->lines.items[crystal->count]);
        if (crystal->count == MAX_OPERATIONS)
            return FAIL_AT_LINE(&file->text, file->error,
                                "there are more than the limit of %d symmetry operations",
                                MAX_OPERATIONS);
        if (!symmetry_parse(text, &crystal->operations[crystal->count]))
            return FAIL_AT_LINE(&file->text, file->error,
                                "expected a symmetry operation such as '-x, y+1/2, z', but found "
                                "\"%.*s\"",
                                SPAN_ARGS(text));
    }
    if (crystal->count == 0) {
        crystal->operations[crystal->count++] = transform_identity();
        warn_of_space_group(file, cif_space_group(block));
    }
    return true;
}

// Where several elements share a site, the first is drawn.
static bool add_place(ParticleFile *file, Crystal *crystal, Vec3 place, Span *words) {
    char key[80];
    snprintf(key, sizeof key, "%ld %ld %ld", lrint(place.x * 1e4) % 10000,
             lrint(place.y * 1e4) % 10000, lrint(place.z * 1e4) % 10000);
    return name_table_find(&crystal->taken, span_of(key), &(uint32_t){0}) ||
           (name_table_set(&crystal->taken, span_of(key), 0, file->error) &&
            table_add_row_at(file, transform_point(&file->frame.cell.axes, place), words));
}

static bool add_site(ParticleFile *file, Crystal *crystal, const int fractions[3], Span *words) {
    double site[3];
    for (int axis = 0; axis < 3; axis++) {
        // Such as hydrogens that were not found.
        if (words[fractions[axis]].length == 0)
            return true;
        if (!text_file_number(&file->text, words[fractions[axis]], 1e6, &site[axis], file->error))
            return false;
    }
    Vec3 places[MAX_OPERATIONS];
    const size_t count =
        symmetry_orbit(crystal->operations, crystal->count, vec3_load(site), places);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_place(file, crystal, places[i], words);
    return ok;
}

bool cif_read_crystal(ParticleFile *file, const CifBlock *block, const CifTable *table) {
    Crystal crystal = {.count = 0};
    CifSites sites;
    file->frame.cell = cif_cell(block);
    if (table->ragged_line)
        return fail_as_ragged(file, table);
    if (!table_add_columns(file, span_of("x y z")) || !cif_add_site_columns(file, table, &sites) ||
        !read_operations(file, block, &crystal))
        return false;
    const int fractions[] = {table_find(file, "fract_x"), table_find(file, "fract_y"),
                             table_find(file, "fract_z")};
    if (!file->frame.cell.is_known || fractions[1] == NO_COLUMN || fractions[2] == NO_COLUMN)
        return FAIL(file->error, ERROR_INPUT,
                    "%s: a crystal needs the three lengths of its cell, and fract_x, fract_y and "
                    "fract_z of its sites",
                    file->path);
    bool ok = true;
    for (size_t row = 0; ok && !file->skips && row < cif_row_count(table); row++) {
        Span words[MAX_COLUMNS];
        cif_site_words(file, &sites, row, words);
        ok = add_site(file, &crystal, fractions, words);
    }
    name_table_free(&crystal.taken);
    return ok;
}
