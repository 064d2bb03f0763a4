// Parses styles and cutoffs.
#include "import/particles/query/scanner.h"

#include "base/limits.h"
#include "image/colormap.h"
#include "import/particles/elements.h"

#include <stdlib.h>

static const Style no_style = {
    .color = {NAN, NAN, NAN}, .radius = NAN, .scale = NAN, .opacity = NAN};

static bool parse_hex_color(Span text, Vec3 *color) {
    static const char digits[] = "0123456789abcdef";
    uint32_t srgb = 0;
    for (size_t i = 0; text.length == 6 && i < 6; i++) {
        const char *digit = strchr(digits, lower_case(text.start[i]));
        if (!digit)
            return false;
        srgb |= (uint32_t)(digit - digits) << 4 * (i ^ 1);
    }
    *color = color_from_srgb(srgb);
    return text.length == 6;
}

static bool parse_color(Span text, Style *style) {
    // But for the first two, they are in the order of the categories' colours.
    Span names = span_of("black white blue orange green red purple brown pink grey olive cyan");
    style->color = no_style.color;
    style->has_element_color = span_is(text, "element");
    if (style->has_element_color)
        return true;
    for (uint64_t i = 0; names.length > 0; i++) {
        char name[8] = "";
        const Span word = span_next_word(&names);
        memcpy(name, word.start, word.length);
        if (span_is(span_is(text, "gray") ? span_of("grey") : text, name)) {
            style->color = i < 2 ? vec3_all((double)i) : category_color(i - 2);
            return true;
        }
    }
    if (span_is(text, "yellow"))
        return parse_hex_color(span_of("ecdc28"), &style->color);
    if (span_starts_with(text, "#"))
        return parse_hex_color(span_slice(text, 1, SIZE_MAX), &style->color);
    double rgb[3] = {0};
    bool ok = true;
    for (int i = 0; ok && i < 3; i++)
        ok = span_to_double(i < 2 ? span_next_field(&text, ',') : text, &rgb[i]) && rgb[i] >= 0 &&
             rgb[i] <= 1;
    style->color = vec3_load(rgb);
    return ok;
}

static bool parse_number(Span text, double least, double most, double *number) {
    return span_to_double(text, number) && *number >= least && *number <= most;
}

// Returns what the value should have been, or NULL.
static const char *parse_value(Span key, Span value, Style *style) {
    if (span_is_among(key, "color colour"))
        return parse_color(value, style)
                   ? NULL
                   : "R,G,B from 0 to 1, #RRGGBB, a name such as red, or element";
    if (span_is(key, "radius"))
        return parse_number(value, MIN_RADIUS, MAX_COORDINATE, &style->radius) ? NULL
                                                                               : "a length above 0";
    if (span_is(key, "scale"))
        return parse_number(value, 1e-3, 1e3, &style->scale) ? NULL : "a factor from 0.001 to 1000";
    if (span_is(key, "opacity"))
        return parse_number(value, 0, 1, &style->opacity) ? NULL : "a number from 0 to 1";
    if (span_is(key, "element")) {
        style->element = element_from_symbol(value);
        return style->element ? NULL : "an element's symbol";
    }
    style->bonds = span_is_among(value, "on true yes 1") ? BONDS_ON : BONDS_OFF;
    return style->bonds == BONDS_ON || span_is_among(value, "off false no 0") ? NULL : "on or off";
}

static bool parse_setting(Scanner *scanner, Style *style) {
    Scanner before = *scanner;
    Span key;
    if (!take_word(scanner, "=", &key) ||
        !span_is_among(key, "color colour radius scale opacity element bonds"))
        return fail_expecting(&before, "color, radius, scale, opacity, element or bonds");
    Span value = span_of("on");
    const bool has_value = take_mark(scanner, "=");
    if (!has_value && !span_is(key, "bonds"))
        return fail_expecting(scanner, "\"=\"");
    before = *scanner;
    if (has_value && !take_word(scanner, "", &value))
        value = span_of("");
    value.length -= span_ends_with(value, ",");
    const char *expected = parse_value(key, value, style);
    return !expected || fail_expecting(&before, expected);
}

