// The kernels under Oclgrind, which reports stray accesses and races on standard error. They
// run on buffers that start as garbage, and are not optimised, since Oclgrind lacks instructions
// that the optimiser brings in.
#include "support/command.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"
#include "trial/forms.h"
#include "trial/report.h"

#define OCLGRIND                                                                                   \
    "oclgrind --data-races --check-api --build-options '-O0 -DINLINE=static' sh -c "               \
    "'LD_PRELOAD=$GARBAGE_LIBRARY:$LD_PRELOAD exec cltrace --device oclgrind \"$@\"' sh"

// So few samples say nothing beside the reference's, so the colours are set beside those of the
// test's device, which draws the same paths.
static void assert_clean(const char *input, const char *form) {
    const char *common = format_text("%s -q --resolution 9x7 --spp 3 --passes depth,id", input);
    const Outcome outcome = assert_succeeds(format_text(
        OCLGRIND " %s %s -o found.pfm && cltrace --device reference %s -o expected.pfm && "
                 "cmp found.id.pfm expected.id.pfm && $CLTRACE %s -o usual.pfm 2>/dev/null",
        common, form, common, common));
    assert_string_equal(outcome.messages, "");
    assert_files_near("found.pfm", "usual.pfm", 0.01);
}

TEST(every_form_is_clean_and_right) {
    Layout forms[2 * MAX_FORMS] = {plain_form};
    forms[0].profile = PROFILE_GPU;
    size_t count = 1;
    count += list_forms(PROFILE_GPU, forms + count);
    count += list_forms(PROFILE_CPU, forms + count);
    for (size_t i = 0; i < count; i++) {
        char options[200] = "";
        const Layout whole = layout_for_device(&(DeviceInfo){.kind = DEVICE_GPU}, forms[i]);
        report_layout(&(Report){options, sizeof options}, &whole);
        assert_clean(i % 3 ? "$SOURCE/tests/data/every-material.json --shutter 0:0 --env studio"
                           : "",
                     options);
    }
}

// Photons take long here, so only one has them, and its glass catches little of the light.
TEST(lights_and_layered_materials_are_clean) {
    write_json("rare.json",
               "{'objects': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1, 'material': "
               "{'type': 'pbr', "
               "'metallic': 0.2, 'roughness': 0, 'transmission': 0.6, 'thickness': 1, "
               "'dispersion': 3, 'anisotropy': 1, 'iridescence': 1, "
               "'diffuse_transmission': 0.5, 'clearcoat': 1, 'emission': [1, 1, 1]}}]}");
    write_json("bead.json",
               "{'camera': {'from': [0, 2, 3], 'at': [0, 0, 0]}, 'environment': {'type': "
               "'constant', 'color': [0, 0, 0]}, "
               "'lights': [{'type': 'sun', 'direction': [1, 2, 0], 'irradiance': [3, 3, 3]}], "
               "'objects': [{'type': 'plane', 'point': [0, 0, 0], 'normal': [0, 1, 0]}, "
               "{'type': 'sphere', 'center': [0, 0.3, 0], 'radius': 0.2, 'material': {'type': "
               "'glass'}}]}");
    write_text("sail.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const char *options[] = {
        "bead.json --schedule staged --max-depth 4",
        "sail.obj --resolution 120x90 --crop 111,83,9,7",
        "rare.json --unbiased --schedule staged",
        "$SOURCE/examples/material-chart.json --unbiased",
        "$SOURCE/tests/data/every-feature.json --profile cpu --schedule queue --unbiased",
        ("$SOURCE/tests/data/every-feature.json --schedule staged --passes normal --noise 0.5 "
         "--max-depth 4 --unbiased"),
        "$SOURCE/examples/night.json.gz --unbiased --env $SOURCE/tests/data/mitsuba/sun.exr",
        "$SOURCE/examples/cornell-box.json --profile cpu --schedule queue"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        assert_string_equal(
            assert_succeeds(format_text(OCLGRIND " -q --resolution 9x7 --spp 3 %s", options[i]))
                .messages,
            "");
}

// Here because PoCL does not use the cache.
TEST(a_damaged_kernel_cache_is_rebuilt) {
    assert_succeeds(
        "export XDG_CACHE_HOME=$PWD/cache; draw() { " OCLGRIND
        " --resolution 4x4 --spp 1 -o $1; }; "
        "draw a.pfm && draw b.pfm && truncate -s 500 cache/cltrace/*.bin && draw c.pfm && "
        "cmp a.pfm b.pfm && cmp a.pfm c.pfm && test $(cat cache/cltrace/*.bin | wc -c) -gt 500");
}

TEST(an_empty_scene_is_clean) {
    assert_clean(write_json("empty.json", "{'objects': []}"), "--schedule staged");
}

TEST_MAIN(RUN(every_form_is_clean_and_right), RUN(lights_and_layered_materials_are_clean),
          RUN(a_damaged_kernel_cache_is_rebuilt), RUN(an_empty_scene_is_clean))
