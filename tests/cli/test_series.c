// Many pictures of one model: animations, views, data sets and movies.
#include "support/command.h"
#include "support/files.h"
#include "support/models.h"
#include "support/rendering.h"
#include "support/test.h"

#include <png.h>

#define SMALL " --resolution 48x32 --spp 2 "

// In a second, a triangle rises by 4 and moves as far to the right.
static void write_flight(void) {
    write_bytes("flight.bin", (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 4, 4, 0}, 68);
    write_json(
        "flight.gltf",
        "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'flight.bin', 'byteLength': 68}], "
        "'bufferViews': [{'buffer': 0, 'byteLength': 68}], 'accessors': ["
        "{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}, "
        "{'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 2, 'type': 'SCALAR'}, "
        "{'bufferView': 0, 'byteOffset': 44, 'componentType': 5126, 'count': 2, 'type': 'VEC3'}], "
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], 'nodes': [{'mesh': 0}], "
        "'animations': [{'name': 'Fly', 'samplers': [{'input': 1, 'output': 2}], "
        "'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}]}");
}

static json_t *read_json(const char *name) {
    return parse_json(read_file(scratch_path(name), NULL));
}

// The caller frees the values. A 16-bit file keeps its numbers.
static uint16_t *read_grey(const char *name) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, scratch_path(name)));
    image.format = PNG_FORMAT_LINEAR_Y;
    uint16_t *values = malloc(PNG_IMAGE_SIZE(image));
    assert_true(png_image_finish_read(&image, NULL, values, 0, NULL));
    return values;
}

TEST(one_camera_serves_all_frames_and_any_span_of_them) {
    write_flight();
    assert_succeeds(
        "$CLTRACE flight.gltf --fps 4 --frames all" SMALL
        "--passes id --write-camera --stats s.json -o a##.ppm && "
        "test ! -e a05.ppm && cmp a00.camera.json a04.camera.json && ! cmp -s a03.ppm a04.ppm && "
        "$CLTRACE flight.gltf --fps 4 --frames 1:9:2" SMALL "-o b##.ppm && "
        "test ! -e b02.ppm && cmp a03.ppm b03.ppm");
    for (int frame = 0; frame < 5; frame += 4) {
        Image ids = read_pfm(scratch_path(format_text("a%02d.id.pfm", frame)));
        assert_true(image_mean(&ids) > 0.005);
        image_free(&ids);
    }
    json_t *stats = read_json("s.json");
    assert_int_equal(json_array_size(json_object_get(stats, "pictures")), 5);
    assert_near(json_number_at(stats, "pictures.3.number"), 3, 0);
    assert_contains(read_file(scratch_path("s.json"), NULL), "\"a03.ppm\"");
    json_decref(stats);
    json_t *info = parse_json(assert_succeeds("$CLTRACE flight.gltf --time 0.5 --info").output);
    assert_near(json_number_at(info, "bounds.min.1"), 2, 1e-6);
    assert_near(json_number_at(info, "animations.0.seconds"), 1, 0);
    assert_near(json_number_at(info, "frames"), 25, 0);
    json_decref(info);
    assert_contains(run_shell("$CLTRACE flight.gltf --frames 30:40").messages, "frames 0 to 24");
}

TEST(movies_hold_the_frames_and_a_failure_keeps_the_old_one) {
    write_flight();
    const char *names[] = {"m.mp4", "m.webm", "m.gif"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Outcome outcome = assert_succeeds(format_text(
            "$CLTRACE flight.gltf --fps 5" SMALL "-o %s && ffprobe -v error -count_frames -of csv "
            "-show_entries stream=width,r_frame_rate,nb_read_frames %s",
            names[i], names[i]));
        assert_contains(outcome.output, "48,5/1,6");
    }
    assert_succeeds("cp m.mp4 old && mkdir bin && printf '#!/bin/sh\\necho no codec >&2; exit 1' "
                    ">bin/ffmpeg && chmod +x bin/ffmpeg");
    const Outcome outcome = run_shell("PATH=$PWD/bin:$PATH $CLTRACE flight.gltf" SMALL "-o m.mp4");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.messages, "no codec");
    assert_succeeds("cmp m.mp4 old");
    assert_contains(run_shell("$CLTRACE flight.gltf --transparent -o m.mp4").messages,
                    "no transparency");
}

