// The values of 3MF's attributes. Where an optional one is absent, the result is left alone.
#pragma once

#include "base/transform.h"
#include "import/common/xml.h"

typedef enum { IS_OPTIONAL, IS_REQUIRED } Presence;

typedef struct {
    Vec3 rgb; // linear
    double alpha;
} Rgba;

bool attribute_index(const Xml *xml, const char *name, Presence presence, uint32_t *index);
bool attribute_number(const Xml *xml, const char *name, Presence presence, double *number);
// Reads at most `most` of a list. An absent one is empty.
bool attribute_numbers(const Xml *xml, const char *name, size_t most, double *numbers,
                       size_t *count);
bool attribute_indices(const Xml *xml, const char *name, size_t most, uint32_t *indices,
                       size_t *count);
bool attribute_transform(const Xml *xml, Transform *transform);
// Empty if it is absent.
Span attribute_text(const Xml *xml, const char *name);

// -1 for any other character.
int hex_digit(char c);
// "#RRGGBB" or "#RRGGBBAA".
bool parse_color(Span text, Rgba *color);
