// The JSON that describes a scene or a render.
#include "api/reports.h"

#include "base/output_file.h"

typedef struct {
    const json_t *document;
    int digits;
} Report;

static bool write_json(FILE *stream, const void *content) {
    const Report *report = content;
    const size_t flags = JSON_INDENT(2) | (size_t)JSON_REAL_PRECISION(report->digits);
    return json_dumpf(report->document, stream, flags) == 0 && fputc('\n', stream) != EOF;
}

cltrace_status write_report(json_t *document, int digits, const char *path, cltrace_error *error) {
    Error cause;
    const bool ok = document ? output_write(path, write_json, &(Report){document, digits}, &cause)
                             : FAIL_NO_MEMORY(&cause);
    json_decref(document);
    return api_result(ok, &cause, error);
}

static json_t *bounds_json(Bounds b) {
    if (bounds_is_empty(b))
        return json_null();
    return json_pack("{s:[fff], s:[fff]}", "min", b.min.x, b.min.y, b.min.z, "max", b.max.x,
                     b.max.y, b.max.z);
}

// A name that is not UTF-8 is left out.
static json_t *columns_json(const Scene *scene) {
    json_t *columns = json_object();
    for (size_t i = 0; i < scene->columns.count; i++) {
        const ColumnRange *column = &scene->columns.items[i];
        json_object_set_new(columns, column->name, json_pack("[ff]", column->min, column->max));
    }
    return columns;
}

cltrace_status cltrace_scene_write_info(const cltrace_scene *scene, const char *path,
                                        cltrace_error *error) {
    if (!scene || !path)
        return api_null_argument(__func__, error);
    const Scene *content = &scene->scene;
    double shutter[2];
    shot_shutter(content, (const double[]){NAN, NAN}, shutter);
    json_t *frames =
        content->frame_count ? json_integer((json_int_t)content->frame_count) : json_null();
    return write_report(json_pack("{s:I, s:I, s:I, s:o, s:o, s:o}", "spheres",
                                  (json_int_t)scene_sphere_count(content), "triangles",
                                  (json_int_t)scene_triangle_count(content), "planes",
                                  (json_int_t)content->planes.count, "frames", frames, "columns",
                                  columns_json(content), "bounds",
                                  bounds_json(scene_bounds(content, shutter))),
                        TIDY_DIGITS, path, error);
}

cltrace_status cltrace_stats_write(const cltrace_stats *stats, const char *path,
                                   cltrace_error *error) {
    if (!stats || !path)
        return api_null_argument(__func__, error);
    json_t *seconds = json_pack("{s:f, s:f, s:f, s:f, s:f, s:f}", "load", stats->seconds.load,
                                "build", stats->seconds.build, "compile", stats->seconds.compile,
                                "render", stats->seconds.render, "write", stats->seconds.write,
                                "total", stats->seconds.total);
    return write_report(json_pack("{s:s, s:I, s:I, s:I, s:I, s:i, s:i, s:i, s:o}", "device",
                                  stats->device, "rays", (json_int_t)stats->rays, "samples",
                                  (json_int_t)stats->samples, "dropped_samples",
                                  (json_int_t)stats->dropped_samples, "device_bytes",
                                  (json_int_t)stats->device_bytes, "node_width",
                                  (int)stats->node_width, "leaf_width", (int)stats->leaf_width,
                                  "group_size", (int)stats->group_size, "seconds", seconds),
                        TIDY_DIGITS, path, error);
}
