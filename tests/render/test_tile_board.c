// The choice of tasks, under seeded devices that finish in any order, and fail.
#include "base/random.h"
#include "render/tile_board.h"
#include "support/files.h"
#include "support/test.h"

enum { WIDTH = 150, HEIGHT = 70, TILES = 50, DEVICES = 3, WORKERS = 2 * DEVICES };

typedef struct {
    Rendering film;
    TileBoard board;
    uint32_t on_device[DEVICES][TILES]; // the samples that each tile has there
    Task tasks[WORKERS];
    bool is_out[WORKERS];
} Simulation;

static uint32_t *host_count(Simulation *model, uint32_t tile) {
    const Window window = tile_window(&model->board.order, tile);
    return &model->film.counts[window.y * WIDTH + window.x];
}

// Each block must start from values that hold exactly the samples before it.
static void finish(Simulation *model, const Task *task, uint8_t device, bool is_done) {
    for (uint32_t i = 0; task->kind != TASK_CENTER_AOVS && i < task->tile_count; i++) {
        const uint32_t tile = task->tiles[i].index;
        assert_true(task->kind == TASK_FETCH || task->holder == ON_HOST || task->holder == device);
        assert_true(!task->is_in_film || tile == task->tiles[0].index + i);
        assert_int_equal(task->count, task->holder == ON_HOST
                                          ? *host_count(model, tile)
                                          : model->on_device[task->holder][tile]);
        if (task->kind == TASK_SAMPLES)
            model->on_device[device][tile] = is_done ? task->next_count : UINT32_MAX;
        if (is_done && task->returns_to_host)
            *host_count(model, tile) = task->next_count;
    }
    board_return(&model->board, task, device, is_done);
}

static void play(Simulation *model, Random *random) {
    for (int idle_turns = 0, failures = 0; idle_turns < 200;) {
        const int worker = (int)(random_unit(random) * WORKERS);
        const uint8_t device = (uint8_t)(worker / 2);
        Task *task = &model->tasks[worker];
        if (model->is_out[worker]) {
            const bool fails = failures < 8 && random_unit(random) < 0.05;
            failures += fails;
            finish(model, task, device, !fails);
            model->is_out[worker] = false;
            idle_turns = 0;
            continue;
        }
        const Appetite appetite = {device, device > 0, (uint64_t)exp2(20 * random_unit(random)),
                                   100, (uint32_t)random_between(random, TILE_PIXELS, 5000)};
        model->is_out[worker] =
            (random_unit(random) < 0.1 && board_take_fetch(&model->board, appetite, task)) ||
            board_take_work(&model->board, appetite, WORKERS, false, task);
        idle_turns = model->is_out[worker] ? 0 : idle_turns + 1;
    }
}

TEST(every_tile_comes_home_with_each_block_once_and_in_order) {
    static TaskTile room[WORKERS][MAX_TASK_TILES];
    for (uint64_t seed = 0; seed < 200; seed++) {
        Random random = {seed};
        const Shot shot = {{WIDTH, HEIGHT, (uint32_t)exp2(9 * random_unit(&random)),
                            .passes = seed % 2 ? 1 << CLTRACE_PASS_ID : 0}};
        Simulation model = {0};
        for (int i = 0; i < WORKERS; i++)
            model.tasks[i].tiles = room[i];
        assert_ok(rendering_create(&model.film, &shot, &test_error) &&
                  board_create(&model.board, &shot, &model.film, &test_error));
        assert_int_equal(model.board.order.count, TILES);
        play(&model, &random);
        for (uint32_t tile = 0; tile < TILES; tile++) {
            assert_int_equal(*host_count(&model, tile), shot.settings.samples);
            assert_false(model.board.tiles[tile].lacks_center_aovs);
        }
        assert_int_equal(
            model.board.samples_left + model.board.samples_out + model.board.tiles_held, 0);
        board_free(&model.board);
        rendering_free(&model.film);
    }
}

// In simulated time, in which device 0 takes five times as long over a sample as device 1.
TEST(devices_share_the_work_by_their_speed) {
    static TaskTile room[2][MAX_TASK_TILES];
    const Shot shot = {{WIDTH, HEIGHT, 256}};
    Simulation model = {.tasks = {{.tiles = room[0]}, {.tiles = room[1]}}};
    assert_ok(rendering_create(&model.film, &shot, &test_error) &&
              board_create(&model.board, &shot, &model.film, &test_error));
    uint64_t busy_until[2] = {0};
    uint64_t samples[2] = {0};
    while (model.board.samples_left > 0) {
        const uint8_t device = busy_until[1] < busy_until[0];
        Task *task = &model.tasks[device];
        if (model.is_out[device])
            finish(&model, task, device, true);
        const Appetite appetite = {device, true, 20000, 100, 5000};
        model.is_out[device] = board_take_work(&model.board, appetite, 2, false, task);
        const uint64_t taken = model.is_out[device] ? task->samples : 0;
        samples[device] += taken;
        busy_until[device] += 100 + taken * (device == 0 ? 5 : 1);
    }
    assert_in_range(samples[1], 4 * samples[0], 6 * samples[0]);
    board_free(&model.board);
    rendering_free(&model.film);
}

TEST_MAIN(RUN(every_tile_comes_home_with_each_block_once_and_in_order),
          RUN(devices_share_the_work_by_their_speed))
