// PDBx/mmCIF: the atom_site loop and the cell. Each model is a frame.
#include "import/particles/particle_file.h"

#include <stdio.h>

// A quote closes a value only where white space follows it.
static Span next_value(Span *rest) {
    *rest = span_trim_start(*rest);
    if (rest->length == 0 || (rest->start[0] != '"' && rest->start[0] != '\''))
        return span_next_word(rest);
    size_t end = 1;
    while (end < rest->length && !(rest->start[end] == rest->start[0] &&
                                   (end + 1 == rest->length || is_space(rest->start[end + 1]))))
        end++;
    const Span value = span_slice(*rest, 1, end - 1);
    *rest = span_slice(*rest, end + 1, SIZE_MAX);
    return value;
}

static void read_cell_item(Span line, double parameters[6]) {
    static const char *const names[] = {"_cell.length_a",   "_cell.length_b",
                                        "_cell.length_c",   "_cell.angle_alpha",
                                        "_cell.angle_beta", "_cell.angle_gamma"};
    const Span name = span_next_word(&line);
    Span value = next_value(&line);
    for (int i = 0; i < 6; i++) {
        // An uncertainty may follow in brackets.
        if (span_is(name, names[i]) &&
            !span_to_double(span_next_field(&value, '('), &parameters[i]))
            parameters[i] = 0;
    }
}

// Trimmed. It passes over comments, and the texts between semicolons.
static bool next_line(TextFile *text, Span *line, Error *error) {
    bool is_in_text = false;
    while (text_file_line(text, line, error)) {
        const bool is_mark = span_starts_with(*line, ";");
        is_in_text ^= is_mark;
        *line = span_trim(*line);
        if (!is_in_text && !is_mark && line->length > 0 && line->start[0] != '#')
            return true;
    }
    return false;
}

// The cell may follow the atoms, as where categories are sorted by name.
static bool read_late_cell(ParticleFile *file) {
    double parameters[6] = {0};
    TextFile text;
    Span line;
    const bool is_open = text_file_open(&text, file->path, file->error);
    while (is_open && next_line(&text, &line, file->error) &&
           !(text.line_number > file->text.line_number && span_starts_with(line, "data_")))
        read_cell_item(line, parameters);
    text_file_close(&text);
    file->shared_cell = cell_from_parameters(parameters);
    return is_open && !text.failed;
}

