// XYZ and extended XYZ. A frame is a count, a comment, and a line for each atom. The comment's keys
// may give the order of the columns, and the cell.
#include "import/particles/readers.h"

#include <inttypes.h>
#include <stdio.h>

// The length of what stands in quotes or brackets at the start, or 0 if it is not properly closed.
static size_t enclosed_length(Span text) {
    enum { LONGEST_LIST = 1000 };
    size_t end = 0;
    if (span_starts_with(text, "\"")) {
        for (end = 1; end < text.length && text.start[end] != '"'; end++)
            end += text.start[end] == '\\';
    } else {
        for (int depth = 0; end < text.length; end++) {
            depth +=
                (strchr("[{", text.start[end]) != NULL) - (strchr("]}", text.start[end]) != NULL);
            if (depth <= 0 || end == LONGEST_LIST)
                break;
        }
    }
    const Span after = span_slice(text, end + 1, 1);
    return end > 0 && end < text.length && (after.length == 0 || strchr(" \t=,;", *after.start))
               ? end + 1
               : 0;
}

// Takes a key or a value from `rest`: in quotes, which are dropped, in brackets, or bare.
static Span next_token(Span *rest) {
    *rest = span_trim_start(*rest);
    size_t end = enclosed_length(*rest);
    if (end == 0) {
        for (end = 1; end < rest->length && !is_space(rest->start[end]) && rest->start[end] != '=';
             end++)
            continue;
    }
    const Span token = span_slice(*rest, 0, end);
    *rest = span_trim_start(span_slice(*rest, end, SIZE_MAX));
    return span_unquote(token);
}

// The value of key=value. Its start is NULL if there is none. Any token may be a key, since the one
// before it may lack its value.
static Span value_of(Span comment, const char *name) {
    while (comment.length > 0) {
        const Span key = next_token(&comment);
        const bool has_value = span_starts_with(comment, "=");
        comment = span_slice(comment, has_value, SIZE_MAX);
        if (has_value && span_is(key, name))
            return next_token(&comment);
    }
    return (Span){NULL, 0};
}

static Span next_item(Span *list) {
    static const char marks[] = " \t,[]{}\"";
    while (list->length > 0 && strchr(marks, list->start[0]))
        *list = span_slice(*list, 1, SIZE_MAX);
    Span item = {list->start, 0};
    while (item.length < list->length && !strchr(marks, item.start[item.length]))
        item.length++;
    *list = span_slice(*list, item.length, SIZE_MAX);
    return item;
}

static bool read_cell(ParticleFile *file, Span comment) {
    Span lists[] = {value_of(comment, "Lattice"), value_of(comment, "Origin")};
    // Both keys also serve for remarks, as in lattice=fcc or origin=mp-149.
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        Span rest = lists[i].start ? lists[i] : span_of("");
        const Span first = next_item(&rest);
        if (next_item(&rest).length == 0 || is_letter(first.start[0]))
            lists[i].start = NULL;
    }
    double entries[12] = {0};
    for (size_t i = 0; i < 12 && lists[i / 9].start; i++) {
        const Span item = next_item(&lists[i / 9]);
        // Three numbers alone are the sides of an upright cell.
        if (i == 3 && item.length == 0) {
            memcpy(entries, (double[]){entries[0], 0, 0, 0, entries[1], 0, 0, 0, entries[2]},
                   9 * sizeof *entries);
            i = 8;
        } else if (!text_file_number(&file->text, item, MAX_COORDINATE, &entries[i], file->error)) {
            return false;
        }
    }
    Cell *cell = &file->frame.cell;
    cell->axes = transform_from_matrix(entries, 1, 3);
    cell->is_known = cell_has_volume(&cell->axes);
    Span periodic = value_of(comment, "pbc");
    for (int axis = 0; axis < 3 && periodic.start; axis++)
        cell->is_open[axis] = span_is_among(span_slice(next_item(&periodic), 0, 1), "F 0");
    return true;
}

static bool read_columns(ParticleFile *file, Span comment) {
    Span rest = value_of(comment, "Properties");
    // LAMMPS labels atoms with their types, which are no atomic numbers.
    const bool has_types = span_starts_with(span_trim(comment), "Atoms. Timestep");
    if (!table_add_columns(file, span_of(rest.start  ? ""
                                         : has_types ? "type x y z"
                                                     : "species x y z")))
        return false;
    while (rest.length > 0) {
        const Span name = span_trim(span_next_field(&rest, ':'));
        span_next_field(&rest, ':');
        uint64_t width = 0;
        if (!span_to_count(span_trim(span_next_field(&rest, ':')), &width))
            return FAIL_AT_LINE(&file->text, file->error,
                                "Properties must give \"%.*s\" as name:type:columns",
                                SPAN_ARGS(name));
        for (uint64_t i = 0; i < width; i++) {
            char column[100];
            if (span_is(name, "pos") && width == 3)
                snprintf(column, sizeof column, "%c", "xyz"[i]);
            else if (width == 3)
                snprintf(column, sizeof column, "%.*s.%c", SPAN_ARGS(name), "xyz"[i]);
            else if (width > 1)
                snprintf(column, sizeof column, "%.*s.%" PRIu64, SPAN_ARGS(name), i + 1);
            else
                snprintf(column, sizeof column, "%.*s",
                         SPAN_ARGS(span_is(name, "Z") ? span_of("atomic_number") : name));
            if (!table_add_column(file, span_of(column)))
                return false;
        }
    }
    return table_settle(file);
}

// Too low a count would silently lose atoms, so what follows a frame must not be another atom.
static bool check_next_line(ParticleFile *file) {
    Span line;
    bool found = false;
    if (!table_first_line(file, &line, &found) || !found)
        return !file->text.failed;
    text_file_unread(&file->text, line);
    span_next_word(&line);
    for (int axis = 0; axis < 3; axis++) {
        if (!span_to_double(span_next_word(&line), &(double){0}))
            return true;
    }
    file->text.line_number++;
    return FAIL_AT_LINE(&file->text, file->error,
                        "there are more atoms than the frame's first line says");
}

bool read_xyz_frame(ParticleFile *file, bool *found) {
    Span line;
    if (!table_first_line(file, &line, found) || !*found)
        return !file->text.failed;
    // Scanners give their bare tables the same extension.
    if (file->frame_index == 0 && line_starts_table(&file->text, line)) {
        text_file_unread(&file->text, line);
        return read_csv_frame(file, found);
    }
    uint64_t count = 0;
    Span rest = line;
    if (!span_to_count(span_next_word(&rest), &count))
        return FAIL_AT_LINE(&file->text, file->error,
                            "expected the number of atoms, but found \"%.*s\"",
                            SPAN_ARGS(span_trim(line)));
    if (!text_file_line(&file->text, &line, file->error))
        return count == 0 || (!file->text.failed && table_line(file, &line));
    return read_columns(file, line) && read_cell(file, line) &&
           table_read_rows(file, count, false) && check_next_line(file);
}
