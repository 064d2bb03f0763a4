// What a scene remembers of the file that its particles came from.
#include "import/particles/draw/styling.h"

#include "import/particles/elements.h"

#include <stdio.h>
#include <stdlib.h>

static bool add_count(NameCounts *list, NameTable *places, const char *name, uint64_t count,
                      Error *error) {
    uint32_t place = UINT32_MAX;
    if (count == 0 || !name[0])
        return true;
    name_table_find(places, span_of(name), &place);
    if (place >= list->count) {
        NameCount entry = {0};
        place = (uint32_t)list->count;
        snprintf(entry.name, sizeof entry.name, "%s", name);
        if (!ARRAY_PUSH(list, entry, error) || !name_table_set(places, span_of(name), place, error))
            return false;
    }
    list->items[place].count += count;
    return true;
}

static bool count_particles(const ParticleFile *file, ParticleNotes *notes) {
    const Catalog *catalog = &file->catalog;
    uint32_t by_type[MAX_PARTICLE_TYPES] = {0};
    uint64_t by_element[ELEMENT_COUNT] = {0};
    for (size_t i = 0; i < file->frame.types.count; i++) {
        const int element = catalog->looks.items[file->frame.looks.items[i]].element;
        by_type[file->frame.types.items[i]]++;
        by_element[element > 0 ? element : 0]++;
    }
    NameTable places[2] = {{0}};
    bool ok = true;
    for (int element = 1; ok && element < ELEMENT_COUNT; element++)
        ok = add_count(&notes->elements, &places[0], element_symbol(element), by_element[element],
                       file->error);
    for (size_t i = 0; ok && i < catalog->types.count; i++)
        ok = add_count(&notes->types, &places[1], type_label(&catalog->types.items[i]), by_type[i],
                       file->error);
    name_table_free(&places[0]);
    name_table_free(&places[1]);
    return ok;
}

bool take_notes(Styling *job) {
    const ParticleFile *file = job->file;
    const Catalog *catalog = &file->catalog;
    ParticleNotes *notes = job->set.notes = calloc(1, sizeof *notes);
    if (!notes)
        return FAIL_NO_MEMORY(file->error);
    notes->has_cell = file->frame.cell.is_known;
    notes->cell = transform_compose(job->place->transform, file->frame.cell.axes);
    for (int axis = 0; axis < 3; axis++)
        notes->is_periodic[axis] = !file->frame.cell.is_open[axis];
    bool ok = count_particles(file, notes);
    for (int i = 0; ok && i < file->column_count; i++) {
        ColumnName name;
        snprintf(name.text, sizeof name.text, "%s", file->columns[i].name);
        ok = ARRAY_PUSH(&notes->columns, name, file->error);
    }
    for (size_t i = 0; ok && i < catalog->looks.count; i++) {
        const ParticleLook *look = &catalog->looks.items[i];
        KindNames names = {look->element > 0 ? element_symbol(look->element) : ""};
        snprintf(names.type, sizeof names.type, "%s",
                 word_text(&catalog->words, look->element > 0 ? 0 : (uint32_t)look->label));
        snprintf(names.category, sizeof names.category, "%s",
                 word_text(&catalog->words, catalog->colors_by_category ? look->word : 0));
        ok = ARRAY_PUSH(&notes->kinds, names, file->error);
    }
    return ok;
}
