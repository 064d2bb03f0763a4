// Opens and steps through a particle file, and reads the lines of its frames.
#include "import/particles/readers.h"

#include "import/particles/symmetry.h"

#include <inttypes.h>
#include <stdlib.h>

bool particle_file_open(ParticleFile **file, FrameReader *read, const char *path,
                        const cltrace_load_options *options, Error *error) {
    *file = calloc(1, sizeof **file);
    if (!*file)
        return FAIL_NO_MEMORY(error);
    (*file)->path = (*file)->text.path = path;
    (*file)->options = options;
    (*file)->error = error;
    (*file)->read = read;
    (*file)->angstrom = 1;
    (*file)->has_unit = reader_has_unit(read);
    return !reader_takes_text(read) || text_file_open(&(*file)->text, path, error);
}

void particle_file_close(ParticleFile *file) {
    if (!file)
        return;
    text_file_close(&file->text);
    if (file->free_state)
        file->free_state(file->state);
    table_free(file);
    free(file);
}

bool particle_file_next(ParticleFile *file, bool skips, bool *found) {
    frame_free(&file->frame);
    file->skips = skips;
    file->has_rows = false;
    *found = false;
    if (file->read(file, found) && !file->text.failed) {
        file->frame_index += *found;
        return true;
    }
    // A fault on the very last line is where the writer was stopped.
    Span line;
    Error ignored;
    file->is_cut_off |= file->text.file && !file->text.failed && !file->text.earlier_line &&
                        file->error->kind == ERROR_INPUT &&
                        !text_file_line(&file->text, &line, &ignored);
    return false;
}

FrameMark particle_file_mark(const ParticleFile *file) {
    return (FrameMark){
        file->binary ? input_position(file->binary) : text_file_position(&file->text),
        file->text.line_number, file->frame_index, file->angstrom, file->shared_cell};
}

bool particle_file_resume(ParticleFile *file, const FrameMark *mark) {
    const uint64_t position = particle_file_mark(file).position;
    if (mark->position < position)
        return FAIL(file->error, ERROR_INPUT, "%s: it changed while it was read", file->path);
    file->frame_index = mark->frame_index;
    file->angstrom = mark->angstrom;
    file->shared_cell = mark->shared_cell;
    return file->binary
               ? input_skip(file->binary, mark->position - position, &(bool){0}, file->error)
               : text_file_skip_to(&file->text, mark->position, mark->line_number, file->error);
}

bool table_start_state(ParticleFile *file, size_t size, void (*free_state)(void *state)) {
    file->state = calloc(1, size);
    file->free_state = file->state ? free_state : NULL;
    return file->state || FAIL_NO_MEMORY(file->error);
}

bool table_first_line(ParticleFile *file, Span *line, bool *found) {
    *found = false;
    while (!*found && text_file_line(&file->text, line, file->error))
        *found = span_trim(*line).length > 0;
    return !file->text.failed;
}

bool table_line(ParticleFile *file, Span *line) {
    bool found = false;
    return table_first_line(file, line, &found) &&
           (found ||
            FAIL_AT_LINE(&file->text, file->error, "the file ends in the middle of frame %" PRIu64,
                         file->frame_index));
}

bool table_check_count(ParticleFile *file, uint64_t count) {
    return count <= MAX_PARTICLES ||
           FAIL_AT_LINE(&file->text, file->error,
                        "a frame may have %d particles, and this one has more", MAX_PARTICLES);
}

bool table_read_numbers(ParticleFile *file, size_t count, double *numbers) {
    Span line;
    bool ok = table_line(file, &line);
    for (size_t i = 0; ok && i < count; i++)
        ok = text_file_number(&file->text, span_next_word(&line), MAX_COORDINATE, &numbers[i],
                              file->error);
    return ok;
}

bool table_parse_count(ParticleFile *file, Span word, const char *what, uint64_t *count) {
    return span_to_count(word, count) ||
           FAIL_AT_LINE(&file->text, file->error, "expected %s, but found \"%.*s\"", what,
                        SPAN_ARGS(word));
}

bool table_read_bond(ParticleFile *file, Span ids) {
    uint64_t ends[2] = {0};
    return table_parse_count(file, span_next_word(&ids), "an atom's id", &ends[0]) &&
           table_parse_count(file, span_next_word(&ids), "an atom's id", &ends[1]) &&
           table_add_bond_by_id(file, ends[0], ends[1]);
}

bool table_split_row(ParticleFile *file, Span line, int count, bool is_strict, Span *words) {
    for (int column = 0; column < count; column++) {
        words[column] = span_next_word(&line);
        if (words[column].length == 0)
            return FAIL_AT_LINE(&file->text, file->error, "the column \"%s\" is missing",
                                file->columns[column].name);
    }
    return !is_strict || span_trim(line).length == 0 ||
           FAIL_AT_LINE(&file->text, file->error, "the line has more than its %d columns", count);
}

bool table_add_row_at(ParticleFile *file, Vec3 position, Span *words) {
    words[0] = words[1] = words[2] = (Span){NULL, 0};
    return table_add_row(file, (Row){words, (double[]){position.x, position.y, position.z}});
}

bool table_read_rows(ParticleFile *file, uint64_t count, bool is_strict) {
    Span words[MAX_COLUMNS];
    bool ok = table_check_count(file, count);
    for (uint64_t row = 0; ok && row < count; row++) {
        Span line;
        ok = table_line(file, &line) &&
             ((file->skips && row + 1 < count) ||
              (table_split_row(file, line, file->column_count, is_strict, words) &&
               table_add_row(file, (Row){words})));
    }
    return ok;
}

void warn_of_space_group(ParticleFile *file, Span group) {
    if (space_group_has_symmetry(group))
        error_set(
            &file->text.warning, ERROR_INPUT,
            "%s: the symmetry of its space group, %.*s, is not applied, so each cell has only "
            "the atoms that the file lists",
            file->path, SPAN_ARGS(group));
}

bool cell_has_volume(const Transform *axes) {
    const double longest =
        larger(vec3_length(axes->x), larger(vec3_length(axes->y), vec3_length(axes->z)));
    const double volume = fabs(transform_determinant(axes));
    return isfinite(volume) && volume > larger(1e-24 * pow(longest, 3), 1e-90);
}

Cell cell_from_parameters(const double lengths_and_angles[6]) {
    const double *p = lengths_and_angles;
    const Vec3 b = vec3(cos(radians(p[5])), sin(radians(p[5])), 0);
    Vec3 c = vec3(cos(radians(p[4])), 0, 0);
    c.y = (cos(radians(p[3])) - c.x * b.x) / b.y;
    c.z = sqrt(1 - c.x * c.x - c.y * c.y);
    Cell cell = {{vec3(p[0], 0, 0), vec3_scale(b, p[1]), vec3_scale(c, p[2])}};
    // A cube of side 1 is the placeholder of a structure that is no crystal.
    cell.is_known = cell_has_volume(&cell.axes) && !(p[0] == 1 && p[1] == 1 && p[2] == 1);
    return cell;
}
