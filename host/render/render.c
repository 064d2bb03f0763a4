// Schedules the launches of a render. The film holds one tile, which is a stretch of the pixel
// order. A tile is gone over in rounds of samples, and a round is cut into launches by pixels.
#include "render/render.h"

#include "base/clock.h"
#include "render/pixel_order.h"
#include "render/tracer.h"

#include <stdlib.h>

// Lanes that share a pixel trace like rays, so a round has this many samples at least.
enum { ROUND_SAMPLES = 64, MAX_ROUND_SAMPLES = 1024 };

typedef struct {
    const DeviceScene *scene;
    const Shot *shot;
    Progress progress;
    Rendering *rendering;
    Tracer paths, centers;
    Kernel *add_samples;
    Pacer pacer;
    Buffer pixels, samples, film;
    uint32_t *tile; // the host's copy of `pixels`
    uint32_t tile_size;
} Render;

static uint64_t total_jobs(const Shot *shot) {
    return (uint64_t)shot->image.width * shot->image.height * shot->image.samples;
}

static bool compile(Render *job, Error *error) {
    const EntryPoint paths = {.name = "trace_paths", .macro = "ENTRY_RENDER"};
    const EntryPoint centers = {.name = "trace_rays", .macro = "ENTRY_PIXEL_HITS"};
    if (!tracer_create(job->scene, paths, &job->paths, error) ||
        !kernel_get(job->paths.program, "add_samples", &job->add_samples, error) ||
        !tracer_warm_up(&job->paths, job->add_samples, error))
        return false;
    program_store(job->paths.program);
    if (!job->shot->wants_passes)
        return true;
    if (!tracer_create(job->scene, centers, &job->centers, error))
        return false;
    program_store(job->centers.program);
    return true;
}

static bool launch_batch(Render *job, Batch batch, Error *error) {
    const Batch sums = {batch.first, batch.count, .sample_count = 1, .run = batch.sample_count};
    Launch *launch = NULL;
    if (!tracer_launch(&job->paths, job->paths.kernel, batch, job->pixels, job->samples, &launch,
                       error))
        return false;
    Error later_error;
    const bool ok =
        tracer_launch(&job->paths, job->add_samples, sums, job->samples, job->film, NULL, error);
    const uint64_t jobs = (uint64_t)batch.count * batch.sample_count;
    if (!pacer_submit(&job->pacer, launch, jobs, ok ? error : &later_error) || !ok)
        return false;
    progress_report(job->progress, (double)job->pacer.units_done / (double)total_jobs(job->shot));
    return true;
}

static uint32_t round_size(const Render *job, uint32_t samples_left) {
    uint64_t size = job->pacer.size / job->tile_size;
    // With one work-item a pixel, only more pixels fill the device.
    const uint64_t least = job->scene->layout.schedule == SCHEDULE_PIXEL ? 1 : ROUND_SAMPLES;
    size = count_min(count_max(size, least), MAX_ROUND_SAMPLES);
    return (uint32_t)count_min(count_min(size, samples_left), job->pacer.max_size);
}

static bool trace_tile(Render *job, Error *error) {
    const uint32_t samples = job->shot->image.samples;
    Batch batch = {0};
    for (; batch.first_sample < samples; batch.first_sample += batch.sample_count) {
        batch.sample_count = round_size(job, samples - batch.first_sample);
        for (batch.first = 0; batch.first < job->tile_size; batch.first += batch.count) {
            const uint64_t fitting = count_max(1, job->pacer.size / batch.sample_count);
            batch.count = (uint32_t)count_min(fitting, job->tile_size - batch.first);
            if (!launch_batch(job, batch, error))
                return false;
        }
    }
    return pacer_finish(&job->pacer, error);
}

static float *tile_pixel(const Render *job, const Image *image, uint32_t index) {
    return image_pixel(image, job->tile[index] & 0xFFFF, job->tile[index] >> 16);
}

static bool read_colors(const Render *job, Error *error) {
    Device *device = job->scene->device;
    FilmPixel *film = buffer_map(device, job->film, MAP_TO_READ, error);
    if (!film)
        return false;
    for (uint32_t i = 0; i < job->tile_size; i++) {
        const Float4 sum = film[i].sum;
        const float count = (float)count_max(film[i].count, 1);
        float *rgb = tile_pixel(job, &job->rendering->color, i);
        rgb[0] = sum.x / count;
        rgb[1] = sum.y / count;
        rgb[2] = sum.z / count;
        if (job->shot->is_transparent)
            rgb[3] = sum.w / count;
    }
    return buffer_unmap(device, job->film, film, error);
}

