#include "options/values.h"

#include "base/text.h"

#include <math.h>

ValueShape value_shape(const cltrace_option *option) {
    static const ValueShape shapes[] = {
        [CLTRACE_OPTION_FLAG] = {VALUE_FLAG, 1, "", "no value"},
        [CLTRACE_OPTION_TEXT] = {VALUE_TEXT, 1, ""},
        [CLTRACE_OPTION_LIST] = {VALUE_TEXT, 1, ""},
        [CLTRACE_OPTION_COUNT] = {VALUE_WORD, 1, "", "a whole number from 1"},
        [CLTRACE_OPTION_INDEX] = {VALUE_LONG, 1, "", "a whole number from 0"},
        [CLTRACE_OPTION_NUMBER] = {VALUE_REAL, 1, "", "a number, such as 0.5"},
        [CLTRACE_OPTION_SPAN] = {VALUE_REAL, 2, ":,"},
        [CLTRACE_OPTION_RANGE] = {VALUE_REAL, 2, ":"},
        [CLTRACE_OPTION_VECTOR] = {VALUE_REAL, 3, ",", "three numbers, such as 1,2.5,-3"},
        [CLTRACE_OPTION_SLICE] = {VALUE_REAL, 6, ":"},
        [CLTRACE_OPTION_RESOLUTION] = {VALUE_WORD, 2, "xX", "a size, such as 800x600"},
        [CLTRACE_OPTION_COPIES] = {VALUE_WORD, 3, "xX"},
        [CLTRACE_OPTION_SHARE] = {VALUE_WORD, 2, ":"},
        [CLTRACE_OPTION_CROP] = {VALUE_WORD, 4, ","},
        [CLTRACE_OPTION_CHOICE] = {VALUE_WORD, 1, ""},
        [CLTRACE_OPTION_CHOICE_OR_AUTO] = {VALUE_WORD, 1, ""},
        [CLTRACE_OPTION_PASSES] = {VALUE_WORD, 1, ""},
        [CLTRACE_OPTION_COLOR] = {VALUE_REAL, 3, ",",
                                  "white, black or three numbers, such as 1,0.5,0"},
    };
    return shapes[option->kind];
}

typedef union {
    bool flag;
    const char *text;
    uint32_t word;
    uint64_t whole;
    double real;
} Value;

static const size_t type_sizes[] = {sizeof(bool), sizeof(char *), sizeof(uint32_t),
                                    sizeof(uint64_t), sizeof(double)};

size_t value_size(const cltrace_option *option) {
    return value_shape(option).count * type_sizes[value_shape(option).type];
}

static void store(const cltrace_option *option, void *owner, size_t index, Value value) {
    const size_t size = type_sizes[value_shape(option).type];
    memcpy((char *)owner + option->offset + index * size, &value, size);
}

double value_get(const cltrace_option *option, const void *owner, size_t index) {
    const ValueType type = value_shape(option).type;
    Value value = {.whole = 0};
    memcpy(&value, (const char *)owner + option->offset + index * type_sizes[type],
           type_sizes[type]);
    return type == VALUE_REAL   ? value.real
           : type == VALUE_WORD ? value.word
           : type == VALUE_LONG ? (double)value.whole
                                : value.whole != 0;
}

void value_set(const cltrace_option *option, void *owner, size_t index, double value) {
    const ValueType type = value_shape(option).type;
    store(option, owner, index,
          type == VALUE_REAL   ? (Value){.real = value}
          : type == VALUE_WORD ? (Value){.word = (uint32_t)value}
          : type == VALUE_LONG ? (Value){.whole = (uint64_t)value}
                               : (Value){.flag = value != 0});
}

bool value_is_set(const cltrace_option *option, const void *owner, size_t index) {
    const double value = value_get(option, owner, index);
    return value_shape(option).type == VALUE_REAL ? !isnan(value) : value != 0;
}

// Its place among names with '|' between them, or -1.
static int choice_index(Span word, const char *choices) {
    int index = 0;
    for (Span rest = span_of(choices); rest.length > 0; index++) {
        char name[32] = "";
        const Span choice = span_next_field(&rest, '|');
        text_append(name, sizeof name, "%.*s", SPAN_ARGS(choice));
        if (span_is(word, name))
            return index;
    }
    return -1;
}

