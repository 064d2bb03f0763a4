// Parses an expression. `not` binds tighter than `and`, and that than `or`.
#include "import/particles/query/scanner.h"

#define STOPS "(),:=!<>"

enum { MAX_TERMS = 4096 };

static bool has_room(Scanner *scanner) {
    return scanner->query->steps.count + scanner->query->literals.count < MAX_TERMS ||
           FAIL_IN_QUERY(scanner->origin, scanner->next, scanner->error,
                         "there are more than the limit of %d terms", MAX_TERMS);
}

static bool add_step(Scanner *scanner, Step step) {
    step.origin = scanner->origin;
    return has_room(scanner) && ARRAY_PUSH(&scanner->query->steps, step, scanner->error);
}

// In quotes, it may be a keyword too.
static bool take_name(Scanner *scanner, Span *name) {
    const Scanner before = *scanner;
    const bool is_keyword = take_keyword(scanner, "and") || take_keyword(scanner, "or");
    if (is_keyword)
        *scanner = before;
    return !is_keyword && take_word(scanner, STOPS, name);
}

static bool parse_literal(Scanner *scanner, bool needs_number) {
    const Scanner before = *scanner;
    Literal literal = {0};
    const bool is_there = take_name(scanner, &literal.text);
    if (!is_there || !span_to_double(literal.text, &literal.number))
        literal.number = NAN;
    if (is_there && !(needs_number && isnan(literal.number)))
        return has_room(scanner) && ARRAY_PUSH(&scanner->query->literals, literal, scanner->error);
    *scanner = before;
    return fail_expecting(scanner, needs_number ? "a number" : "a number or a word");
}

static bool parse_group(Scanner *scanner, Span name) {
    static const char *const groups[] = {[GROUP_PROTEIN] = "protein",
                                         [GROUP_NUCLEIC] = "nucleic",
                                         [GROUP_WATER] = "water",
                                         [GROUP_IONS] = "ions"};
    for (ResidueGroup group = GROUP_PROTEIN; group <= GROUP_IONS; group++) {
        if (span_is(name, groups[group]))
            return add_step(scanner, (Step){OP_GROUP, name, .group = group});
    }
    if (span_is(name, "all"))
        return add_step(scanner, (Step){OP_ALL});
    return FAIL_IN_QUERY(
        scanner->origin, name.start, scanner->error,
        "\"%.*s\" needs ==, !=, <, <=, >, >= or in after it; only protein, nucleic, "
        "water, ions and all stand alone",
        SPAN_ARGS(name));
}

static bool parse_comparison(Scanner *scanner) {
    static const struct {
        const char *mark;
        Operation operation;
    } marks[] = {{"==", OP_IN},       {"!=", OP_IN},  {"=", OP_IN},  {"<=", OP_AT_MOST},
                 {">=", OP_AT_LEAST}, {"<", OP_LESS}, {">", OP_MORE}};
    Step step = {OP_IN, .first_literal = scanner->query->literals.count};
    if (!take_name(scanner, &step.name))
        return fail_expecting(scanner, "a column's name");
    bool is_negated = take_keyword(scanner, "not");
    const bool is_list = take_keyword(scanner, "in");
    if (is_negated && !is_list)
        return fail_expecting(scanner, "\"in\"");
    size_t found = 0;
    while (!is_list && found < COUNT_OF(marks) && !take_mark(scanner, marks[found].mark))
        found++;
    if (found == COUNT_OF(marks))
        return parse_group(scanner, step.name);
    step.operation = marks[found].operation;
    is_negated |= marks[found].mark[0] == '!';
    const bool has_brackets = is_list && take_mark(scanner, "(");
    do {
        if (!parse_literal(scanner, step.operation != OP_IN))
            return false;
        step.literal_count++;
    } while (is_list && take_mark(scanner, ","));
    return (!has_brackets || take_mark(scanner, ")") ||
            fail_expecting(scanner, "\",\" or \")\"")) &&
           add_step(scanner, step) && (!is_negated || add_step(scanner, (Step){OP_NOT}));
}

static bool parse_chain(Scanner *scanner, Operation operation);

static bool parse_term(Scanner *scanner) {
    bool is_negated = false;
    while (take_keyword(scanner, "not"))
        is_negated = !is_negated;
    if (take_mark(scanner, "(")) {
        if (++scanner->depth > MAX_NESTING)
            return FAIL_IN_QUERY(scanner->origin, scanner->next - 1, scanner->error,
                                 "brackets may be %d deep", MAX_NESTING);
        if (!parse_chain(scanner, OP_OR) ||
            !(take_mark(scanner, ")") || fail_expecting(scanner, "\"and\", \"or\" or \")\"")))
            return false;
        scanner->depth--;
    } else if (!parse_comparison(scanner)) {
        return false;
    }
    return !is_negated || add_step(scanner, (Step){OP_NOT});
}

static bool parse_chain(Scanner *scanner, Operation operation) {
    bool is_first = true;
    do {
        if (!(operation == OP_OR ? parse_chain(scanner, OP_AND) : parse_term(scanner)) ||
            (!is_first && !add_step(scanner, (Step){operation})))
            return false;
        is_first = false;
    } while (take_keyword(scanner, operation == OP_OR ? "or" : "and"));
    return true;
}

bool parse_expression(Scanner *scanner, Expression *expression) {
    *expression = (Expression){scanner->query->steps.count, .text.start = scanner->next};
    const bool ok = parse_chain(scanner, OP_OR);
    expression->end = scanner->query->steps.count;
    expression->text.length = (size_t)(scanner->next - expression->text.start);
    expression->text = span_trim(expression->text);
    return ok;
}
