#include "import/3mf/values.h"

#include "base/limits.h"
#include "image/tonemap.h"

Span attribute_text(const Xml *xml, const char *name) {
    const char *text = xml_attribute(xml, name);
    return span_trim(span_of(text ? text : ""));
}

static bool parse_index(const Xml *xml, const char *name, Span word, uint32_t *index) {
    uint64_t number = 0;
    if (!span_to_count(word, &number) || number > INT32_MAX)
        return FAIL_IN_XML(xml, "%s: expected a whole number from 0, but found \"%.*s\"", name,
                           SPAN_ARGS(word));
    *index = (uint32_t)number;
    return true;
}

static bool parse_number(const Xml *xml, Span word, double *number) {
    return (span_to_double(word, number) || FAIL_IN_XML(xml, NOT_A_NUMBER(word))) &&
           (fabs(*number) <= MAX_COORDINATE ||
            FAIL_IN_XML(xml, "%g is beyond the limit of %g", *number, MAX_COORDINATE));
}

static bool allow_absence(const Xml *xml, const char *name, Presence presence) {
    return presence == IS_OPTIONAL || FAIL_IN_XML(xml, "the attribute %s is missing", name);
}

bool attribute_index(const Xml *xml, const char *name, Presence presence, uint32_t *index) {
    const Span word = attribute_text(xml, name);
    return word.length ? parse_index(xml, name, word, index) : allow_absence(xml, name, presence);
}

bool attribute_number(const Xml *xml, const char *name, Presence presence, double *number) {
    const Span word = attribute_text(xml, name);
    return word.length ? parse_number(xml, word, number) : allow_absence(xml, name, presence);
}

bool attribute_numbers(const Xml *xml, const char *name, size_t most, double *numbers,
                       size_t *count) {
    Span rest = attribute_text(xml, name);
    for (*count = 0; *count < most && rest.length > 0; ++*count) {
        if (!parse_number(xml, span_next_word(&rest), &numbers[*count]))
            return false;
    }
    return true;
}

bool attribute_indices(const Xml *xml, const char *name, size_t most, uint32_t *indices,
                       size_t *count) {
    Span rest = attribute_text(xml, name);
    for (*count = 0; *count < most && rest.length > 0; ++*count) {
        if (!parse_index(xml, name, span_next_word(&rest), &indices[*count]))
            return false;
    }
    return true;
}

// It lists where the three axes go, and then the shift.
bool attribute_transform(const Xml *xml, Transform *transform) {
    double entries[13];
    size_t count = 0;
    if (!attribute_numbers(xml, "transform", COUNT_OF(entries), entries, &count))
        return false;
    *transform = count == 12 ? transform_from_matrix(entries, 1, 3) : transform_identity();
    return count == 0 || count == 12 || FAIL_IN_XML(xml, "a transform needs 12 numbers");
}

int hex_digit(char c) {
    const int letter = lower_case(c) - 'a';
    return is_digit(c) ? c - '0' : letter >= 0 && letter < 6 ? 10 + letter : -1;
}

bool parse_color(Span text, Rgba *color) {
    if (!span_starts_with(text, "#") || (text.length != 7 && text.length != 9))
        return false;
    float channels[4] = {0, 0, 0, 1};
    for (size_t i = 0; i < text.length / 2; i++) {
        const int high = hex_digit(text.start[2 * i + 1]);
        const int low = hex_digit(text.start[2 * i + 2]);
        if (high < 0 || low < 0)
            return false;
        channels[i] = (float)(16 * high + low) / 255;
    }
    *color = (Rgba){
        vec3(srgb_to_linear(channels[0]), srgb_to_linear(channels[1]), srgb_to_linear(channels[2])),
        channels[3]};
    return true;
}
