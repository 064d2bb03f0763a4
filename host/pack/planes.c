// What is tested beside the trees: planes, and giants. A giant is a sphere or triangle so large
// that floats would tear what lies on it. Near the view, its equation loses nothing.
#include "pack/packing.h"

// In heights of the view. Below it, a ray's lift is under a pixel.
#define GIANT_SIZE 1024

static bool is_giant_near(const Packing *job, double size, double distance) {
    return size > GIANT_SIZE * job->packed->giants.view_height && fabs(distance) < size / 256;
}

static void add_giant(const Packing *job, int shape, size_t index) {
    Giants *giants = &job->packed->giants;
    if (giants->count < MOST_GIANTS)
        giants->items[giants->count++] = (Giant){(uint32_t)shape, (uint32_t)index};
}

static bool is_giant_flat(const Packing *job, Vec3 corner, Vec3 u, Vec3 v) {
    const Vec3 offset = vec3_sub(view_center(job->packed), corner);
    const double size = vec3_length(u) + vec3_length(v);
    const Vec3 area = vec3_cross(u, v);
    return vec3_length(offset) < 2 * size && vec3_length(area) > 1e-6 * size * size &&
           is_giant_near(job, size, vec3_dot(offset, vec3_unit(area)));
}

static void find_giant_triangles(const Packing *job, const MeshRun *run) {
    const Mesh *mesh = &job->scene->meshes.items[run->mesh];
    const Bounds bounds = bounds_transformed(mesh->bounds, &run->transform);
    const bool may_have = is_giant_near(job, 2 * vec3_distance(bounds.min, bounds.max), 0);
    for (size_t i = 0; may_have && i < mesh->triangle_count; i++) {
        const PlacedTriangle t = run_triangle(job, run, i);
        if (is_giant_flat(job, t.corners[0], vec3_sub(t.corners[1], t.corners[0]),
                          vec3_sub(t.corners[2], t.corners[0])))
            add_giant(job, SHAPE_TRIANGLE, run->first_triangle + i);
    }
}

bool find_giants(const Packing *job, Error *error) {
    (void)error;
    DeviceScene *packed = job->packed;
    const Bounds bounds = packed->survey.bounds;
    packed->giants = (Giants){.view_height = rough_view_height(packed)};
    if (bounds_is_empty(bounds) ||
        !is_giant_near(job, 2 * vec3_distance(bounds.min, bounds.max) * packed->placement.scale, 0))
        return true;
    // Quads come first, so that both halves of each find room.
    for (size_t i = 0; i < job->scene->quads.count; i++) {
        const Quad quad = placed_quad(job, i);
        for (size_t half = 0; half < 2 && is_giant_flat(job, quad.corner, quad.u, quad.v); half++)
            add_giant(job, SHAPE_TRIANGLE, 2 * i + half);
    }
    for (size_t i = 0; i < scene_sphere_count(job->scene); i++) {
        const Sphere sphere = placed_sphere(job, i);
        if (vec3_magnitude(sphere.velocity) == 0 &&
            is_giant_near(job, 2 * fabs(sphere.radius),
                          vec3_distance(sphere.center, view_center(packed)) - fabs(sphere.radius)))
            add_giant(job, SHAPE_SPHERE, i);
    }
    for (size_t i = 0; i < packed->plan.copied_runs; i++)
        find_giant_triangles(job, &packed->plan.runs.items[i]);
    return true;
}

static PackedPlane giant_sphere(const Packing *job, uint32_t index) {
    const Sphere sphere = placed_sphere(job, index);
    const double distance = vec3_length(sphere.center);
    const double r = sphere.radius;
    return (PackedPlane){
        narrow(vec3_scale(sphere.center, -1 / r), (r - distance) * (r + distance) / (2 * r)),
        {sphere.id, sphere.material, index},
        SHAPE_SPHERE,
        {.instance = NO_INSTANCE},
        .edges = {{.w = (float)(0.5 / r)}}};
}

static PackedPlane triangle_plane(const Packing *job, uint32_t index) {
    LeafEntry entry = {.record.instance = NO_INSTANCE};
    const PlacedTriangle triangle = describe_triangle(job, index, &entry);
    const Vec3 corner = triangle.corners[0];
    const Vec3 u = vec3_sub(triangle.corners[1], corner);
    const Vec3 v = vec3_sub(triangle.corners[2], corner);
    const Vec3 normal = vec3_unit(vec3_cross(u, v));
    const double area = vec3_length(vec3_cross(u, v));
    const Vec3 second = vec3_scale(vec3_cross(v, normal), 1 / area);
    const Vec3 third = vec3_scale(vec3_cross(normal, u), 1 / area);
    return (PackedPlane){narrow(normal, vec3_dot(normal, corner)),
                         {entry.slot.id, entry.slot.material, index},
                         SHAPE_TRIANGLE,
                         entry.record,
                         narrow(second, -vec3_dot(second, corner)),
                         narrow(third, -vec3_dot(third, corner)),
                         {narrow(u, 0), narrow(v, 0)}};
}

// For few_shapes.cl. No ray hits that of a giant, which is among the planes already.
static PackedPlane quad_plane(const Packing *job, uint32_t index) {
    const Quad quad = placed_quad(job, index);
    PackedPlane plane = triangle_plane(job, 2 * index);
    plane.edges[0].w =
        (float)(vec3_magnitude(quad.corner) + vec3_magnitude(quad.u) + vec3_magnitude(quad.v));
    plane.edges[1].w = (float)(vec3_length(widen(plane.second)) + vec3_length(widen(plane.third)));
    return is_giant(job, SHAPE_TRIANGLE, 2 * (size_t)index) ? (PackedPlane){0} : plane;
}

bool pack_planes(const Packing *job, Error *error) {
    const Scene *scene = job->scene;
    const Giants *giants = &job->packed->giants;
    const size_t count = scene->planes.count + giants->count;
    const size_t quads = job->packed->features.few_shapes ? scene->quads.count : 0;
    PackedPlane *planes =
        pack_mapped(job, SCENE_PLANES, (count + quads) * sizeof *planes, "the planes", error);
    if (!planes)
        return false;
    for (size_t i = 0; i < scene->planes.count; i++) {
        const Plane *plane = &scene->planes.items[i];
        const Vec3 point = place_point(&job->packed->placement, plane->point);
        planes[i] = (PackedPlane){narrow(plane->normal, vec3_dot(plane->normal, point)),
                                  {plane->id, plane->material, (uint32_t)i},
                                  GROUP_PLANES,
                                  {.instance = NO_INSTANCE}};
    }
    for (size_t i = 0; i < giants->count; i++)
        planes[scene->planes.count + i] =
            (giants->items[i].shape == SHAPE_SPHERE ? giant_sphere
                                                    : triangle_plane)(job, giants->items[i].index);
    for (uint32_t i = 0; i < quads; i++)
        planes[count + i] = quad_plane(job, i);
    job->packed->constants.plane_count = (uint32_t)count;
    job->packed->features.giants = giants->count > 0 || job->packed->features.meshes;
    return pack_unmap(job, SCENE_PLANES, planes, error);
}
