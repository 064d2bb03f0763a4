// VASP's POSCAR, CONTCAR and XDATCAR: a title, a scale, the cell, the species and their counts,
// and the positions. XDATCAR repeats the positions, with or without all that goes before them.
#include "import/particles/elements.h"
#include "import/particles/readers.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_SPECIES = 1024 };

typedef struct {
    Vec3 scale;
    Transform axes;
    char symbols[MOST_SPECIES][8];
    uint64_t counts[MOST_SPECIES];
    size_t symbol_count, species_count;
    bool has_frames;
} Poscar;

static Span without_comment(Span line) {
    line = span_next_field(&line, '!');
    return span_trim(span_next_field(&line, '#'));
}

// A negative scale is the cell's volume, and three are one for each axis.
static bool read_cell(ParticleFile *file, Poscar *poscar) {
    Span line;
    double scale[3] = {0};
    double axes[12] = {0};
    if (!table_line(file, &line))
        return false;
    line = without_comment(line);
    if (!text_file_number(&file->text, span_next_word(&line), MAX_COORDINATE, scale, file->error))
        return false;
    if (!span_to_double(span_next_word(&line), &scale[1]) ||
        !span_to_double(span_next_word(&line), &scale[2]))
        scale[1] = scale[2] = scale[0];
    for (size_t row = 0; row < 3; row++) {
        if (!table_read_numbers(file, 3, &axes[3 * row]))
            return false;
    }
    const Transform given = transform_from_matrix(axes, 1, 3);
    poscar->scale = scale[0] < 0 ? vec3_all(cbrt(-scale[0] / fabs(transform_determinant(&given))))
                                 : vec3_load(scale);
    poscar->axes = transform_compose(transform_of(poscar->scale, vec3_all(0)), given);
    return cell_has_volume(&poscar->axes) ||
           FAIL_AT_LINE(&file->text, file->error, "the cell has no volume");
}

// A potential's name may follow the symbol, as in Fe_pv/2f1e.
static void add_symbols(Poscar *poscar, Span words) {
    for (Span word = span_next_word(&words); word.length && poscar->symbol_count < MOST_SPECIES;
         word = span_next_word(&words)) {
        size_t letters = 0;
        while (letters < word.length && is_letter(word.start[letters]))
            letters++;
        snprintf(poscar->symbols[poscar->symbol_count++], sizeof poscar->symbols[0], "%.*s",
                 SPAN_ARGS(span_slice(word, 0, letters)));
    }
}

static bool are_all_elements(const Poscar *poscar) {
    bool are_all = poscar->symbol_count == poscar->species_count;
    for (size_t i = 0; are_all && i < poscar->symbol_count; i++)
        are_all = element_from_symbol(span_of(poscar->symbols[i])) > 0;
    return are_all;
}

// Each list may take several lines. VASP 4 has no symbols, but they are often in its title.
static bool read_species(ParticleFile *file, Poscar *poscar, Span title, Span *line) {
    poscar->symbol_count = poscar->species_count = 0;
    bool ok = table_line(file, line);
    for (; ok && is_letter(span_trim(*line).start[0]); ok = table_line(file, line))
        add_symbols(poscar, without_comment(*line));
    uint64_t total = 0;
    for (; ok && is_digit(span_trim(*line).start[0]); ok = table_line(file, line)) {
        Span rest = without_comment(*line);
        for (uint64_t count = 0; span_to_count(span_next_word(&rest), &count);) {
            total += count_min(count, MAX_PARTICLES + 1);
            if (poscar->species_count == MOST_SPECIES)
                return FAIL_AT_LINE(&file->text, file->error,
                                    "there are more than the limit of %d species", MOST_SPECIES);
            poscar->counts[poscar->species_count++] = count;
        }
    }
    if (ok && poscar->symbol_count == 0) {
        add_symbols(poscar, title);
        poscar->symbol_count = are_all_elements(poscar) ? poscar->symbol_count : 0;
    }
    return ok && table_check_count(file, total) &&
           ((total > 0 &&
             (poscar->symbol_count == 0 || poscar->symbol_count == poscar->species_count)) ||
            FAIL_AT_LINE(&file->text, file->error,
                         "above this line, there must be a count of atoms for each species"));
}

static bool read_positions(ParticleFile *file, const Poscar *poscar, bool is_cartesian) {
    const Transform place = is_cartesian ? transform_of(poscar->scale, vec3_all(0)) : poscar->axes;
    file->frame.cell = cell_from_axes(poscar->axes);
    bool ok =
        table_add_columns(file, span_of(poscar->symbol_count ? "x y z element" : "x y z type")) &&
        table_settle(file);
    for (size_t species = 0; ok && species < poscar->species_count; species++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", species + 1);
        Span words[4] = {[3] = span_of(poscar->symbol_count ? poscar->symbols[species] : number)};
        for (uint64_t i = 0; ok && i < poscar->counts[species]; i++) {
            double p[3] = {0};
            ok = file->skips
                     ? table_line(file, &(Span){0})
                     : table_read_numbers(file, 3, p) &&
                           table_add_row_at(file, transform_point(&place, vec3_load(p)), words);
        }
    }
    return ok;
}

bool read_poscar_frame(ParticleFile *file, bool *found) {
    if (!file->state && !table_start_state(file, sizeof(Poscar), free))
        return false;
    Poscar *poscar = file->state;
    Span line = span_of("");
    // The title may be blank. What follows the positions of a CONTCAR is velocities.
    if (file->frame_index == 0)
        *found = text_file_line(&file->text, &line, file->error);
    else if (poscar->has_frames && !table_first_line(file, &line, found))
        return false;
    if (!*found)
        return true;
    if (file->frame_index == 0 || !span_after(line, "configuration=").start) {
        char title[256];
        snprintf(title, sizeof title, "%.*s", (int)count_min(line.length, 255), line.start);
        if (!read_cell(file, poscar) || !read_species(file, poscar, span_of(title), &line) ||
            (span_starts_with(span_trim(line), "s") && !table_line(file, &line)))
            return false;
    }
    poscar->has_frames = span_after(line, "configuration=").start;
    return read_positions(file, poscar, span_is_among(span_slice(span_trim(line), 0, 1), "c k"));
}
