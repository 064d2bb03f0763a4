#include "image/label.h"

// Returns the number of bytes that the character takes.
static size_t decode(const uint8_t *bytes, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = bytes[0] < 0x80 ? bytes[0] : REPLACEMENT_CHARACTER;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4)
        return 1;
    const size_t length = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t value = bytes[0] & 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            *code = bytes[i] ? REPLACEMENT_CHARACTER : ELLIPSIS;
            return i;
        }
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    if (value >= least[length] && value <= 0x10FFFF && (value < 0xD800 || value > 0xDFFF))
        *code = value;
    return length;
}

static bool is_blank(uint32_t code) {
    return code <= ' ' || (code >= 0x7F && code <= 0x9F) || code == 0x2028 || code == 0x2029;
}

// Soft hyphens, joiners, and marks of direction and of byte order.
static bool is_invisible(uint32_t code) {
    return code == 0xAD || (code >= 0x200B && code <= 0x200F) ||
           (code >= 0x202A && code <= 0x202E) || (code >= 0x2060 && code <= 0x206F) ||
           code == 0xFEFF;
}

Label label_of(const char *text) {
    Label label = {0};
    bool owes_space = false;
    for (const uint8_t *next = (const uint8_t *)text; *next && label.count + 1 < LABEL_CAPACITY;) {
        uint32_t code = 0;
        next += decode(next, &code);
        if (is_blank(code)) {
            owes_space = label.count > 0;
        } else if (!is_invisible(code)) {
            if (owes_space)
                label.codes[label.count++] = ' ';
            label.codes[label.count++] = code;
            owes_space = false;
        }
    }
    return label;
}

Label label_slice(const Label *label, size_t first, size_t end) {
    Label slice = {.count = end - first};
    memcpy(slice.codes, label->codes + first, slice.count * sizeof *slice.codes);
    return slice;
}

// Names often differ only at their end, and a title ends in its unit.
Label label_shortened(const Label *label, size_t kept) {
    if (kept >= label->count)
        return *label;
    const size_t tail = kept / 3;
    Label shortened = label_slice(label, 0, kept - tail);
    shortened.codes[shortened.count++] = ELLIPSIS;
    for (size_t i = label->count - tail; i < label->count; i++)
        shortened.codes[shortened.count++] = label->codes[i];
    return shortened;
}
