// PDB format 3.3, read by its fixed columns. Each model is a frame.
#include "import/particles/readers.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

// The specification counts columns from 1, both ends included.
static Span columns(Span line, size_t first, size_t last) {
    return span_trim(span_slice(line, first - 1, last - first + 1));
}

// The name field starts with the symbol, right-aligned in two columns: " CA " is carbon and "CA  "
// calcium. Four-letter hydrogens break that rule, as do programs that left-align every name.
static bool may_be_metal(Span line) {
    return is_letter(line.start[12]) && columns(line, 13, 16).length < 4 &&
           span_starts_with(line, "HETATM");
}

static bool read_atom(ParticleFile *file, Span line, Conformer *shown) {
    if (memchr(line.start, '\t', count_min(line.length, 54)))
        return FAIL_AT_LINE(&file->text, file->error,
                            "a tab hides the fixed columns of PDB; use spaces");
    // A number cut short, or shifted out of its columns, would still parse.
    if (line.length < 54 || is_digit(line.start[29]) || line.start[29] == '-' ||
        (line.length > 54 && is_digit(line.start[54]) && line.start[50] != '.'))
        return FAIL_AT_LINE(&file->text, file->error, "x, y and z must fill columns 31 to 54");
    if (file->skips)
        return true;
    if (line.start[16] != ' ') {
        char residue[8];
        snprintf(residue, sizeof residue, "%.6s", line.start + 21);
        if (is_spare_location(shown, residue, line.start[16]))
            return true;
    }
    const Span words[] = {columns(line, 13, 16), columns(line, 18, 21), columns(line, 22, 22),
                          columns(line, 23, 26), columns(line, 31, 38), columns(line, 39, 46),
                          columns(line, 47, 54), columns(line, 55, 60), columns(line, 61, 66),
                          columns(line, 77, 78), columns(line, 7, 11)};
    return table_add_row(file, (Row){words, .may_be_metal = may_be_metal(line)});
}

static bool is_atom_record(Span line) {
    // A long serial number may run into the record's name.
    return span_starts_with(line, "HETATM") ||
           (span_starts_with(line, "ATOM") && !(line.length > 4 && is_letter(line.start[4])));
}

// Passing over such a line would lose an atom.
static bool is_displaced_atom_record(Span line) {
    const Span start = columns(line, 1, 16);
    return line.length >= 54 && !is_letter(line.start[0]) && line.start[0] != '#' &&
           (span_after(start, "ATOM").start || span_after(start, "HETATM").start);
}

static Cell read_cell(Span line) {
    static const size_t starts[] = {7, 16, 25, 34, 41, 48, 55};
    double parameters[6];
    for (int i = 0; i < 6; i++) {
        if (!span_to_double(columns(line, starts[i], starts[i + 1] - 1), &parameters[i]))
            return (Cell){0};
    }
    return cell_from_parameters(parameters);
}

static bool ends_model(Span line) {
    return span_starts_with(line, "MODEL") || span_is_among(span_next_word(&line), "END ENDMDL");
}

// An atom, and up to four that are bonded to it.
static bool read_connections(ParticleFile *file, Span line) {
    uint64_t atom = 0;
    uint64_t other = 0;
    bool ok = true;
    for (size_t first = 12; ok && first <= 27; first += 5)
        ok = !span_to_count(columns(line, 7, 11), &atom) ||
             !span_to_count(columns(line, first, first + 4), &other) ||
             table_add_bond_by_id(file, atom, other);
    return ok;
}

typedef ARRAY(Bond) SharedBonds;

static void free_shared_bonds(void *state) {
    free(((SharedBonds *)state)->items);
    free(state);
}

// The bonds of all models follow the last, so they take a reading of their own, into the frame.
static bool find_shared_bonds(ParticleFile *file) {
    struct stat status;
    if (stat(file->path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    TextFile text;
    bool ok = text_file_open(&text, file->path, file->error);
    bool is_in_model = true;
    for (Span line; ok && text_file_line(&text, &line, file->error);) {
        is_in_model = is_atom_record(line) || (is_in_model && !span_starts_with(line, "ENDMDL"));
        if (is_in_model)
            file->frame.bonds_by_id.count = 0;
        ok = is_in_model || !span_starts_with(line, "CONECT") || read_connections(file, line);
    }
    text_file_close(&text);
    return ok && !text.failed;
}

static bool add_shared_bonds(ParticleFile *file) {
    Frame *frame = &file->frame;
    if (file->skips || !table_wants_bonds(file) || frame->bonds_by_id.count > 0)
        return true;
    const bool is_first = !file->state;
    bool ok = !is_first || (table_start_state(file, sizeof(SharedBonds), free_shared_bonds) &&
                            find_shared_bonds(file));
    SharedBonds *shared = file->state;
    for (size_t i = 0; ok && is_first && i < frame->bonds_by_id.count; i++)
        ok = ARRAY_PUSH(shared, frame->bonds_by_id.items[i], file->error);
    for (size_t i = 0; ok && !is_first && i < shared->count; i++)
        ok = ARRAY_PUSH(&frame->bonds_by_id, shared->items[i], file->error);
    return ok;
}

static bool read_other_record(ParticleFile *file, Span line) {
    if (span_starts_with(line, "CRYST1")) {
        file->frame.cell = file->shared_cell = read_cell(line);
        if (import_replicates(file->options))
            warn_of_space_group(file, columns(line, 56, 66));
    }
    // Those before the frame's atoms are the bonds of the frame before.
    return !file->has_rows || !span_starts_with(line, "CONECT") || read_connections(file, line);
}

bool read_pdb_frame(ParticleFile *file, bool *found) {
    if (!table_add_columns(
            file,
            span_of("name residue chain residue_number x y z occupancy b_factor element id")) ||
        !table_settle(file))
        return false;
    file->is_y_up = true;
    Conformer shown = {0};
    bool is_in_model = false;
    Span line;
    file->frame.cell = file->shared_cell;
    while (text_file_line(&file->text, &line, file->error)) {
        if (is_atom_record(line)) {
            *found = true;
            if (!read_atom(file, line, &shown))
                return false;
        } else if (is_displaced_atom_record(line)) {
            return FAIL_AT_LINE(&file->text, file->error, "the record must start in column 1");
        } else if (*found && ends_model(line)) {
            return !span_starts_with(line, "ENDMDL") || add_shared_bonds(file);
        } else if (!read_other_record(file, line)) {
            return false;
        }
        is_in_model |= span_starts_with(line, "MODEL");
    }
    // After others that had their ENDMDL, a model without one is cut off.
    return !(is_in_model && file->frame_index > 0) || table_line(file, &line);
}
