// The scene file's objects, and the named materials that they refer to.
#include "import/json/reader.h"

#include "base/text.h"

#include <stdlib.h>

// The scene's first material is the default. The named ones follow in the file's order.
enum { DEFAULT_MATERIAL = 0 };

typedef struct {
    Scene *scene;
    NameTable material_indices;
    ARRAY(const char *) material_names;
    ModelLibrary models;
    ParticleLibrary particles;
} ObjectReader;

static bool read_named_materials(ObjectReader *reader, const JsonPlace *root) {
    uint32_t index = 0;
    if (!scene_add_material(reader->scene, material_diffuse(vec3_all(0.5)), &index, root->error))
        return false;
    const JsonPlace all = place_member(root, "materials");
    if (all.value && !fields_are_object(&all))
        return false;
    for (void *member = json_object_iter(all.value); member;
         member = json_object_iter_next(all.value, member)) {
        const JsonPlace place = place_member(&all, json_object_iter_key(member));
        Material material;
        if (!read_json_material(&place, &material) ||
            !scene_add_material(reader->scene, material, &index, root->error) ||
            !ARRAY_PUSH(&reader->material_names, place.key, root->error) ||
            !name_table_set(&reader->material_indices, span_of(place.key), index, root->error))
            return false;
    }
    return ARRAY_PUSH(&reader->material_names, NULL, root->error);
}

static bool read_object_material(ObjectReader *reader, const JsonPlace *object, uint32_t *index) {
    const JsonPlace place = place_member(object, "material");
    *index = DEFAULT_MATERIAL;
    if (!place.value)
        return true;
    const char *name = json_string_value(place.value);
    if (!name) {
        Material material;
        return read_json_material(&place, &material) &&
               scene_add_material(reader->scene, material, index, place.error);
    }
    if (name_table_find(&reader->material_indices, span_of(name), index))
        return true;
    const char *nearest = nearest_word(name, reader->material_names.items);
    if (!nearest)
        return FAIL_AT(&place, "no material is named \"%.60s\"; add it under \"materials\"", name);
    return FAIL_AT(&place, "no material is named \"%.60s\"; did you mean \"%.60s\"?", name,
                   nearest);
}

static bool read_sphere(ObjectReader *reader, const JsonPlace *place) {
    Sphere sphere = {.id = (uint32_t)place->index + 1};
    if (!fields_allow(place, WORDS("type", "center", "center_end", "radius", "material", "name")) ||
        !fields_require(place, WORDS("center", "radius")) ||
        !field_vec3(place, "center", COORDINATES, &sphere.center) ||
        !field_number(place, "radius", COORDINATES, &sphere.radius))
        return false;
    if (fabs(sphere.radius) < MIN_RADIUS)
        return FAIL_AT(place, "the radius is zero; give the sphere a size or remove it");
    Vec3 end = sphere.center;
    if (!field_vec3(place, "center_end", COORDINATES, &end))
        return false;
    sphere.velocity = vec3_sub(end, sphere.center);
    return read_object_material(reader, place, &sphere.material) &&
           ARRAY_PUSH(&reader->scene->spheres, sphere, place->error);
}

static bool read_plane(ObjectReader *reader, const JsonPlace *place) {
    Plane plane = {.id = (uint32_t)place->index + 1};
    return fields_allow(place, WORDS("type", "point", "normal", "material", "name")) &&
           fields_require(place, WORDS("point", "normal")) &&
           field_vec3(place, "point", COORDINATES, &plane.point) &&
           field_direction(place, "normal", &plane.normal) &&
           read_object_material(reader, place, &plane.material) &&
           ARRAY_PUSH(&reader->scene->planes, plane, place->error);
}

