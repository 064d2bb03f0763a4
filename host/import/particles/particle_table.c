// How a row of a particle file becomes a particle.
#include "import/particles/particle_file.h"

#include "import/particles/elements.h"

#include <stdio.h>

static inline bool has_word(const Row *row, int column) {
    return row->words && (row->words[column].start || !row->numbers);
}

static bool fail_as_no_number(const ParticleFile *file, Span word, int column) {
    return FAIL_AT_LINE(&file->text, file->error, "the %s is \"%.*s\"; write a number%s",
                        file->columns[column].name, SPAN_ARGS(word),
                        span_after(word, ",").start ? " with a decimal point and no comma" : "");
}

// One that is missing is NaN.
static inline bool row_number(const ParticleFile *file, const Row *row, int column,
                              double *number) {
    if (!has_word(row, column)) {
        *number = isfinite(row->numbers[column]) ? row->numbers[column] : NAN;
        return !(fabs(*number) > MAX_COORDINATE) ||
               FAIL(file->error, ERROR_INPUT, "%s: point %zu has no usable %s", file->path,
                    file->frame.positions.count, file->columns[column].name);
    }
    if (span_to_double(row->words[column], number) && fabs(*number) <= MAX_COORDINATE)
        return true;
    *number = NAN;
    return means_no_value(row->words[column]) ||
           fail_as_no_number(file, row->words[column], column);
}

static Span row_word(const Row *row, int column, char buffer[32]) {
    if (has_word(row, column))
        return row->words[column];
    snprintf(buffer, 32, "%.15g", row->numbers[column]);
    return span_of(buffer);
}

static bool row_datum(ParticleFile *file, const Row *row, int column, Datum *datum) {
    char buffer[32];
    if (file->roles.holds_words[column])
        return words_add(&file->catalog.words, row_word(row, column, buffer), datum, file->error);
    if (!has_word(row, column)) {
        *datum = isfinite(row->numbers[column]) ? row->numbers[column] : NAN;
        return true;
    }
    return span_to_double(row->words[column], datum) ||
           words_add(&file->catalog.words, row->words[column], datum, file->error);
}

static inline void copy_label(const Row *row, int column, char *label, size_t size) {
    if (column == NO_COLUMN)
        return;
    char buffer[32];
    const Span word = row_word(row, column, buffer);
    for (size_t i = 0; i < word.length && i < size - 1; i++)
        label[i] = word.start[i];
}

static bool row_type(ParticleFile *file, const Row *row, uint16_t *index) {
    const Roles *roles = &file->roles;
    Labels labels = {.stated = (int8_t)(row->element == NO_ELEMENT ? 0 : row->element),
                     .by_mass = (int8_t)(row->mass > 0 ? element_from_mass(row->mass) : NO_ELEMENT),
                     .may_be_metal = row->may_be_metal};
    copy_label(row, roles->type, labels.type, sizeof labels.type);
    copy_label(row, roles->element, labels.symbol, sizeof labels.symbol);
    copy_label(row, roles->name, labels.name, sizeof labels.name);
    copy_label(row, roles->residue, labels.residue, sizeof labels.residue);
    return catalog_add_type(&file->catalog, &labels, file->text.line_number, file->path, index,
                            file->error);
}

static inline bool row_triple(const ParticleFile *file, const Row *row, const int columns[3],
                              Vec3 *triple) {
    return row_number(file, row, columns[0], &triple->x) &&
           row_number(file, row, columns[1], &triple->y) &&
           row_number(file, row, columns[2], &triple->z);
}

static bool add_radius(ParticleFile *file, const Row *row) {
    double size = 0;
    return row_number(file, row, file->roles.radius, &size) &&
           (!(size < 0) || FAIL_AT_LINE(&file->text, file->error, "the radius is negative")) &&
           ARRAY_PUSH(&file->frame.radii, (float)(file->roles.holds_diameter ? size / 2 : size),
                      file->error);
}

