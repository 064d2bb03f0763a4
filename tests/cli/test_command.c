// The command line, as a script sees it.
#include "support/command.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"

#define SMALL " --resolution 30x17 --spp 2 "

TEST(the_demo_goes_to_a_file_or_standard_output) {
    const Outcome outcome = assert_succeeds(
        "$CLTRACE --spp=1 -o out.ppm && $CLTRACE -q --samples 1 -o - | cmp - out.ppm");
    assert_int_equal(outcome.output_size, 0);
    assert_contains(outcome.messages, "Rendering on ");
    assert_null(strchr(outcome.messages, '\r'));
    assert_memory_equal(read_file(scratch_path("out.ppm"), NULL), "P6\n300 169\n255\n", 15);
    assert_string_equal(assert_succeeds("$CLTRACE -q" SMALL).messages, "");
    assert_memory_equal(read_file(scratch_path("out.png"), NULL), "\x89PNG", 4);
}

TEST(passes_and_statistics_stand_beside_the_image) {
    assert_succeeds("$CLTRACE" SMALL
                    "--max-depth 1 --passes depth,id --stats stats.json -o a.b.png");
    Image depth = read_pfm(scratch_path("a.b.depth.pfm"));
    Image id = read_pfm(scratch_path("a.b.id.pfm"));
    assert_near(*image_pixel(&id, 19, 5), 486, 0);
    assert_near(*image_pixel(&depth, 19, 5), 8.6, 0.2);
    image_free(&depth);
    image_free(&id);

    json_t *stats = parse_json(read_file(scratch_path("stats.json"), NULL));
    assert_near(json_number_at(stats, "rays"), 30 * 17 * 2, 0);
    assert_near(json_number_at(stats, "samples"), 2, 0);
    assert_true(json_is_string(json_object_get(stats, "device")));
    const char *positive[] = {"device_bytes",   "seconds.load",  "seconds.build", "seconds.compile",
                              "seconds.render", "seconds.write", "seconds.total"};
    for (size_t i = 0; i < COUNT_OF(positive); i++)
        assert_true(json_number_at(stats, positive[i]) > 0);
    json_decref(stats);
}

#define NO_PLATFORM "mkdir -p none && OCL_ICD_VENDORS=$PWD/none "

TEST(info_and_the_reference_need_no_platform) {
    write_text("two.xyz", "2\n\nC 0 0 0\nH 10 0 0\n1\n\nC 0 0 0\n");
    json_t *info = parse_json(assert_succeeds(NO_PLATFORM "cltrace two.xyz --info").output);
    assert_near(json_number_at(info, "spheres"), 2, 0);
    assert_near(json_number_at(info, "triangles"), 0, 0);
    assert_near(json_number_at(info, "frames"), 2, 0);
    assert_near(json_number_at(info, "columns.x.1"), 10, 0);
    assert_near(json_number_at(info, "bounds.min.0"), -1.7, 0);
    assert_near(json_number_at(info, "bounds.max.0"), 11.2, 0);
    json_decref(info);
    info = parse_json(assert_succeeds("cltrace two.xyz --info --frame 1 --radius 3").output);
    assert_near(json_number_at(info, "bounds.max.0"), 3, 0);
    json_decref(info);
    assert_succeeds(NO_PLATFORM "cltrace two.xyz --device reference" SMALL);
}

TEST(a_float_picture_leaves_no_room_for_annotation) {
    write_text("one.xyz", "1\n\nC 0 0 0\n");
    assert_succeeds("cltrace one.xyz --device reference --resolution 80x60 --spp 1 -o plain.pfm && "
                    "cltrace one.xyz --device reference --resolution 80x60 --spp 1 -o axes.pfm "
                    "--axes --scale-bar && cmp plain.pfm axes.pfm");
}

TEST(options_override_the_scene) {
    write_json("sky.json",
               "{'environment': {'type': 'constant', 'color': [1, 1, 1]}, 'objects': []}");
    assert_succeeds("$CLTRACE sky.json" SMALL "--env-strength 3 -o a.pfm && $CLTRACE sky.json" SMALL
                    "--env none -o b.pfm");
    Image strong = read_pfm(scratch_path("a.pfm"));
    Image none = read_pfm(scratch_path("b.pfm"));
    assert_all_near(&strong, 3, 0);
    assert_all_near(&none, 0, 0);
    image_free(&strong);
    image_free(&none);
    const Outcome mapped =
        assert_succeeds("$CLTRACE sky.json --resolution 1x1 --tonemap neutral -o -");
    assert_string_equal(mapped.output, "P6\n1 1\n255\n\xF0\xF0\xF0");
}

// Not even root can write under /dev/null.
TEST(a_read_only_home_is_no_obstacle) {
    const char *list = "unset XDG_CACHE_HOME POCL_CACHE_DIR; HOME=/dev/null TMPDIR=$PWD "
                       "OCL_ICD_VENDORS=pocl.icd cltrace --list-devices";
    assert_contains(assert_succeeds(list).output, "PoCL");
    // A folder that others may write to is not trusted.
    assert_contains(run_shell("chmod 777 cltrace-cache-* && %s", list).messages,
                    "set XDG_CACHE_HOME");
}

