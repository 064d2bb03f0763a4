#include "render/tile_board.h"

#include "film/noise.h"
#include "render/caustics.h"

#include <stdlib.h>

// A small image needs large blocks to fill a GPU. This is by the whole image, not the crop. Larger
// ones would pass llvmpipe's limit on loops when they are summed.
uint32_t largest_block(const Shot *shot) {
    const uint64_t pixels = (uint64_t)shot->settings.width * shot->settings.height;
    uint32_t block = 1024;
    while (block < 8192 && block * pixels < 1 << 22)
        block *= 2;
    return block;
}

// 4, 64, 96, 128, 192, 256 and so on: an early picture, and then few blocks, since each brings the
// scene through the caches again. A render that stops by itself takes smaller steps at first.
static uint32_t usual_block_end(const Shot *shot, uint32_t count) {
    const uint32_t second = shot->settings.noise > 0 || shot->settings.time_limit > 0 ? 16 : 64;
    if (count < second)
        return count < 4 ? 4 : second;
    const uint32_t power = 1U << (31 - __builtin_clz(count));
    const uint32_t step = (uint32_t)count_min(power < 64 ? power : power / 2, largest_block(shot));
    return (count / step + 1) * step;
}

// A block's samples share their photons.
static uint32_t block_end(const TileBoard *board, uint32_t count) {
    const uint32_t first = board->film->first_sample;
    return (uint32_t)count_min(
        usual_block_end(board->shot, count),
        board->photon_run ? photon_run_end(board->photon_run, first + count) - first : UINT32_MAX);
}

// `is_even` tells whether all the unfinished pixels have one count.
static TileNeed find_need(const TileBoard *board, Window tile, bool *is_even) {
    TileNeed need = {board->goal, 0};
    uint32_t most = 0;
    for (uint32_t y = tile.y; y < tile.y + tile.height; y++) {
        const uint32_t *counts = board->film->counts + (size_t)y * board->film->window.width;
        for (uint32_t x = tile.x; x < tile.x + tile.width; x++) {
            need.count = counts[x] < need.count ? counts[x] : need.count;
            need.pixels += counts[x] < board->goal;
            most = counts[x] > most && !(counts[x] & PIXEL_IS_DONE) ? counts[x] : most;
        }
    }
    *is_even = most <= need.count;
    return need;
}

// A tile is uneven only if it was stored in the middle of a block, and it was judged before that.
// To judge an even one again changes nothing.
TileNeed board_survey(const TileBoard *board, Rendering *film, uint32_t index) {
    const Window tile = tile_window(&board->order, index);
    bool is_even = false;
    const TileNeed need = find_need(board, tile, &is_even);
    if (!is_even || need.pixels == 0 || !can_judge_noise(need.count, board->shot->settings.noise))
        return need;
    retire_smooth_pixels(film, tile, board->shot->settings.noise);
    return find_need(board, tile, &is_even);
}

static uint64_t samples_lacking(const TileBoard *board, TileNeed need) {
    return (uint64_t)need.pixels * (board->goal - need.count);
}

// A tile's block is the least task, which Ctrl-C must wait for. Noise is judged in the largest
// tiles.
static uint32_t tile_side(const Shot *shot) {
    const uint64_t block = count_min(largest_block(shot), shot->settings.samples / 2);
    const uint64_t most = shot->settings.responsive ? 1 << 14 : 1 << 16;
    uint32_t side = TILE_SIDE;
    while (!(shot->settings.noise > 0) && side > 4 && block * side * side > most)
        side /= 2;
    return side;
}

bool board_create(TileBoard *board, const Shot *shot, Rendering *film, Error *error) {
    *board = (TileBoard){shot, film, tile_order(film->window, tile_side(shot)),
                         .goal = film->end_sample - film->first_sample,
                         .is_even = !(shot->settings.noise > 0)};
    board->tiles = malloc(board->order.count * sizeof *board->tiles);
    if (!board->tiles)
        return FAIL_NO_MEMORY(error);
    for (uint32_t i = 0, place = 0; i < board->order.count; i++) {
        const Window tile = tile_window(&board->order, i);
        const uint32_t pixels = tile.width * tile.height;
        TileNeed need = {0, pixels};
        if (film->is_resumed) {
            bool is_even = false;
            need = find_need(board, tile, &is_even);
            board->is_even &= is_even && need.pixels % pixels == 0;
            need = shot->settings.noise > 0 ? board_survey(board, film, i) : need;
        }
        board->tiles[i] = (Tile){need, place, ON_HOST,
                                 film->contents & HAS_CENTER_AOVS &&
                                     (!film->is_resumed || film->lacks_center_aovs)};
        board->samples_left += samples_lacking(board, need);
        place += pixels;
    }
    return true;
}

void board_free(TileBoard *board) {
    free(board->tiles);
}

// The lower, the sooner a tile is worked on.
static uint32_t rank_of(const Tile *tile) {
    return tile->lacks_center_aovs ? 0 : tile->need.count + 1;
}

static void advance_cursor(TileBoard *board) {
    while (board->cursor < board->order.count &&
           rank_of(&board->tiles[board->cursor]) != board->lowest)
        board->cursor++;
    if (board->cursor < board->order.count)
        return;
    board->lowest = UINT32_MAX;
    for (uint32_t i = 0; i < board->order.count; i++) {
        if (rank_of(&board->tiles[i]) < board->lowest) {
            board->lowest = rank_of(&board->tiles[i]);
            board->cursor = i;
        }
    }
}

