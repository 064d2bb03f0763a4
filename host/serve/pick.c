#include "serve/pick.h"

#include "cli/message.h"
#include "cli/outputs.h"
#include "serve/json_text.h"

#include <math.h>

static void make_unit(double v[3]) {
    const double length = hypot(hypot(v[0], v[1]), v[2]);
    for (int i = 0; i < 3; i++)
        v[i] /= length;
}

static void cross(const double a[3], const double b[3], double product[3]) {
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

// Through the middle of the lens. Distances along it are depths.
static cltrace_ray ray_through(const cltrace_settings *camera, double x, double y) {
    double forward[3];
    double right[3];
    double down[3];
    for (int i = 0; i < 3; i++)
        forward[i] = camera->at[i] - camera->from[i];
    make_unit(forward);
    cross(forward, camera->up, right);
    make_unit(right);
    cross(forward, right, down);

    const uint32_t *crop = camera->crop;
    x = crop[2] ? crop[0] + x * crop[2] : x * camera->width;
    y = crop[2] ? crop[1] + y * crop[3] : y * camera->height;
    // In heights of the picture, from the camera's axis.
    x = ((x - camera->width / 2.0) / camera->height - camera->shift[0]) * camera->pixel_aspect;
    y = y / camera->height - 0.5 - camera->shift[1];
    const bool is_orthographic = !isnan(camera->view_height);
    cltrace_ray ray = {.start = fmax(camera->clip[0], 0),
                       .limit = fmax(camera->clip[1], 0),
                       .time = (camera->shutter[0] + camera->shutter[1]) / 2};
    for (int i = 0; i < 3; i++) {
        const double aside = x * right[i] + y * down[i];
        ray.origin[i] = camera->from[i] + (is_orthographic ? aside * camera->view_height : 0);
        ray.direction[i] =
            forward[i] + (is_orthographic ? 0 : aside * 2 * tan(camera->fov * M_PI / 360));
    }
    return ray;
}

static json_t *describe_hit(const cltrace_scene *scene, uint32_t id, const double point[3]) {
    const char *name = cltrace_scene_object_name(scene, id);
    cltrace_particle_info particle = {"", "", "", {point[0], point[1], point[2]}};
    const bool is_particle = !cltrace_scene_describe_particle(scene, id, &particle, NULL);
    const double *center = particle.center;
    return json_pack("{s:I, s:o, s:b, s:o, s:o, s:o, s:[fff], s:[fff]}", "id", (json_int_t)id,
                     "name", json_text(name ? name : ""), "isParticle", is_particle, "element",
                     json_text(particle.element), "type", json_text(particle.type), "category",
                     json_text(particle.category), "point", point[0], point[1], point[2], "center",
                     center[0], center[1], center[2]);
}

cltrace_status pick(const Exhibit *exhibit, const cltrace_settings *resolved, json_t *request,
                    FILE *reply, cltrace_error *error) {
    double x = 0;
    double y = 0;
    if (json_unpack(request, "{s:F, s:F}", "x", &x, "y", &y) != 0 || x < 0 || x > 1 || y < 0 ||
        y > 1)
        return refuse("pick", "it needs x and y, from 0 to 1", error);
    const cltrace_ray ray = ray_through(resolved, x, y);
    uint32_t id = 0;
    double depth = 0;
    // Without the surface's details, the kernel is quicker to compile.
    const cltrace_rays rays = {1,
                               {ray.origin, CLTRACE_DOUBLE},
                               {ray.direction, CLTRACE_DOUBLE},
                               {&ray.limit, CLTRACE_DOUBLE},
                               {&ray.time, CLTRACE_DOUBLE},
                               {&ray.start, CLTRACE_DOUBLE}};
    const cltrace_hits hits = {.distances = {&depth, CLTRACE_DOUBLE}, .ids = {&id}};
    if (cltrace_renderer_trace_arrays(exhibit->renderer, &rays, CLTRACE_CLOSEST_HIT, &hits, error))
        return error->status;
    double point[3];
    for (int i = 0; i < 3; i++)
        point[i] = ray.origin[i] + depth * ray.direction[i];
    json_t *found = id ? describe_hit(exhibit->scene, id, point) : json_null();
    const bool ok = json_dumpf(found, reply, JSON_ENCODE_ANY) == 0;
    json_decref(found);
    return ok ? CLTRACE_OK : lack_memory(error);
}
