// The words and marks of expressions and styles.
#pragma once

#include "import/particles/query/query.h"

typedef struct {
    Origin origin;
    const char *next;
    Query *query;
    Error *error;
    int depth;
} Scanner;

// Between the items of an option that is given several times.
#define ITEM_ENDS ";\n"

// Each passes over spaces first, and takes nothing if it returns false.
bool take_mark(Scanner *scanner, const char *mark);
bool take_keyword(Scanner *scanner, const char *keyword);
// Bare up to a space or one of `stops`, or else in quotes.
bool take_word(Scanner *scanner, const char *stops, Span *word);
bool is_at_item_end(Scanner *scanner);
// Names what was expected, and what comes next. Returns false.
bool fail_expecting(Scanner *scanner, const char *expected);

bool parse_expression(Scanner *scanner, Expression *expression);
