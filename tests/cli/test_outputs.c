// No output replaces a file that the command reads, and streams stay streams.
#include "support/command.h"
#include "support/files.h"
#include "support/models.h"
#include "support/test.h"

#define QUICK "$CLTRACE -q --resolution 8x8 --spp 1 "
#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

// A folder "job" as a user might have it, and a copy "intact".
static void make_job(void) {
    static const float corners[] = {0, 0, 0, 2, 0, 0, 0, 3, 0};
    assert_succeeds("rm -rf job intact && mkdir job");
    const char *const pictures[] = {"a", "gloss", "bump", "occlusion", "skin"};
    for (size_t i = 0; i < COUNT_OF(pictures); i++)
        write_png(format_text("job/%s.png", pictures[i]), 1, 1, (uint8_t[]){1, 2, 3, 255});
    write_pfm("job/sky.depth.pfm", &(Image){1, 1, 3, (float[]){1, 1, 1}});
    write_text("job/a.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                            "vertex 0 1 0\nendloop\nendfacet\nendsolid\n");
    write_text("job/z.obj", "mtllib z.mtl\nusemtl wood\n" TRIANGLE);
    write_text("job/z.mtl", "newmtl wood\nmap_Kd a.png\nmap_Ks -s 1 1 1 GLOSS.png\n"
                            "newmtl unused\nbump bump.png\n");
    write_text("job/skin.ply", "ply\nformat ascii 1.0\ncomment TextureFile skin.png\nelement "
                               "vertex 1\nproperty float x\nproperty float y\nproperty float z\n"
                               "end_header\n0 0 0\n");
    write_bytes("job/g.bin", corners, sizeof corners);
    write_json("job/g.gltf",
               "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}], 'buffers': [{'uri': "
               "'g.bin'}], 'bufferViews': [{'buffer': 0, 'byteLength': 36}], 'accessors': "
               "[{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}], 'meshes': "
               "[{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}], 'materials': "
               "[{'occlusionTexture': {'index': 0}}], 'textures': [{'source': 0}], 'images': "
               "[{'uri': 'occlusion.png'}]}");
    write_json("job/s1.json", "{'objects': [{'type': 'model', 'file': 'z.obj'}]}");
    write_json("job/s2.json",
               "{'objects': [], 'environment': {'type': 'map', 'file': 'sky.depth.pfm'}}");
    write_json("job/s.camera.json", "{'objects': []}");
    assert_succeeds("ln -s a.png job/link.png && cp -r job intact");
}

TEST(no_output_replaces_an_input_or_a_file_that_one_names) {
    static const char *const cases[][2] = {
        {"--stats a.stl z.obj", "a.stl: it holds something other than statistics"},
        {"z.obj --stats z.mtl", "z.mtl: it"},
        {"s1.json s2.json --stats s2.json -o {name}.png", "s2.json: it is an input"},
        {"a.stl z.obj -o {name}.png", "a.png: it is a file that z.obj names"},
        {"a.stl s1.json -o {name}.png", "a.png: it is a file that s1.json names"},
        {"z.obj -o link.png", "a file that z.obj names"},
        {"z.obj -o gloss.png", "a file that z.obj names"},
        {"z.obj -o bump.png", "a file that z.obj names"},
        {"skin.ply -o {name}.png", "a file that skin.ply names"},
        {"g.gltf -o occlusion.png", "a file that g.gltf names"},
        {"g.gltf --checkpoint g.bin", "a file that g.gltf names"},
        {"s2.json -o sky.png --passes depth", "sky.depth.pfm: it is a file that s2.json names"},
        {"a.stl --env sky.depth.pfm -o sky.png --passes depth", "sky.depth.pfm: it is an input"},
        {"s.camera.json -o s.png --write-camera", "s.camera.json: it is an input"},
        {"a.stl -o - >>a.stl", "it is an input"},
    };
    make_job();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Outcome outcome = run_shell("cd job && " QUICK "%s", cases[i][0]);
        assert_contains(outcome.messages, cases[i][1]);
        assert_int_not_equal(outcome.status, 0);
        assert_succeeds("rm -f job/z.png job/s1.png && diff -r job intact");
    }
}

TEST(a_picture_and_statistics_replace_their_like) {
    make_job();
    assert_succeeds("cd job && touch stats && for seed in 1 2; do " QUICK
                    "z.obj g.gltf --seed $seed -o {name}.png --passes depth --write-camera "
                    "--stats stats && cp z.png $seed.png || exit; done && ! cmp -s 1.png 2.png && "
                    "grep -q rays stats && test -z \"$(ls -A | grep cltrace)\"");
}

