// PDB format 3.3, read by its fixed columns. Each model is a frame.
#include "import/particles/particle_file.h"

#include <stdio.h>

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
    if (line.start[16] != ' ') {
        char residue[8];
        snprintf(residue, sizeof residue, "%.6s", line.start + 21);
        if (is_spare_location(shown, residue, line.start[16]))
            return true;
    }
    const Span words[] = {columns(line, 13, 16), columns(line, 18, 21), columns(line, 22, 22),
                          columns(line, 23, 26), columns(line, 31, 38), columns(line, 39, 46),
                          columns(line, 47, 54), columns(line, 55, 60), columns(line, 61, 66),
                          columns(line, 77, 78)};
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

bool read_pdb_frame(ParticleFile *file, bool *found) {
    if (!table_add_columns(
            file, span_of("name residue chain residue_number x y z occupancy b_factor element")) ||
        !table_settle(file))
        return false;
    file->is_y_up = true;
    Conformer shown = {0};
    bool is_in_model = false;
    Span line;
    while (text_file_line(&file->text, &line, file->error)) {
        file->frame.cell = file->shared_cell;
        if (is_atom_record(line)) {
            *found = true;
            if (!file->skips && !read_atom(file, line, &shown))
                return false;
        } else if (is_displaced_atom_record(line)) {
            return FAIL_AT_LINE(&file->text, file->error, "the record must start in column 1");
        } else if (*found && ends_model(line)) {
            return true;
        } else if (span_starts_with(line, "CRYST1")) {
            file->shared_cell = read_cell(line);
        } else {
            is_in_model |= span_starts_with(line, "MODEL");
        }
    }
    // After others that had their ENDMDL, a model without one is cut off.
    return !(is_in_model && file->frame_index > 0) || table_line(file, &line);
}