TEST(the_depth_of_a_data_set_leads_back_to_the_model) {
    write_ball_obj("ball.obj", 48, 0, false);
    assert_succeeds("$CLTRACE ball.obj --views 6 --no-floor --normalize --dataset nerf --passes "
                    "mask,depth16" SMALL "-o v##.png");
    json_t *set = read_json("transforms.json");
    Vec3 middle = {0};
    for (int view = 0; view < 6; view++) {
        double m[12];
        for (int i = 0; i < 12; i++)
            m[i] = json_number_at(
                set, format_text("frames.%d.transform_matrix.%d.%d", view, i / 4, i % 4));
        const Transform pose = transform_from_matrix(m, 4, 1);
        middle = vec3_step(middle, vec3_unit(pose.shift), 1.0 / 6);
        uint16_t *depths = read_grey(format_text("v%02d.depth16.png", view));
        uint16_t *mask = read_grey(format_text("v%02d.mask.png", view));
        int hits = 0;
        for (int i = 0; i < 48 * 32; i++) {
            const int row = i / 48;
            const Vec3 way = {
                (i % 48 + 0.5 - json_number_at(set, "cx")) / json_number_at(set, "fl_x"),
                (json_number_at(set, "cy") - row - 0.5) / json_number_at(set, "fl_y"), -1};
            const double depth = depths[i] * json_number_at(set, "depth_unit_scale_factor");
            assert_int_equal(mask[i], depth > 0 ? UINT16_MAX : 0);
            hits += depth > 0;
            if (depth > 0)
                assert_near(vec3_length(transform_point(&pose, vec3_scale(way, depth))), 0.5,
                            0.002);
        }
        assert_near(hits, M_PI * 14.4 * 14.4, 20);
        free(depths);
        free(mask);
    }
    assert_true(vec3_length(middle) < 0.1);
    json_decref(set);
}

TEST(a_list_of_cameras_gives_the_pictures_of_each) {
    write_ball_obj("rock.obj", 8, 0.3, false);
    assert_succeeds("$CLTRACE rock.obj --views 2 --write-camera" SMALL "-o c##.ppm && "
                    "echo \"[$(cat c00.camera.json), $(cat c01.camera.json)]\" >list.json && "
                    "$CLTRACE rock.obj --spp 2 --camera list.json --dataset colmap -o l##.ppm && "
                    "$CLTRACE rock.obj --spp 2 --camera c01.camera.json -o - | cmp - l01.ppm");
    json_t *camera = read_json("c01.camera.json");
    assert_true(json_number_at(camera, "camera_to_world.1.3") > 0);
    char *text = strstr(read_file(scratch_path("images.txt"), NULL), "\n2 ") + 2;
    double n[7];
    for (int i = 0; i < 7; i++)
        n[i] = strtod(text, &text);
    assert_string_equal(text, " 2 l01.ppm\n\n");
    const Transform view = transform_from_quaternion((double[]){n[1], n[2], n[3], n[0]});
    assert_near(view.z.x, json_number_at(camera, "world_to_camera.0.2"), 1e-9);
    assert_near(view.x.y, json_number_at(camera, "world_to_camera.1.0"), 1e-9);
    assert_near(n[6], json_number_at(camera, "world_to_camera.2.3"), 1e-9);
    json_decref(camera);
}