static bool add_value(ParticleFile *file, const Row *row) {
    const int *columns = file->roles.value;
    Vec3 v = {0};
    if (columns[1] == NO_COLUMN ? !row_datum(file, row, columns[0], &v.x)
                                : !row_triple(file, row, columns, &v))
        return false;
    // Such as 1,5 or 1.2.3, which is a mistake and no category.
    const char *word = word_text(&file->catalog.words, datum_word(v.x));
    if (!file->roles.holds_words[columns[0]] && is_digit(word[word[0] == '-']) &&
        word[strspn(word, "-0123456789,.")] == '\0' && strpbrk(word, ",."))
        return fail_as_no_number(file, span_of(word), columns[0]);
    return ARRAY_PUSH(&file->frame.values, columns[1] == NO_COLUMN ? v.x : vec3_length(v),
                      file->error);
}

static uint32_t pack_color(Vec3 color, double limit) {
    const Vec3 v = vec3_min(vec3_max(vec3_scale(color, 255 / limit), vec3_all(0)), vec3_all(255));
    return (uint32_t)(lrint(v.x) | lrint(v.y) << 8 | lrint(v.z) << 16);
}

// How far the colours run shows only at the end. Those so far are scaled anew when that grows.
static bool add_color(ParticleFile *file, const Row *row) {
    Frame *frame = &file->frame;
    Vec3 v;
    if (!row_triple(file, row, file->roles.color, &v))
        return false;
    if (isnan(v.x + v.y + v.z))
        return ARRAY_PUSH(&frame->colors, NO_COLOR, file->error);
    const double before = larger(file->roles.color_limit, 1);
    const double most = vec3_magnitude(v);
    // A little above 255 is a rounding that went astray.
    const double limit = most <= before ? before : most < 512 ? larger(before, 255) : 65535;
    for (size_t i = 0; limit > before && i < frame->colors.count; i++) {
        uint32_t *color = &frame->colors.items[i];
        if (*color != NO_COLOR)
            *color = pack_color(vec3(*color & 255, *color >> 8 & 255, *color >> 16),
                                255 * limit / before);
    }
    file->roles.color_limit = limit;
    return ARRAY_PUSH(&frame->colors, pack_color(v, limit), file->error);
}

static void widen_ranges(ParticleFile *file, const Row *row) {
    for (int column = 0; column < file->column_count; column++) {
        const bool is_word = has_word(row, column);
        double number = is_word ? 0 : row->numbers[column];
        if (is_word ? span_to_double(row->words[column], &number) : isfinite(number)) {
            file->columns[column].min = smaller(file->columns[column].min, number);
            file->columns[column].max = larger(file->columns[column].max, number);
        }
    }
}

bool table_add_row(ParticleFile *file, Row row) {
    const Roles *roles = &file->roles;
    Frame *frame = &file->frame;
    if (file->skips)
        return true;
    file->has_rows = true;
    Vec3 position;
    uint16_t type = 0;
    if (!row_triple(file, &row, roles->position, &position) || !row_type(file, &row, &type))
        return false;
    if (file->options->count_frames)
        widen_ranges(file, &row);
    if (roles->is_scaled)
        position = transform_point(&frame->cell.axes, position);
    for (int i = 0; i < roles->kept_count; i++) {
        Datum datum = 0;
        if (!row_datum(file, &row, roles->kept[i], &datum) ||
            !ARRAY_PUSH(&frame->data, datum, file->error))
            return false;
    }
    return (frame->positions.count < MAX_PARTICLES || table_check_count(file, UINT64_MAX)) &&
           ARRAY_PUSH(&frame->positions, position, file->error) &&
           ARRAY_PUSH(&frame->types, type, file->error) &&
           (roles->radius == NO_COLUMN || add_radius(file, &row)) &&
           (roles->value[0] == NO_COLUMN || add_value(file, &row)) &&
           (roles->color[0] == NO_COLUMN || file->options->color_by || add_color(file, &row));
}
