// CSV and TSV with a header that names x, y and z. The header tells the separator, and may have a
// title above it. With a separator other than the comma, a comma in a number is a decimal one.
#include "import/particle_file.h"

// Quotes may hold the separator.
static Span next_cell(Span *rest, char separator) {
    size_t end = 0;
    for (bool is_quoted = false; end < rest->length && (is_quoted || rest->start[end] != separator);
         end++)
        is_quoted ^= rest->start[end] == '"';
    const Span cell = span_slice(*rest, 0, end);
    *rest = span_slice(*rest, end + 1, SIZE_MAX);
    return span_trim(span_unquote(span_trim(cell)));
}

// Without a unit such as " [nm]", and without the '#' of a commented header.
static Span plain_name(Span cell) {
    cell = span_trim(span_slice(cell, span_starts_with(cell, "#"), SIZE_MAX));
    for (size_t i = 1; i < cell.length; i++) {
        if (cell.start[i] == '(' || (cell.start[i] == '[' && !is_digit(cell.start[i + 1])))
            return span_trim(span_slice(cell, 0, i));
    }
    return cell;
}

static bool find_header(ParticleFile *file, char *separator) {
    enum { MOST_LINES_ABOVE = 100 };
    Span line;
    while (file->text.line_number <= MOST_LINES_ABOVE &&
           text_file_line(&file->text, &line, file->error)) {
        for (const char *candidate = "\t;,| "; *candidate; candidate++) {
            file->column_count = 0;
            bool ok = true;
            for (Span rest = line; ok && rest.length > 0;)
                ok = table_add_column(file, plain_name(next_cell(&rest, *candidate)));
            *separator = *candidate;
            // A title may well have x, y and z among its words.
            if (ok && (*candidate != ' ' || file->column_count == 3) && table_settle(file))
                return true;
            if (file->error->kind == ERROR_ARGUMENT)
                return false;
        }
    }
    return !file->text.failed &&
           FAIL(file->error, ERROR_INPUT,
                "%s: no header names the columns x, y and z; add a line such as x,y,z", file->path);
}

static bool read_row(ParticleFile *file, Span line, char separator) {
    Span cells[MAX_COLUMNS];
    char mended[MAX_COLUMNS][32];
    size_t filled = 0;
    for (int column = 0; column < file->column_count; column++) {
        Span *cell = &cells[column];
        *cell = next_cell(&line, separator);
        filled += cell->length;
        const char *comma = separator == ',' ? NULL : memchr(cell->start, ',', cell->length);
        if (comma && cell->length <= sizeof mended[column]) {
            memcpy(mended[column], cell->start, cell->length);
            mended[column][comma - cell->start] = '.';
            if (span_to_double((Span){mended[column], cell->length}, &(double){0}))
                cell->start = mended[column];
        }
    }
    while (line.length > 0) {
        if (next_cell(&line, separator).length > 0)
            return FAIL_AT_LINE(&file->text, file->error,
                                "the row has more cells than the header's %d; decimal commas need "
                                "semicolons between cells",
                                file->column_count);
    }
    return filled == 0 || table_add_row(file, (Row){cells, NULL, NO_ELEMENT});
}

// A row may start with '#' too, as with a spreadsheet's #DIV/0!, and must not be lost.
static bool is_comment(Span line, char separator) {
    return span_starts_with(line, "# ") ||
           (span_starts_with(line, "#") && !memchr(line.start, separator, line.length));
}

bool read_csv_frame(ParticleFile *file, bool *found) {
    *found = file->frame_index == 0;
    char separator = ',';
    file->error->kind = ERROR_NONE;
    if (*found && !find_header(file, &separator))
        return false;
    Span line;
    while (text_file_line(&file->text, &line, file->error)) {
        if (!is_comment(line, separator) && !read_row(file, line, separator))
            return false;
    }
    return true;
}
