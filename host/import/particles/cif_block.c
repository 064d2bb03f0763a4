#include "import/particles/cif_block.h"

#include <stdlib.h>

typedef enum { IN_ITEMS, AFTER_TAG, IN_LOOP_TAGS, IN_LOOP_VALUES } Place;

typedef struct {
    TextFile *text;
    CifBlock *block;
    Error *error;
    Place place;
    size_t column;                  // of the loop's next value
    uint64_t value_line;            // of the loop's last value
    bool row_shares_line, is_begun; // with the row before it; the block
} Parser;

static bool list_add(const Parser *parser, CifList *list, Span word) {
    if (list->text.count + word.length > UINT32_MAX)
        return FAIL_AT_LINE(parser->text, parser->error,
                            "the loop is longer than the limit of 4 GiB");
    for (size_t i = 0; i < word.length; i++) {
        if (!ARRAY_PUSH(&list->text, word.start[i], parser->error))
            return false;
    }
    return ARRAY_PUSH(&list->ends, (uint32_t)list->text.count, parser->error);
}

static Span list_item(const CifList *list, size_t index) {
    if (index >= list->ends.count || !list->text.items)
        return span_of("");
    const size_t start = index ? list->ends.items[index - 1] : 0;
    return (Span){list->text.items + start, list->ends.items[index] - start};
}

static CifTable *last_table(const Parser *parser) {
    return &parser->block->tables.items[parser->block->tables.count - 1];
}

static void note_ragged_row(CifTable *loop) {
    if (!loop->ragged_line)
        loop->ragged_line = loop->lines.items[loop->lines.count - 1];
}

// Only whole rows may share a line, since else one lost value would shift all the others unnoticed.
static bool add_to_loop(Parser *parser, Span value) {
    CifTable *loop = last_table(parser);
    const uint64_t line = parser->text->line_number;
    if (loop->tags.ends.count == 0)
        return true;
    if (parser->column == 0) {
        parser->row_shares_line = parser->place == IN_LOOP_VALUES && parser->value_line == line;
        const bool follows_long_row =
            parser->row_shares_line && loop->lines.items[loop->lines.count - 1] != line;
        if (!ARRAY_PUSH(&loop->lines, line, parser->error))
            return false;
        if (follows_long_row)
            note_ragged_row(loop);
    } else if (parser->row_shares_line && parser->value_line != line) {
        note_ragged_row(loop);
    }
    parser->place = IN_LOOP_VALUES;
    parser->value_line = line;
    parser->column = parser->column + 1 == loop->tags.ends.count ? 0 : parser->column + 1;
    return list_add(parser, &loop->values, value);
}

// A value that no tag asks for, as in a title, is passed over.
static bool add_value(Parser *parser, Span value) {
    if (parser->place == IN_LOOP_TAGS || parser->place == IN_LOOP_VALUES)
        return add_to_loop(parser, value);
    const bool is_wanted = parser->place == AFTER_TAG;
    parser->place = IN_ITEMS;
    return !is_wanted || list_add(parser, &parser->block->tables.items[0].values, value);
}

static bool end_statement(Parser *parser) {
    if (parser->column > 0)
        note_ragged_row(last_table(parser));
    parser->column = 0;
    const bool ok = parser->place != AFTER_TAG || add_value(parser, span_of("?"));
    parser->place = IN_ITEMS;
    return ok;
}

static bool add_tag(Parser *parser, Span tag) {
    parser->is_begun = true;
    if (parser->place == IN_LOOP_TAGS)
        return list_add(parser, &last_table(parser)->tags, tag);
    const bool ok = end_statement(parser);
    parser->place = AFTER_TAG;
    return ok && list_add(parser, &parser->block->tables.items[0].tags, tag);
}

static bool start_loop(Parser *parser) {
    enum { MOST_LOOPS = 10000 };
    const bool ok = end_statement(parser);
    parser->place = IN_LOOP_TAGS;
    return ok &&
           (parser->block->tables.count <= MOST_LOOPS ||
            FAIL_AT_LINE(parser->text, parser->error,
                         "the block has more than the limit of %d loops", MOST_LOOPS)) &&
           ARRAY_PUSH(&parser->block->tables, (CifTable){0}, parser->error);
}

