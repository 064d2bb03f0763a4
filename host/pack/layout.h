// How a scene is laid out for a device, and how work is spread over it. No choice here changes the
// picture beyond rounding.
#pragma once

#include "bvh/bvh.h"
#include "device/device.h"

#include <cltrace/cltrace.h>

typedef enum {
    SCHEDULE_AUTO,
    SCHEDULE_QUEUE,  // work-items take paths from a shared queue
    SCHEDULE_PIXEL,  // one work-item a pixel
    SCHEDULE_FIXED,  // a few paths for each work-item
    SCHEDULE_STAGED, // waves of paths go through small kernels
} Schedule;

// Whose habits the kernels are built and launched for. A CPU can run the GPU's, to test them.
typedef enum { PROFILE_AUTO, PROFILE_CPU, PROFILE_GPU } Profile;

// Which features the kernels are compiled with: see pack/tiers.h.
typedef enum {
    TIER_SHARED,
    TIER_EXACT, // the scene's alone, which compile sooner, for a form that is tried once
    TIER_FULL,
} Tier;

// Of the walk on a CPU.
enum { SHORT_CUT_BEAMS = 1, SHORT_CUT_FEW_SHAPES = 2, SHORT_CUT_LOOSE_SPHERE = 4 };

// Zeros are chosen for the device.
typedef struct {
    Builder builder;
    Profile profile;
    uint32_t node_width, leaf_width;
    uint32_t path_width; // paths that a work-item shades at once: 1, 8 or 16
    uint32_t group_size;
    Schedule schedule;
    bool compresses_nodes;
    bool may_narrow_leaves; // set by layout_for_device
    // For tests and benchmarks.
    Tier tier;
    unsigned left_out; // short cuts
    bool counts_visits;
    bool shares_meshes; // even where copies would be cheap
    uint32_t max_launch_jobs, max_task_pixels, max_wave_paths;
    uint64_t max_film_bytes, max_buffer_bytes, memory_bytes;
} Layout;

Layout layout_of_settings(const cltrace_settings *settings);
// Takes from `form` the tuning that `wish` leaves open, unless they are of different profiles.
Layout layout_over(Layout wish, Layout form);
// Whether they have the same tuning options.
bool layout_is_same_form(const Layout *a, const Layout *b);

Layout layout_for_device(const DeviceInfo *info, Layout wish);
// For a scene that is mostly triangles.
void layout_suit_triangles(Layout *layout, size_t count);
