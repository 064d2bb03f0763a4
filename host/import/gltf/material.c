// glTF's materials and textures. Real files stray a little outside the specification's ranges, so
// values are clamped to them. Occlusion and thickness maps are not needed, as rays find both.
#include "import/gltf/reader.h"

#include <stdlib.h>

typedef struct {
    Gltf *gltf;
    Material material;
} Reading;

static bool read_image(Gltf *gltf, const JsonPlace *image, uint32_t *bitmap) {
    Model *model = gltf->model;
    const JsonPlace uri = place_member(image, "uri");
    char name[PATH_MAX];
    snprintf(name, sizeof name, "images[%zu]", image->index);
    // A file of the model's is known by its whole path, so this is not one.
    if (model_knows_bitmap(model, name, bitmap))
        return true;
    Bytes bytes = {0};
    size_t stride = 0;
    if (!uri.value)
        return gltf_view(gltf, image, "bufferView", &bytes, &stride) &&
               model_bitmap_from_bytes(model, name, bytes.data, bytes.size, bitmap);
    const bool ok =
        gltf_uri(&uri, &bytes, name) &&
        (bytes.data ? model_bitmap_from_bytes(model, name, bytes.data, bytes.size, bitmap)
                    : model_bitmap_from_file(model, model->path, span_of(name), bitmap));
    free(bytes.data);
    return ok;
}

static bool read_sampler(const JsonPlace *sampler, Texture *texture) {
    enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    size_t values[3] = {0};
    if (!field_size(sampler, "wrapS", &values[0]) || !field_size(sampler, "wrapT", &values[1]) ||
        !field_size(sampler, "magFilter", &values[2]))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        if (values[axis] == CLAMP_TO_EDGE || values[axis] == MIRRORED_REPEAT)
            texture->wrap[axis] = values[axis] == CLAMP_TO_EDGE ? TEXTURE_CLAMPS : TEXTURE_MIRRORS;
    }
    texture->is_nearest = values[2] == NEAREST;
    return true;
}

static bool read_mapping(const Gltf *gltf, const JsonPlace *use, Texture *texture) {
    GltfItem extension;
    gltf_extension(use, "KHR_texture_transform", &extension);
    size_t set = 0;
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    double angle = 0;
    if (!field_size(use, "texCoord", &set) || !field_size(&extension.place, "texCoord", &set) ||
        !field_numbers(&extension.place, "offset", ANY_NUMBER, 2, offset) ||
        !field_numbers(&extension.place, "scale", ANY_NUMBER, 2, scale) ||
        !field_number(&extension.place, "rotation", ANY_NUMBER, &angle) ||
        !field_number(use, "scale", ANY_NUMBER, &texture->strength))
        return false;
    texture->uv_set = set == 1;
    const double rows[2][3] = {{scale[0] * cos(angle), scale[1] * sin(angle), offset[0]},
                               {-scale[0] * sin(angle), scale[1] * cos(angle), offset[1]}};
    for (int i = 0; i < 6; i++)
        texture->transform[i / 3][i % 3] = rows[i / 3][i % 3];
    return set <= 1 ||
           model_warn(
               gltf->model,
               "only two sets of texture coordinates are read; the first stands in for the others");
}

static bool read_texture(Reading *reading, const JsonPlace *object, const char *key,
                         uint32_t role) {
    Gltf *gltf = reading->gltf;
    const JsonPlace use = place_member(object, key);
    GltfItem entry;
    GltfItem webp;
    GltfItem image;
    GltfItem sampler;
    if (!gltf_follow(gltf, &use, "index", "textures", &entry))
        return false;
    gltf_extension(&entry.place, "EXT_texture_webp", &webp);
    Texture texture = texture_of(0, role);
    if (!gltf_follow(gltf, webp.place.value ? &webp.place : &entry.place, "source", "images",
                     &image))
        return false;
    return !image.place.value ||
           (gltf_follow(gltf, &entry.place, "sampler", "samplers", &sampler) &&
            read_sampler(&sampler.place, &texture) && read_mapping(gltf, &use, &texture) &&
            read_image(gltf, &image.place, &texture.bitmap) &&
            model_add_texture(gltf->model, &reading->material, texture));
}

static bool read_within(const JsonPlace *object, const char *key, Range range, double *value) {
    const bool ok = field_number(object, key, (Range){-DBL_MAX, DBL_MAX}, value);
    *value = smaller(larger(*value, range.least), range.most);
    return ok;
}

static bool read_clamped(const JsonPlace *object, const char *key, double most, double *value) {
    return read_within(object, key, (Range){0, most}, value);
}

static bool read_color(const JsonPlace *object, const char *key, double most, Vec3 *color,
                       double *alpha) {
    double v[4] = {color->x, color->y, color->z, alpha ? *alpha : 1};
    if (!field_numbers(object, key, ANY_NUMBER, alpha ? 4 : 3, v))
        return false;
    *color = vec3_min(vec3_max(vec3(v[0], v[1], v[2]), vec3_all(0)), vec3_all(most));
    if (alpha)
        *alpha = smaller(larger(v[3], 0), 1);
    return true;
}

static bool read_metallic_roughness(Reading *reading, const JsonPlace *place) {
    Material *m = &reading->material;
    return read_color(place, "baseColorFactor", 1, &m->color, &m->opacity) &&
           read_clamped(place, "metallicFactor", 1, &m->metallic) &&
           read_clamped(place, "roughnessFactor", 1, &m->roughness) &&
           read_texture(reading, place, "baseColorTexture", ROLE_COLOR) &&
           read_texture(reading, place, "metallicRoughnessTexture", ROLE_METALLIC_ROUGHNESS);
}