// A quote closes a value only where white space follows it.
static Span next_quoted(Span *rest) {
    size_t end = 1;
    while (end < rest->length && !(rest->start[end] == rest->start[0] &&
                                   (end + 1 == rest->length || is_space(rest->start[end + 1]))))
        end++;
    const Span value = span_slice(*rest, 1, end - 1);
    *rest = span_slice(*rest, end + 1, SIZE_MAX);
    return value;
}

static bool read_line(Parser *parser, Span rest) {
    bool ok = true;
    while (ok && (rest = span_trim_start(rest)).length > 0 && rest.start[0] != '#') {
        if (rest.start[0] == '"' || rest.start[0] == '\'') {
            ok = add_value(parser, next_quoted(&rest));
            continue;
        }
        const Span word = span_next_word(&rest);
        ok = word.start[0] == '_'     ? add_tag(parser, word)
             : span_is(word, "loop_") ? start_loop(parser)
                                      : add_value(parser, word);
    }
    return ok;
}

bool cif_read_block(TextFile *text, CifBlock *block, bool *found, Error *error) {
    cif_block_free(block);
    Parser parser = {text, block, error};
    bool ok = ARRAY_PUSH(&block->tables, (CifTable){0}, error) &&
              ARRAY_PUSH(&block->tables.items[0].lines, text->line_number + 1, error);
    // Nothing that is drawn is in a text between semicolons, so its lines are not kept.
    bool is_in_text = false;
    Span line;
    while (ok && text_file_line(text, &line, error)) {
        if (span_starts_with(line, ";")) {
            is_in_text = !is_in_text;
            ok = is_in_text ? add_value(&parser, span_of("?"))
                            : read_line(&parser, span_slice(line, 1, SIZE_MAX));
        } else if (!is_in_text && parser.is_begun &&
                   span_starts_with(span_trim_start(line), "data_")) {
            text_file_unread(text, line);
            return *found = end_statement(&parser);
        } else {
            ok = is_in_text || read_line(&parser, line);
        }
    }
    *found = parser.is_begun;
    if (ok && parser.column > 0)
        last_table(&parser)->is_cut_off = !last_table(&parser)->ragged_line;
    return ok && !text->failed && end_statement(&parser);
}

void cif_block_free(CifBlock *block) {
    for (size_t i = 0; i < block->tables.count; i++) {
        const CifTable *table = &block->tables.items[i];
        free(table->tags.text.items);
        free(table->tags.ends.items);
        free(table->values.text.items);
        free(table->values.ends.items);
        free(table->lines.items);
    }
    free(block->tables.items);
    *block = (CifBlock){0};
}

static bool is_tag(Span tag, Span wanted) {
    bool is_same = tag.length == wanted.length;
    for (size_t i = 0; is_same && i < tag.length; i++)
        is_same = (tag.start[i] == '.' ? '_' : lower_case(tag.start[i])) ==
                  (wanted.start[i] == '.' ? '_' : lower_case(wanted.start[i]));
    return is_same;
}

CifColumn cif_find(const CifBlock *block, const char *tags) {
    for (Span rest = span_of(tags); rest.length > 0;) {
        const Span wanted = span_next_word(&rest);
        for (size_t t = 0; t < block->tables.count; t++) {
            const CifTable *table = &block->tables.items[t];
            for (size_t i = 0; i < table->tags.ends.count; i++) {
                if (is_tag(cif_tag(table, i), wanted))
                    return (CifColumn){table, i};
            }
        }
    }
    return (CifColumn){NULL};
}

Span cif_tag(const CifTable *table, size_t index) {
    return list_item(&table->tags, index);
}

size_t cif_row_count(const CifTable *table) {
    return table ? table->values.ends.count / table->tags.ends.count : 0;
}

Span cif_value(CifColumn column, size_t row) {
    if (!column.table)
        return span_of("");
    Span value =
        list_item(&column.table->values, row * column.table->tags.ends.count + column.index);
    if (value.length == 1 && (value.start[0] == '?' || value.start[0] == '.'))
        value.length = 0;
    if (value.length == 0 || value.start[value.length - 1] != ')')
        return value;
    const Span number = span_next_field(&(Span){value.start, value.length}, '(');
    return span_to_double(number, &(double){0}) ? number : value;
}
