#include "embree_scene.h"

#include "base/text.h"
#include "common.h"
#include "pack/placement.h"
#include "reference/scatter.h"

static const struct {
    const char *config;
    enum RTCBuildQuality quality;
} settings[EMBREE_SETTINGS] = {
    {"", RTC_BUILD_QUALITY_MEDIUM},
    {"", RTC_BUILD_QUALITY_HIGH},
    {"frequency_level=simd512,", RTC_BUILD_QUALITY_HIGH},
};

static void attach(RTCScene scene, RTCGeometry geometry) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

static RTCGeometry spheres_of(RTCDevice device, const Scene *scene) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_SPHERE_POINT);
    const size_t count = scene_sphere_count(scene);
    Float4 *points = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4,
                                             sizeof *points, count);
    for (size_t i = 0; i < count; i++)
        points[i] = narrow(scene_sphere(scene, i).center, scene_sphere(scene, i).radius);
    return geometry;
}

// The instances as one mesh, which Embree traces fastest.
static RTCGeometry triangles_of(RTCDevice device, const Scene *scene, const Instance *instances,
                                size_t count) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    size_t vertex_count = 0;
    size_t triangle_count = 0;
    for (size_t i = 0; i < count; i++) {
        vertex_count += scene->meshes.items[instances[i].mesh].vertex_count;
        triangle_count += scene->meshes.items[instances[i].mesh].triangle_count;
    }
    Float4 *points = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                             sizeof *points, vertex_count);
    uint32_t *indices = rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof *indices, triangle_count);
    uint32_t first = 0;
    for (size_t i = 0; i < count; i++) {
        const Mesh *mesh = &scene->meshes.items[instances[i].mesh];
        const Transform transform = instance_transform(&instances[i], mesh);
        for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++)
            *indices++ = first + mesh->indices[corner];
        for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
            points[first++] =
                narrow(transform_point(&transform, mesh_vector(mesh, VERTEX_POSITION, vertex)), 0);
    }
    return geometry;
}

static void attach_instances(const Embree *embree, const Scene *scene, int setting) {
    RTCScene mesh = rtcNewScene(embree->device);
    rtcSetSceneBuildQuality(mesh, settings[setting].quality);
    attach(mesh, triangles_of(embree->device, scene, &(Instance){transform_identity()}, 1));
    rtcCommitScene(mesh);
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Transform *t = &scene->instances.items[i].transform;
        const Float4 columns[] = {narrow(t->x, 0), narrow(t->y, 0), narrow(t->z, 0),
                                  narrow(t->shift, 1)};
        RTCGeometry instance = rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(instance, mesh);
        rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, columns);
        attach(embree->scene, instance);
    }
    rtcReleaseScene(mesh);
}

Embree embree_create(const Workload *workload, int setting, const char *isa) {
    const Scene *scene = &workload->scene;
    char config[100] = "";
    text_append(config, sizeof config, "%s%s", settings[setting].config, isa);
    Embree embree = {rtcNewDevice(config)};
    embree.scene = rtcNewScene(embree.device);
    rtcSetSceneBuildQuality(embree.scene, settings[setting].quality);
    if (workload->is_instanced)
        attach_instances(&embree, scene, setting);
    else if (scene->instances.count)
        attach(embree.scene,
               triangles_of(embree.device, scene, scene->instances.items, scene->instances.count));
    else
        attach(embree.scene, spheres_of(embree.device, scene));
    const double start = clock_seconds();
    rtcCommitScene(embree.scene);
    embree.build_seconds = clock_seconds() - start;
    return embree;
}

void embree_free(Embree *embree) {
    rtcReleaseScene(embree->scene);
    rtcReleaseDevice(embree->device);
}

// Returns false if the ray leaves the scene.
static bool bounce(const Embree *embree, const Workload *workload, Random *random, Ray *ray) {
    struct RTCRayHit query = embree_query(ray->origin, ray->direction);
    rtcIntersect1(embree->scene, &query, NULL);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID)
        return false;
    Vec3 normal = vec3(query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z);
    if (workload->is_instanced)
        normal = transform_vector(&workload->scene.instances.items[query.hit.instID[0]].transform,
                                  normal);
    normal = vec3_scale(vec3_unit(normal), vec3_dot(normal, ray->direction) < 0 ? 1 : -1);
    ray->origin =
        vec3_step(vec3_step(ray->origin, ray->direction, query.ray.tfar), normal, workload->lift);
    const Material diffuse = material_diffuse(vec3_all(1));
    reference_scatter(&diffuse, NULL, &(ReferenceHit){.normal = normal}, normal, random,
                      &ray->direction);
    return true;
}

Rays embree_rays(const Embree *embree, const Workload *workload, uint32_t width, uint32_t height,
                 int bounces) {
    const uint32_t side = bounces ? 1 : 4;
    Shot shot = workload->shot;
    shot.settings.width = width;
    shot.settings.height = height;
    Random random = {2};
    Rays rays = {0};
    for (uint32_t i = 0; i < width * height; i++) {
        const uint32_t square = i / (side * side);
        const uint32_t column = square % (width / side) * side + i % side;
        const uint32_t row = square / (width / side) * side + i / side % side;
        const double x = column + random_unit(&random);
        Ray ray = reference_camera_ray(&shot, x, row + random_unit(&random), 0, 0, 0);
        for (int left = bounces; left >= 0; left--) {
            ray.direction = vec3_unit(ray.direction);
            require(ARRAY_PUSH(&rays, ray, &bench_error));
            if (!bounce(embree, workload, &random, &ray))
                break;
        }
    }
    return rays;
}

RayArrays ray_arrays(Rays rays) {
    const size_t count = rays.count / 16 * 16;
    const RayArrays arrays = {count, allocate(count, sizeof *arrays.origins),
                              allocate(count, sizeof *arrays.directions)};
    for (size_t i = 0; i < count; i++) {
        vec3_store(arrays.origins[i], rays.items[i].origin);
        vec3_store(arrays.directions[i], rays.items[i].direction);
    }
    free(rays.items);
    return arrays;
}
