// The JSON that describes a scene or a render.
#include "api/handles.h"
#include "base/json_output.h"

static json_t *bounds_json(Bounds b) {
    if (bounds_is_empty(b))
        return json_null();
    return json_pack("{s:[fff], s:[fff]}", "min", b.min.x, b.min.y, b.min.z, "max", b.max.x,
                     b.max.y, b.max.z);
}

static json_t *columns_json(const Scene *scene) {
    json_t *columns = json_object();
    for (size_t i = 0; i < scene->columns.count; i++) {
        const ColumnRange *column = &scene->columns.items[i];
        json_add_member(&columns, column->name, json_pack("[ff]", column->min, column->max));
    }
    return columns;
}

cltrace_status cltrace_scene_write_info(const cltrace_scene *scene, const char *path,
                                        cltrace_error *error) {
    if (!scene || !path)
        return api_null_argument(__func__, error);
    const Scene *content = &scene->scene;
    double shutter[2];
    scene_shutter(content, shutter);
    json_t *frames =
        content->frame_count ? json_integer((json_int_t)content->frame_count) : json_null();
    json_t *info = json_pack(
        "{s:I, s:I, s:I, s:o, s:o, s:o}", "spheres", (json_int_t)scene_sphere_count(content),
        "triangles", (json_int_t)scene_triangle_count(content), "planes",
        (json_int_t)content->planes.count, "frames", frames, "columns", columns_json(content),
        "bounds", bounds_json(scene_bounds(content, shutter)));
    Error cause;
    return api_result(json_write_file(info, TIDY_DIGITS, (Output){path}, &cause), &cause, error);
}

bool api_write_stats(const cltrace_stats *stats, Output output, Error *error) {
    json_t *seconds = json_pack("{s:f, s:f, s:f, s:f, s:f, s:f}", "load", stats->seconds.load,
                                "build", stats->seconds.build, "compile", stats->seconds.compile,
                                "render", stats->seconds.render, "write", stats->seconds.write,
                                "total", stats->seconds.total);
    return json_write_file(json_pack("{s:o, s:I, s:I, s:I, s:I, s:i, s:i, s:i, s:o}", "device",
                                     json_of_name(stats->device), "rays", (json_int_t)stats->rays,
                                     "samples", (json_int_t)stats->samples, "dropped_samples",
                                     (json_int_t)stats->dropped_samples, "device_bytes",
                                     (json_int_t)stats->device_bytes, "node_width",
                                     (int)stats->node_width, "leaf_width", (int)stats->leaf_width,
                                     "group_size", (int)stats->group_size, "seconds", seconds),
                           TIDY_DIGITS, output, error);
}

cltrace_status cltrace_stats_write(const cltrace_stats *stats, const char *path,
                                   cltrace_error *error) {
    if (!stats || !path)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(api_write_stats(stats, (Output){path}, &cause), &cause, error);
}
