// Writes an input as plain arrays in the current folder, and prints JSON that describes them, so
// that every peer is given the same scene. stage.py reads it.
//   cltrace-stage INPUT [MAP]
#include "common.h"
#include "import/import.h"
#include "pack/placement.h"
#include "scene/environment_map.h"
#include "scene/studio.h"

static void write_array(const char *name, size_t index, const void *items, size_t bytes) {
    char path[100];
    snprintf(path, sizeof path, "%s%zu", name, index);
    FILE *file = fopen(path, "wb");
    require((file && fwrite(items, 1, bytes, file) == bytes && fclose(file) == 0) ||
            FAIL(&bench_error, ERROR_OUTPUT, "cannot write %s", path));
}

static void print_vector(const char *name, Vec3 v) {
    printf("\"%s\": [%.9g, %.9g, %.9g], ", name, v.x, v.y, v.z);
}

static void print_materials(const Scene *scene) {
    static const char *const kinds[] = {"diffuse", "metal", "glass", "light", "pbr"};
    static const char *const roles[] = {
        [ROLE_COLOR] = "color", [ROLE_METALLIC_ROUGHNESS] = "metal", [ROLE_NORMAL] = "normal"};
    for (size_t i = 0; i < scene->materials.count; i++) {
        const Material *m = &scene->materials.items[i];
        printf("{\"is\": \"material\", ");
        print_vector("color", m->color);
        print_vector("emission", m->emission);
        printf("\"is_thin\": %d, ", material_transmits(m) && !material_is_solid(m));
        for (uint32_t role = 0; role < COUNT_OF(roles); role++) {
            if (roles[role] && material_texture(scene, m, role))
                printf("\"%s_map\": %u, ", roles[role], material_texture(scene, m, role)->bitmap);
        }
        printf(
            "\"kind\": \"%s\", \"roughness\": %g, \"metallic\": %g, \"ior\": %g, \"opacity\": %g, "
            "\"blends\": %d}\n",
            material_is_lambertian(m) ? "diffuse" : kinds[m->kind], m->roughness, m->metallic,
            m->ior, m->opacity, m->has_alpha_test);
    }
    for (size_t i = 0; i < scene->bitmaps.count; i++) {
        const Bitmap *bitmap = &scene->bitmaps.items[i];
        write_array("bitmap", i, bitmap->rgba, 4 * (size_t)bitmap->width * bitmap->height);
        printf("{\"is\": \"bitmap\", \"width\": %u}\n", bitmap->width);
    }
}

// A vertex is its position, normal and texture coordinates.
static void print_mesh(const Scene *scene, size_t index) {
    const Instance *instance = &scene->instances.items[index];
    const Mesh *mesh = &scene->meshes.items[instance->mesh];
    const Transform transform = instance_transform(instance, mesh);
    const Transform turn = transform_cofactors(&transform);
    const bool has_normals = mesh->attributes[VERTEX_NORMAL];
    float(*vertices)[8] = allocate(mesh->vertex_count, sizeof *vertices);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vec3_store(vertices[i], transform_point(&transform, mesh_vector(mesh, VERTEX_POSITION, i)));
        if (has_normals)
            vec3_store(vertices[i] + 3,
                       vec3_unit(transform_vector(&turn, mesh_vector(mesh, VERTEX_NORMAL, i))));
        vertices[i][6] = mesh_uv(mesh, 0, i, 0);
        vertices[i][7] = mesh_uv(mesh, 0, i, 1);
    }
    write_array("vertices", index, vertices, mesh->vertex_count * sizeof *vertices);
    write_array("faces", index, mesh->indices, 3 * sizeof(uint32_t) * mesh->triangle_count);
    printf("{\"is\": \"mesh\", \"material\": %u, \"is_smooth\": %d}\n", instance->material,
           has_normals);
    free(vertices);
}

static void write_spheres(const Scene *scene) {
    const size_t count = scene_sphere_count(scene);
    Float4 *spheres = allocate(count + 1, sizeof *spheres);
    uint32_t *materials = allocate(count + 1, sizeof *materials);
    for (size_t i = 0; i < count; i++) {
        const Sphere sphere = scene_sphere(scene, i);
        spheres[i] = narrow(sphere.center, sphere.radius);
        materials[i] = sphere.material;
    }
    write_array("spheres", 0, spheres, count * sizeof *spheres);
    write_array("sphere_materials", 0, materials, count * sizeof *materials);
    free(spheres);
    free(materials);
}

int main(int argument_count, char **arguments) {
    Scene scene = scene_empty();
    const cltrace_load_options options = load_options_unset();
    require((argument_count > 1 || FAIL(&bench_error, ERROR_ARGUMENT, "give an input")) &&
            import_file(arguments[1], &options, &scene, &bench_error));
    print_materials(&scene);
    write_spheres(&scene);
    for (size_t i = 0; i < scene.instances.count; i++)
        print_mesh(&scene, i);
    for (size_t i = 0; i < scene.quads.count; i++) {
        printf("{\"is\": \"quad\", ");
        print_vector("corner", scene.quads.items[i].corner);
        print_vector("u", scene.quads.items[i].u);
        print_vector("v", scene.quads.items[i].v);
        printf("\"material\": %u}\n", scene.quads.items[i].material);
    }
    for (size_t i = 0; i < scene.lamps.count; i++) {
        const Lamp *lamp = &scene.lamps.items[i];
        printf("{\"is\": \"%s\", ", lamp->kind == LAMP_SUN ? "sun" : "point");
        print_vector("position", lamp->position);
        print_vector("direction", lamp->direction);
        print_vector("color", lamp->color);
        printf("\"radius\": %g}\n", radians(lamp->outer));
    }
    Environment *sky = &scene.environment;
    Image studio;
    if (argument_count > 2)
        require(environment_load(arguments[2], sky, &bench_error));
    else if (sky->kind == ENVIRONMENT_STUDIO)
        require(studio_map(&studio, &bench_error) &&
                (sky->map = environment_map_create(studio, &bench_error)));
    if (sky->map) {
        const Image *map = &sky->map->image;
        write_array("sky", 0, map->values, image_value_count(map) * sizeof(float));
        printf("{\"is\": \"sky\", \"width\": %u, \"turns\": %g}\n", map->width, sky->rotate / 360);
    }
    scene_free(&scene);
    return 0;
}
