// Ranks of MPI on this machine.
#include "support/command.h"
#include "support/files.h"
#include "support/test.h"

#define MPIRUN "mpirun --allow-run-as-root --oversubscribe --bind-to none "
#define SMALL " -q --resolution 40x24 "

TEST(ranks_share_one_images_samples) {
    const int cases[][2] = {{2, 50}, {4, 50}, {4, 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *options = format_text(SMALL "--spp %d --passes id,normal", cases[i][1]);
        assert_succeeds(format_text("$CLTRACE %s -o alone.pfm --stats alone.json && " MPIRUN
                                    "-n %d $CLTRACE %s -o shared.pfm --stats shared.json",
                                    options, cases[i][0], options));
        assert_files_near("shared.pfm", "alone.pfm", 1e-5);
        assert_files_near("shared.normal.pfm", "alone.normal.pfm", 1e-5);
        assert_files_near("shared.id.pfm", "alone.id.pfm", 0);
        json_t *alone = parse_json(read_file(scratch_path("alone.json"), NULL));
        json_t *shared = parse_json(read_file(scratch_path("shared.json"), NULL));
        assert_near(json_number_at(shared, "rays"), json_number_at(alone, "rays"), 0);
        assert_near(json_number_at(shared, "samples"), cases[i][1], 0);
        json_decref(alone);
        json_decref(shared);
    }
}

TEST(ranks_share_a_sequences_frames) {
    write_text("run.xyz", "1\n\nC 0 0 0\n1\n\nC 1 0 0\n1\n\nO 2 0 0\n");
    const Outcome outcome = assert_succeeds(
        "mkdir alone shared && $CLTRACE run.xyz" SMALL "--frames all -o alone/##.pfm && " MPIRUN
        "-n 2 $CLTRACE run.xyz --resolution 40x24 --frames all -o shared/##.pfm 2>&1 | grep -c "
        "Wrote && diff -r alone shared");
    assert_string_equal(outcome.output, "3\n");
}

TEST(a_rank_that_fails_ends_the_job) {
    // Each rank has a map of its own, and the second's is missing.
    write_bytes("0.pfm", "Pf\n1 1\n-1\n\0\0\x80\x3F", 14);
    const Outcome outcome = run_shell("timeout 60 " MPIRUN "-n 2 sh -c \"$CLTRACE" SMALL
                                      "-o none.png --env \\$OMPI_COMM_WORLD_RANK.pfm\"");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.messages, "1.pfm");
    assert_succeeds("test ! -e none.png && ! ldd $(command -v cltrace) | grep libmpi");
}

TEST_MAIN(RUN(ranks_share_one_images_samples), RUN(ranks_share_a_sequences_frames),
          RUN(a_rank_that_fails_ends_the_job))
