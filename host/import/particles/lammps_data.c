// LAMMPS data files: a title, a header of counts and bounds, and sections. Masses, type labels,
// atoms and bonds are read.
#include "import/particles/held_rows.h"
#include "import/particles/readers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double mass;
    char label[16];
} AtomType;

typedef struct {
    ParticleFile *file;
    uint64_t atom_count, bond_count, type_count;
    Transform box;
    char style[24];
    HeldRows atoms;
    AtomType types[MAX_PARTICLE_TYPES + 1];
} DataFile;

// Any columns after these, such as image flags, are passed over.
static const char *const styles[][2] = {
    {"atomic hybrid", "id type x y z"},
    {"charge", "id type q x y z"},
    {"molecular bond angle", "id mol type x y z"},
    {"full", "id mol type q x y z"},
    {"sphere", "id type diameter density x y z"},
    {"bpm/sphere", "id mol type diameter density x y z"},
    {"dipole", "id type q x y z mux muy muz"},
    {"ellipsoid body", "id type flag density x y z"},
    {"peri", "id type volume density x y z"},
    {"line tri", "id mol type flag density x y z"},
    {"template", "id mol template template_atom type x y z"},
    {"spin", "id type x y z spx spy spz sp"},
    {"dpd", "id type theta x y z"},
    {"mdpd", "id type rho x y z"},
    {"sph", "id type rho esph cv x y z"},
    {"electron", "id type q spin eradius x y z"},
};

static void read_header_line(DataFile *data, Span line) {
    double v[3] = {0};
    Span first = span_next_word(&(Span){line.start, line.length});
    for (int i = 0; i < 3; i++) {
        Span rest = line;
        if (span_to_double(span_next_word(&rest), &v[i]))
            line = rest;
    }
    const Span key = span_next_word(&line);
    const Span next = span_next_word(&line);
    uint64_t *count = span_is(key, "atoms")                            ? &data->atom_count
                      : span_is(key, "bonds")                          ? &data->bond_count
                      : span_is(key, "atom") && span_is(next, "types") ? &data->type_count
                                                                       : NULL;
    if (count)
        span_to_count(first, count);
    Transform *box = &data->box;
    double *const sides[][2] = {
        {&box->shift.x, &box->x.x}, {&box->shift.y, &box->y.y}, {&box->shift.z, &box->z.z}};
    Vec3 *const vectors[] = {&box->x, &box->y, &box->z, &box->shift};
    for (int i = 0; i < 4; i++) {
        if (i < 3 && span_is(key, (const char *[]){"xlo", "ylo", "zlo"}[i])) {
            *sides[i][0] = v[0];
            *sides[i][1] = v[1] - v[0];
        }
        if (span_is(key, (const char *[]){"avec", "bvec", "cvec", "abc"}[i]))
            *vectors[i] = vec3_load(v);
    }
    if (span_is(key, "xy")) {
        box->y.x = v[0];
        box->z.x = v[1];
        box->z.y = v[2];
    }
}

// By its number or its label. Type 0 stands for one of which nothing is known.
static AtomType *find_type(DataFile *data, Span word) {
    uint64_t number = 0;
    if (span_to_count(word, &number))
        return &data->types[number <= MAX_PARTICLE_TYPES ? number : 0];
    for (number = count_min(data->type_count, MAX_PARTICLE_TYPES);
         number > 0 && !span_is(word, data->types[number].label);)
        number--;
    return &data->types[number];
}

static bool read_entry(DataFile *data, Span section, Span line) {
    ParticleFile *file = data->file;
    Span rest = line;
    const Span first = span_next_word(&rest);
    const Span second = span_next_word(&rest);
    uint64_t id = 0;
    if (span_is(section, "Atoms"))
        return table_parse_count(file, first, "an atom's id", &id) &&
               held_rows_add(&data->atoms, &file->text, id, line, file->error);
    if (span_is(section, "Bonds"))
        return table_read_bond(file, rest);
    if (!span_is_among(section, "Masses Atom"))
        return true;
    AtomType *type = find_type(data, first);
    if (type != data->types && span_is(section, "Atom"))
        snprintf(type->label, sizeof type->label, "%.*s", SPAN_ARGS(second));
    return type == data->types || !span_is(section, "Masses") ||
           text_file_number(&file->text, second, MAX_COORDINATE, &type->mass, file->error);
}