static bool read_quad(ObjectReader *reader, const JsonPlace *place) {
    Quad quad = {.id = (uint32_t)place->index + 1};
    if (!fields_allow(place, WORDS("type", "corner", "u", "v", "material", "name")) ||
        !fields_require(place, WORDS("corner", "u", "v")) ||
        !field_vec3(place, "corner", COORDINATES, &quad.corner) ||
        !field_vec3(place, "u", COORDINATES, &quad.u) ||
        !field_vec3(place, "v", COORDINATES, &quad.v))
        return false;
    if (vec3_length(vec3_cross(quad.u, quad.v)) == 0)
        return FAIL_AT(place, "it has no area; give \"u\" and \"v\" different directions");
    return read_object_material(reader, place, &quad.material) &&
           ARRAY_PUSH(&reader->scene->quads, quad, place->error);
}

static bool read_cylinder(ObjectReader *reader, const JsonPlace *place) {
    Cylinder cylinder = {.id = (uint32_t)place->index + 1};
    Vec3 end = {0};
    if (!fields_allow(place, WORDS("type", "from", "to", "radius", "material", "name")) ||
        !fields_require(place, WORDS("from", "to", "radius")) ||
        !field_vec3(place, "from", COORDINATES, &cylinder.start) ||
        !field_vec3(place, "to", COORDINATES, &end) ||
        !field_number(place, "radius", LENGTHS, &cylinder.radius))
        return false;
    cylinder.axis = vec3_sub(end, cylinder.start);
    if (vec3_length(cylinder.axis) < MIN_RADIUS)
        return FAIL_AT(place, "it has no length; move \"from\" or \"to\"");
    return read_object_material(reader, place, &cylinder.material) &&
           ARRAY_PUSH(&reader->scene->cylinders, cylinder, place->error);
}

static bool read_model(ObjectReader *reader, const JsonPlace *place) {
    uint32_t material = 0;
    return read_object_material(reader, place, &material) &&
           read_json_model(&reader->models, place, material == DEFAULT_MATERIAL ? NULL : &material,
                           reader->scene);
}

static bool read_particles(ObjectReader *reader, const JsonPlace *place) {
    uint32_t material = 0;
    return read_object_material(reader, place, &material) &&
           read_json_particles(&reader->particles, place,
                               material == DEFAULT_MATERIAL ? NULL : &material, reader->scene);
}

// With no name of its own, it goes by its file or its type.
static bool name_object(Scene *scene, const JsonPlace *object) {
    JsonPlace name = place_member(object, "name");
    if (name.value && !json_is_string(name.value))
        return FAIL_AT(&name, "expected a name in quotes");
    if (!name.value)
        name = place_member(object, json_object_get(object->value, "file") ? "file" : "type");
    return scene_name_object(scene, (uint32_t)object->index + 1, json_string_value(name.value),
                             object->error);
}

static bool read_object_list(ObjectReader *reader, const JsonPlace *root) {
    static bool (*const readers[])(ObjectReader *, const JsonPlace *) = {
        read_sphere, read_plane, read_quad, read_cylinder, read_model, read_particles};
    const JsonPlace objects = place_member(root, "objects");
    if (!fields_are_list(&objects))
        return false;
    for (size_t i = 0; i < json_array_size(objects.value); i++) {
        const JsonPlace place = place_element(&objects, i);
        int type = 0;
        if (!field_type(&place, WORDS("sphere", "plane", "quad", "cylinder", "model", "particles"),
                        &type) ||
            !readers[type](reader, &place) || !name_object(reader->scene, &place))
            return false;
    }
    return true;
}

bool read_json_objects(const JsonPlace *root, const cltrace_load_options *options, Scene *scene) {
    ObjectReader reader = {.scene = scene, .models = {options}, .particles = {options}};
    const bool ok = read_named_materials(&reader, root) && read_object_list(&reader, root) &&
                    place_json_models(&reader.models, root, scene);
    name_table_free(&reader.material_indices);
    free(reader.material_names.items);
    model_library_free(&reader.models);
    particle_library_free(&reader.particles);
    return ok;
}
