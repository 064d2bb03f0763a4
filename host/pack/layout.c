#include "pack/layout.h"

#include "base/array.h"
#include "shared.h"

static uint32_t chosen_or(uint32_t chosen, uint64_t otherwise) {
    return chosen ? chosen : (uint32_t)otherwise;
}

Layout layout_of_settings(const cltrace_settings *settings) {
    return (Layout){.builder = (Builder)settings->bvh,
                    .profile = (Profile)settings->profile,
                    .schedule = (Schedule)settings->schedule,
                    .node_width = settings->node_width,
                    .leaf_width = settings->leaf_width,
                    .compresses_nodes = settings->compressed_nodes,
                    .group_size = settings->group_size};
}

Layout layout_over(Layout wish, Layout form) {
    if (wish.profile && form.profile && wish.profile != form.profile)
        return wish;
    Layout layout = wish;
    layout.profile = (Profile)chosen_or(wish.profile, form.profile);
    layout.schedule = (Schedule)chosen_or(wish.schedule, form.schedule);
    layout.leaf_width = chosen_or(wish.leaf_width, form.leaf_width);
    layout.group_size = chosen_or(wish.group_size, form.group_size);
    // A node's width and its compression go together.
    if (!wish.node_width && (form.compresses_nodes || !wish.compresses_nodes)) {
        layout.node_width = form.node_width;
        layout.compresses_nodes = form.compresses_nodes;
    }
    return layout;
}

bool layout_is_same_form(const Layout *a, const Layout *b) {
    return a->builder == b->builder && a->profile == b->profile && a->schedule == b->schedule &&
           a->node_width == b->node_width && a->leaf_width == b->leaf_width &&
           a->group_size == b->group_size && a->compresses_nodes == b->compresses_nodes;
}

// docs/performance.md has the figures behind these choices.
Layout layout_for_device(const DeviceInfo *info, Layout wish) {
    Layout layout = wish;
    // Other CPU drivers run work-items in lockstep across SIMD lanes, as a GPU does.
    const bool is_pocl_cpu = info->kind == DEVICE_CPU && info->is_pocl;
    if (layout.profile == PROFILE_AUTO)
        layout.profile = is_pocl_cpu ? PROFILE_CPU : PROFILE_GPU;
    // Mesa's llvmpipe silently cuts a work-item short after 65,535 turns of its loops.
    if (layout.schedule == SCHEDULE_AUTO)
        layout.schedule =
            info->kind == DEVICE_CPU && !info->is_pocl ? SCHEDULE_FIXED : SCHEDULE_QUEUE;
    const bool for_cpu = layout.profile == PROFILE_CPU;
    const uint32_t cpu_width = info->vector_width >= 16 ? 16 : 8;
    layout.node_width = chosen_or(wish.node_width, for_cpu                 ? cpu_width
                                                   : wish.compresses_nodes ? 8
                                                                           : 2);
    layout.leaf_width = chosen_or(wish.leaf_width, for_cpu ? layout.node_width : 1);
    layout.may_narrow_leaves = !wish.leaf_width && layout.leaf_width == 16;
    const bool shades_in_lanes = for_cpu && info->is_processor && layout.schedule == SCHEDULE_QUEUE;
    layout.path_width = chosen_or(wish.path_width, shades_in_lanes ? cpu_width : 1);
    layout.group_size = chosen_or(wish.group_size, for_cpu && is_pocl_cpu ? 1 : 64);
    // The stacks of a stream are large, and a whole group's would overflow its thread's.
    if (layout.path_width > 1)
        layout.group_size = 1;
    layout.max_buffer_bytes =
        wish.max_buffer_bytes ? wish.max_buffer_bytes : info->max_buffer_bytes;
    layout.memory_bytes = wish.memory_bytes ? wish.memory_bytes : info->memory_bytes;
    const uint64_t room = count_min(layout.max_buffer_bytes, layout.memory_bytes / 16);
    const uint64_t filling = (uint64_t)info->compute_units << 19;
    layout.max_launch_jobs = chosen_or(
        wish.max_launch_jobs, count_min(count_min(filling, 1 << 26), room / sizeof(Float4)));
    enum {
        LARGEST_PIXEL_BYTES = 48,
        PATH_BYTES = 4 * (2 * PATH_WORDS(1, 1, 1) + HIT_WORDS + SHADOW_WORDS)
    };
    layout.max_task_pixels =
        chosen_or(wish.max_task_pixels, count_min(count_min(layout.max_launch_jobs / 4, 1 << 19),
                                                  room / LARGEST_PIXEL_BYTES));
    const uint64_t wave = info->kind == DEVICE_CPU ? 1 << 15 : (uint64_t)info->compute_units << 14;
    layout.max_wave_paths =
        chosen_or(wish.max_wave_paths, count_min(count_min(wave, 1 << 21), room / PATH_BYTES));
    // In the host's own memory, a second copy of a huge film would gain little.
    const uint64_t film = count_min(layout.max_buffer_bytes, layout.memory_bytes / 8);
    layout.max_film_bytes = wish.max_film_bytes        ? wish.max_film_bytes
                            : info->shares_host_memory ? count_min(film, 1 << 27)
                                                       : film;
    return layout;
}

void layout_suit_triangles(Layout *layout, size_t count) {
    // Sixteen triangles are a tenth slower to trace, but a large tree of them builds sooner.
    if (layout->may_narrow_leaves && count <= 1 << 19)
        layout->leaf_width = 8;
}
