// Real files through both GPU forms, against PoCL's CPU form. Its pictures are kept in the folder
// that CLTRACE_CPU_PICTURES names, if any, so that they can be taken to a machine without PoCL.
#include "support/command.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"

#include <unistd.h>

static void assert_forms_agree(const char *name, const char *input) {
    const char *arguments = format_text("%s --resolution 160x120 --spp 32", input);
    const char *kept = getenv("CLTRACE_CPU_PICTURES");
    const char *path = format_text("%s/%s.pfm", kept ? kept : scratch_path(""), name);
    if (access(path, R_OK) != 0)
        assert_succeeds(
            format_text("cltrace --device pocl --profile cpu %s -o %s", arguments, path));
    Image expected = read_pfm(path);
    const char *schedules[] = {"queue", "staged"};
    for (size_t i = 0; i < COUNT_OF(schedules); i++) {
        assert_succeeds(format_text("$CLTRACE --profile gpu --schedule %s %s -o found.pfm",
                                    schedules[i], arguments));
        Image found = read_pfm(scratch_path("found.pfm"));
        assert_same_picture(&found, &expected);
        image_free(&found);
    }
    image_free(&expected);
}

TEST(the_demo) {
    assert_forms_agree("demo", "");
}

TEST(a_textured_model) {
    assert_forms_agree("helmet", "$CLTRACE_DATA/models/gltf/FlightHelmet/FlightHelmet.gltf");
}

TEST(a_protein) {
    assert_forms_agree("protein", "$CLTRACE_DATA/particles/4hhb.pdb");
}

TEST_MAIN(RUN(the_demo), RUN(a_textured_model), RUN(a_protein))
