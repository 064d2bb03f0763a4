// GROMACS .gro: a title, a count, fixed columns for each atom, and the box. Lengths are nanometres.
#include "import/particles/readers.h"

enum { FIRST_NUMBER = 20 };

// The numbers may have any width, which the distance between two decimal points tells.
static bool read_layout(ParticleFile *file, Span line, size_t *width) {
    const Span first = span_after(span_slice(line, FIRST_NUMBER, SIZE_MAX), ".");
    const Span second = first.start ? span_after(first, ".") : first;
    if (!second.start)
        return FAIL_AT_LINE(&file->text, file->error,
                            "expected x, y and z with decimal points, from column 21");
    *width = (size_t)(second.start - first.start);
    const bool has_velocities =
        span_trim(span_slice(line, FIRST_NUMBER + 3 * *width, SIZE_MAX)).length > 0;
    return table_add_columns(file, span_of(has_velocities
                                               ? "residue_number residue name id x y z vx vy vz"
                                               : "residue_number residue name id x y z")) &&
           table_settle(file);
}

static bool read_atom(ParticleFile *file, Span line, size_t width) {
    if (line.length < FIRST_NUMBER + 3 * width ||
        memchr(line.start, '\t', FIRST_NUMBER + 3 * width))
        return FAIL_AT_LINE(&file->text, file->error,
                            "x, y and z must fill their fixed columns, from 21 to %zu",
                            FIRST_NUMBER + 3 * width);
    Span words[10];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = span_trim(i < 4 ? span_slice(line, 5 * i, 5)
                                   : span_slice(line, FIRST_NUMBER + (i - 4) * width, width));
    return table_add_row(file, (Row){words});
}

// Numbers that fill their fields touch. Each then ends with as many decimals as the last has.
static Span next_box_number(Span *rest) {
    *rest = span_trim(*rest);
    Span word = span_next_word(&(Span){rest->start, rest->length});
    const Span fraction = span_after(word, ".");
    if (fraction.start && span_after(fraction, ".").start) {
        size_t decimals = 0;
        while (word.start[word.length - 1 - decimals] != '.')
            decimals++;
        word.length -= fraction.length - decimals;
    }
    *rest = span_slice(*rest, word.length, SIZE_MAX);
    return word;
}

static bool read_box(ParticleFile *file) {
    Span line;
    double v[9] = {0};
    bool ok = table_line(file, &line);
    for (size_t i = 0; ok && (i < 3 || (i < 9 && span_trim(line).length > 0)); i++)
        ok = text_file_number(&file->text, next_box_number(&line), MAX_COORDINATE, &v[i],
                              file->error);
    Cell *cell = &file->frame.cell;
    cell->axes = (Transform){{v[0], v[3], v[4]}, {v[5], v[1], v[6]}, {v[7], v[8], v[2]}};
    cell->is_known = cell_has_volume(&cell->axes);
    return ok;
}

bool read_gro_frame(ParticleFile *file, bool *found) {
    file->angstrom = 0.1;
    Span line;
    uint64_t count = 0;
    // The title may be blank.
    if (!text_file_line(&file->text, &line, file->error))
        return !file->text.failed;
    const bool has_title = span_trim(line).length > 0;
    *found = true;
    if (has_title ? !table_line(file, &line) : !table_first_line(file, &line, found))
        return false;
    if (!*found)
        return true;
    if (!span_to_count(span_trim(line), &count) &&
        (has_title || !table_line(file, &line) || !span_to_count(span_trim(line), &count)))
        return FAIL_AT_LINE(&file->text, file->error,
                            "expected the number of atoms, but found \"%.*s\"",
                            SPAN_ARGS(span_trim(line)));
    if (!table_check_count(file, count))
        return false;
    size_t width = 0;
    for (uint64_t i = 0; i < count; i++) {
        if (!table_line(file, &line) || (i == 0 && !read_layout(file, line, &width)) ||
            (!file->skips && !read_atom(file, line, width)))
            return false;
    }
    return read_box(file);
}
