// Checkpoints and partial renders, as files.
#include "film/relit.h"
#include "support/command.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"

#define DEMO "$CLTRACE -q --resolution 32x18 "

static void assert_refused(const char *command, const char *message) {
    const Outcome outcome = run_shell("%s", command);
    assert_contains(outcome.messages, message);
    assert_int_equal(outcome.status, 1);
}

TEST(more_samples_add_to_a_finished_checkpoint) {
    json_t *stats =
        parse_json(assert_succeeds(DEMO "--spp 128 --max-depth 1 -o whole.pfm && " DEMO
                                        "--spp 64 --max-depth 1 --checkpoint more && " DEMO
                                        "--spp 128 --max-depth 1 --checkpoint more --bvh median -o "
                                        "added.pfm --stats - && cmp whole.pfm added.pfm")
                       .output);
    assert_near(json_number_at(stats, "rays"), 32 * 18 * 64, 0);
    assert_near(json_number_at(stats, "samples"), 128, 0);
    json_decref(stats);
    assert_succeeds(DEMO "--spp 23 --checkpoint odd && " DEMO
                         "--spp 50 --checkpoint odd -o odd.pfm && " DEMO "--spp 50 -o even.pfm");
    assert_files_near("odd.pfm", "even.pfm", 1e-5);
}

TEST(a_foreign_or_damaged_checkpoint_is_refused_and_left_alone) {
    assert_succeeds(DEMO "--spp 8 --checkpoint good && sed 's/1000/1001/' "
                         "$SOURCE/examples/bouncing-spheres.json >other.json");
    const char *cases[][3] = {
        {":", "other.json", "saved: the checkpoint is of another scene"},
        {":", "--seed 1", "saved: the checkpoint is of other settings"},
        {":", "--fov 21", "other settings"},
        {":", "--env-strength 2", "other settings"},
        {":", "--crop 0,0,9,9", "other settings"},
        {":", "--passes normal", "other settings"},
        {":", "--noise 0.1", "other settings"},
        {":", "--sample-range 1:8 -o a.exr", "another range"},
        {":", "--spp 7", "has 8 samples"},
        {"truncate -s 5000 saved", "", "saved: the checkpoint is damaged"},
        {"truncate -s 20 saved", "", "damaged"},
        {"printf x | dd of=saved bs=1 seek=4000 conv=notrunc", "", "damaged"},
        {"printf '\\377\\377' | dd of=saved bs=1 seek=40 conv=notrunc", "", "damaged"},
        {"printf '\\2' | dd of=saved bs=1 seek=8 conv=notrunc", "", "version 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(format_text("cp good saved; %s; cp saved before; " DEMO
                                   "--spp 8 --checkpoint saved %s",
                                   cases[i][0], cases[i][1]),
                       cases[i][2]);
        assert_succeeds("cmp saved before");
    }
}

// A limit on the size of files stands in for the disk. It leaves room for the driver's own.
TEST(a_full_disk_leaves_the_checkpoint_and_the_output_whole) {
#define LARGE                                                                                      \
    "$CLTRACE -q --resolution 640x480 --max-depth 1 --checkpoint disk/saved -o disk/a.pfm "
    assert_succeeds("mkdir disk && " LARGE "--spp 1 && cp -r disk intact");
    const Outcome outcome =
        run_shell("prlimit --fsize=3000000 " LARGE "--spp 2 --checkpoint-every 0");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.messages, "warning: cannot write disk/saved");
    assert_contains(outcome.messages, "cltrace: cannot write disk/a.pfm");
    assert_succeeds("diff -r disk intact");
    assert_refused("prlimit --fsize=3000000 " LARGE "--spp 2 -o small.ppm", "was not saved");
    assert_succeeds("diff -r disk intact && test -s small.ppm");
}

#define PART DEMO "--spp 40 --passes depth,normal --exposure 1 --tonemap agx "

TEST(merged_ranges_equal_the_single_render) {
    const Outcome outcome = assert_succeeds(
        PART "-o single.pfm 2>/dev/null && " PART
             "-o single.ppm && for range in 0:1 1:25 25:40; do " PART
             "--sample-range $range -o $range.exr || exit; done && cltrace merge -q 25:40.exr "
             "0:1.exr 1:25.exr -o merged.pfm && "
             "cltrace merge -q *:*.exr -o merged.ppm && test $(cmp -l single.ppm merged.ppm | wc "
             "-l) -lt 3");
    assert_string_equal(outcome.messages, "");
    assert_files_near("merged.pfm", "single.pfm", 1e-5);
    assert_files_near("merged.normal.pfm", "single.normal.pfm", 1e-5);
    assert_files_near("merged.depth.pfm", "single.depth.pfm", 0);
    assert_contains(assert_succeeds("cltrace merge 0:1.exr 25:40.exr").messages,
                    "hold 16 of the 40 samples");
}

