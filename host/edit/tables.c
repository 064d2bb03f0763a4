#include "edit/tables.h"

#include "edit/edit.h"
#include "edit/ids.h"
#include "import/particles/frame_edit.h"
#include "import/particles/trajectory.h"
#include "scene/caller_array.h"

#include <stdlib.h>

enum { FIRST_COLUMN = 3 }; // after x, y and z

static bool add_columns(ParticleFile *file, const cltrace_table *table) {
    bool ok = array_check(table->positions, "positions", 3, file->error) &&
              table_add_columns(file, span_of("x y z"));
    for (size_t i = 0; ok && i < table->column_count; i++) {
        const cltrace_column *column = &table->columns[i];
        ok = ((column->name && (column->numbers.values || column->words)) ||
              FAIL(file->error, ERROR_ARGUMENT, "column %zu needs a name, and numbers or words",
                   i)) &&
             array_check(column->numbers, "values", 1, file->error) &&
             table_add_column(file, span_of(column->name));
    }
    return ok && table_settle(file);
}

static bool add_rows(ParticleFile *file, const cltrace_table *table) {
    Span words[MAX_COLUMNS] = {0};
    double numbers[MAX_COLUMNS] = {0};
    bool ok = table_check_count(file, table->count);
    for (size_t row = 0; ok && row < table->count; row++) {
        const Vec3 place =
            table->positions.values ? array_item(table->positions, row, 3) : vec3_all(0);
        if (!(vec3_length(place) <= MAX_COORDINATE))
            return FAIL(file->error, ERROR_ARGUMENT, "particle %zu needs a finite position", row);
        numbers[0] = place.x;
        numbers[1] = place.y;
        numbers[2] = place.z;
        for (size_t i = 0; i < table->column_count; i++) {
            const cltrace_column *column = &table->columns[i];
            const char *word = column->words ? column->words + row * column->word_size : NULL;
            words[FIRST_COLUMN + i] = (Span){word, word ? strnlen(word, column->word_size) : 0};
            numbers[FIRST_COLUMN + i] = array_number(column->numbers, row, NAN);
        }
        ok = table_add_row(file, (Row){words, numbers, NO_ELEMENT});
    }
    return ok;
}

static bool read_table_frame(ParticleFile *file, bool *found) {
    const cltrace_table *table = file->state;
    Cell *cell = &file->frame.cell;
    cell->axes =
        (Transform){vec3_load(table->cell), vec3_load(table->cell + 3), vec3_load(table->cell + 6)};
    cell->is_known = cell_has_volume(&cell->axes);
    for (int i = 0; i < 3; i++)
        cell->is_open[i] = !table->is_periodic[i];
    bool ok = check_ranges("cell's edge", table->cell, 9, COORDINATES, file->error) &&
              add_columns(file, table) && add_rows(file, table);
    for (size_t i = 0; ok && i < table->bond_count; i++)
        ok = table_add_bond(file, table->bonds[2 * i], table->bonds[2 * i + 1]);
    file->frame.lists_all_bonds = table->bond_count > 0;
    *found = true;
    return ok;
}

static bool import_table(Scene *scene, cltrace_table table, const cltrace_load_options *options,
                         uint32_t id, Error *error) {
    if (!load_options_check(options, error))
        return false;
    ParticleFile *file = calloc(1, sizeof *file);
    if (!file)
        return FAIL_NO_MEMORY(error);
    file->path = file->text.path = "the particles";
    file->options = options;
    file->error = error;
    file->read = read_table_frame;
    file->state = &table;
    file->angstrom = 1;
    file->has_unit = table.is_in_angstroms;
    FrameScale scale = {NAN, {options->color_range[0], options->color_range[1]}};
    const bool ok =
        particle_file_next(file, false, &(bool){false}) && frame_arrange(file) &&
        (file->frame.positions.count > 0 ||
         FAIL(error, ERROR_ARGUMENT, "there are no particles, or none is selected")) &&
        frame_move_to_scene(file, &scale, &(ParticlePlace){transform_identity(), .id = id}, scene);
    particle_file_close(file);
    // There is no file to blame.
    if (!ok && error->kind == ERROR_INPUT)
        error->kind = ERROR_ARGUMENT;
    return ok;
}

bool edit_load_table(Scene *scene, const cltrace_table *table, const cltrace_load_options *options,
                     Error *error) {
    scene->settings.tonemap = CLTRACE_TONEMAP_NEUTRAL;
    return import_table(scene, *table, options, 0, error) && edit_begin(scene, error);
}

static bool copy_colors(Scene *scene, uint32_t object, const Scene *swatches, Error *error) {
    const Particles *set = swatches->particle_sets.items;
    Vec3 *colors = malloc(set->count * sizeof *colors);
    if (!colors)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < set->count; i++)
        colors[i] = scene_material(swatches, particle_material(set, i)).color;
    const cltrace_spheres spheres = {set->count,
                                     .colors = {colors, CLTRACE_DOUBLE, sizeof *colors}};
    const bool ok = edit_spheres(scene, object, &spheres, error);
    free(colors);
    return ok;
}

bool edit_color_spheres(Scene *scene, uint32_t object, const cltrace_column *values, size_t count,
                        const cltrace_load_options *options, Error *error) {
    // Under its own name, such as "x" or "radius", the column might mean more than colours.
    cltrace_column column = *values;
    column.name = "value";
    cltrace_load_options own = load_options_unset();
    own.radius = 1;
    own.color_by = column.name;
    own.colormap = options->colormap;
    own.color_scale = options->color_scale;
    memcpy(own.color_range, options->color_range, sizeof own.color_range);
    Scene swatches = scene_empty();
    const cltrace_table table = {count, .columns = &column, .column_count = 1};
    Found found;
    const bool ok = import_table(&swatches, table, &own, 1, error) &&
                    copy_colors(scene, object, &swatches, error) &&
                    find_object(scene, object, &found, error);
    if (ok) {
        for (size_t i = 0; i < scene->particle_sets.count; i++)
            scene->particle_sets.items[i].is_in_legend =
                i >= found.sets.first && i < found.sets.end;
        scene->legend = swatches.legend;
        scene->legend.title[0] = '\0';
        text_append(scene->legend.title, sizeof scene->legend.title, "%s", values->name);
    }
    scene_free(&swatches);
    return ok;
}
