// LAMMPS text dumps, in the styles atom and custom.
#include "import/particles/readers.h"

#include "import/particles/held_rows.h"

static bool read_box(ParticleFile *file, Span flags) {
    Cell *cell = &file->frame.cell;
    const bool is_general = span_after(flags, "abc").start != NULL;
    const bool is_tilted = span_after(flags, "xy").start != NULL;
    for (int axis = 0; flags.length > 0;) {
        const Span flag = span_next_word(&flags);
        if (axis < 3 && flag.length == 2 && !span_is_among(flag, "xy xz yz"))
            cell->is_open[axis++] = !span_is(flag, "pp");
    }
    double v[3][4] = {{0}};
    for (int row = 0; row < 3; row++) {
        if (!table_read_numbers(file, is_general ? 4 : 2U + is_tilted, v[row]))
            return false;
    }
    if (is_general) {
        cell->axes = (Transform){{v[0][0], v[0][1], v[0][2]},
                                 {v[1][0], v[1][1], v[1][2]},
                                 {v[2][0], v[2][1], v[2][2]},
                                 {v[0][3], v[1][3], v[2][3]}};
    } else {
        // The file gives the box around the tilted cell, which is wider than the cell's edges.
        const double xy = v[0][2];
        const double xz = v[1][2];
        const double yz = v[2][2];
        const Vec3 low =
            vec3(v[0][0] - smaller(xy, 0) - smaller(xz, 0), v[1][0] - smaller(yz, 0), v[2][0]);
        const Vec3 high =
            vec3(v[0][1] - larger(xy, 0) - larger(xz, 0), v[1][1] - larger(yz, 0), v[2][1]);
        cell->axes = (Transform){
            {high.x - low.x, 0, 0}, {xy, high.y - low.y, 0}, {xz, yz, high.z - low.z}, low};
    }
    cell->is_known = cell_has_volume(&cell->axes);
    return true;
}

// A simulation in two dimensions may leave z out. It is then a last column, in the middle plane.
static bool add_columns(ParticleFile *file, Span names, int *written) {
    if (!table_add_columns(file, names))
        return false;
    *written = file->column_count;
    const int y = table_find(file, "y yu ys ysu");
    if (y == NO_COLUMN || table_find(file, "z zu zs zsu") != NO_COLUMN)
        return table_settle(file);
    char z[8] = "z";
    text_append(z, sizeof z, "%s", file->columns[y].name + 1);
    return table_add_column(file, span_of(z)) && table_settle(file);
}

// `written` columns are in the file.
static bool read_rows(ParticleFile *file, uint64_t count, int written, bool sorts) {
    Span words[MAX_COLUMNS];
    words[file->column_count - 1] = span_of(file->roles.is_scaled ? "0.5" : "0");
    const int id_column = sorts && !file->skips ? file->roles.id : NO_COLUMN;
    HeldRows held = {0};
    bool ok = table_check_count(file, count);
    for (uint64_t row = 0, id = 0; ok && row < count; row++) {
        Span line;
        ok = table_line(file, &line);
        if (!ok || (file->skips && row + 1 < count))
            continue;
        ok = table_split_row(file, line, written, true, words) &&
             (id_column == NO_COLUMN
                  ? table_add_row(file, (Row){words})
                  : table_parse_count(file, words[id_column], "an atom's id", &id) &&
                        held_rows_add(&held, &file->text, id, line, file->error));
    }
    held_rows_sort(&held);
    for (size_t i = 0; ok && i < held.rows.count; i++)
        ok = table_split_row(file, held_row(&held, i, &file->text), written, true, words) &&
             table_add_row(file, (Row){words});
    held_rows_free(&held);
    return ok;
}

static bool read_atoms(ParticleFile *file, Span names, double count, bool sorts) {
    if (!(count >= 0 && count < 0x1p53) || count != floor(count))
        return FAIL_AT_LINE(&file->text, file->error, "the frame has no whole NUMBER OF ATOMS");
    int written = 0;
    if (!add_columns(file, names, &written))
        return false;
    if (file->roles.is_scaled && !file->frame.cell.is_known)
        return FAIL_AT_LINE(&file->text, file->error,
                            "scaled coordinates need BOX BOUNDS with a volume");
    Span line;
    bool found = false;
    if (!read_rows(file, (uint64_t)count, written, sorts) || !table_first_line(file, &line, &found))
        return false;
    if (!found)
        return true;
    const bool is_atom =
        span_to_double(span_next_word(&(Span){line.start, line.length}), &(double){0});
    if (is_atom)
        text_file_error(&file->text, file->error, "there are more atoms than NUMBER OF ATOMS says");
    text_file_unread(&file->text, line);
    return !is_atom;
}

// The length of an angstrom in a style of units.
static double angstrom_in(Span style) {
    const double lengths[] = {1e-10, 1e-8, 1e-4, 0.1, 1.8897261};
    const char *const styles[] = {"si", "cgs", "micro", "nano", "electron"};
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        if (span_is(style, styles[i]))
            return lengths[i];
    }
    return 1;
}

// Lines that belong to no known item, such as a title, are passed over.
static bool read_frame(ParticleFile *file, bool sorts, bool *found) {
    double count = -1;
    for (;;) {
        Span line;
        bool has_line = true;
        if (*found ? !table_line(file, &line) : !table_first_line(file, &line, &has_line))
            return false;
        if (!has_line)
            return true;
        if (!span_is(span_next_word(&line), "ITEM:"))
            continue;
        *found = true;
        const Span item = span_next_word(&line);
        if (span_is(item, "ATOMS"))
            return read_atoms(file, line, count, sorts);
        if (span_is(item, "UNITS") && table_line(file, &line)) {
            file->angstrom = angstrom_in(span_trim(line));
            file->has_unit = !span_is(span_trim(line), "lj");
        }
        if ((span_is(item, "NUMBER") && !table_read_numbers(file, 1, &count)) ||
            (span_is(item, "BOX") && !read_box(file, line)))
            return false;
    }
}

bool read_lammps_frame(ParticleFile *file, bool *found) {
    return read_frame(file, false, found);
}

bool read_sorted_lammps_frame(ParticleFile *file, bool *found) {
    return read_frame(file, true, found);
}
