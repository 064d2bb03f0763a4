// --tune, from the command to the next render.
#include "support/command.h"
#include "support/test.h"

// Its own cache for what is saved, and the usual one for PoCL's kernels.
#define FRESH_CACHE                                                                                \
    "export POCL_CACHE_DIR=${POCL_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/pocl/kcache} "        \
    "XDG_CACHE_HOME=$PWD/cache; "

TEST(the_fastest_form_is_reported_saved_and_then_used) {
    const char *report =
        assert_succeeds(FRESH_CACHE "$CLTRACE --tune --node-width 16 --leaf-width 16").output;
    assert_contains(report, "--schedule pixel --node-width 2 --leaf-width 1");
    assert_contains(report, "--node-width 16 --leaf-width 16");
    assert_contains(report, "Saved in");
    assert_null(strstr(report, "WRONG"));
    const char *choice = strstr(report, "Fastest without meshes");
    assert_that(choice, "%s names no choice", report);
    json_t *stats = parse_json(
        assert_succeeds(FRESH_CACHE "$CLTRACE --resolution 8x8 --spp 1 --stats -").output);
    assert_near(json_number_at(stats, "node_width"),
                strtod(strstr(choice, "--node-width") + strlen("--node-width"), NULL), 0);
    json_decref(stats);
}

TEST_MAIN(RUN(the_fastest_form_is_reported_saved_and_then_used))
