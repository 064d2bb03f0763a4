// What the columns of a particle file mean, and how a row becomes a particle.
#include "import/particles/particle_file.h"

#include "base/random.h"
#include "import/particles/elements.h"

#include <stdio.h>

bool table_add_column(ParticleFile *file, Span name) {
    if (file->column_count == MAX_COLUMNS)
        return FAIL_AT_LINE(&file->text, file->error, "there are more than the limit of %d columns",
                            MAX_COLUMNS);
    ColumnRange *column = &file->columns[file->column_count++];
    *column = (ColumnRange){.min = INFINITY, .max = -INFINITY};
    snprintf(column->name, sizeof column->name, "%.*s", SPAN_ARGS(name));
    return true;
}

bool table_add_columns(ParticleFile *file, Span names) {
    file->column_count = 0;
    for (Span name = span_next_word(&names); name.length > 0; name = span_next_word(&names)) {
        if (!table_add_column(file, name))
            return false;
    }
    return true;
}

// The earlier of `names` wins.
int table_find(const ParticleFile *file, const char *names) {
    for (Span rest = span_of(names); rest.length > 0;) {
        const Span name = span_next_word(&rest);
        for (int column = 0; column < file->column_count; column++) {
            if (span_is(name, file->columns[column].name))
                return column;
        }
    }
    return NO_COLUMN;
}

// In each pattern, '#' stands for the three letters in turn.
static bool find_triple(const ParticleFile *file, const char *patterns, const char *letters,
                        int found[3]) {
    for (Span rest = span_of(patterns); rest.length > 0;) {
        Span after = span_next_word(&rest);
        const Span before = span_next_field(&after, '#');
        for (int i = 0; i < 3; i++) {
            char name[160];
            snprintf(name, sizeof name, "%.*s%c%.*s", SPAN_ARGS(before), letters[i],
                     SPAN_ARGS(after));
            found[i] = table_find(file, name);
        }
        if (found[0] != NO_COLUMN && found[1] != NO_COLUMN && found[2] != NO_COLUMN)
            return true;
    }
    found[0] = found[1] = found[2] = NO_COLUMN;
    return false;
}

static bool find_color_by(ParticleFile *file) {
    Roles *roles = &file->roles;
    const char *name = file->options->color_by;
    roles->value[0] = roles->value[1] = roles->value[2] = roles->category = NO_COLUMN;
    if (!name || color_by_axis(name) >= 0 || span_is(span_of(name), "element"))
        return true;
    char known[MESSAGE_SIZE] = "";
    for (int column = 0; column < file->column_count; column++) {
        text_append(known, sizeof known, "%s%s", column ? ", " : "", file->columns[column].name);
        if (span_is(span_of(name), file->columns[column].name)) {
            *(column == roles->type || column == roles->element ? &roles->category
                                                                : &roles->value[0]) = column;
            return true;
        }
    }
    // Without a column of types, an atom's element is its type.
    if (span_is(span_of(name), "type")) {
        roles->category = roles->type;
        return true;
    }
    char pattern[160];
    snprintf(pattern, sizeof pattern, "%.60s.# %.60s#", name, name);
    return find_triple(file, pattern, "xyz", roles->value) ||
           FAIL(file->error, ERROR_ARGUMENT,
                "%s: it has no column \"%.60s\" to colour by; choose from %s", file->path, name,
                known);
}

bool table_settle(ParticleFile *file) {
    Roles *roles = &file->roles;
    *roles =
        (Roles){.element = table_find(file, "element species type_symbol symbol atomic_number"),
                .type = table_find(file, "type typelabel particle_type atom_type"),
                .radius = table_find(file, "radius radii diameter")};
    roles->holds_diameter =
        roles->radius != NO_COLUMN && roles->radius == table_find(file, "diameter");
    if (!find_triple(file, "# #u pos.# pos_# pos# position.# position_# Cartn_#", "xyz",
                     roles->position) &&
        !find_triple(file, "Points:# Points_#", "012", roles->position)) {
        roles->is_scaled = find_triple(file, "#s #su", "xyz", roles->position);
        if (!roles->is_scaled)
            return FAIL_AT_LINE(&file->text, file->error,
                                "there are no positions; the columns need the names x, y and z");
    }
    if (!find_triple(file, "# color.# color_#", "rgb", roles->color) &&
        !find_triple(file, "color.#", "xyz", roles->color)) {
        const int named[3] = {table_find(file, "red diffuse_red"),
                              table_find(file, "green diffuse_green"),
                              table_find(file, "blue diffuse_blue")};
        for (int i = 0; i < 3 && named[0] >= 0 && named[1] >= 0 && named[2] >= 0; i++)
            roles->color[i] = named[i];
    }
    return find_color_by(file);
}