TEST(merge_replaces_no_part) {
    assert_succeeds(QUICK "--spp 2 --sample-range 0:1 -o p0.exr && " QUICK
                          "--spp 2 --sample-range 1:2 -o p1.exr && cp p0.exr first");
    const Outcome outcome = run_shell("cltrace merge -o p*.exr");
    assert_contains(outcome.messages, "p0.exr: it is a part of a render");
    assert_int_equal(outcome.status, 2);
    assert_succeeds("cmp p0.exr first && cltrace merge p?.exr -o all.exr && "
                    "cltrace merge p?.exr -o all.exr");
}

TEST(a_stream_is_written_where_it_stands) {
    assert_succeeds(QUICK "-o plain.ppm && echo first >log && " QUICK
                          "-o /dev/null --stats /dev/stdout >>log && " QUICK
                          "-o /dev/null --stats /dev/fd/3 3>>log && test -c /dev/null && "
                          "test $(head -n 1 log) = first && test $(grep -c device_bytes log) = 2");
    assert_succeeds(QUICK "-o /dev/stdout | cmp - plain.ppm && cp plain.ppm two && " QUICK
                          "-o /dev/stdout >>two && cat plain.ppm plain.ppm | cmp - two");
    assert_succeeds("mkfifo pipe.ppm && { cat pipe.ppm >piped & } && " QUICK
                    "-o pipe.ppm && wait && cmp piped plain.ppm && test -p pipe.ppm");
}

// The limit on a file's size stops one of them: the picture, which is written last, or a pass.
TEST(a_picture_and_its_passes_are_replaced_together) {
#define LARGE "$CLTRACE -q --resolution 640x480 --max-depth 1 --spp 1 --write-camera "
    static const char *const outputs[] = {"--passes depth -o set/a.pfm",
                                          "--passes depth,normal -o set/a.ppm"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        assert_succeeds(format_text(
            "rm -rf set whole && mkdir set && " LARGE "%s && cp -r set whole", outputs[i]));
        const Outcome outcome =
            run_shell("prlimit --fsize=3000000 " LARGE "--fov 30 %s", outputs[i]);
        assert_contains(outcome.messages, "cannot write set/a.");
        assert_int_equal(outcome.status, 1);
        assert_succeeds("diff -r set whole");
    }
}

TEST(an_option_with_no_effect_is_named) {
    static const char *const cases[][2] = {
        {"a.stl --legend", "--legend has no effect without particles"},
        {"s2.json --slice x=0:", "--slice has no effect without a particle file"},
        {"a.stl --focus 2", "--focus has no effect without --aperture"},
        {"a.stl --exposure 1 -o a.pfm", "--exposure has no effect on .exr and .pfm"},
        {"a.stl --axes --sample-range 0:1 -o ../part.exr", "--axes has no effect on a part"},
        {"a.stl --checkpoint-every 5", "--checkpoint-every has no effect without --checkpoint"},
        {"a.stl --env none --env-rotate 9", "--env-rotate has no effect with --env none"},
    };
    make_job();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *command = format_text("cd job && " QUICK "%s", cases[i][0]);
        const Outcome strict = run_shell("%s --strict", command);
        assert_contains(strict.messages, cases[i][1]);
        assert_int_equal(strict.status, 1);
        assert_succeeds("diff -r job intact");
        assert_contains(assert_succeeds(command).messages, format_text("warning: %s", cases[i][1]));
        assert_succeeds("rm -f job/out.png job/a.pfm");
    }
    assert_string_equal(
        assert_succeeds("cd job && " QUICK "a.stl --strict --aperture 1 --focus 2").messages, "");
}

TEST(strict_makes_a_readers_warning_a_failure) {
    write_text("bare.obj", "mtllib absent.mtl\n" TRIANGLE);
    write_text("sound.obj", TRIANGLE);
    const Outcome outcome = run_shell(QUICK "bare.obj sound.obj --strict -o {name}.png");
    assert_contains(outcome.messages, "absent.mtl is missing");
    assert_int_equal(outcome.status, 1);
    assert_succeeds("test ! -e bare.png -a -e sound.png && " QUICK "bare.obj -o bare.png");
}

TEST_MAIN(RUN(no_output_replaces_an_input_or_a_file_that_one_names),
          RUN(a_picture_and_statistics_replace_their_like), RUN(merge_replaces_no_part),
          RUN(a_stream_is_written_where_it_stands),
          RUN(a_picture_and_its_passes_are_replaced_together),
          RUN(an_option_with_no_effect_is_named), RUN(strict_makes_a_readers_warning_a_failure))