// The columns get the names that they have from a PDB file.
static Span column_name(Span item) {
    static const char *const names[][2] = {{"Cartn_x", "x"},
                                           {"Cartn_y", "y"},
                                           {"Cartn_z", "z"},
                                           {"type_symbol", "element"},
                                           {"B_iso_or_equiv", "b_factor"},
                                           {"auth_asym_id", "chain"},
                                           {"label_comp_id", "residue"},
                                           {"label_atom_id", "name"},
                                           {"auth_seq_id", "residue_number"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (span_is(item, names[i][0]))
            return span_of(names[i][1]);
    }
    return item;
}

#define SITE_PREFIX "_atom_site."

static bool read_tags(ParticleFile *file, Span line) {
    for (Span tag = span_next_word(&line); tag.length > 0 && tag.start[0] != '#';
         tag = span_next_word(&line)) {
        if (!span_starts_with(tag, SITE_PREFIX))
            return FAIL_AT_LINE(&file->text, file->error,
                                "the atoms must be in a loop_, and start a line");
        if (!table_add_column(file, column_name(span_slice(tag, strlen(SITE_PREFIX), SIZE_MAX))))
            return false;
    }
    return true;
}

// Reads up to the first row of atoms.
static bool read_header(ParticleFile *file) {
    double parameters[6] = {0};
    Span line;
    while (next_line(&file->text, &line, file->error)) {
        Span rest = line;
        if (span_starts_with(rest, "loop_") && file->column_count == 0)
            rest = span_trim(span_slice(rest, strlen("loop_"), SIZE_MAX));
        if (span_starts_with(rest, SITE_PREFIX)) {
            if (!read_tags(file, rest))
                return false;
        } else if (file->column_count > 0) {
            text_file_unread(&file->text, line);
            file->shared_cell = cell_from_parameters(parameters);
            return file->shared_cell.is_known || !import_needs_cell(file->options) ||
                   read_late_cell(file);
        } else {
            read_cell_item(rest, parameters);
        }
    }
    return !file->text.failed &&
           FAIL(file->error, ERROR_INPUT,
                "%s: it has no _atom_site loop; only mmCIF is read, not small-molecule CIF",
                file->path);
}

typedef struct {
    int model, location, chain, number;
    Conformer shown;
    char model_name[32];
    char spill[4096]; // the first lines of a row that takes several
} Sites;

static bool ends_loop(Span rest) {
    return rest.start[0] == '_' || span_starts_with(rest, "loop_") ||
           span_starts_with(rest, "data_");
}

static bool holds_values(Span rest, int count) {
    for (; count > 1; count--)
        next_value(&rest);
    return span_trim_start(rest).length > 0;
}

// Leaves what follows on the row's last line. Only whole rows may share a line, since else one lost
// value would shift all the others unnoticed.
static bool read_row(ParticleFile *file, Sites *sites, Span *line, Span *words) {
    size_t used = 0;
    int kept = 0;
    for (int column = 0; column < file->column_count; column++) {
        while (line->length == 0 || line->start[0] == '#') {
            for (; kept < column; kept++) {
                words[kept] = span_slice(words[kept], 0, sizeof sites->spill - used);
                words[kept].start =
                    memcpy(sites->spill + used, words[kept].start, words[kept].length);
                used += words[kept].length;
            }
            if (!table_line(file, line))
                return false;
            *line = span_trim_start(*line);
        }
        words[column] = next_value(line);
        *line = span_trim_start(*line);
    }
    if (line->length > 0 && line->start[0] == '#')
        line->length = 0;
    return line->length == 0 || ends_loop(*line) ||
           (kept == 0 && holds_values(*line, file->column_count)) ||
           FAIL_AT_LINE(&file->text, file->error, "the row that ends here does not have %d values",
                        file->column_count);
}

static Span word_at(const Span *words, int column) {
    return column == NO_COLUMN ? span_of("") : words[column];
}

static bool add_site(ParticleFile *file, Sites *sites, Span *words) {
    // A number may have its uncertainty after it, as in 1.25(3).
    for (int column = 0; column < file->column_count; column++) {
        Span rest = words[column];
        if (rest.length > 0 && rest.start[rest.length - 1] == ')') {
            const Span number = span_next_field(&rest, '(');
            words[column] = span_to_double(number, &(double){0}) ? number : words[column];
        }
    }
    const Span location = word_at(words, sites->location);
    if (location.length > 0 && !span_is_among(location, ". ?")) {
        char residue[128];
        snprintf(residue, sizeof residue, "%.*s %.*s", SPAN_ARGS(word_at(words, sites->chain)),
                 SPAN_ARGS(word_at(words, sites->number)));
        if (is_spare_location(&sites->shown, residue, location.start[0]))
            return true;
    }
    return table_add_row(file, (Row){words});
}

bool read_mmcif_frame(ParticleFile *file, bool *found) {
    if ((file->frame_index == 0 && !read_header(file)) || !table_settle(file))
        return false;
    file->frame.cell = file->shared_cell;
    file->is_y_up = true;
    Sites sites = {table_find(file, "pdbx_PDB_model_num"), table_find(file, "label_alt_id"),
                   table_find(file, "chain label_asym_id"),
                   table_find(file, "residue_number label_seq_id")};
    Span words[MAX_COLUMNS];
    Span rest = {0};
    for (bool starts_line = true; !starts_line || next_line(&file->text, &rest, file->error);
         starts_line = rest.length == 0) {
        const Span row = rest;
        const uint64_t first_line = file->text.line_number;
        if (ends_loop(row)) {
            text_file_unread(&file->text, row);
            return true;
        }
        if (!read_row(file, &sites, &rest, words))
            return false;
        const Span model = word_at(words, sites.model);
        if (!*found)
            snprintf(sites.model_name, sizeof sites.model_name, "%.*s", SPAN_ARGS(model));
        if (!span_is(model, sites.model_name)) {
            if (!starts_line || file->text.line_number != first_line)
                return FAIL_AT_LINE(&file->text, file->error,
                                    "a model's first atom must start a line, and fit on it");
            text_file_unread(&file->text, row);
            return true;
        }
        *found = true;
        if (!add_site(file, &sites, words))
            return false;
    }
    return true;
}