// Takes the tile `first` and those after it that are like it, up to `pixels`.
static void take_tiles(TileBoard *board, uint32_t first, uint64_t pixels, Task *task) {
    const Tile model = board->tiles[first];
    task->tile_count = 0;
    task->samples = 0;
    task->holder = model.holder;
    task->place = model.place;
    uint64_t taken = 0;
    for (uint32_t i = first; i < board->order.count && task->tile_count < MAX_TASK_TILES; i++) {
        Tile *tile = &board->tiles[i];
        if (tile->is_out || tile->holder != model.holder || rank_of(tile) != rank_of(&model)) {
            if (task->is_in_film)
                break;
            continue;
        }
        taken += task->kind == TASK_CENTER_AOVS ? board->order.side * board->order.side
                                                : tile->need.pixels;
        if (taken > pixels && task->tile_count > 0)
            break;
        tile->is_out = true;
        task->tiles[task->tile_count++] = (TaskTile){i, {task->next_count, tile->need.pixels}};
        task->samples += (uint64_t)tile->need.pixels * (task->next_count - task->count);
    }
    board->samples_out += task->samples;
}

static void take_fetch(TileBoard *board, uint32_t first, uint64_t pixels, Task *task) {
    task->kind = TASK_FETCH;
    task->count = task->next_count = board->tiles[first].need.count;
    task->is_in_film = task->returns_to_host = true;
    take_tiles(board, first, pixels, task);
}

// Tasks leave tiles for one another, and shrink toward the end, so that the devices finish together
// and little is left to bring home.
static uint64_t task_pixels(const TileBoard *board, Appetite appetite, uint32_t shares,
                            uint32_t count) {
    const uint32_t block = (uint32_t)count_min(block_end(board, count), board->goal) - count;
    const uint64_t fair =
        count_min(board->samples_left - board->samples_out, rendering_size(board->film) * block) /
        shares;
    const uint64_t jobs = count_min(appetite.jobs, count_max(fair, appetite.least_jobs));
    return count_min(jobs / block, appetite.pixels);
}

static void take_samples(TileBoard *board, uint32_t first, Appetite appetite, uint32_t shares,
                         Task *task) {
    const Tile *tile = &board->tiles[first];
    task->kind = tile->lacks_center_aovs ? TASK_CENTER_AOVS : TASK_SAMPLES;
    task->count = task->next_count = tile->need.count;
    if (!tile->lacks_center_aovs)
        task->next_count = (uint32_t)count_min(block_end(board, task->count), board->goal);
    task->is_in_film = !tile->lacks_center_aovs && board->is_even && appetite.has_film;
    task->returns_to_host = !task->is_in_film || task->next_count == board->goal;
    take_tiles(board, first,
               tile->lacks_center_aovs
                   ? count_min(appetite.jobs * CENTER_RAYS_PER_JOB, appetite.pixels)
                   : task_pixels(board, appetite, shares, task->count),
               task);
}

bool board_take_work(TileBoard *board, Appetite appetite, uint32_t shares, bool only_first,
                     Task *task) {
    advance_cursor(board);
    const uint32_t none = only_first ? 2 : board->goal + 1;
    struct {
        uint32_t rank, index;
    } own = {none, 0}, foreign = own;
    for (uint32_t step = 0, i = board->cursor;
         step < board->order.count && own.rank > board->lowest;
         step++, i = i + 1 < board->order.count ? i + 1 : 0) {
        const Tile *tile = &board->tiles[i];
        __typeof__(own) *best =
            tile->holder == ON_HOST || tile->holder == appetite.device ? &own : &foreign;
        if (!tile->is_out && rank_of(tile) < best->rank)
            *best = (__typeof__(own)){rank_of(tile), i};
    }
    // Moving tiles costs transfers, so another device's are taken only if they lag by two blocks.
    if (foreign.rank < none &&
        (own.rank == none || block_end(board, foreign.rank - 1) + 1 < own.rank))
        take_fetch(board, foreign.index, task_pixels(board, appetite, shares, foreign.rank - 1),
                   task);
    else if (own.rank < none)
        take_samples(board, own.index, appetite, shares, task);
    return own.rank < none || foreign.rank < none;
}

bool board_take_fetch(TileBoard *board, Appetite appetite, Task *task) {
    for (uint32_t i = 0; board->tiles_held > 0 && i < board->order.count; i++) {
        if (board->tiles[i].holder == appetite.device && !board->tiles[i].is_out) {
            take_fetch(board, i, appetite.pixels, task);
            return true;
        }
    }
    return false;
}

// Held tiles are even, so one pixel tells what the host has.
static uint32_t count_on_host(const TileBoard *board, uint32_t index) {
    const Window tile = tile_window(&board->order, index);
    return board->film->counts[(size_t)tile.y * board->film->window.width + tile.x];
}

void board_return(TileBoard *board, const Task *task, uint8_t device, bool is_done) {
    const uint8_t holder = is_done && !task->returns_to_host ? device : ON_HOST;
    for (const TaskTile *own = task->tiles; own < task->tiles + task->tile_count; own++) {
        Tile *tile = &board->tiles[own->index];
        board->samples_left -= samples_lacking(board, tile->need);
        if (is_done && task->kind == TASK_CENTER_AOVS)
            tile->lacks_center_aovs = false;
        else if (is_done)
            tile->need = own->need;
        else if (tile->holder != ON_HOST)
            tile->need.count = count_on_host(board, own->index);
        board->samples_left += samples_lacking(board, tile->need);
        board->tiles_held += holder != ON_HOST;
        board->tiles_held -= tile->holder != ON_HOST;
        tile->holder = holder;
        tile->is_out = false;
    }
    board->samples_out -= task->samples;
    if (!is_done)
        board->lowest = board->cursor = 0;
}

bool board_lacks_center_aovs(const TileBoard *board) {
    bool lacks = false;
    for (uint32_t i = 0; !lacks && i < board->order.count; i++)
        lacks = board->tiles[i].lacks_center_aovs;
    return lacks;
}
