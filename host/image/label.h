// A line of text that is safe to draw, whatever bytes it came from.
#pragma once

#include "base/text.h"

enum { LABEL_CAPACITY = 128, ELLIPSIS = 0x2026, REPLACEMENT_CHARACTER = 0xFFFD };

typedef struct {
    uint32_t codes[LABEL_CAPACITY];
    size_t count;
} Label;

// From UTF-8. A bad byte becomes the replacement character, a run of control characters and spaces
// one space, and a last character that was cut in two an ellipsis.
Label label_of(const char *text);
Label label_slice(const Label *label, size_t first, size_t end);
// Keeps so many characters from its two ends, with an ellipsis between them.
Label label_shortened(const Label *label, size_t kept);
