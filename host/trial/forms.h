// The forms of the kernels that some device might choose.
#pragma once

#include "pack/layout.h"

enum { MAX_FORMS = 12 };

// The textbook's: the median builder, binary nodes, and a work-item for each pixel.
extern const Layout plain_form;

// Writes those of the profile, the likeliest first, and returns their number.
size_t list_forms(Profile profile, Layout forms[MAX_FORMS]);