// With an index of 0 a dielectric reflects all of its specular colour, as this model wants.
static bool read_specular_glossiness(Reading *reading, const JsonPlace *place) {
    Material *m = &reading->material;
    double glossiness = 1;
    const bool ok = read_color(place, "diffuseFactor", 1, &m->color, &m->opacity) &&
                    read_color(place, "specularFactor", 1, &m->specular_color, NULL) &&
                    read_clamped(place, "glossinessFactor", 1, &glossiness) &&
                    read_texture(reading, place, "diffuseTexture", ROLE_COLOR) &&
                    read_texture(reading, place, "specularGlossinessTexture", ROLE_SPECULAR_GLOSS);
    m->metallic = m->ior = 0;
    m->roughness = 1 - glossiness;
    return ok;
}

// Whether the parameter only shapes a lobe that the material lacks. Such a one is left at its
// default, so that the scene's fingerprint does not depend on it.
static bool is_idle(const Material *m, const MaterialParameter *p) {
    const Span name = span_of(p->gltf_extension);
    return span_is(name, "anisotropy")    ? m->anisotropy == 0
           : span_is(name, "iridescence") ? m->iridescence == 0
           : span_is(name, "dispersion")
               ? !material_disperses(m)
               : span_is(name, "diffuse_transmission") && m->diffuse_transmission == 0;
}

static bool read_parameter(Reading *reading, const JsonPlace *place, const MaterialParameter *p) {
    char name[64];
    snprintf(name, sizeof name, "KHR_materials_%s", p->gltf_extension);
    GltfItem e;
    gltf_extension(place, name, &e);
    double *values = material_values(&reading->material, p);
    const Range range = {smaller(p->range.least, 0), larger(p->range.most, p->usual)};
    if (p->count == 1 ? !read_within(&e.place, p->gltf_factor, range, values)
                      : !read_color(&e.place, p->gltf_factor, p->range.most, (Vec3 *)values, NULL))
        return false;
    if (is_idle(&reading->material, p)) {
        for (size_t i = 0; i < p->count; i++)
            values[i] = p->usual;
        return true;
    }
    return (!p->gltf_texture ||
            read_texture(reading, &e.place, p->gltf_texture, p->role_end - 1)) &&
           (p->role_end - 1 != ROLE_CLEARCOAT_ROUGHNESS ||
            read_texture(reading, &e.place, "clearcoatNormalTexture", ROLE_CLEARCOAT_NORMAL));
}

static bool read_layers(Reading *reading, const JsonPlace *place) {
    Material *m = &reading->material;
    bool ok = true;
    for (const MaterialParameter *p = material_parameters; ok && p->name; p++)
        ok = !p->gltf_extension || read_parameter(reading, place, p);
    if (m->attenuation_distance == 0)
        m->attenuation_distance = INFINITY;
    m->anisotropy_rotation = remainder(m->anisotropy_rotation, 2 * M_PI) * (180 / M_PI);
    m->iridescence_ior = larger(m->iridescence_ior, 1);
    // Such an index cannot refract.
    if (m->ior < 1)
        m->thickness = 0;
    return ok;
}

static bool read_material(Reading *reading, const JsonPlace *place) {
    Material *m = &reading->material;
    GltfItem e;
    gltf_extension(place, "KHR_materials_pbrSpecularGlossiness", &e);
    const JsonPlace core = place_member(place, "pbrMetallicRoughness");
    if (e.place.value ? !read_specular_glossiness(reading, &e.place)
                      : !read_metallic_roughness(reading, &core))
        return false;
    const char *mode = json_string_value(json_object_get(place->value, "alphaMode"));
    m->has_alpha_test = mode && span_is_among(span_of(mode), "MASK BLEND");
    if (m->has_alpha_test && span_is(span_of(mode), "MASK")) {
        m->alpha_cutoff = 0.5;
        if (!read_clamped(place, "alphaCutoff", FLT_MAX, &m->alpha_cutoff))
            return false;
    }
    m->emits_both_ways = json_is_true(json_object_get(place->value, "doubleSided"));
    m->hides_back = !m->emits_both_ways;
    gltf_extension(place, "KHR_materials_unlit", &e);
    m->is_unlit = e.place.value != NULL;
    if (m->is_unlit)
        return true;
    double strength = 1;
    gltf_extension(place, "KHR_materials_emissive_strength", &e);
    if (!read_color(place, "emissiveFactor", MAX_RADIANCE, &m->emission, NULL) ||
        !read_clamped(&e.place, "emissiveStrength", MAX_RADIANCE, &strength))
        return false;
    m->emission = vec3_min(vec3_scale(m->emission, strength), vec3_all(MAX_RADIANCE));
    return (!material_emits(m) || read_texture(reading, place, "emissiveTexture", ROLE_EMISSION)) &&
           read_texture(reading, place, "normalTexture", ROLE_NORMAL) &&
           read_layers(reading, place);
}

bool gltf_material(Gltf *gltf, const JsonPlace *primitive, bool has_colors, uint32_t *material) {
    GltfItem item;
    if (!gltf_follow(gltf, primitive, "material", "materials", &item))
        return false;
    if (!item.place.value)
        return model_default_material(gltf->model, has_colors, material);
    uint32_t *known = &gltf->materials[item.place.index];
    Reading reading = {gltf, material_default(MATERIAL_PBR)};
    const bool ok =
        *known != UINT32_MAX ||
        (read_material(&reading, &item.place) &&
         scene_add_material(gltf->model->scene, reading.material, known, gltf->root.error));
    *material = *known;
    return ok;
}