static bool parse_passes(const cltrace_option *option, const char *text, void *owner) {
    uint32_t bits = (uint32_t)value_get(option, owner, 0);
    for (;; text++) {
        const Span word = {text, strcspn(text, ",")};
        const int index = choice_index(word, option->form);
        if (index < 0)
            return false;
        bits |= 2U << index;
        value_set(option, owner, 0, bits);
        text += word.length;
        if (!*text)
            return true;
    }
}

static bool parse_number(const cltrace_option *option, Span word, size_t index, Value *value) {
    const cltrace_option_kind kind = option->kind;
    if (value_shape(option).type == VALUE_REAL) {
        value->real = NAN;
        return word.length == 0
                   ? kind == CLTRACE_OPTION_RANGE || kind == CLTRACE_OPTION_SLICE
                   : span_to_double(span_trim(word), &value->real) && isfinite(value->real);
    }
    uint64_t count = 0;
    const bool may_be_zero = kind == CLTRACE_OPTION_INDEX ||
                             (kind == CLTRACE_OPTION_SHARE && index == 0) ||
                             (kind == CLTRACE_OPTION_CROP && index != 2);
    const bool is_count = span_to_count(word, &count) && (count > 0 || may_be_zero);
    *value =
        kind == CLTRACE_OPTION_INDEX ? (Value){.whole = count} : (Value){.word = (uint32_t)count};
    return is_count && (kind == CLTRACE_OPTION_INDEX || count <= UINT32_MAX);
}

static bool parse_numbers(const cltrace_option *option, const char *text, size_t first, size_t end,
                          void *owner) {
    for (size_t i = first; i < end; i++) {
        const Span word = {text, strcspn(text, value_shape(option).separators)};
        Value value;
        if (!parse_number(option, word, i, &value) || (text[word.length] == '\0') != (i + 1 == end))
            return false;
        store(option, owner, i, value);
        text += word.length + 1;
    }
    return true;
}

static bool parse(const cltrace_option *option, const char *text, void *owner) {
    int index = 0;
    switch (option->kind) {
    case CLTRACE_OPTION_FLAG:
        return false;
    case CLTRACE_OPTION_TEXT:
    case CLTRACE_OPTION_LIST:
        store(option, owner, 0, (Value){.text = text});
        return *text != '\0';
    case CLTRACE_OPTION_CHOICE:
    case CLTRACE_OPTION_CHOICE_OR_AUTO:
        index = choice_index(span_of(text), option->form);
        if (index >= 0)
            value_set(option, owner, 0, index + (option->kind == CLTRACE_OPTION_CHOICE_OR_AUTO));
        return index >= 0;
    case CLTRACE_OPTION_PASSES:
        return parse_passes(option, text, owner);
    case CLTRACE_OPTION_COLOR:
        index = choice_index(span_of(text), "black|white");
        return parse_numbers(option, index < 0 ? text : index ? "1,1,1" : "0,0,0", 0, 3, owner);
    case CLTRACE_OPTION_SLICE:
        index = choice_index((Span){text, strcspn(text, "=")}, "x|y|z");
        return index >= 0 && text[1] == '=' &&
               parse_numbers(option, text + 2, 2 * (size_t)index, 2 * (size_t)index + 2, owner);
    default:
        return parse_numbers(option, text, 0, value_shape(option).count, owner);
    }
}

bool value_parse(const cltrace_option *option, const char *text, void *owner, Error *error) {
    const char *expected = value_shape(option).expected;
    expected = expected ? expected : option->form;
    if (text)
        return parse(option, text, owner) ||
               FAIL(error, ERROR_ARGUMENT, "needs %s, not \"%.200s\"", expected, text);
    if (option->kind == CLTRACE_OPTION_FLAG)
        value_set(option, owner, 0, 1);
    return option->kind == CLTRACE_OPTION_FLAG || FAIL(error, ERROR_ARGUMENT, "needs %s", expected);
}
