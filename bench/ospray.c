// The demo held still, against OSPRay's path tracer at equal samples. Both get a white sky, which
// is OSPRay's cheapest light, and OSPRay samples no lights, which is its fastest setting here.
#include "common.h"
#include "render/render.h"
#include "workloads.h"

#include <ospray/ospray_util.h>
#include <ospray/version.h>

static void set_vector(OSPObject object, const char *name, Vec3 v) {
    ospSetVec3f(object, name, (float)v.x, (float)v.y, (float)v.z);
}

// OSPRay reads the items in place, so they are never freed.
static void set_array(OSPObject object, const char *name, const void *items, OSPDataType type,
                      size_t count) {
    ospSetObject(object, name, ospNewSharedData1D(items, type, count));
}

static OSPMaterial peer_material(const Material *material) {
    static const char *const names[] = {
        [MATERIAL_DIFFUSE] = "obj", [MATERIAL_METAL] = "alloy", [MATERIAL_GLASS] = "glass"};
    OSPMaterial made = ospNewMaterial(names[material->kind]);
    if (material->kind == MATERIAL_DIFFUSE) {
        set_vector(made, "kd", material->color);
    } else if (material->kind == MATERIAL_METAL) {
        set_vector(made, "color", material->color);
        ospSetFloat(made, "roughness", (float)(material->roughness * material->roughness));
    } else {
        ospSetFloat(made, "eta", (float)material->ior);
    }
    ospCommit(made);
    return made;
}

static OSPWorld peer_world(const Scene *scene) {
    const size_t count = scene_sphere_count(scene);
    Float4 *points = allocate(count, sizeof *points);
    OSPMaterial *materials = allocate(count, sizeof(OSPMaterial));
    for (size_t i = 0; i < count; i++) {
        const Sphere sphere = scene_sphere(scene, i);
        points[i] = narrow(sphere.center, sphere.radius);
        materials[i] = peer_material(&scene->materials.items[sphere.material]);
    }
    // Interleaved like this, OSPRay hands the spheres to Embree without a copy.
    OSPGeometry spheres = ospNewGeometry("sphere");
    ospSetObject(spheres, "sphere.position",
                 ospNewSharedData1DStride(points, OSP_VEC3F, count, sizeof *points));
    ospSetObject(spheres, "sphere.radius",
                 ospNewSharedData1DStride(&points->w, OSP_FLOAT, count, sizeof *points));
    ospCommit(spheres);
    OSPGeometricModel model = ospNewGeometricModel(spheres);
    set_array(model, "material", materials, OSP_MATERIAL, count);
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
    ospSetFloat(camera, "aspect", (float)shot->image.width / (float)shot->image.height);
    ospSetFloat(camera, "apertureRadius", (float)shot->camera.aperture / 2);
    ospSetFloat(camera, "focusDistance", (float)shot->camera.focus);
    ospCommit(camera);
    return camera;
}

static OSPRenderer peer_renderer(const Shot *shot) {
    OSPRenderer renderer = ospNewRenderer("pathtracer");
    ospSetInt(renderer, "pixelSamples", (int)shot->image.samples);
    ospSetInt(renderer, "maxPathLength", (int)shot->image.max_depth);
    ospSetInt(renderer, "maxScatteringEvents", (int)shot->image.max_depth);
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

int main(int argument_count, char **arguments) {
    Device *device = bench_device(argument_count, arguments);
    require(ospInit(NULL, NULL) == OSP_NO_ERROR ||
            FAIL(&bench_error, ERROR_DEVICE, "OSPRay did not start"));
    Workload demo = demo_workload();
    Shot *shot = &demo.shot;
    shot->environment = environment_constant(vec3_all(1));
    const size_t pixels = (size_t)shot->image.width * shot->image.height;
    OSPWorld world = peer_world(&demo.scene);
    OSPCamera camera = peer_camera(shot);
    OSPRenderer renderer = peer_renderer(shot);
    OSPFrameBuffer film = ospNewFrameBuffer((int)shot->image.width, (int)shot->image.height,
                                            OSP_FB_RGBA32F, OSP_FB_COLOR);

    double ours[RUNS];
    double theirs[RUNS];
    double our_mean = 0;
    for (int run = 0; run < RUNS; run++) {
        Rendering rendering;
        require(render(device, &demo.scene, shot, (Layout){0}, (Progress){0}, &rendering,
                       &bench_error));
        ours[run] = rendering.render_seconds;
        our_mean = mean_of(rendering.color.values, pixels, 3);
        rendering_free(&rendering);
        const double start = clock_seconds();
        ospRenderFrameBlocking(film, renderer, camera, world);
        theirs[run] = clock_seconds() - start;
    }
    printf("Seconds to render the demo held still, %ux%u, %u samples:\n\n"
           "| cltrace | OSPRay " OSPRAY_VERSION " | Ratio | Mean pixels |\n|---|---|---|---|\n"
           "| %.2f | %.2f | %.2f | %.4f and %.4f |\n",
           shot->image.width, shot->image.height, shot->image.samples, median(ours, RUNS),
           median(theirs, RUNS), median(theirs, RUNS) / median(ours, RUNS), our_mean,
           mean_of(ospMapFrameBuffer(film, OSP_FB_COLOR), pixels, 4));
    scene_free(&demo.scene);
    device_close(device);
    return 0;
}
