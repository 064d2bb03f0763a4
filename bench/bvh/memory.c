// Build time and peak memory for ten million spheres, against OSPRay's path tracer. Both get a
// white sky, which is OSPRay's cheapest light.
#include "common.h"
#include "in_child.h"
#include "render/render.h"
#include "workloads.h"

#include <ospray/ospray_util.h>
#include <ospray/version.h>

static void set_vector(OSPObject object, const char *name, Vec3 v) {
    ospSetVec3f(object, name, (float)v.x, (float)v.y, (float)v.z);
}

static Float4 *peer_spheres(const Scene *scene) {
    Float4 *points = allocate(scene_sphere_count(scene), sizeof *points);
    for (size_t i = 0; i < scene_sphere_count(scene); i++)
        points[i] = narrow(scene_sphere(scene, i).center, scene_sphere(scene, i).radius);
    return points;
}

static OSPWorld peer_world(const Float4 *points, size_t count) {
    // Interleaved like this, OSPRay hands the spheres to Embree without a copy.
    OSPGeometry spheres = ospNewGeometry("sphere");
    ospSetObject(spheres, "sphere.position",
                 ospNewSharedData1DStride(points, OSP_VEC3F, count, sizeof *points));
    ospSetObject(spheres, "sphere.radius",
                 ospNewSharedData1DStride(&points->w, OSP_FLOAT, count, sizeof *points));
    ospCommit(spheres);
    OSPGeometricModel model = ospNewGeometricModel(spheres);
    OSPMaterial grey = ospNewMaterial("obj");
    set_vector(grey, "kd", vec3_all(0.5));
    ospCommit(grey);
    ospSetObject(model, "material", grey);
    ospCommit(model);
    OSPGroup group = ospNewGroup();
    ospSetObjectAsData(group, "geometry", OSP_GEOMETRIC_MODEL, model);
    ospCommit(group);
    OSPInstance instance = ospNewInstance(group);
    ospCommit(instance);
    OSPLight sky = ospNewLight("ambient");
    ospCommit(sky);
    OSPWorld world = ospNewWorld();
    ospSetObjectAsData(world, "instance", OSP_INSTANCE, instance);
    ospSetObjectAsData(world, "light", OSP_LIGHT, sky);
    ospCommit(world);
    return world;
}

static OSPCamera peer_camera(const Shot *shot) {
    OSPCamera camera = ospNewCamera("perspective");
    set_vector(camera, "position", shot->camera.from);
    set_vector(camera, "direction", vec3_sub(shot->camera.at, shot->camera.from));
    set_vector(camera, "up", shot->camera.up);
    ospSetFloat(camera, "fovy", (float)shot->camera.fov);
    ospSetFloat(camera, "aspect", (float)shot->settings.width / (float)shot->settings.height);
    ospSetFloat(camera, "apertureRadius", (float)shot->camera.aperture / 2);
    ospSetFloat(camera, "focusDistance", (float)shot->camera.focus);
    ospCommit(camera);
    return camera;
}

static OSPRenderer peer_renderer(const Shot *shot) {
    OSPRenderer renderer = ospNewRenderer("pathtracer");
    ospSetInt(renderer, "pixelSamples", (int)shot->settings.samples);
    ospSetInt(renderer, "maxPathLength", (int)shot->settings.max_depth);
    ospSetInt(renderer, "maxScatteringEvents", (int)shot->settings.max_depth);
    ospSetInt(renderer, "lightSamples", 0);
    ospSetUInt(renderer, "pixelFilter", OSP_PIXELFILTER_BOX);
    ospCommit(renderer);
    return renderer;
}

static double mean_of(const float *values, size_t pixels, size_t stride) {
    double sum = 0;
    for (size_t i = 0; i < pixels; i++)
        sum += values[i * stride] + values[i * stride + 1] + values[i * stride + 2];
    return sum / (3 * (double)pixels);
}

static void start_peer(void) {
    require(ospInit(NULL, NULL) == OSP_NO_ERROR ||
            FAIL(&bench_error, ERROR_DEVICE, "OSPRay did not start"));
}

enum { MANY_SPHERES = 10000000, LARGE_RUNS = 3 };

static Workload large_workload(void) {
    Workload cube = cube_workload(MANY_SPHERES);
    cube.shot.settings.width = 640;
    cube.shot.settings.height = 360;
    return cube;
}

static size_t pixel_count(const Shot *shot) {
    return (size_t)shot->settings.width * shot->settings.height;
}

static Cost our_large_render(const void *selector) {
    Device *device = NULL;
    require(device_open(selector, &device, &bench_error));
    const Workload cube = large_workload();
    Rendering rendering;
    const double start = clock_seconds();
    require(render(device, &cube.scene, &cube.shot, (Layout){0}, &rendering, &bench_error));
    return (Cost){.build_seconds = clock_seconds() - start - rendering.render_seconds,
                  .render_seconds = rendering.render_seconds,
                  .mean_pixel = mean_of(rendering.color.values, pixel_count(&cube.shot), 3)};
}

static Cost peer_large_render(const void *unused) {
    (void)unused;
    start_peer();
    Workload cube = large_workload();
    const Shot *shot = &cube.shot;
    const Float4 *spheres = peer_spheres(&cube.scene);
    scene_free(&cube.scene);
    const double start = clock_seconds();
    OSPWorld world = peer_world(spheres, MANY_SPHERES);
    const double built = clock_seconds();
    OSPFrameBuffer film = ospNewFrameBuffer((int)shot->settings.width, (int)shot->settings.height,
                                            OSP_FB_RGBA32F, OSP_FB_COLOR);
    ospRenderFrameBlocking(film, peer_renderer(shot), peer_camera(shot), world);
    const double seconds = clock_seconds() - built;
    return (Cost){.build_seconds = built - start,
                  .render_seconds = seconds,
                  .mean_pixel =
                      mean_of(ospMapFrameBuffer(film, OSP_FB_COLOR), pixel_count(shot), 4)};
}

// Prints the median run, and returns its time.
static double print_large_row(const char *name, const Cost *costs) {
    double seconds[LARGE_RUNS];
    for (int run = 0; run < LARGE_RUNS; run++)
        seconds[run] = costs[run].build_seconds + costs[run].render_seconds;
    const double middle = median(seconds, LARGE_RUNS);
    while (costs->build_seconds + costs->render_seconds != middle)
        costs++;
    printf("| %s | %.2f | %.2f | %.0f | %.4f |\n", name, costs->build_seconds,
           costs->render_seconds, costs->peak_bytes / 1e6, costs->mean_pixel);
    return middle;
}

int main(int argument_count, char **arguments) {
    const char *selector = argument_count > 1 ? arguments[1] : "0";
    Cost ours[LARGE_RUNS];
    Cost theirs[LARGE_RUNS];
    for (int run = 0; run < LARGE_RUNS; run++) {
        ours[run] = cost_in_child(our_large_render, selector);
        theirs[run] = cost_in_child(peer_large_render, NULL);
    }
    printf("%d spheres, 640x360, 16 samples:\n\n| | Build, s | Render, s | Peak MB | Mean pixel "
           "|\n|---|---|---|---|---|\n",
           MANY_SPHERES);
    const double our_seconds = print_large_row("cltrace", ours);
    const double their_seconds = print_large_row("OSPRay " OSPRAY_VERSION, theirs);
    printf("\nRatio of build and render together: %.2f\n\n", their_seconds / our_seconds);
    return 0;
}