// The hits take the film's place, which has been read by now.
static bool trace_passes(const Render *job, Error *error) {
    _Static_assert(sizeof(PackedHit) <= sizeof(FilmPixel), "hits fit the film");
    Device *device = job->scene->device;
    PackedHit *hits = NULL;
    if (tracer_run(&job->centers, (Batch){.count = job->tile_size}, job->pixels, job->film, error))
        hits = buffer_map(device, job->film, MAP_TO_READ, error);
    if (!hits)
        return false;
    for (uint32_t i = 0; i < job->tile_size; i++) {
        *tile_pixel(job, &job->rendering->depth, i) =
            (float)(hits[i].distance / job->scene->placement.scale);
        *tile_pixel(job, &job->rendering->id, i) = (float)hits[i].id;
    }
    return buffer_unmap(device, job->film, hits, error);
}

static bool render_tile(Render *job, Error *error) {
    Device *device = job->scene->device;
    buffer_free(device, &job->pixels);
    return buffer_create_from(device, job->tile, job->tile_size * sizeof *job->tile, "the pixels",
                              &job->pixels, error) &&
           buffer_clear(device, job->film, job->tile_size * sizeof(FilmPixel), error) &&
           trace_tile(job, error) && read_colors(job, error) &&
           (!job->shot->wants_passes || trace_passes(job, error));
}

static bool read_counters(const Render *job, Error *error) {
    Device *device = job->scene->device;
    Counters *counters = buffer_map(device, job->paths.counters, MAP_TO_READ, error);
    if (!counters)
        return false;
    job->rendering->rays = (uint64_t)counters->rays_high << 32 | counters->rays_low;
    job->rendering->dropped_samples = counters->dropped_samples;
    job->rendering->device_bytes = device_bytes_in_use(device);
    job->rendering->longest_launch_seconds = job->pacer.longest_seconds;
    return buffer_unmap(device, job->paths.counters, counters, error);
}

static bool render_tiles(Render *job, Error *error) {
    Device *device = job->scene->device;
    const ImageSettings *image = &job->shot->image;
    uint64_t pixels_left = (uint64_t)image->width * image->height;
    const uint64_t capacity = count_min(pixels_left, job->scene->layout.max_tile_pixels);
    job->pacer = tracer_pacer(&job->paths, total_jobs(job->shot));
    job->tile = malloc(capacity * sizeof *job->tile);
    if (!job->tile)
        return FAIL_NO_MEMORY(error);
    if (!buffer_create(device, capacity * sizeof(FilmPixel), "the film", &job->film, error) ||
        !buffer_create(device, job->pacer.max_size * sizeof(Float4), "the samples", &job->samples,
                       error))
        return false;
    PixelOrder order = pixel_order_start(image->width, image->height);
    for (; pixels_left > 0; pixels_left -= job->tile_size) {
        job->tile_size = (uint32_t)count_min(pixels_left, capacity);
        pixel_order_take(&order, job->tile_size, job->tile);
        if (!render_tile(job, error))
            return false;
    }
    progress_report(job->progress, 1);
    return read_counters(job, error);
}

bool render_packed(const DeviceScene *scene, const Shot *shot, Progress progress,
                   Rendering *rendering, Error *error) {
    Render job = {.scene = scene, .shot = shot, .progress = progress, .rendering = rendering};
    const double start = clock_seconds();
    bool ok = rendering_create(rendering, shot, error) && compile(&job, error);
    const double compiled = clock_seconds();
    ok = ok && render_tiles(&job, error);
    rendering->node_width = scene->layout.node_width;
    rendering->leaf_width = scene->layout.leaf_width;
    rendering->group_size = scene->layout.group_size;
    rendering->compile_seconds = compiled - start;
    rendering->render_seconds = clock_seconds() - compiled;

    Error later_error;
    pacer_finish(&job.pacer, &later_error);
    tracer_free(&job.paths);
    tracer_free(&job.centers);
    buffer_free(scene->device, &job.pixels);
    buffer_free(scene->device, &job.samples);
    buffer_free(scene->device, &job.film);
    free(job.tile);
    return ok;
}

bool render(Device *device, const Scene *scene, const Shot *shot, Layout wish, Progress progress,
            Rendering *rendering, Error *error) {
    *rendering = (Rendering){0};
    const double start = clock_seconds();
    DeviceScene packed;
    bool ok = device_scene_create(device, scene, shot, wish, &packed, error);
    const double build_seconds = clock_seconds() - start;
    ok = ok && render_packed(&packed, shot, progress, rendering, error);
    rendering->build_seconds = build_seconds;
    device_scene_free(&packed);
    return ok;
}