TEST(it_describes_itself) {
    assert_contains(assert_succeeds("cltrace --help").output, "--list-devices");
    assert_contains(assert_succeeds("cltrace --version").output, "cltrace 0.");
    assert_memory_equal(assert_succeeds("cltrace --list-devices").output, "0: ", 3);
}

// A billion samples would never end, so each refusal must come before the render.
TEST(each_mistake_gets_one_message_and_harms_nothing) {
    static const struct {
        const char *before, *arguments;
        int status;
        const char *message;
    } cases[] = {
        {NO_PLATFORM, "", 1, "no OpenCL platform was found; "},
        {"", "--device 63", 1, "there is no device \"63\"; choose 0 ("},
        {"", "--device toaster", 1, "or reference"},
        {"", "broken.json", 1, "broken.json:1:"},
        {"", "absent.xyz", 1, "absent.xyz: cannot open it"},
        {"", "--transparent -o kept.jpg", 2, "use .png, .webp or .exr"},
        {"", "broken.json --legend-title T -o a.exr", 2, ".webp, .ppm and movies"},
        {"", "--camera front", 2, "there is no camera \"front\""},
        {"", "broken.json --color 255,0,0", 2, "from 0 to 1"},
        {"", "--env broken.json", 1, "broken.json: it is not a Radiance"},
        {"", "--sampels 4", 2, "did you mean --samples?"},
        {"", "--samples 0", 2, "--samples needs a whole number from 1, not \"0\""},
        {"", "--seed", 2, "--seed needs"},
        {"", "--resolution 800", 2, "such as 800x600"},
        {"", "--resolution 70000x1", 2, "at most 65535"},
        {"", "--fov 1,5", 2, "--fov needs a number"},
        {"", "--fov 180", 2, "at most 179"},
        {"", "--bvh best", 2, "sah|median"},
        {"", "--node-width 3", 2, "2, 4, 8 or 16"},
        {"", "--passes depth,size", 2, "--passes needs"},
        {"", "--from 0,0,0", 2, "move \"from\" or \"at\""},
        {"", "-o kept.tiff", 2, "end the name in one of"},
        {"", "-o absent/a.png", 1, "cannot write absent/a.png: No such file or directory; create"},
        {"", "-o kept.png/a.png", 1, "Not a directory"},
        {"mkdir -p folder.png;", "-o folder.png", 1, "Is a directory"},
        {"", "--crop 290,0,20,20", 2, "reaches outside the image of 300x169"},
        {"", "--crop 1,1,0,5", 2, "--crop needs X,Y,W,H"},
        {"", "--noise 0", 2, "at least 0.0001"},
        {"", "--sample-range 0:8", 2, "must be an .exr"},
        {"", "--sample-range 8:8 -o a.exr", 2, "is empty"},
        {"", "--sample-range 0:8 --noise 0.1 -o a.exr", 2, "in one process"},
        {"", "--sample-range 0:9 --spp 8 -o a.exr", 2, "ends past the 8"},
        {"", "--checkpoint kept.png", 2, "named twice"},
        {"", "--checkpoint broken.json", 1, "broken.json: it is not a checkpoint"},
        {"", "--checkpoint absent/a", 1, "cannot write absent/a"},
        {"", "--turntable 4", 2, "need #### in the name"},
        {"", "a.obj b.obj", 2, "need {name} in the name"},
        {"", "a/b.obj b.stl.gz -o {name}.png", 2, "use {file}"},
        {"", "a/b.obj b.obj -o {file}.png", 2, "have the same {name}"},
        {"", "a.obj a.stl -o {file}.png --checkpoint {name}", 2, "use {file}"},
        {"mkdir models &&", "models", 1, "models: it is a folder"},
        {"", "--device 0,63", 1, "there is no device \"63\""},
        {"", "--stats absent/a.json", 1, "cannot write absent/a.json"},
        {"", "broken.json --stats ./broken.json", 2, "it is an input"},
    };
    write_text("broken.json", "{");
    const char *kept = write_text("kept.png", "old");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Outcome outcome =
            run_shell("%s timeout 60 $CLTRACE -q --spp 1000000000 -o kept.png %s", cases[i].before,
                      cases[i].arguments);
        assert_contains(outcome.messages, cases[i].message);
        assert_int_equal(outcome.status, cases[i].status);
        assert_string_equal(strchr(outcome.messages, '\n'), "\n");
        assert_string_equal(read_file(kept, NULL), "old");
    }
}

TEST(a_terminal_gets_a_progress_bar) {
    const Outcome outcome = run_shell(
        "script -qec 'timeout --foreground 2 cltrace --device reference --spp 500' /dev/null");
    assert_contains(outcome.output, " left");
}

TEST_MAIN(RUN(the_demo_goes_to_a_file_or_standard_output),
          RUN(passes_and_statistics_stand_beside_the_image),
          RUN(info_and_the_reference_need_no_platform),
          RUN(a_float_picture_leaves_no_room_for_annotation), RUN(options_override_the_scene),
          RUN(a_read_only_home_is_no_obstacle), RUN(it_describes_itself),
          RUN(each_mistake_gets_one_message_and_harms_nothing), RUN(a_terminal_gets_a_progress_bar))
