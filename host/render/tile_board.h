// What each tile of a render has and lacks, and the choice of the next task. It has no lock.
//
// Samples come in fixed blocks, which a pixel takes in order, so timing and devices change no sum.
// The tiles with the fewest go first, but none waits for another. Between blocks a tile stays in
// the film of the device that worked on it. If that is lost, it goes on from the host's film.
#pragma once

#include "film/rendering.h"
#include "render/tiles.h"

// A ray for depth is far quicker than a path, so this many count as one job.
enum { CENTER_RAYS_PER_JOB = 8 };
// In place of a device's number.
enum { ON_HOST = 0xFF };

typedef struct {
    uint32_t count;  // the fewest samples in an unfinished pixel; or else the goal
    uint32_t pixels; // that are unfinished
} TileNeed;

typedef struct {
    TileNeed need;
    uint32_t place; // of its first pixel in a device's film
    uint8_t holder; // of its latest samples
    bool lacks_center_aovs, is_out;
} Tile;

typedef struct {
    const Shot *shot;
    const Rendering *film;
    TileOrder order;
    Tile *tiles;
    uint32_t goal;
    uint32_t photon_run;     // as longest_photon_run gives it
    bool is_even;            // the pixels of each tile have, and will keep, one count
    uint32_t lowest, cursor; // no tile has a lower rank, and none before the cursor has this one
    uint32_t tiles_held;     // by devices
    uint64_t samples_left, samples_out;
} TileBoard;

typedef enum {
    TASK_CENTER_AOVS, // depth and ids
    TASK_SAMPLES,
    TASK_FETCH, // brings tiles from their holder to the host
} TaskKind;

typedef struct {
    uint32_t index;
    TileNeed need; // after the task
} TaskTile;

typedef struct {
    TaskKind kind;
    TaskTile *tiles; // with room for MAX_TASK_TILES
    uint32_t tile_count;
    uint32_t count, next_count; // of its pixels, before and after
    uint64_t samples;
    uint8_t holder;
    // The tiles lie together in the device's film from this place on; or else pass through it.
    bool is_in_film;
    uint32_t place;
    bool returns_to_host;
    bool is_lost; // a fetch from a device that has failed, whose memory cannot be trusted
} Task;

enum { MAX_TASK_TILES = 1 << 14 };

// What a device asks for.
typedef struct {
    uint8_t device;
    bool has_film;
    uint64_t jobs, least_jobs; // fewer would not fill it
    uint32_t pixels;           // at most; at least TILE_PIXELS
} Appetite;

// The most samples that a task gives one pixel.
uint32_t largest_block(const Shot *shot);

// It judges the noise of a film that has samples. Free the board even if this fails.
bool board_create(TileBoard *board, const Shot *shot, Rendering *film, Error *error);
void board_free(TileBoard *board);

// Marks the tile's pixels that are smooth enough, and finds what the others need. It changes
// nothing but that tile of the film.
TileNeed board_survey(const TileBoard *board, Rendering *film, uint32_t index);

// These return false if there is no such task just now. `shares` is the number of tasks that may be
// out at once. With `only_first`, tiles that have samples get no more.
bool board_take_work(TileBoard *board, Appetite appetite, uint32_t shares, bool only_first,
                     Task *task);
bool board_take_fetch(TileBoard *board, Appetite appetite, Task *task);

void board_return(TileBoard *board, const Task *task, uint8_t device, bool is_done);

bool board_lacks_center_aovs(const TileBoard *board);

// Whether the host must send what the task's pixels have so far.
static inline bool task_uploads(const Task *task) {
    return task->kind == TASK_SAMPLES && task->holder == ON_HOST && task->count > 0;
}
