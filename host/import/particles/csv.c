// CSV and TSV with a header that names x, y and z. The header tells the separator, and may have a
// title above it. With a separator other than the comma, a comma in a number is a decimal one.
#include "import/particles/particle_file.h"

#include <stdlib.h>
#include <string.h>

#define SEPARATORS "\t;,|"

typedef ARRAY(char) Joined;

// A quote counts only at the start of a cell, so that 5" stays a length. Within, two stand for one.
static size_t cell_length(Span rest, const char *separators, bool *is_quoted) {
    bool takes_quotes = true;
    size_t end = 0;
    for (; end < rest.length; end++) {
        const char c = rest.start[end];
        if (!*is_quoted && (c == separators[0] || (separators[1] && strchr(separators, c))))
            break;
        *is_quoted ^= takes_quotes && c == '"';
        takes_quotes &= *is_quoted || c == '"' || c == ' ';
    }
    return end;
}

static Span next_cell(Span *rest, char separator) {
    const size_t end = cell_length(*rest, (char[]){separator, '\0'}, &(bool){false});
    const Span cell = span_slice(*rest, 0, end);
    *rest = span_slice(*rest, end + 1, SIZE_MAX);
    return span_trim(span_unquote(span_trim(cell)));
}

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

// Without a unit such as " [nm]", and without the '#' of a commented header.
static Span plain_name(Span cell) {
    cell = span_trim(span_slice(cell, span_starts_with(cell, "#"), SIZE_MAX));
    for (size_t i = 1; i < cell.length; i++) {
        if (cell.start[i] == '(' || (cell.start[i] == '[' && !is_digit(cell.start[i + 1])))
            return span_trim(span_slice(cell, 0, i));
    }
    return cell;
}

static bool find_header(ParticleFile *file, Joined *joined, char *separator) {
    enum { MOST_LINES_ABOVE = 100 };
    Span line;
    while (file->text.line_number <= MOST_LINES_ABOVE &&
           text_file_line(&file->text, &line, file->error)) {
        if (!span_starts_with(line, "# ") && !join_lines(file, SEPARATORS, joined, &line))
            return false;
        for (const char *candidate = SEPARATORS " "; *candidate; candidate++) {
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
    char separator[2] = ",";
    Joined joined = {0};
    file->error->kind = ERROR_NONE;
    bool ok = !*found || find_header(file, &joined, separator);
    Span line;
    while (ok && text_file_line(&file->text, &line, file->error)) {
        ok = is_comment(line, *separator) ||
             (join_lines(file, separator, &joined, &line) && read_row(file, line, *separator));
    }
    free(joined.items);
    return ok;
}
