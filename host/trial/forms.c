#include "trial/forms.h"

#include "base/array.h"

const Layout plain_form = {BUILDER_MEDIAN, .node_width = 2, .leaf_width = 1,
                           .schedule = SCHEDULE_PIXEL};

static const Layout trees[] = {
    {.profile = PROFILE_GPU, .node_width = 2, .leaf_width = 1},
    {.profile = PROFILE_GPU, .node_width = 4, .leaf_width = 1},
    {.profile = PROFILE_GPU, .node_width = 4, .leaf_width = 1, .compresses_nodes = true},
    {.profile = PROFILE_GPU, .node_width = 8, .leaf_width = 1, .compresses_nodes = true},
    {.profile = PROFILE_GPU, .node_width = 2, .leaf_width = 2},
    {.profile = PROFILE_CPU, .node_width = 8, .leaf_width = 8},
    {.profile = PROFILE_CPU, .node_width = 16, .leaf_width = 8},
    {.profile = PROFILE_CPU, .node_width = 16, .leaf_width = 16},
};

size_t list_forms(Profile profile, Layout forms[MAX_FORMS]) {
    size_t count = 0;
    for (const Layout *tree = trees; tree < trees + COUNT_OF(trees); tree++) {
        if (tree->profile != profile)
            continue;
        forms[count++] = *tree;
        if (profile == PROFILE_GPU) {
            forms[count] = *tree;
            forms[count++].schedule = SCHEDULE_STAGED;
        }
    }
    return count;
}