TEST(merge_refuses_overlapping_or_mismatched_parts) {
    assert_succeeds(DEMO
                    "--sample-range 0:4 -o a.exr && " DEMO "--sample-range 3:8 -o b.exr && " DEMO
                    "--sample-range 4:8 --seed 1 -o seed.exr && " DEMO "--spp 1 -o plain.exr && "
                    "echo '{\"objects\": []}' >empty.json && " DEMO
                    "empty.json --sample-range 4:8 -o empty.exr && "
                    "head -c 2000 b.exr >cut.exr && echo old >out.png");
    const char *cases[][2] = {
        {"b.exr", "b.exr (samples 3:8) overlaps a.exr (0:4)"},
        {"a.exr", "overlaps"},
        {"seed.exr", "seed.exr does not go with a.exr: it is of other settings"},
        {"empty.exr", "another scene"},
        {"plain.exr", "plain.exr: it is not a part"},
        {"cut.exr", "cut.exr: the image is"},
        {"empty.json", "not an OpenEXR image"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(format_text("cltrace merge a.exr %s", cases[i][0]), cases[i][1]);
    assert_string_equal(read_file(scratch_path("out.png"), NULL), "old\n");
    assert_int_equal(run_shell("cltrace merge a.exr -o a.exr").status, 2);
    assert_contains(run_shell("cltrace merge a.exr --spp 4").messages, "merge takes only");
}

// These files must never be written anew: users hold their like.
static const char *stored_scene(const char *name, const char *rest) {
    return format_text(
        "$CLTRACE -q $SOURCE/tests/data/version-1/%s --resolution 8x6 --passes normal %s", name,
        rest);
}

TEST(files_of_version_1_still_open) {
    assert_succeeds("cp $SOURCE/tests/data/version-1/* .");
    assert_succeeds(
        stored_scene("opaque.json", "--spp 16 --checkpoint opaque.checkpoint -o a.pfm"));
    assert_succeeds(stored_scene("opaque.json", "--spp 20 --sample-range 16:20 -o new.exr"));
    assert_succeeds("cmp a.pfm opaque.pfm && cltrace merge opaque.exr new.exr");
    assert_succeeds(stored_scene("scene.json", "--spp 1 --camera expected.camera.json"));
    assert_succeeds("cltrace merge part.exr -o merged.pfm && cmp merged.pfm expected.pfm");
    assert_succeeds("cltrace merge checkpoint -o alone.pfm && cmp alone.pfm expected.pfm");
    // Its point light had not passed its glass.
    assert_refused(stored_scene("scene.json", "--spp 20 --checkpoint checkpoint"),
                   "cltrace merge checkpoint -o");
}

// 0.2.0 gave this model the material of its last library, and so another fingerprint.
TEST(a_checkpoint_of_another_picture_is_refused_and_still_gives_its_own) {
    assert_succeeds("cp $SOURCE/tests/data/version-1/clash* . && cp clash.checkpoint before");
    assert_refused("$CLTRACE -q clash.obj --resolution 8x6 --checkpoint clash.checkpoint --spp 8",
                   "cltrace merge clash.checkpoint -o");
    assert_refused(DEMO "--resolution 8x6 --checkpoint clash.checkpoint --spp 8", "another scene");
    assert_succeeds("cltrace merge clash.checkpoint -o kept.pfm && cmp kept.pfm clash.pfm && "
                    "cmp clash.checkpoint before");
}

TEST(a_glowing_glass_ball_is_not_lit_as_in_version_1) {
    for (int glow = 0; glow < 2; glow++) {
        Scene scene = scene_from_json(
            "{'environment': {'type': 'constant', 'color': [1, 1, 1]}, 'objects': [{'type': "
            "'sphere', "
            "'center': [0, 0, 0], 'radius': 1, 'material': {'type': 'pbr', 'metallic': 0, "
            "'transmission': 1, 'emission': [%d, 0, 0]}}]}",
            glow);
        const Shot shot = shot_of(&scene, 8, 8, 1);
        assert_int_equal(is_relit(&scene, &shot), glow);
        scene_free(&scene);
    }
}

TEST(merge_writes_a_checkpoint_as_its_render_did) {
    const char *renders[] = {"--spp 9 --exposure 1 --tonemap agx", "--spp 64 --noise 0.1",
                             "--spp 5 --transparent --crop 3,2,20,9"};
    for (size_t i = 0; i < COUNT_OF(renders); i++)
        assert_succeeds(format_text(
            "rm -f kept && " DEMO "%s --passes depth,albedo --checkpoint kept -o first.png && "
            "cltrace merge kept -o again.png && cmp first.png again.png && "
            "cmp first.depth.pfm again.depth.pfm && cmp first.albedo.pfm again.albedo.pfm",
            renders[i]));
    assert_refused("truncate -s -9 kept && cltrace merge kept -o again.png", "damaged");
}

TEST_MAIN(RUN(more_samples_add_to_a_finished_checkpoint),
          RUN(a_foreign_or_damaged_checkpoint_is_refused_and_left_alone),
          RUN(a_full_disk_leaves_the_checkpoint_and_the_output_whole),
          RUN(merged_ranges_equal_the_single_render),
          RUN(merge_refuses_overlapping_or_mismatched_parts), RUN(files_of_version_1_still_open),
          RUN(a_checkpoint_of_another_picture_is_refused_and_still_gives_its_own),
          RUN(a_glowing_glass_ball_is_not_lit_as_in_version_1),
          RUN(merge_writes_a_checkpoint_as_its_render_did))
