// Open Image Denoise, from the prefix in CLTRACE_OIDN.
#include "support/command.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"

// As if it had been installed in the home folder. The kernels' cache stays where it is.
#define WITH_LIBRARY                                                                               \
    "ln -sfn $CLTRACE_OIDN oidn && export XDG_CACHE_HOME=${XDG_CACHE_HOME:-$HOME/.cache} "         \
    "HOME=$PWD; "
#define BOX "$CLTRACE $SOURCE/examples/cornell-box.json --resolution 96x96 "
#define VEIL "$CLTRACE veil.xyz --style 'all: opacity=0.1' --background white --resolution 96x96 "

static double error_of(const char *name) {
    Image image = read_pfm(scratch_path(name));
    Image converged = read_pfm(scratch_path("converged.pfm"));
    double sum = 0;
    for (size_t i = 0; i < image_value_count(&image); i++)
        sum += pow(image.values[i] - converged.values[i], 2) / (pow(converged.values[i], 2) + 0.01);
    assert_near(image_mean(&image) / image_mean(&converged), 1, 0.03);
    image_free(&image);
    image_free(&converged);
    return sum;
}

TEST(denoising_cuts_the_error_of_a_render_and_of_merged_parts) {
    assert_succeeds(WITH_LIBRARY BOX
                    "--spp 1024 --seed 1 -o converged.pfm && " BOX "--spp 16 -o noisy.pfm && " BOX
                    "--spp 16 --denoise -o clean.pfm && test ! -e clean.albedo.pfm && " BOX
                    "--spp 16 --denoise --sample-range 0:5 -o a.exr && " BOX
                    "--spp 16 --denoise --sample-range 5:16 -o b.exr && "
                    "cltrace merge a.exr b.exr --denoise -o merged.pfm");
    assert_true(error_of("clean.pfm") < error_of("noisy.pfm") / 2);
    assert_files_near("merged.pfm", "clean.pfm", 1e-3);
}

TEST(a_missing_library_is_told_before_rendering) {
    const Outcome outcome = run_shell(
        "mkdir -p none && : >none/libOpenImageDenoise.so.2 && "
        "HOME=$PWD/none LD_LIBRARY_PATH=none timeout 60 $CLTRACE --spp 1000000000 --denoise");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.messages, "conda-forge openimagedenoise");
}

TEST(what_is_see_through_is_denoised_over_a_background) {
    write_text("veil.xyz", "3\n\nC 0 0 0\nC 1 0 0\nC 0 1 0\n");
    assert_succeeds(WITH_LIBRARY VEIL "--spp 1024 --seed 1 -o converged.pfm && " VEIL
                                      "--spp 8 -o noisy.pfm && " VEIL
                                      "--spp 8 --denoise -o clean.pfm");
    assert_true(error_of("clean.pfm") < error_of("noisy.pfm") / 3);
}

TEST_MAIN(RUN(what_is_see_through_is_denoised_over_a_background),
          RUN(denoising_cuts_the_error_of_a_render_and_of_merged_parts),
          RUN(a_missing_library_is_told_before_rendering))
