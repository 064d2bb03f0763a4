#include "import/particles/csv_cells.h"

// A quote counts only at the start of a cell, so that 5" stays a length. Within, two stand for one.
size_t cell_length(Span rest, const char *separators, bool *is_quoted) {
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

Span next_cell(Span *rest, char separator) {
    *rest = separator == ' ' ? span_trim(*rest) : *rest;
    const size_t end =
        cell_length(*rest, separator == ' ' ? " \t" : (char[]){separator, '\0'}, &(bool){false});
    const Span cell = span_slice(*rest, 0, end);
    *rest = span_slice(*rest, end + 1, SIZE_MAX);
    return span_trim(span_unquote(span_trim(cell)));
}

Span without_mark(Span text) {
    const size_t length = span_starts_with(text, "//") ? 2 : span_starts_with(text, "#");
    return span_trim(span_slice(text, length, SIZE_MAX));
}

Span with_decimal_point(Span cell, char separator, char copy[MENDED_SIZE]) {
    const char *comma = separator == ',' ? NULL : memchr(cell.start, ',', cell.length);
    if (!comma || cell.length > MENDED_SIZE)
        return cell;
    memcpy(copy, cell.start, cell.length);
    copy[comma - cell.start] = '.';
    return span_to_double((Span){copy, cell.length}, &(double){0}) ? (Span){copy, cell.length}
                                                                   : cell;
}

bool cell_to_double(Span cell, char separator, double *number) {
    char copy[MENDED_SIZE];
    return span_to_double(with_decimal_point(cell, separator, copy), number);
}
