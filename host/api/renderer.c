#include "api/handles.h"

#include <stdlib.h>

cltrace_status cltrace_renderer_create(cltrace_device *device, const cltrace_scene *scene,
                                       cltrace_renderer **renderer, cltrace_error *error) {
    if (!device || !scene || !renderer)
        return api_null_argument(__func__, error);
    Error cause;
    *renderer = calloc(1, sizeof **renderer);
    if (*renderer)
        renderer_init(*renderer, device, scene);
    return api_result(*renderer || FAIL_NO_MEMORY(&cause), &cause, error);
}

void cltrace_renderer_free(cltrace_renderer *renderer) {
    if (renderer)
        renderer_release(renderer);
    free(renderer);
}

cltrace_status cltrace_renderer_prepare(cltrace_renderer *renderer,
                                        const cltrace_settings *settings, cltrace_error *error) {
    if (!renderer)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(renderer_prepare(renderer, settings, true, &cause), &cause, error);
}

uint64_t cltrace_renderer_bytes(const cltrace_renderer *renderer) {
    uint64_t bytes = 0;
    for (size_t i = 0; renderer && renderer->count > 0 && i < SCENE_BUFFER_COUNT; i++)
        bytes += renderer->packed->buffers[i].bytes;
    return bytes;
}

cltrace_status cltrace_renderer_render(cltrace_renderer *renderer, const cltrace_settings *settings,
                                       cltrace_image **image, cltrace_error *error) {
    if (!renderer || !image)
        return api_null_argument(__func__, error);
    Temporaries *temporaries =
        settings && settings->guard ? &settings->guard->guard.temporaries : NULL;
    Error cause;
    *image = calloc(1, sizeof **image);
    const bool ok = *image ? renderer_render(renderer, settings, temporaries, *image, &cause)
                           : FAIL_NO_MEMORY(&cause);
    if (!ok) {
        cltrace_image_free(*image);
        *image = NULL;
    }
    return api_result(ok, &cause, error);
}

cltrace_status cltrace_renderer_step(cltrace_renderer *renderer, const cltrace_settings *settings,
                                     double seconds, const cltrace_image **image,
                                     cltrace_error *error) {
    if (!renderer || !image)
        return api_null_argument(__func__, error);
    Error cause;
    const bool ok = check_range("length of a step", seconds, (Range){0, INFINITY}, &cause) &&
                    renderer_step(renderer, settings, seconds, &cause);
    *image = ok ? &renderer->shown : NULL;
    return api_result(ok, &cause, error);
}

cltrace_status cltrace_render(cltrace_device *device, const cltrace_scene *scene,
                              const cltrace_settings *settings, cltrace_image **image,
                              cltrace_error *error) {
    if (!device || !scene || !image)
        return api_null_argument(__func__, error);
    *image = NULL;
    cltrace_renderer *renderer = NULL;
    cltrace_status status = cltrace_renderer_create(device, scene, &renderer, error);
    if (status == CLTRACE_OK)
        status = cltrace_renderer_render(renderer, settings, image, error);
    cltrace_renderer_free(renderer);
    return status;
}

cltrace_status cltrace_renderer_trace_arrays(cltrace_renderer *renderer, const cltrace_rays *rays,
                                             cltrace_query query, const cltrace_hits *hits,
                                             cltrace_error *error) {
    if (!renderer || !rays || !hits ||
        (rays->count > 0 && !(rays->origins.values && rays->directions.values)))
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(check_range("query", query, (Range){0, CLTRACE_ANY_HIT}, &cause) &&
                          renderer_trace(renderer, rays, query == CLTRACE_ANY_HIT, hits, &cause),
                      &cause, error);
}

cltrace_status cltrace_renderer_trace(cltrace_renderer *renderer, const cltrace_ray *rays,
                                      size_t count, cltrace_query query, cltrace_hit *hits,
                                      cltrace_error *error) {
    if (!renderer || (count > 0 && (!rays || !hits)))
        return api_null_argument(__func__, error);
#define COLUMN(items, member, type)                                                                \
    { count ? &(items)->member : NULL, type, sizeof *(items) }
    const cltrace_rays given = {count,
                                COLUMN(rays, origin, CLTRACE_DOUBLE),
                                COLUMN(rays, direction, CLTRACE_DOUBLE),
                                COLUMN(rays, limit, CLTRACE_DOUBLE),
                                COLUMN(rays, time, CLTRACE_DOUBLE),
                                COLUMN(rays, start, CLTRACE_DOUBLE)};
    const cltrace_hits wanted = {
        COLUMN(hits, distance, CLTRACE_DOUBLE),   COLUMN(hits, id, CLTRACE_FLOAT),
        COLUMN(hits, primitive, CLTRACE_FLOAT),   COLUMN(hits, normal, CLTRACE_FLOAT),
        COLUMN(hits, coordinates, CLTRACE_FLOAT), COLUMN(hits, uv, CLTRACE_FLOAT)};
    return cltrace_renderer_trace_arrays(renderer, &given, query, &wanted, error);
}