static bool parse_style(Scanner *scanner) {
    Style style = no_style;
    if (scanner->query->styles.count == MAX_STYLES)
        return FAIL(scanner->error, ERROR_ARGUMENT, "there are more than the limit of %d styles",
                    MAX_STYLES);
    if (!parse_expression(scanner, &style.condition) ||
        !(take_mark(scanner, ":") ||
          fail_expecting(scanner, "\"and\", \"or\", or \":\" and then KEY=VALUE")))
        return false;
    do {
        if (!parse_setting(scanner, &style))
            return false;
    } while (!is_at_item_end(scanner));
    return ARRAY_PUSH(&scanner->query->styles, style, scanner->error);
}

static bool parse_cutoff(Scanner *scanner) {
    Cutoff cutoff = {0};
    if (scanner->query->cutoffs.count == MAX_CUTOFFS)
        return FAIL(scanner->error, ERROR_ARGUMENT, "there are more than the limit of %d cutoffs",
                    MAX_CUTOFFS);
    if (strcspn(scanner->next, ":") < strcspn(scanner->next, ITEM_ENDS) &&
        !(take_word(scanner, "-:", &cutoff.names[0]) && take_mark(scanner, "-") &&
          take_word(scanner, ":", &cutoff.names[1]) && take_mark(scanner, ":")))
        return fail_expecting(scanner, "two elements or types and a distance, as in Ti-O:2.2");
    Scanner before = *scanner;
    Span text;
    if (!take_word(scanner, "", &text) || !parse_number(text, 0, MAX_COORDINATE, &cutoff.distance))
        return fail_expecting(&before, "a distance, as in 2.2 or Ti-O:2.2");
    return (is_at_item_end(scanner) || fail_expecting(scanner, "nothing more")) &&
           ARRAY_PUSH(&scanner->query->cutoffs, cutoff, scanner->error);
}

// Several must all hold. They come first among the steps.
static bool parse_where(Scanner *scanner) {
    Query *query = scanner->query;
    Expression own;
    const bool ok = parse_expression(scanner, &own) &&
                    (is_at_item_end(scanner) || fail_expecting(scanner, "\"and\" or \"or\"")) &&
                    ARRAY_PUSH(&query->steps, ((Step){OP_AND}), scanner->error);
    query->where.end = query->steps.count;
    return ok;
}

static bool parse_items(const char *option, const char *text, bool (*parse)(Scanner *),
                        Query *query, Error *error) {
    for (Scanner scanner = {{option}, text, query, error}; text;) {
        scanner.next += strspn(scanner.next, " \t\r" ITEM_ENDS);
        scanner.origin.start = scanner.next;
        if (!*scanner.next)
            break;
        if (!parse(&scanner))
            return false;
    }
    return true;
}

bool query_parse(const cltrace_load_options *options, Query *query, Error *error) {
    *query = (Query){0};
    query->is_parsed = parse_items("where", options->where, parse_where, query, error) &&
                       parse_items("style", options->style, parse_style, query, error) &&
                       parse_items("bond cutoff", options->bond_cutoff, parse_cutoff, query, error);
    return query->is_parsed;
}

void query_free(Query *query) {
    free(query->steps.items);
    free(query->literals.items);
    free(query->styles.items);
    free(query->cutoffs.items);
    *query = (Query){0};
}

Style query_combine_styles(const Query *query, uint64_t styles) {
    Style all = no_style;
    for (size_t i = 0; i < query->styles.count; i++) {
        const Style *style = &query->styles.items[i];
        if (!(styles >> i & 1))
            continue;
        if (style->has_element_color || !isnan(style->color.x)) {
            all.condition = style->condition;
            all.color = style->color;
            all.has_element_color = style->has_element_color;
        }
        all.radius = isnan(style->radius) ? all.radius : style->radius;
        all.scale = isnan(style->scale) ? all.scale : style->scale;
        all.opacity = isnan(style->opacity) ? all.opacity : style->opacity;
        all.element = style->element ? style->element : all.element;
        all.bonds = style->bonds ? style->bonds : all.bonds;
    }
    return all;
}
