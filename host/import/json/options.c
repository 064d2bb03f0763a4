#include "import/json/options.h"

#include "base/array.h"
#include "options/values.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KEYS = 48, KEY_SIZE = 32 };

typedef struct {
    char name[KEY_SIZE];
    const OptionRow *row;
    size_t index; // of its number, in a row whose numbers have a key each
} Key;

static size_t list_keys(const char *section, Key keys[MOST_KEYS]) {
    size_t count = 0;
    for (const OptionRow *row = option_rows; row->option.name; row++) {
        Span rest = span_of(row->scene_key ? row->scene_key : "");
        for (size_t index = 0; rest.length > 0; index++) {
            Span key = span_next_word(&rest);
            if (!span_is(span_next_field(&key, '.'), section))
                continue;
            keys[count] = (Key){"", row, index};
            memcpy(keys[count++].name, key.start, count_min(key.length, KEY_SIZE - 1));
        }
    }
    return count;
}

static bool read_text(const JsonPlace *place, const cltrace_option *option, void *owner) {
    Error cause;
    return (json_is_string(place->value) || FAIL_AT(place, "expected a name in quotes")) &&
           (value_parse(option, json_string_value(place->value), owner, &cause) ||
            FAIL_AT(place, "%s", cause.message));
}

// A text, a number or a list of them. The joined text takes their place, so that it lasts.
static bool read_list(const JsonPlace *place, const cltrace_option *option, void *owner) {
    const bool is_list = json_is_array(place->value);
    ARRAY(char) joined = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < (is_list ? json_array_size(place->value) : 1); i++) {
        const JsonPlace item = is_list ? place_element(place, i) : *place;
        char *number = json_is_number(item.value) ? json_dumps(item.value, JSON_ENCODE_ANY) : NULL;
        const char *text = number ? number : json_string_value(item.value);
        ok = (text || FAIL_AT(&item, "expected a text in quotes, or a list of them")) &&
             (i == 0 || ARRAY_PUSH(&joined, ';', place->error));
        for (; ok && *text; text++)
            ok = ARRAY_PUSH(&joined, *text, place->error);
        free(number);
    }
    JsonPlace whole = *place;
    whole.value = ok && joined.count > 0 ? json_stringn(joined.items, joined.count) : NULL;
    free(joined.items);
    return ok && (joined.count == 0 ||
                  ((json_object_set_new(place->parent->value, place->key, whole.value) == 0 ||
                    FAIL_NO_MEMORY(place->error)) &&
                   read_text(&whole, option, owner)));
}

static bool read_slices(const JsonPlace *place, const cltrace_option *option, void *owner) {
    bool ok = json_is_array(place->value) || read_text(place, option, owner);
    for (size_t i = 0; ok && i < json_array_size(place->value); i++) {
        const JsonPlace item = place_element(place, i);
        ok = read_text(&item, option, owner);
    }
    return ok;
}

static bool read_copies(const JsonPlace *place, uint32_t copies[3]) {
    double numbers[3];
    bool ok = place_numbers(place, (Range){1, UINT32_MAX}, 3, numbers);
    for (int i = 0; ok && i < 3; i++) {
        copies[i] = (uint32_t)numbers[i];
        ok = copies[i] == numbers[i] || FAIL_AT(place, "expected three whole numbers");
    }
    return ok;
}

static bool read_key(const JsonPlace *object, const Key *key, void *owner) {
    const cltrace_option *option = &key->row->option;
    const JsonPlace place = place_member(object, key->name);
    const ValueShape shape = value_shape(option);
    const Range range =
        key->row->most == 0 ? (Range){-DBL_MAX, DBL_MAX} : (Range){key->row->least, key->row->most};
    void *member = (char *)owner + option->offset;
    size_t size = 0;
    const cltrace_option_kind kind = option->kind;
    const bool takes_either = kind == CLTRACE_OPTION_COPIES || kind == CLTRACE_OPTION_RANGE;
    if (kind == CLTRACE_OPTION_CHOICE || kind == CLTRACE_OPTION_CHOICE_OR_AUTO ||
        (takes_either && json_is_string(place.value)))
        return read_text(&place, option, owner);
    if (kind == CLTRACE_OPTION_LIST)
        return read_list(&place, option, owner);
    if (kind == CLTRACE_OPTION_SLICE)
        return read_slices(&place, option, owner);
    if (kind == CLTRACE_OPTION_COPIES)
        return read_copies(&place, member);
    switch (shape.type) {
    case VALUE_REAL:
        return shape.count == 1 ? field_number(object, key->name, range, member)
                                : place_numbers(&place, range, shape.count, member);
    case VALUE_WORD:
        return field_count(object, key->name, (uint32_t)range.most,
                           (uint32_t *)member + key->index);
    case VALUE_LONG:
        return place_size(&place, &size) && (*(uint64_t *)member = size, true);
    case VALUE_FLAG:
        *(bool *)member = json_is_true(place.value);
        return json_is_boolean(place.value) || FAIL_AT(&place, "expected true or false");
    default:
        *(const char **)member = json_string_value(place.value);
        return json_is_string(place.value) || FAIL_AT(&place, "expected a name in quotes");
    }
}

bool read_json_options(const JsonPlace *object, const char *section, const char *const *other_keys,
                       void *owner) {
    Key keys[MOST_KEYS];
    const char *names[2 * MOST_KEYS] = {0};
    const size_t count = list_keys(section, keys);
    for (size_t i = 0; i < count; i++)
        names[i] = keys[i].name;
    for (size_t i = 0; other_keys && other_keys[i]; i++)
        names[count + i] = other_keys[i];
    bool ok = fields_allow(object, names);
    for (size_t i = 0; ok && i < count; i++)
        ok = !json_object_get(object->value, names[i]) || read_key(object, &keys[i], owner);
    return ok;
}
