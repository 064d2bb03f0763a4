// What the columns of a particle file mean.
#include "import/particles/particle_file.h"

#include "import/particles/query/judge.h"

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

// As v.x, vx or LAMMPS's v[1].
static bool find_vector(const ParticleFile *file, const char *stem, int found[3]) {
    char patterns[160];
    snprintf(patterns, sizeof patterns, "%.60s.# %.60s#", stem, stem);
    if (find_triple(file, patterns, "xyz", found))
        return true;
    snprintf(patterns, sizeof patterns, "%.60s[4]", stem);
    const bool is_longer = table_find(file, patterns) != NO_COLUMN;
    snprintf(patterns, sizeof patterns, "%.60s[#]", stem);
    return !is_longer && find_triple(file, patterns, "123", found);
}

bool table_find_quantity(const ParticleFile *file, const char *name, int columns[3],
                         char known[MESSAGE_SIZE]) {
    columns[1] = columns[2] = NO_COLUMN;
    for (columns[0] = 0; columns[0] < file->column_count; columns[0]++) {
        if (span_is(span_of(name), file->columns[columns[0]].name))
            return true;
    }
    known[0] = '\0';
    for (int column = 0; column < file->column_count; column++)
        text_append(known, MESSAGE_SIZE, "%s%s", column ? ", " : "", file->columns[column].name);
    return find_vector(file, name, columns);
}

static bool find_color_by(ParticleFile *file) {
    Roles *roles = &file->roles;
    const char *name = file->options->color_by;
    roles->value[0] = roles->value[1] = roles->value[2] = NO_COLUMN;
    if (!name || color_by_axis(name) >= 0 || span_is(span_of(name), "element"))
        return true;
    // Without a column of types, an atom's element is its type.
    if (span_is(span_of(name), "type")) {
        roles->value[0] = roles->type;
        return true;
    }
    char known[MESSAGE_SIZE];
    if (!table_find_quantity(file, name, roles->value, known))
        return FAIL(file->error, ERROR_ARGUMENT,
                    "%s: it has no column \"%.60s\" to colour by; choose from %s", file->path, name,
                    known);
    if (roles->value[0] == roles->element)
        roles->value[0] = NO_COLUMN;
    return true;
}

static void find_colors(ParticleFile *file) {
    Roles *roles = &file->roles;
    if (find_triple(file, "# color.# color_#", "rgb", roles->color) ||
        find_triple(file, "color.#", "xyz", roles->color))
        return;
    const int named[3] = {table_find(file, "red diffuse_red"),
                          table_find(file, "green diffuse_green"),
                          table_find(file, "blue diffuse_blue")};
    for (int i = 0; i < 3 && named[0] >= 0 && named[1] >= 0 && named[2] >= 0; i++)
        roles->color[i] = named[i];
}

static void find_labels(ParticleFile *file) {
    Roles *roles = &file->roles;
    roles->element = table_find(file, "element species type_symbol symbol atomic_number");
    roles->type = table_find(file, "type typelabel particle_type atom_type");
    roles->residue = table_find(file, "residue resname");
    // A table's points may have names too, which are not atoms'.
    roles->name = roles->residue == NO_COLUMN && roles->element == NO_COLUMN
                      ? NO_COLUMN
                      : table_find(file, "name atom_name auth_atom_id");
    roles->id = table_find(file, "id");
    for (int column = 0; column < file->column_count; column++)
        roles->holds_words[column] =
            column == roles->type || column == roles->residue || column == roles->name ||
            span_is_among(span_of(file->columns[column].name), "chain segment label_asym_id");
}

bool table_settle(ParticleFile *file) {
    Roles *roles = &file->roles;
    *roles = (Roles){.radius = table_find(file, "radius radii diameter")};
    roles->holds_diameter =
        roles->radius != NO_COLUMN && roles->radius == table_find(file, "diameter");
    if (roles->radius == NO_COLUMN && table_find(file, "g b theta phi") == NO_COLUMN)
        roles->radius = table_find(file, "r");
    if (!find_triple(file, "# #u pos.# pos_# pos# position.# position_# Cartn_#", "xyz",
                     roles->position) &&
        !find_triple(file, "Points:# Points_#", "012", roles->position)) {
        roles->is_scaled = find_triple(file, "#s #su", "xyz", roles->position);
        if (!roles->is_scaled)
            return FAIL_AT_LINE(&file->text, file->error,
                                "there are no positions; the columns need the names x, y and z");
    }
    find_labels(file);
    find_colors(file);
    return query_bind_columns(file) && find_color_by(file);
}
