// Signals, and renders that go on after them.
#include "base/random.h"
#include "support/command.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pid_t start(const char *environment, const char *arguments) {
    const char *command =
        format_text("cd %s && exec env %s cltrace -q --device %s %s", scratch_path(""), environment,
                    test_device_selector(), arguments);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        signal(SIGHUP, SIG_DFL);
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    return child;
}

static void pause_for(double seconds) {
    nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}

// 0 if there is none. A file that is replaced gets another.
static ino_t version_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

static void wait_for_change(pid_t child, const char *path, ino_t version) {
    while (version_of(path) == version) {
        assert_that(waitpid(child, NULL, WNOHANG) == 0, "cltrace ended before it wrote %s", path);
        pause_for(0.001);
    }
}

// Returns the exit status, or minus the signal that killed it.
static int end_with(pid_t child, int number) {
    int status = 0;
    kill(child, number);
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

TEST(a_signal_writes_the_image_so_far) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU};
    const char *image = scratch_path("so-far.pfm");
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        unlink(image);
        const pid_t child =
            start("", "--spp 1000000000 --resolution 64x36 --preview -o so-far.pfm");
        wait_for_change(child, image, 0);
        wait_for_change(child, image, version_of(image));
        unlink(image);
        assert_int_equal(end_with(child, numbers[i]), 130);
        Image found = read_pfm(image);
        assert_near(image_mean(&found), 0.39, 0.03);
        image_free(&found);
    }
}

// A launch or two reach only some of these pixels.
TEST(a_picture_with_pixels_missing_spares_the_old_one) {
    assert_succeeds("$CLTRACE --resolution 8x8 --spp 1 -o old.ppm && cp old.ppm spared.ppm");
    const pid_t child = start("", "--resolution 6000x4000 --spp 1000 --checkpoint early "
                                  "--checkpoint-every 0 --preview -o spared.ppm");
    wait_for_change(child, scratch_path("early"), 0);
    assert_int_equal(end_with(child, SIGINT), 130);
    assert_succeeds("cmp old.ppm spared.ppm && rm early");
}

#define ENDLESS "--spp 1000000000 --resolution 64x36 "

TEST(a_lost_checkpoint_shows_in_the_status_after_a_signal) {
    assert_succeeds("mkdir gone");
    const pid_t child = start("", ENDLESS "--checkpoint gone/saved --preview -o lost.pfm");
    wait_for_change(child, scratch_path("lost.pfm"), 0);
    assert_succeeds("rm -r gone");
    assert_int_equal(end_with(child, SIGTERM), 1);
}

TEST(two_runs_cannot_share_a_checkpoint) {
    const pid_t child = start("", ENDLESS "--checkpoint shared --preview -o one.pfm");
    wait_for_change(child, scratch_path("one.pfm"), 0);
    const Outcome second =
        run_shell("ln -s shared alias && $CLTRACE " ENDLESS "--checkpoint alias");
    assert_int_equal(end_with(child, SIGKILL), -SIGKILL);
    assert_contains(second.messages, "alias: another run is using it");
    assert_int_equal(second.status, 1);
    assert_succeeds("$CLTRACE --resolution 64x36 --spp 1 --checkpoint shared");
}

TEST(a_second_signal_ends_a_wait_for_a_pipe) {
    assert_succeeds("mkdir wait && mkfifo wait/unread.ppm");
    const pid_t child = start("", ENDLESS "--checkpoint waiting --checkpoint-every 0 "
                                          "--passes depth -o wait/unread.ppm");
    wait_for_change(child, scratch_path("waiting"), 0);
    kill(child, SIGTERM);
    // The pass is written first, under a name of its own.
    while (!strstr(run_shell("find wait -size +0").output, ".cltrace-"))
        assert_int_equal(waitpid(child, NULL, WNOHANG), 0);
    pause_for(0.2);
    assert_int_equal(end_with(child, SIGTERM), 130);
    assert_string_equal(run_shell("ls -A wait").output, "unread.ppm\n");
}

