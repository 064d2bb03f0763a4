// CIF files, a block at a time. In PDBx/mmCIF each model is a frame, wherever its rows stand; in
// small-molecule CIF each block is.
#include "import/particles/cif_atoms.h"

#include "base/name_table.h"

#include <stdio.h>
#include <stdlib.h>

#define NO_ROW SIZE_MAX

typedef struct {
    size_t first_row, last_row;
} Model;

typedef struct {
    CifBlock block;
    const CifTable *sites;
    Cell cell;
    ARRAY(Model) models;
    ARRAY(size_t) next_rows; // in the same model
    ARRAY(size_t) drawn;     // the rows of the frame
    size_t next_model;
} Entry;

static void free_entry(void *state) {
    Entry *entry = state;
    cif_block_free(&entry->block);
    free(entry->models.items);
    free(entry->next_rows.items);
    free(entry->drawn.items);
    free(entry);
}

static bool find_models(Entry *entry, Error *error) {
    const CifColumn column = cif_find(&entry->block, "_atom_site.pdbx_PDB_model_num");
    NameTable indices = {0};
    bool ok = true;
    for (size_t row = 0; ok && row < cif_row_count(entry->sites); row++) {
        const Span name = cif_value(column, row);
        uint32_t index = (uint32_t)entry->models.count;
        ok = ARRAY_PUSH(&entry->next_rows, NO_ROW, error);
        if (ok && name_table_find(&indices, name, &index)) {
            Model *model = &entry->models.items[index];
            entry->next_rows.items[model->last_row] = row;
            model->last_row = row;
        } else {
            ok = ok && name_table_set(&indices, name, index, error) &&
                 ARRAY_PUSH(&entry->models, ((Model){row, row}), error);
        }
    }
    name_table_free(&indices);
    return ok;
}

static Span word_at(const Span *words, int column) {
    return column == NO_COLUMN ? span_of("") : words[column];
}

// `columns` are those of the location, and of what tells one residue from another.
static bool is_spare(Conformer *shown, const Span *words, const int columns[4]) {
    const Span location = word_at(words, columns[0]);
    if (location.length == 0)
        return false;
    char residue[200] = "";
    for (int i = 1; i < 4; i++) {
        const Span word = word_at(words, columns[i]);
        text_append(residue, sizeof residue, "%.*s ", SPAN_ARGS(word));
    }
    return is_spare_location(shown, residue, location.start[0]);
}

static bool read_model(ParticleFile *file, Entry *entry) {
    const Model model = entry->models.items[entry->next_model++];
    const CifTable *table = entry->sites;
    if (table->ragged_line && (!table->is_cut_off || model.last_row + 1 == cif_row_count(table)))
        return fail_as_ragged(file, table);
    if (file->skips)
        return true;
    CifSites sites;
    file->column_count = 0;
    file->is_y_up = true;
    file->frame.cell = entry->cell;
    bool ok = cif_add_site_columns(file, table, &sites);
    const int place[] = {table_find(file, "label_alt_id"), table_find(file, "chain"),
                         table_find(file, "residue_number"), table_find(file, "pdbx_PDB_ins_code")};
    Conformer shown = {0};
    entry->drawn.count = 0;
    for (size_t row = model.first_row; ok && row != NO_ROW; row = entry->next_rows.items[row]) {
        Span words[MAX_COLUMNS];
        cif_site_words(file, &sites, row, words);
        ok = is_spare(&shown, words, place) ||
             (table_add_row(file, (Row){words}) && ARRAY_PUSH(&entry->drawn, row, file->error));
    }
    return ok && (!table_wants_bonds(file) ||
                  cif_add_links(file, &entry->block, entry->drawn.items, entry->drawn.count));
}

bool read_mmcif_frame(ParticleFile *file, bool *found) {
    if (!file->state && !table_start_state(file, sizeof(Entry), free_entry))
        return false;
    Entry *entry = file->state;
    while (!entry->sites || entry->next_model == entry->models.count) {
        entry->next_model = entry->models.count = entry->next_rows.count = 0;
        if (!cif_read_block(&file->text, &entry->block, found, file->error))
            return false;
        if (!*found)
            return file->frame_index > 0 ||
                   FAIL(file->error, ERROR_INPUT,
                        "%s: it has no atoms, with _atom_site.Cartn_x or _atom_site_fract_x",
                        file->path);
        entry->sites = cif_find(&entry->block, "_atom_site.Cartn_x").table;
        const CifTable *crystal = cif_find(&entry->block, "_atom_site_fract_x").table;
        if (crystal && (!entry->sites || cif_find(&entry->block, "_atom_site_label").table))
            return cif_read_crystal(file, &entry->block, crystal);
        if (!entry->sites)
            continue;
        if (entry->sites->ragged_line && cif_row_count(entry->sites) == 0)
            return fail_as_ragged(file, entry->sites);
        entry->cell = cif_cell(&entry->block);
        if (import_replicates(file->options))
            warn_of_space_group(file, cif_space_group(&entry->block));
        if (!find_models(entry, file->error))
            return false;
    }
    *found = true;
    return read_model(file, entry);
}
