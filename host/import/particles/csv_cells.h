// The cells of a table's lines.
#pragma once

#include "import/particles/readers.h"

// Spaces may separate cells too.
#define SEPARATORS "\t;,|"
enum { MENDED_SIZE = 32 };

size_t cell_length(Span rest, const char *separators, bool *is_quoted);
Span next_cell(Span *rest, char separator);
// Without the # or // that makes a comment of a header.
Span without_mark(Span text);
// The cell itself, unless it is a number with a decimal comma.
Span with_decimal_point(Span cell, char separator, char copy[MENDED_SIZE]);
bool cell_to_double(Span cell, char separator, double *number);

// What the rows tell where there is no header, or one that could be a title.
// It is '\0' if the line is no row of numbers.
char separator_of_row(Span line);
// Takes the first row, which was just read, and leaves it to be read again.
bool name_bare_columns(ParticleFile *file, Span line, char separator);
// Whether the next row has a word for each of the file's columns.
bool heads_spaced_rows(const ParticleFile *file);