static inline bool row_number(const ParticleFile *file, Row row, int column, double *number) {
    if (!row.words)
        *number = row.numbers[column];
    if ((!row.words || span_to_double(row.words[column], number)) &&
        fabs(*number) <= MAX_COORDINATE)
        return true;
    if (!row.words)
        return FAIL(file->error, ERROR_INPUT, "%s: point %zu has no usable %s", file->path,
                    file->frame.positions.count, file->columns[column].name);
    const Span word = row.words[column];
    return FAIL_AT_LINE(&file->text, file->error, "the %s is \"%.*s\"; write a number%s",
                        file->columns[column].name, SPAN_ARGS(word),
                        span_after(word, ",").start ? " with a decimal point and no comma" : "");
}

static Span row_word(Row row, int column, char buffer[32]) {
    if (column == NO_COLUMN)
        return span_of("");
    if (row.words)
        return row.words[column];
    snprintf(buffer, 32, "%.0f", row.numbers[column]);
    return span_of(buffer);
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

static bool find_type(ParticleFile *file, ParticleType wanted, uint16_t *index) {
    uint64_t start = 0;
    memcpy(&start, wanted.label, sizeof start);
    uint16_t *cached =
        &file->type_cache[scramble(start + (uint64_t)wanted.element) % COUNT_OF(file->type_cache)];
    for (size_t i = 0; i < file->types.count; i++) {
        *index = (uint16_t)((*cached + i) % file->types.count);
        if (memcmp(&file->types.items[*index], &wanted, sizeof wanted) == 0) {
            *cached = *index;
            return true;
        }
    }
    if (file->types.count == MAX_PARTICLE_TYPES)
        return FAIL_AT_LINE(&file->text, file->error, "there are more than the limit of %d types",
                            MAX_PARTICLE_TYPES);
    *index = *cached = (uint16_t)file->types.count;
    return ARRAY_PUSH(&file->types, wanted, file->error);
}

static bool is_selected(const char *selection, Span type, int element) {
    for (Span rest = span_of(selection); rest.length > 0;) {
        const Span name = span_trim(span_next_field(&rest, ','));
        char word[32];
        snprintf(word, sizeof word, "%.*s", SPAN_ARGS(name));
        if (span_is(type, word) || (element > 0 && element == element_from_symbol(name)))
            return true;
    }
    return false;
}

// Sets `*is_kept` to false for a particle that is not selected.
static bool row_type(ParticleFile *file, Row row, bool *is_kept, uint16_t *index) {
    const Roles *roles = &file->roles;
    char buffers[3][32];
    const Span type = row_word(row, roles->type, buffers[0]);
    const Span symbol = row_word(row, roles->element, buffers[1]);
    ParticleType wanted = {.element = row.element};
    if (row.element == NO_ELEMENT && roles->element != NO_COLUMN)
        wanted.element = element_from_label(symbol);
    else if (row.element == NO_ELEMENT && type.length > 0 && is_letter(type.start[0]) &&
             element_from_symbol(type))
        wanted.element = element_from_symbol(type);
    if (wanted.element == 0 && file->unknown_element.kind == ERROR_NONE)
        text_file_error(&file->text, &file->unknown_element,
                        "\"%.*s\" names no element; such atoms are drawn pink", SPAN_ARGS(symbol));
    *is_kept = !file->options->select ||
               is_selected(file->options->select, type.length ? type : symbol, wanted.element);

    Span label = wanted.element == NO_ELEMENT ? type : span_of("");
    if (roles->category != NO_COLUMN && roles->category != roles->element)
        label = row_word(row, roles->category, buffers[2]);
    memcpy(wanted.label, label.start, count_min(label.length, sizeof wanted.label - 1));
    return find_type(file, wanted, index);
}

static bool row_triple(const ParticleFile *file, Row row, const int columns[3], Vec3 *triple) {
    return row_number(file, row, columns[0], &triple->x) &&
           row_number(file, row, columns[1], &triple->y) &&
           row_number(file, row, columns[2], &triple->z);
}

static bool add_looks(ParticleFile *file, Row row) {
    const Roles *roles = &file->roles;
    Frame *frame = &file->frame;
    Vec3 v = {0};
    if (roles->radius != NO_COLUMN) {
        if (!row_number(file, row, roles->radius, &v.x) ||
            (v.x < 0 && !FAIL_AT_LINE(&file->text, file->error, "the radius is negative")) ||
            !ARRAY_PUSH(&frame->radii, (float)(roles->holds_diameter ? v.x / 2 : v.x), file->error))
            return false;
    }
    if (roles->value[0] != NO_COLUMN) {
        const bool is_vector = roles->value[1] != NO_COLUMN;
        return (is_vector ? row_triple(file, row, roles->value, &v)
                          : row_number(file, row, roles->value[0], &v.x)) &&
               ARRAY_PUSH(&frame->values, (float)(is_vector ? vec3_length(v) : v.x), file->error);
    }
    if (roles->color[0] == NO_COLUMN || file->options->color_by)
        return true;
    if (!row_triple(file, row, roles->color, &v))
        return false;
    // Whether they run to 1 or to 255 shows only at the end, so both readings are kept: a byte for
    // each channel, which is its value if any is above 1.
    const bool is_large = vec3_magnitude(v) > 1;
    if (is_large && roles->color_limit == 0) {
        file->roles.color_limit = 255;
        for (size_t i = 0; i < frame->colors.count; i++)
            frame->colors.items[i] = frame->colors.items[i] >> 7 & 0x010101;
    }
    v = vec3_min(vec3_max(vec3_scale(v, roles->color_limit > 0 ? 255 / roles->color_limit : 255),
                          vec3_all(0)),
                 vec3_all(255));
    return ARRAY_PUSH(&frame->colors, (uint32_t)(lrint(v.x) | lrint(v.y) << 8 | lrint(v.z) << 16),
                      file->error);
}

static void widen_ranges(ParticleFile *file, Row row) {
    for (int column = 0; column < file->column_count; column++) {
        double number = row.numbers ? row.numbers[column] : 0;
        if (row.numbers ? isfinite(number) : span_to_double(row.words[column], &number)) {
            file->columns[column].min = smaller(file->columns[column].min, number);
            file->columns[column].max = larger(file->columns[column].max, number);
        }
    }
}

bool table_add_row(ParticleFile *file, Row row) {
    Roles *roles = &file->roles;
    if (file->skips)
        return true;
    // A column of words, such as a chain's name, colours by category.
    const int value = roles->value[0];
    if (!file->has_rows && value != NO_COLUMN && roles->value[1] == NO_COLUMN && row.words &&
        !span_to_double(row.words[value], &(double){0})) {
        roles->category = value;
        roles->value[0] = NO_COLUMN;
    }
    file->has_rows = true;
    Vec3 position;
    bool is_kept = true;
    uint16_t type = 0;
    if (!row_triple(file, row, roles->position, &position) || !row_type(file, row, &is_kept, &type))
        return false;
    if (!is_kept)
        return true;
    if (file->options->count_frames)
        widen_ranges(file, row);
    if (roles->is_scaled)
        position = transform_point(&file->frame.cell.axes, position);
    return (file->frame.positions.count < MAX_PARTICLES || table_check_count(file, UINT64_MAX)) &&
           ARRAY_PUSH(&file->frame.positions, position, file->error) &&
           ARRAY_PUSH(&file->frame.types, type, file->error) && add_looks(file, row);
}
