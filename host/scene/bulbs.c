// A lamp that a file puts inside a small glowing shape stands for that shape's light.
#include "scene/scene.h"

// Of the scene's size, for the radius.
#define LARGEST_BULB 0.1
enum { MOST_PAIRS = 1 << 24 };

static double reach_around(Bounds bounds, Vec3 point) {
    const Vec3 near = vec3_min(vec3_sub(point, bounds.min), vec3_sub(bounds.max, point));
    const Vec3 far = vec3_max(vec3_sub(point, bounds.min), vec3_sub(bounds.max, point));
    return smaller(near.x, smaller(near.y, near.z)) > 0.1 * vec3_magnitude(far) ? vec3_length(far)
                                                                                : 0;
}

static double mesh_bulb(const Scene *scene, const Instance *instance, Vec3 point, double most) {
    const Mesh *mesh = &scene->meshes.items[instance->mesh];
    const Transform transform = instance_transform(instance, mesh);
    const double bound = reach_around(bounds_transformed(mesh->bounds, &transform), point);
    double radius = 0;
    for (size_t i = 0; bound > 0 && radius <= most && i < mesh->vertex_count; i++)
        radius = larger(
            radius, vec3_distance(
                        point, transform_point(&transform, mesh_vector(mesh, VERTEX_POSITION, i))));
    return radius;
}

static bool glows(const Scene *scene, uint32_t index) {
    const Material *material = index > MATERIAL_MASK ? NULL : &scene->materials.items[index];
    return material && material_emits(material) && material->transmission == 0;
}

double scene_bulb_radius(const Scene *scene, const Lamp *lamp, Bounds bounds) {
    bool may_glow = false;
    for (uint32_t i = 0; !may_glow && i < scene->materials.count; i++)
        may_glow = glows(scene, i);
    if (!may_glow || lamp->kind == LAMP_SUN ||
        (scene_sphere_count(scene) + scene->instances.count) * scene->lamps.count > MOST_PAIRS)
        return 0;
    const double most =
        scene->planes.count ? INFINITY : LARGEST_BULB * vec3_distance(bounds.min, bounds.max);
    double largest = 0;
    for (size_t i = 0; i < scene_sphere_count(scene); i++) {
        const Sphere sphere = scene_sphere(scene, i);
        const double distance = vec3_distance(sphere.center, lamp->position);
        if (distance < sphere.radius && sphere.radius <= most && glows(scene, sphere.material))
            largest = larger(largest, distance + sphere.radius);
    }
    const double most_of_mesh = LARGEST_BULB * vec3_distance(bounds.min, bounds.max);
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        const double radius = glows(scene, instance->material)
                                  ? mesh_bulb(scene, instance, lamp->position, most_of_mesh)
                                  : 0;
        largest = radius <= most_of_mesh ? larger(largest, radius) : largest;
    }
    return 1.001 * largest;
}