TEST(a_signal_in_a_turntable_leaves_whole_pictures_and_no_gap) {
    Random random = {21};
    for (int turn = 0; turn < 8; turn++) {
        assert_succeeds("rm -rf views && mkdir views");
        const pid_t child = start(
            "", "--spp 1 --max-depth 1 --resolution 600x400 --turntable 9999 -o views/####.ppm");
        wait_for_change(child, scratch_path("views/0001.ppm"), 0);
        pause_for(random_between(&random, 0, 0.05));
        assert_int_equal(end_with(child, SIGINT), 130);
        assert_succeeds("cd views && test -e $(printf %04d.ppm $(($(ls -A | wc -l) - 1))) && "
                        "test -z \"$(find . -type f ! -size 720015c)\"");
    }
}

TEST(a_signal_does_not_wait_for_the_next_input) {
    assert_succeeds("printf '1\\n\\nC 0 0 0\\n' >first.xyz && mkfifo never.xyz");
    const pid_t child = start(
        "", "first.xyz never.xyz --spp 1000000000 --resolution 64x36 --preview -o {name}.pfm");
    wait_for_change(child, scratch_path("first.pfm"), 0);
    assert_int_equal(end_with(child, SIGTERM), 130);
}

// PoCL makes a folder in its cache as it starts to compile, and has its kernels only at the end.
TEST(a_signal_during_a_cold_compile_ends_it_and_writes_nothing) {
    for (int number = SIGINT; number <= SIGTERM; number += SIGTERM - SIGINT) {
        assert_succeeds("rm -rf cache && mkdir cache && echo old >kept.png");
        const pid_t child = start("POCL_CACHE_DIR=cache", "--device pocl -o kept.png");
        while (!run_shell("find cache -mindepth 2").output[0])
            assert_int_equal(waitpid(child, NULL, WNOHANG), 0);
        assert_int_equal(end_with(child, number), 130);
        assert_string_equal(run_shell("find cache -name add_samples.so").output, "");
        assert_string_equal(read_file(scratch_path("kept.png"), NULL), "old\n");
    }
}

TEST(a_render_killed_twenty_times_equals_the_whole_one) {
    const char *renders[] = {"--spp 1024", "--spp 2048 --noise 0.01 --passes depth,albedo"};
    const char *saved = scratch_path("saved");
    Random random = {20};
    for (size_t i = 0; i < COUNT_OF(renders); i++) {
        const char *common = format_text("--resolution 240x135 %s", renders[i]);
        const char *arguments =
            format_text("%s --checkpoint saved --checkpoint-every 0 -o resumed.pfm", common);
        unlink(saved);
        for (int kills = 0; kills < 20; kills++) {
            const pid_t child = start("", arguments);
            wait_for_change(child, saved, version_of(saved));
            pause_for(random_between(&random, 0, 0.03));
            assert_int_equal(end_with(child, SIGKILL), -SIGKILL);
        }
        assert_succeeds(
            format_text("$CLTRACE %s && $CLTRACE %s -o whole.pfm && cmp resumed.pfm whole.pfm",
                        arguments, common));
    }
    assert_succeeds(
        "cmp resumed.albedo.pfm whole.albedo.pfm && cmp resumed.depth.pfm whole.depth.pfm");
}

TEST_MAIN(RUN(a_signal_writes_the_image_so_far),
          RUN(a_picture_with_pixels_missing_spares_the_old_one),
          RUN(a_lost_checkpoint_shows_in_the_status_after_a_signal),
          RUN(two_runs_cannot_share_a_checkpoint), RUN(a_second_signal_ends_a_wait_for_a_pipe),
          RUN(a_signal_in_a_turntable_leaves_whole_pictures_and_no_gap),
          RUN(a_signal_does_not_wait_for_the_next_input),
          RUN(a_signal_during_a_cold_compile_ends_it_and_writes_nothing),
          RUN(a_render_killed_twenty_times_equals_the_whole_one))