// The ball is the same after a quarter turn.
TEST(spinning_keeps_the_light_where_it_is) {
    write_ball_obj("round.obj", 16, 0, true);
    assert_succeeds("$CLTRACE round.obj --turntable 4 --spin" SMALL "--spp 64 -o s##.pfm && "
                    "$CLTRACE round.obj --turntable 4" SMALL "--spp 64 -o t##.pfm");
    double means[3];
    const char *names[] = {"s00.pfm", "s02.pfm", "t02.pfm"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Image image = read_pfm(scratch_path(names[i]));
        means[i] = image_mean(&image);
        image_free(&image);
    }
    assert_near(means[1], means[0], 0.002);
    assert_true(fabs(means[2] - means[0]) > 0.02);
}

TEST(a_background_is_kept_by_every_tone_map_and_by_parts) {
    write_ball_obj("b.obj", 8, 0, true);
    const char *looks[] = {"--tonemap agx", "--tonemap neutral --exposure -2"};
    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        const Outcome outcome = assert_succeeds(
            format_text("$CLTRACE b.obj --background white %s" SMALL "-o -", looks[i]));
        const char *pixels = outcome.output + outcome.output_size - sizeof(char[32][48][3]);
        assert_memory_equal(pixels, "\xFF\xFF\xFF", 3);
        assert_true((uint8_t)pixels[sizeof(char[16][48][3]) + sizeof(char[24][3])] < 200);
    }
    assert_succeeds("$CLTRACE b.obj --background 0.25,0,1 --no-floor" SMALL "-o f.pfm && "
                    "$CLTRACE b.obj --background 0.25,0,1 --no-floor --sample-range 0:2" SMALL
                    "-o p.exr && "
                    "cltrace merge p.exr -o m.pfm && cmp f.pfm m.pfm && cltrace merge p.exr -o "
                    "m.webp && grep -q WEBP m.webp");
    Image image = read_pfm(scratch_path("f.pfm"));
    assert_memory_equal(image.values, ((float[]){0.25F, 0, 1}), sizeof(float[3]));
    image_free(&image);
}

TEST(a_blank_picture_is_told_of) {
    write_ball_obj("d.obj", 8, 0, true);
    const char *causes[] = {"--env none", "--from 0,0,5 --at 0,0,9",
                            "--from 0,0,5 --at 0,0,9 --transparent"};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        assert_contains(
            assert_succeeds(format_text("$CLTRACE d.obj -q %s" SMALL, causes[i])).messages,
            "is blank");
    assert_string_equal(
        assert_succeeds("$CLTRACE d.obj -q --color black --transparent" SMALL).messages, "");
    assert_int_equal(
        run_shell("$CLTRACE d.obj --env none --strict" SMALL "-o x.png || test -e x.png").status,
        1);
}

TEST(a_gif_keeps_its_length_and_has_no_blot_for_a_shadow) {
    write_flight();
    const Outcome outcome = assert_succeeds("$CLTRACE flight.gltf --fps 100" SMALL "-o m.gif && "
                                            "ffprobe -v error -count_frames -of csv -show_entries "
                                            "stream=r_frame_rate,nb_read_frames m.gif");
    assert_contains(outcome.output, "50/1,51");
    write_ball_obj("ball.obj", 48, 0, false);
    assert_succeeds("$CLTRACE ball.obj --turntable 2 --transparent" SMALL "-o a.gif && "
                    "$CLTRACE ball.obj --turntable 2 --transparent --no-floor" SMALL
                    "-o b.gif && cmp a.gif b.gif");
}

TEST_MAIN(RUN(a_gif_keeps_its_length_and_has_no_blot_for_a_shadow),
          RUN(one_camera_serves_all_frames_and_any_span_of_them),
          RUN(movies_hold_the_frames_and_a_failure_keeps_the_old_one),
          RUN(the_depth_of_a_data_set_leads_back_to_the_model),
          RUN(a_list_of_cameras_gives_the_pictures_of_each),
          RUN(spinning_keeps_the_light_where_it_is),
          RUN(a_background_is_kept_by_every_tone_map_and_by_parts), RUN(a_blank_picture_is_told_of))
