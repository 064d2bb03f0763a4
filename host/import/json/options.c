#include "import/json/options.h"

#include "options/values.h"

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
            text_append(keys[count++].name, KEY_SIZE, "%.*s", SPAN_ARGS(key));
        }
    }
    return count;
}

static bool read_key(const JsonPlace *object, const Key *key, void *owner) {
    const cltrace_option *option = &key->row->option;
    const JsonPlace place = place_member(object, key->name);
    const ValueShape shape = value_shape(option);
    const Range range = {key->row->least, key->row->most};
    void *member = (char *)owner + option->offset;
    size_t size = 0;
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
