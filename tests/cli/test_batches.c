// Several inputs in one process, and turntables.
#include "support/command.h"
#include "support/files.h"
#include "support/models.h"
#include "support/rendering.h"
#include "support/test.h"

#define SMALL " --resolution 24x16 --spp 2 "

TEST(a_bad_file_is_reported_and_the_rest_go_on) {
    write_ball_obj("a ####.obj", 6, 0, false);
    write_text("bad.obj", "v 0 0 0\nf 1 2 3\n");
    write_ball_obj("c.v2.OBJ", 4, 0.3, false);
    const Outcome outcome =
        run_shell("gzip c.v2.OBJ && $CLTRACE 'a ####.obj' bad.obj absent.stl c.v2.OBJ.gz" SMALL
                  "-o {name}/{name}.ppm");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.messages, "bad.obj:2");
    assert_contains(outcome.messages, "absent.stl");
    assert_contains(outcome.messages, "2 of the 4 inputs failed");
    assert_succeeds("test ! -e bad && $CLTRACE 'a ####.obj'" SMALL
                    "-o - | cmp - 'a ####/a ####.ppm' && "
                    "$CLTRACE c.v2.OBJ.gz" SMALL "-o - | cmp - c.v2/c.v2.ppm");
}

// The second frame's camera file is a link to a full disk, which shows only when it is written.
TEST(pictures_keep_their_order_and_a_failure_ends_only_its_own_input) {
    const char *frames = "1\n\nC 0 0 0\n1\n\nC 1 0 0\n1\n\nC 2 0 0\n1\n\nC 3 0 0\n";
    write_text("p.xyz", frames);
    write_text("q.xyz", frames);
    const Outcome outcome = run_shell(
        "ln -s /dev/full p01.camera.json && $CLTRACE p.xyz gone.xyz q.xyz --frames all" SMALL
        "--write-camera -o {name}##.ppm");
    assert_int_equal(outcome.status, 1);
    const char *lines[] = {"Wrote p00", "p01.camera.json", "gone.xyz",
                           "Wrote q00", "Wrote q03",       "2 of the 3 inputs failed"};
    const char *rest = outcome.messages;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        assert_contains(rest, lines[i]);
        rest = strstr(rest, lines[i]);
    }
    assert_succeeds("test ! -e p02.ppm && test ! -e p03.ppm && test -s q03.camera.json && "
                    "$CLTRACE q.xyz --frames all" SMALL "-o - >all && cat q0?.ppm | cmp - all");
}

TEST(one_model_in_two_formats_gets_two_pictures) {
    write_ball_obj("chair.obj", 6, 0, false);
    write_text("chair.xyz", "1\n\nC 0 0 0\n");
    assert_succeeds(
        "$CLTRACE ./chair.obj chair.xyz" SMALL "-o {file}.ppm && $CLTRACE chair.xyz" SMALL
        "-o - | cmp - chair.xyz.ppm && $CLTRACE chair.obj" SMALL "-o - | cmp - chair.obj.ppm");
}

TEST(a_turntable_goes_round_at_one_distance_with_all_in_view) {
    write_text("rod.xyz", "3\n\nC 0 0 0\nC 9 0 0\nC 18 3 1\n");
    assert_succeeds(
        "$CLTRACE rod.xyz --up-axis y --view front --resolution 60x40 --spp 1 --turntable 12 "
        "--passes id --write-camera -o v##.png && test ! -e v12.png");
    double distance = NAN;
    for (int view = 0; view < 12; view++) {
        json_t *camera =
            parse_json(read_file(scratch_path(format_text("v%02d.camera.json", view)), NULL));
        const double x = json_number_at(camera, "camera_to_world.0.3") - 9;
        const double z = json_number_at(camera, "camera_to_world.2.3") - 0.5;
        distance = view ? distance : z;
        assert_near(x, distance * sin(view * M_PI / 6), 1e-9);
        assert_near(z, distance * cos(view * M_PI / 6), 1e-9);
        json_decref(camera);
        Image ids = read_pfm(scratch_path(format_text("v%02d.id.pfm", view)));
        for (uint32_t y = 0; y < ids.height; y++)
            assert_near(*image_pixel(&ids, 1, y) + *image_pixel(&ids, 58, y), 0, 0);
        assert_true(image_mean(&ids) > 0.02);
        image_free(&ids);
    }
}

TEST(one_file_for_each_step_plays_in_natural_order) {
    write_text("step10.xyz", "1\n\nC 9 0 0\n");
    write_text("step9.xyz", "1\n\nC 4 0 0\n");
    write_text("step008.xyz", "1\n\nC 0 0 0\n");
    assert_succeeds("cat step008.xyz step9.xyz step10.xyz | xz > run.xyz.xz && "
                    "$CLTRACE run.xyz.xz" SMALL "--frames all -o {name}##.ppm && "
                    "$CLTRACE step*.xyz" SMALL "--sequence -o - > steps.ppm && "
                    "cat run00.ppm run01.ppm run02.ppm | cmp - steps.ppm");
    assert_succeeds("$CLTRACE step*.xyz" SMALL "--sequence --frame -1 -o last##.ppm && "
                    "$CLTRACE step10.xyz" SMALL "-o - | cmp - last02.ppm");
    assert_string_equal(assert_succeeds("$CLTRACE run.xyz.xz" SMALL
                                        "--frames -9::2 -o a##.ppm && $CLTRACE run.xyz.xz" SMALL
                                        "--frames -2:-1 -o b##.ppm && echo [ab]??.ppm")
                            .output,
                        "a00.ppm a02.ppm b01.ppm\n");
}

TEST(topologies_and_later_steps_are_inputs_too) {
    const char *commands[] = {"a.xyz --topology b.xyz", "a.xyz b.xyz --sequence"};
    write_text("a.xyz", "1\n\nC 0 0 0\n");
    write_text("b.xyz", "1\n\nO 0 0 0\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_contains(
            run_shell("ln -sf b.xyz link00.ppm && $CLTRACE %s" SMALL "-o link##.ppm", commands[i])
                .messages,
            "it is an input");
}

TEST(a_model_counts_its_frames_from_the_end_too) {
    write_json(
        "moving.gltf",
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
        " 'buffers': [{'uri': 'moving.bin', 'byteLength': 36}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 36}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        " {'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'SCALAR'}],"
        " 'animations': [{'samplers': [{'input': 1, 'output': 0}],"
        " 'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}]}");
    write_bytes("moving.bin", (float[]){0, 1, 2, 3, 0, 0, 0, 5, 0}, 36);
    assert_succeeds("cltrace moving.gltf --fps 2 --frame -2 --info > back.json && "
                    "cltrace moving.gltf --fps 2 --frame 3 --info | cmp - back.json");
    assert_string_equal(assert_succeeds("$CLTRACE moving.gltf" SMALL
                                        "--fps 2 --frames -3:-1 -o m##.ppm && echo m??.ppm")
                            .output,
                        "m02.ppm m03.ppm\n");
}

TEST_MAIN(RUN(one_file_for_each_step_plays_in_natural_order),
          RUN(topologies_and_later_steps_are_inputs_too),
          RUN(a_model_counts_its_frames_from_the_end_too),
          RUN(a_bad_file_is_reported_and_the_rest_go_on),
          RUN(pictures_keep_their_order_and_a_failure_ends_only_its_own_input),
          RUN(one_model_in_two_formats_gets_two_pictures),
          RUN(a_turntable_goes_round_at_one_distance_with_all_in_view))
