// XYZ and extended XYZ. A frame is a count, a comment, and a line for each atom. The comment's
// Properties key, if there is one, gives the order of the columns.
#include "import/atoms.h"
#include "import/readers.h"
#include "scene/elements.h"

#include <inttypes.h>

typedef struct {
    uint64_t species, x;
} Columns;

#define NO_COLUMN UINT64_MAX

static Span properties_value(Span comment) {
    for (;;) {
        const Span rest = span_after(comment, "properties");
        if (!rest.start)
            return rest;
        const char *key = rest.start - (sizeof "properties" - 1);
        const bool starts_word = key == comment.start || !(is_letter(key[-1]) || key[-1] == '_');
        comment = span_trim(rest);
        if (!starts_word || !span_starts_with(comment, "="))
            continue;
        Span value = span_trim(span_slice(comment, 1, SIZE_MAX));
        if (!span_starts_with(value, "\""))
            return span_next_word(&value);
        value = span_slice(value, 1, SIZE_MAX);
        return span_next_field(&value, '"');
    }
}

static bool read_columns(const TextFile *file, Span comment, Columns *columns, Error *error) {
    Span rest = properties_value(comment);
    *columns = rest.start ? (Columns){NO_COLUMN, NO_COLUMN} : (Columns){0, 1};
    for (uint64_t column = 0; rest.length > 0;) {
        const Span name = span_trim(span_next_field(&rest, ':'));
        span_next_field(&rest, ':');
        uint64_t width = 0;
        if (!span_to_count(span_trim(span_next_field(&rest, ':')), &width) || width > UINT16_MAX) {
            return FAIL_AT_LINE(file, error, "Properties must give \"%.*s\" as name:type:columns",
                                SPAN_ARGS(name));
        }
        if (span_is(name, "pos") && width == 3)
            columns->x = column;
        else if (span_is(name, "species") || span_is(name, "element") ||
                 (span_is(name, "Z") && columns->species == NO_COLUMN))
            columns->species = column;
        column += width;
    }
    return columns->x != NO_COLUMN ||
           FAIL_AT_LINE(file, error, "Properties has no positions; it needs pos:R:3");
}

// A label is a symbol or an atomic number, or a site's name that starts with a symbol, such as Fe2
// or OW.
static int element_from_label(Span label) {
    uint64_t number = 0;
    if (span_to_count(label, &number))
        return number < ELEMENT_COUNT ? (int)number : 0;
    size_t letters = 0;
    while (letters < label.length && is_letter(label.start[letters]))
        letters++;
    const int element = element_from_symbol(span_slice(label, 0, letters));
    return element ? element : element_from_symbol(span_slice(label, 0, 1));
}

static bool read_atom(const TextFile *file, Span line, Columns columns, Atoms *atoms,
                      Error *error) {
    Span label = span_of("");
    Span coordinates[3] = {label, label, label};
    for (uint64_t column = 0; line.length > 0; column++) {
        const Span word = span_next_word(&line);
        if (column == columns.species)
            label = word;
        else if (column >= columns.x && column < columns.x + 3)
            coordinates[column - columns.x] = word;
    }
    return atoms_add(atoms, file, coordinates, element_from_label(label), label, error);
}

static bool next_filled_line(TextFile *file, Span *line, Error *error) {
    while (text_file_line(file, line, error)) {
        if (span_trim(*line).length > 0)
            return true;
    }
    return false;
}

// Reads the frame that starts with `line`. Without `atoms`, it only passes over it.
static bool read_frame(TextFile *file, Span line, uint64_t frame, Atoms *atoms, Error *error) {
    uint64_t count = 0;
    Span rest = line;
    if (!span_to_count(span_next_word(&rest), &count)) {
        return FAIL_AT_LINE(file, error, "expected the number of atoms%s, but found \"%.*s\"",
                            frame ? " of a new frame (is the count before it too low?)" : "",
                            SPAN_ARGS(span_trim(line)));
    }
    Columns columns = {0, 1};
    if (text_file_line(file, &line, error) && atoms && !read_columns(file, line, &columns, error))
        return false;
    for (uint64_t i = 0; i < count; i++) {
        if (file->failed || !next_filled_line(file, &line, error)) {
            return !file->failed && FAIL_AT_LINE(file, error,
                                                 "the file ends in frame %" PRIu64
                                                 ", after %" PRIu64 " of its %" PRIu64 " atoms",
                                                 frame, i, count);
        }
        if (atoms && !read_atom(file, line, columns, atoms, error))
            return false;
    }
    return !file->failed;
}

// Too low a count would silently lose atoms, so what follows a frame must not be another atom.
static bool check_frame_start(const TextFile *file, Span line, Error *error) {
    Span rest = line;
    span_next_word(&rest);
    double number = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (!span_to_double(span_next_word(&rest), &number))
            return true;
    }
    return FAIL_AT_LINE(file, error, "there are more atoms than the frame's first line says");
}

static bool read_frames(TextFile *file, const ImportOptions *options, Atoms *atoms, Scene *scene,
                        Error *error) {
    Span line;
    uint64_t frame = 0;
    for (; next_filled_line(file, &line, error); frame++) {
        if (frame > 0 && !check_frame_start(file, line, error))
            return false;
        if (frame > options->frame && !options->count_frames) {
            scene->frame_count = 0;
            return true;
        }
        if (read_frame(file, line, frame, frame == options->frame ? atoms : NULL, error))
            continue;
        // A trajectory that is still being written has whole frames before the broken one.
        if (frame <= options->frame || !scene_warn(scene, error->message, error))
            return false;
        scene->frame_count = frame;
        return true;
    }
    scene->frame_count = frame;
    return !file->failed &&
           (frame > 0 || FAIL(error, ERROR_INPUT, "%s: the file is empty", file->path));
}

bool read_xyz(TextFile *file, const ImportOptions *options, Scene *scene, Error *error) {
    Atoms atoms = {0};
    const bool ok = read_frames(file, options, &atoms, scene, error) &&
                    atoms_move_to_scene(&atoms, options, scene, error);
    atoms_free(&atoms);
    return ok;
}
