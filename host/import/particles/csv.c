// Tables of points: CSV, TSV, or columns between spaces. A header names x, y and z, tells the
// separator, and may have a title above it; with none, they are the first three numbers. With a
// separator other than the comma, a comma in a number is a decimal one.
#include "import/particles/csv_cells.h"

#include <stdlib.h>
#include <string.h>

typedef ARRAY(char) Joined;

static bool ends_in_quotes(Span line, const char *separators, bool is_quoted) {
    if (!memchr(line.start, '"', line.length))
        return is_quoted;
    while (line.length > 0)
        line = span_slice(line, cell_length(line, separators, &is_quoted) + 1, SIZE_MAX);
    return is_quoted;
}

// A quoted cell may hold line ends, which become spaces.
static bool join_lines(ParticleFile *file, const char *separators, Joined *joined, Span *line) {
    enum { LONGEST = 1 << 20 };
    const uint64_t first_line = file->text.line_number;
    if (!ends_in_quotes(*line, separators, false))
        return true;
    joined->count = 0;
    for (bool goes_on = true;; goes_on = ends_in_quotes(*line, separators, true)) {
        for (size_t i = 0; i <= line->length; i++) {
            if (!ARRAY_PUSH(joined, i < line->length ? line->start[i] : ' ', file->error))
                return false;
        }
        if (!goes_on)
            break;
        if (joined->count > LONGEST || !text_file_line(&file->text, line, file->error)) {
            file->text.line_number = first_line;
            const bool has_failed = file->text.failed;
            file->text.failed = true;
            return !has_failed && FAIL_AT_LINE(&file->text, file->error,
                                               "a cell opens with a quote that is not closed");
        }
    }
    *line = (Span){joined->items, joined->count - 1};
    return true;
}

// Without a unit such as " [nm]", and without the mark of a commented header.
static Span plain_name(Span cell) {
    cell = without_mark(cell);
    for (size_t i = 1; i < cell.length; i++) {
        if (cell.start[i] == '(' || (cell.start[i] == '[' && !is_digit(cell.start[i + 1])))
            return span_trim(span_slice(cell, 0, i));
    }
    return cell;
}

static bool is_header(ParticleFile *file, Span line, char separator) {
    file->column_count = 0;
    bool ok = true;
    for (Span rest = separator == ' ' ? without_mark(line) : line; ok && rest.length > 0;)
        ok = table_add_column(file, plain_name(next_cell(&rest, separator)));
    return ok && (separator != ' ' || heads_spaced_rows(file)) && table_settle(file);
}

// A row may start with '#' too, as with a spreadsheet's #DIV/0!, and must not be lost.
static bool is_comment(Span line, const char *separators) {
    bool has_cells = false;
    for (; *separators; separators++)
        has_cells |= memchr(line.start, *separators, line.length) != NULL;
    return span_starts_with(line, "# ") || (span_starts_with(line, "#") && !has_cells);
}

static bool find_header(ParticleFile *file, Joined *joined, char *separator) {
    enum { MOST_LINES_ABOVE = 100 };
    // Under a line that may be a header with other names, the columns' order is not known.
    bool may_be_bare = true;
    Span line;
    while (file->text.line_number <= MOST_LINES_ABOVE &&
           text_file_line(&file->text, &line, file->error)) {
        if (may_be_bare && (*separator = separator_of_row(line)))
            return name_bare_columns(file, line, *separator);
        const Span text = span_trim(line);
        may_be_bare &=
            text.length == 0 || is_comment(text, SEPARATORS) || span_to_count(text, &(uint64_t){0});
        if (!span_starts_with(line, "# ") && !join_lines(file, SEPARATORS, joined, &line))
            return false;
        for (const char *candidate = SEPARATORS " "; *candidate; candidate++) {
            *separator = *candidate;
            if (is_header(file, line, *candidate))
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
    char mended[MAX_COLUMNS][MENDED_SIZE];
    size_t filled = 0;
    for (int column = 0; column < file->column_count; column++) {
        cells[column] = with_decimal_point(next_cell(&line, separator), separator, mended[column]);
        filled += cells[column].length;
    }
    while (line.length > 0) {
        if (next_cell(&line, separator).length > 0)
            return FAIL_AT_LINE(&file->text, file->error,
                                "the row has more cells than the header's %d; decimal commas need "
                                "semicolons between cells",
                                file->column_count);
    }
    file->has_rows |= filled > 0;
    return filled == 0 || table_add_row(file, (Row){cells});
}

bool read_csv_frame(ParticleFile *file, bool *found) {
    *found = file->frame_index == 0;
    char separator[2] = ",";
    Joined joined = {0};
    file->error->kind = ERROR_NONE;
    bool ok = !*found || find_header(file, &joined, separator);
    Span line;
    while (ok && text_file_line(&file->text, &line, file->error)) {
        ok = is_comment(line, separator) ||
             (join_lines(file, separator, &joined, &line) && read_row(file, line, *separator));
    }
    free(joined.items);
    return ok && (!*found || file->has_rows || file->text.failed ||
                  FAIL(file->error, ERROR_INPUT, "%s: it has a header, but no rows", file->path));
}