// A section's title is words alone, and each of its entries has a number or starts with one.
static bool is_title(Span line) {
    bool has_number = !is_letter(line.start[0]);
    while (!has_number && line.length > 0)
        has_number = span_to_double(span_next_word(&line), &(double){0});
    return !has_number;
}

static bool read_sections(DataFile *data) {
    ParticleFile *file = data->file;
    char section[16] = "";
    Span comment;
    bool ok = true;
    while (ok && text_file_line(&file->text, &comment, file->error)) {
        Span line = span_trim(span_next_field(&comment, '#'));
        if (line.length == 0 || file->text.line_number == 1)
            continue;
        if (is_title(line)) {
            const Span word = span_next_word(&line);
            const Span style = span_next_word(&comment);
            snprintf(section, sizeof section, "%.*s", SPAN_ARGS(word));
            if (span_is(word, "Atoms"))
                snprintf(data->style, sizeof data->style, "%.*s", SPAN_ARGS(style));
        } else if (section[0]) {
            ok = read_entry(data, span_of(section), line);
        } else {
            read_header_line(data, line);
        }
    }
    return ok && !file->text.failed;
}

static bool has_types_in_third_column(DataFile *data) {
    bool has_types = true;
    for (size_t i = 0; has_types && i < data->atoms.rows.count; i++) {
        Span line = held_row(&data->atoms, i, &data->file->text);
        span_next_word(&line);
        span_next_word(&line);
        const size_t type = (size_t)(find_type(data, span_next_word(&line)) - data->types);
        has_types = type > 0 && type <= data->type_count;
    }
    return has_types;
}

// Where no comment names the style, the usual ones differ in their length or their third column.
static Span guess_style(DataFile *data) {
    size_t width = 0;
    for (Span line = held_row(&data->atoms, 0, &data->file->text); span_next_word(&line).length;)
        width++;
    width -= width > 7 ? 3 : 0;
    const bool has_molecules = has_types_in_third_column(data);
    return span_of(width == 5   ? "atomic"
                   : width == 6 ? (has_molecules ? "molecular" : "charge")
                   : width == 7 ? (has_molecules ? "full" : "sphere")
                                : "");
}

static const char *columns_of(Span style) {
    // As in atomic/kk.
    if (!span_is(style, "bpm/sphere"))
        style = span_next_field(&style, '/');
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        if (span_is_among(style, styles[i][0]))
            return styles[i][1];
    }
    return NULL;
}

static bool add_atoms(DataFile *data) {
    ParticleFile *file = data->file;
    if (data->atom_count == 0)
        return FAIL(file->error, ERROR_INPUT,
                    "%s: below its title, no line gives the number of atoms, as in \"500 atoms\"",
                    file->path);
    if (data->atoms.rows.count != data->atom_count)
        return FAIL_AT_LINE(&file->text, file->error,
                            "the header of a LAMMPS data file gives %" PRIu64
                            " atoms, and its section Atoms has %zu",
                            data->atom_count, data->atoms.rows.count);
    held_rows_sort(&data->atoms);
    const char *columns = columns_of(span_of(data->style));
    columns = columns ? columns : columns_of(guess_style(data));
    if (!columns)
        return FAIL_AT_LINE(&file->text, file->error,
                            "the style of the atoms is unknown; name it, as in \"Atoms # full\"");
    bool ok = table_add_columns(file, span_of(columns)) && table_settle(file);
    for (size_t i = 0; ok && i < data->atoms.rows.count; i++) {
        Span words[MAX_COLUMNS];
        if (!table_split_row(file, held_row(&data->atoms, i, &file->text), file->column_count,
                             false, words))
            return false;
        const AtomType *type = find_type(data, words[file->roles.type]);
        if (type->label[0])
            words[file->roles.type] = span_of(type->label);
        ok = table_add_row(file, (Row){words, .mass = type->mass});
    }
    file->frame.cell = cell_from_axes(data->box);
    file->frame.lists_all_bonds = data->bond_count > 0;
    return ok;
}

bool read_lammps_data_frame(ParticleFile *file, bool *found) {
    *found = file->frame_index == 0;
    if (!*found)
        return true;
    DataFile *data = calloc(1, sizeof *data);
    if (!data)
        return FAIL_NO_MEMORY(file->error);
    data->file = file;
    data->box = transform_of(vec3_all(1), vec3_all(-0.5));
    const bool ok = read_sections(data) && add_atoms(data);
    held_rows_free(&data->atoms);
    free(data);
    return ok;
}
