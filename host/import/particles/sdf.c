// MDL molfiles and SDF, V2000 and V3000. Each molecule is a frame.
#include "import/particles/readers.h"

#define V3000_PREFIX "M  V30 "

// V2000 has fields of three characters, which touch from 100 on.
static bool read_pair(ParticleFile *file, Span line, const char *what, uint64_t pair[2]) {
    return table_parse_count(file, span_trim(span_slice(line, 0, 3)), what, &pair[0]) &&
           table_parse_count(file, span_trim(span_slice(line, 3, 3)), what, &pair[1]);
}

// So do coordinates of ten, though many programs write them with any width.
static bool add_v2000_atom(ParticleFile *file, Span line) {
    Span words[4];
    const bool is_fixed =
        line.length > 31 && line.start[5] == '.' && line.start[15] == '.' && line.start[25] == '.';
    for (size_t i = 0; is_fixed && i < COUNT_OF(words); i++)
        words[i] = span_trim(span_slice(line, 10 * i, i < 3 ? 10 : 4));
    return (is_fixed || table_split_row(file, line, file->column_count, false, words)) &&
           table_add_row(file, (Row){words});
}

static bool read_v2000(ParticleFile *file, Span line) {
    uint64_t counts[2] = {0};
    bool ok = read_pair(file, line, "the numbers of atoms and bonds", counts) &&
              table_add_columns(file, span_of("x y z element")) && table_settle(file);
    for (uint64_t i = 0; ok && i < counts[0]; i++)
        ok = table_line(file, &line) && add_v2000_atom(file, line);
    for (uint64_t i = 0, ends[2]; ok && i < counts[1]; i++)
        ok = table_line(file, &line) && read_pair(file, line, "the number of an atom", ends) &&
             table_add_bond(file, ends[0] - 1, ends[1] - 1);
    file->frame.lists_all_bonds = counts[1] > 0;
    return ok;
}

// A line that ends in a dash goes on in the next, with properties that are not drawn.
static bool read_v3000(ParticleFile *file) {
    bool ok = table_add_columns(file, span_of("id element x y z")) && table_settle(file);
    bool is_in_atoms = false;
    bool is_in_bonds = false;
    bool goes_on = false;
    for (Span line; ok && (ok = table_line(file, &line)) && span_starts_with(line, V3000_PREFIX);) {
        const bool is_continued = goes_on;
        line = span_trim(span_slice(line, strlen(V3000_PREFIX), SIZE_MAX));
        goes_on = span_ends_with(line, "-");
        if (is_continued)
            continue;
        Span words[5];
        if (span_starts_with(line, "BEGIN") || span_starts_with(line, "END")) {
            is_in_atoms = span_is(line, "BEGIN ATOM");
            is_in_bonds = span_is(line, "BEGIN BOND");
        } else if (is_in_atoms) {
            ok = table_split_row(file, line, file->column_count, false, words) &&
                 table_add_row(file, (Row){words});
        } else if (is_in_bonds) {
            file->frame.lists_all_bonds = true;
            span_next_word(&line);
            span_next_word(&line);
            ok = table_read_bond(file, line);
        }
    }
    return ok;
}

bool read_sdf_frame(ParticleFile *file, bool *found) {
    // Any of the three lines above the counts may be blank, and so may the file's last lines.
    Span line = {0};
    for (int i = 0; i < 3 && text_file_line(&file->text, &line, file->error); i++)
        *found |= span_trim(line).length > 0;
    if (file->text.failed ||
        (*found ? !table_line(file, &line) : !table_first_line(file, &line, found)))
        return false;
    if (!*found)
        return true;
    file->is_y_up = true;
    if (!(span_after(line, "V3000").start ? read_v3000(file) : read_v2000(file, line)))
        return false;
    while (text_file_line(&file->text, &line, file->error) && !span_starts_with(line, "$$$$"))
        continue;
    return true;
}
