// The kernels under Oclgrind, which reports stray accesses and races on standard error.
#include "support/command.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"

static void assert_clean(const char *input, const char *options) {
    const char *common =
        format_text("%s -q --resolution 9x7 --spp 3 --passes depth,id %s", input, options);
    const Outcome outcome = assert_succeeds(format_text(
        "oclgrind --data-races --check-api cltrace --device oclgrind %s -o found.pfm && "
        "cltrace --device reference %s -o expected.pfm && cmp found.id.pfm expected.id.pfm",
        common, common));
    assert_string_equal(outcome.messages, "");
}

TEST(every_width_is_clean) {
    const char *layouts[] = {"--node-width 2 --schedule pixel --bvh median",
                             "--node-width 4 --schedule queue", "--profile cpu --node-width 8",
                             "--profile cpu --node-width 16 --schedule queue"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        assert_clean("", layouts[i]);
        assert_clean("$SOURCE/tests/data/every-material.json --shutter 0:0 --env studio",
                     layouts[i]);
    }
}

TEST(an_empty_scene_is_clean) {
    assert_clean(write_json("empty.json", "{'objects': []}"), "");
}

TEST_MAIN(RUN(every_width_is_clean), RUN(an_empty_scene_is_clean))
