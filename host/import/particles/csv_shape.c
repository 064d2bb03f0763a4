// Tells from a table's numbers what no header says.
#include "import/particles/csv_cells.h"

#include "import/particles/elements.h"

#include <stdio.h>

typedef struct {
    int count;
    bool has_label; // an element before the numbers
    double numbers[8];
} Shape;

// Of a row of at least three numbers or gaps, after an element if any. Others have the count 0.
static Shape shape_of(Span line, char separator) {
    Shape shape = {0};
    int numbers = 0;
    for (line = span_trim(line); line.length > 0 && shape.count < MAX_COLUMNS; shape.count++) {
        const Span cell = next_cell(&line, separator);
        double number = 0;
        const bool is_number = cell_to_double(cell, separator, &number);
        if (!is_number && shape.count == 0 && element_from_symbol(cell))
            shape.has_label = true;
        else if (!is_number && !means_no_value(cell))
            return (Shape){0};
        numbers += is_number || span_is(cell, "nan");
        if (shape.count < (int)COUNT_OF(shape.numbers))
            shape.numbers[shape.count] = is_number ? number : 0;
    }
    return numbers >= 2 && shape.count >= 3 + shape.has_label ? shape : (Shape){0};
}

char separator_of_row(Span line) {
    const char *candidate = SEPARATORS " ";
    while (*candidate && shape_of(line, *candidate).count == 0)
        candidate++;
    return *candidate;
}

// Takes the next line that is neither blank nor a comment from text that was peeked at.
static Span next_peeked_line(Span *rest) {
    for (;;) {
        *rest = span_trim_start(*rest);
        const Span line = span_slice(*rest, 0, strcspn(rest->start, "\r\n"));
        *rest = span_slice(*rest, line.length, SIZE_MAX);
        if (!span_starts_with(line, "#"))
            return line;
    }
}

// Scanners write a colour after the position, or after that and an intensity. So do they normals,
// which are not whole numbers above 1.
static bool ends_in_colors(const TextFile *text, char separator, Shape shape) {
    enum { MOST_ROWS = 100 };
    bool are_bytes = !shape.has_label && (shape.count == 6 || shape.count == 7);
    double most = 0;
    Span rest = text_file_peek(text);
    for (int row = 0; are_bytes && row < MOST_ROWS; row++) {
        const Shape own = shape_of(next_peeked_line(&rest), separator);
        for (int i = shape.count - 3; own.count == shape.count && i < shape.count; i++) {
            are_bytes &= own.numbers[i] >= 0 && own.numbers[i] <= 255 &&
                         own.numbers[i] == floor(own.numbers[i]);
            most = larger(most, own.numbers[i]);
        }
    }
    return are_bytes && most > 1;
}

bool name_bare_columns(ParticleFile *file, Span line, char separator) {
    const Shape shape = shape_of(line, separator);
    text_file_unread(&file->text, line);
    const int colors = ends_in_colors(&file->text, separator, shape) ? 3 : 0;
    bool ok = table_add_columns(file, span_of(shape.has_label ? "element x y z" : "x y z"));
    while (ok && file->column_count < shape.count) {
        char name[24];
        const int channel = file->column_count - (shape.count - colors);
        snprintf(name, sizeof name, "column%d", file->column_count + 1);
        ok = table_add_column(
            file, span_of(channel < 0 ? name : (const char *[]){"red", "green", "blue"}[channel]));
    }
    return ok && table_settle(file);
}

// A title may well have x, y and z among its words, but hardly as many words as the rows.
bool heads_spaced_rows(const ParticleFile *file) {
    Span rest = text_file_peek(&file->text);
    Span line = next_peeked_line(&rest);
    int count = 0;
    int numbers = 0;
    for (; line.length > 0; count++)
        numbers += cell_to_double(next_cell(&line, ' '), ' ', &(double){0});
    return file->column_count == 3 || (count == file->column_count && numbers >= 3);
}

bool line_starts_table(const TextFile *text, Span line) {
    line = span_trim(line);
    const char separator = separator_of_row(line);
    // A count of atoms may have other numbers after it, but the rows then differ from it.
    if (separator == ' ' &&
        span_to_count(span_next_word(&(Span){line.start, line.length}), &(uint64_t){0})) {
        Span rest = text_file_peek(text);
        const Span next = next_peeked_line(&rest);
        const Shape shape = shape_of(next, separator);
        return next.length == 0 ||
               (!shape.has_label && shape.count == shape_of(line, separator).count);
    }
    const bool has_x = line.length > 1 && lower_case(line.start[0]) == 'x' &&
                       strchr(SEPARATORS " ", line.start[1]);
    return separator || has_x || without_mark(line).length < line.length;
}
