#include "import/particles/query/scanner.h"

#include <stdarg.h>
#include <stdio.h>

void query_error(Origin origin, const char *place, Error *error, const char *format, ...) {
    enum { SHOWN = 240 };
    char problem[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    size_t column = 1;
    for (const char *c = origin.start; c < place; c++)
        column += (*c & 0xC0) != 0x80;
    const size_t length = (size_t)(place - origin.start) + strcspn(place, ITEM_ENDS);
    error_set(error, ERROR_ARGUMENT, "%s \"%.*s%s\", at column %zu: %s", origin.option,
              (int)count_min(length, SHOWN), origin.start, length > SHOWN ? "..." : "", column,
              problem);
}

static void skip_spaces(Scanner *scanner) {
    scanner->next += strspn(scanner->next, " \t\r");
}

bool take_mark(Scanner *scanner, const char *mark) {
    skip_spaces(scanner);
    const bool is_next = strncmp(scanner->next, mark, strlen(mark)) == 0;
    scanner->next += is_next ? strlen(mark) : 0;
    return is_next;
}

bool take_keyword(Scanner *scanner, const char *keyword) {
    skip_spaces(scanner);
    const Span word = {scanner->next, strcspn(scanner->next, " \t\r():," ITEM_ENDS)};
    const bool is_next = span_is(word, keyword);
    scanner->next += is_next ? word.length : 0;
    return is_next;
}

bool take_word(Scanner *scanner, const char *stops, Span *word) {
    skip_spaces(scanner);
    const char *start = scanner->next;
    if (*start == '"' || *start == '\'') {
        const char *end = strchr(start + 1, *start);
        if (!end)
            return false;
        *word = (Span){start + 1, (size_t)(end - start - 1)};
        scanner->next = end + 1;
        return true;
    }
    while (*scanner->next && !strchr(" \t\r" ITEM_ENDS, *scanner->next) &&
           !strchr(stops, *scanner->next))
        scanner->next++;
    *word = (Span){start, (size_t)(scanner->next - start)};
    return word->length > 0;
}

bool is_at_item_end(Scanner *scanner) {
    skip_spaces(scanner);
    return strcspn(scanner->next, ITEM_ENDS) == 0;
}

bool fail_expecting(Scanner *scanner, const char *expected) {
    if (is_at_item_end(scanner))
        return FAIL_IN_QUERY(scanner->origin, scanner->next, scanner->error,
                             "expected %s, but it ends", expected);
    const Span found = {scanner->next, strcspn(scanner->next, " " ITEM_ENDS)};
    return FAIL_IN_QUERY(scanner->origin, scanner->next, scanner->error,
                         "expected %s, but found \"%.*s\"", expected, SPAN_ARGS(found));
}
