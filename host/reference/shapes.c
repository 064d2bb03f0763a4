#include "reference/shapes.h"

// Hits this close to a ray's origin are the surface that it left.
static double epsilon(const Ray *ray, double size) {
    return (1e-9 * size + 1e-13 * vec3_magnitude(ray->origin)) / vec3_length(ray->direction);
}

// The candidate comes with its outward normal.
static void keep_closer(ReferenceHit *closest, const Ray *ray, ReferenceHit candidate) {
    candidate.is_front = vec3_dot(ray->direction, candidate.normal) < 0;
    if (!candidate.is_front)
        candidate.normal = vec3_scale(candidate.normal, -1);
    candidate.hit.box_tests = closest->hit.box_tests;
    candidate.hit.sphere_tests = closest->hit.sphere_tests;
    const bool wins_tie = candidate.is_front != closest->is_front
                              ? candidate.is_front
                              : candidate.hit.id < closest->hit.id;
    const bool is_tie =
        fabs(candidate.hit.distance - closest->hit.distance) <= 1e-12 * candidate.hit.distance;
    if (is_tie ? wins_tie : candidate.hit.distance < closest->hit.distance)
        *closest = candidate;
}

void reference_hit_sphere(const Sphere *sphere, const Ray *ray, ReferenceHit *closest) {
    closest->hit.sphere_tests++;
    const Vec3 center = sphere_center_at(sphere, ray->time);
    const Vec3 m = vec3_sub(ray->origin, center);
    const double a = vec3_dot(ray->direction, ray->direction);
    const double b = 2 * vec3_dot(m, ray->direction);
    const double c = vec3_dot(m, m) - sphere->radius * sphere->radius;
    const double discriminant = b * b - 4 * a * c;
    if (discriminant < 0)
        return;
    const double least = epsilon(ray, fabs(sphere->radius));
    double t = (-b - sqrt(discriminant)) / (2 * a);
    if (t <= least)
        t = (-b + sqrt(discriminant)) / (2 * a);
    if (t <= least)
        return;
    const Vec3 normal = vec3_unit(vec3_scale(vec3_step(m, ray->direction, t), 1 / sphere->radius));
    keep_closer(closest, ray,
                (ReferenceHit){{t, sphere->id},
                               vec3_step(center, normal, sphere->radius),
                               normal,
                               .material = sphere->material,
                               .shape_size = fabs(sphere->radius)});
}

// The id is 0 for a miss.
static ReferenceHit hit_on_plane(const Plane *plane, const Ray *ray) {
    const double height = vec3_dot(plane->normal, vec3_sub(ray->origin, plane->point));
    const double t = -height / vec3_dot(plane->normal, ray->direction);
    const double size = vec3_magnitude(ray->origin) + vec3_magnitude(plane->point);
    if (!(t > 0) || !isfinite(t) || fabs(height) <= 1e-14 * size)
        return (ReferenceHit){0};
    Vec3 point = vec3_step(ray->origin, ray->direction, t);
    point = vec3_step(point, plane->normal, vec3_dot(plane->normal, vec3_sub(plane->point, point)));
    return (ReferenceHit){{t, plane->id}, point, plane->normal, .material = plane->material};
}

void reference_hit_plane(const Plane *plane, const Ray *ray, ReferenceHit *closest) {
    const ReferenceHit candidate = hit_on_plane(plane, ray);
    if (candidate.hit.id)
        keep_closer(closest, ray, candidate);
}

void reference_hit_flat(const Quad *flat, bool is_triangle, const Ray *ray, ReferenceHit *closest) {
    const Vec3 area = vec3_cross(flat->u, flat->v);
    ReferenceHit candidate =
        hit_on_plane(&(Plane){flat->corner, vec3_unit(area), flat->material, flat->id}, ray);
    const Vec3 offset = vec3_sub(candidate.point, flat->corner);
    const double u = vec3_dot(vec3_cross(offset, flat->v), area) / vec3_dot(area, area);
    const double v = vec3_dot(vec3_cross(flat->u, offset), area) / vec3_dot(area, area);
    candidate.shape_size = vec3_length(flat->u) + vec3_length(flat->v);
    // The slack closes the seam between two triangles.
    if (candidate.hit.id && smaller(u, v) >= -1e-12 &&
        (is_triangle ? u + v : larger(u, v)) <= 1 + 1e-12)
        keep_closer(closest, ray, candidate);
}

// A zero component gives infinities, or a NaN that fails both comparisons and narrows nothing.
bool reference_hit_box(Bounds box, const Ray *ray, double limit) {
    double near = 0;
    double far = limit;
    for (int axis = 0; axis < 3; axis++) {
        const double reciprocal = 1 / vec3_axis(ray->direction, axis);
        const double to_min =
            (vec3_axis(box.min, axis) - vec3_axis(ray->origin, axis)) * reciprocal;
        const double to_max =
            (vec3_axis(box.max, axis) - vec3_axis(ray->origin, axis)) * reciprocal;
        near = larger(reciprocal < 0 ? to_max : to_min, near);
        far = smaller(reciprocal < 0 ? to_min : to_max, far);
        // The slack keeps a sphere that ties with the closest hit where it touches its box.
        if (near > far * (1 + 1e-9))
            return false;
    }
    return true;
}

void reference_hit_cylinder(const Cylinder *cylinder, const Ray *ray, ReferenceHit *closest) {
    const Vec3 axis = vec3_unit(cylinder->axis);
    const Vec3 offset = vec3_sub(ray->origin, cylinder->start);
    const Vec3 m = vec3_cross(offset, axis);
    const Vec3 d = vec3_cross(ray->direction, axis);
    const double a = vec3_dot(d, d);
    const double b = 2 * vec3_dot(m, d);
    const double discriminant =
        b * b - 4 * a * (vec3_dot(m, m) - cylinder->radius * cylinder->radius);
    for (int sign = -1; sign <= 1 && discriminant >= 0; sign += 2) {
        const double t = (-b + sign * sqrt(discriminant)) / (2 * a);
        const Vec3 point = vec3_step(offset, ray->direction, t);
        const double along = vec3_dot(point, axis);
        if (!(t > 1e3 * epsilon(ray, cylinder->radius)) || along < 0 ||
            along > vec3_length(cylinder->axis))
            continue;
        const Vec3 normal = vec3_unit(vec3_step(point, axis, -along));
        keep_closer(closest, ray,
                    (ReferenceHit){{t, cylinder->id},
                                   vec3_step(vec3_step(cylinder->start, axis, along), normal,
                                             cylinder->radius),
                                   normal,
                                   .material = cylinder->material,
                                   .shape_size = vec3_length(cylinder->axis)});
    }
}
