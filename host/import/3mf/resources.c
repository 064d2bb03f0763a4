#include "import/3mf/resources.h"

#include <stdio.h>

enum { KEY_SIZE = 32 };

static Span resource_key(uint32_t part, uint32_t id, char key[KEY_SIZE]) {
    snprintf(key, KEY_SIZE, "%u in %u", id, part);
    return span_of(key);
}

Resource *find_resource(const Document *document, uint32_t part, uint32_t id) {
    char key[KEY_SIZE];
    uint32_t index = 0;
    return id != NO_INDEX &&
                   name_table_find(&document->resource_by_key, resource_key(part, id, key), &index)
               ? &document->resources.items[index]
               : NULL;
}

Resource *add_resource(Document *document, const Xml *xml, uint32_t part, ResourceKind kind) {
    enum { MOST_RESOURCES = 1000000 };
    Error *error = document->model->error;
    Resource resource = {kind,
                         part,
                         .group = NO_INDEX,
                         .source = NO_INDEX,
                         .finishes = NO_INDEX,
                         .material = NO_INDEX};
    const size_t index = document->resources.count;
    char key[KEY_SIZE];
    const bool ok =
        (index < MOST_RESOURCES ||
         FAIL_IN_XML(xml, "there are more than the limit of %d resources", MOST_RESOURCES)) &&
        attribute_index(xml, "id", IS_REQUIRED, &resource.id) &&
        attribute_index(xml, "displaypropertiesid", IS_OPTIONAL, &resource.finishes) &&
        name_table_set(&document->resource_by_key, resource_key(part, resource.id, key), index,
                       error) &&
        ARRAY_PUSH(&document->resources, resource, error);
    return ok ? &document->resources.items[index] : NULL;
}

static bool read_texture(const Document *document, const Xml *xml, Resource *resource) {
    const char *path = xml_attribute(xml, "path");
    resource->file = path ? package_find(&document->package, path) : NULL;
    resource->texture = texture_of(0, ROLE_COLOR);
    resource->texture.is_nearest = span_is(attribute_text(xml, "filter"), "nearest");
    for (int axis = 0; axis < 2; axis++) {
        const Span style = attribute_text(xml, axis ? "tilestylev" : "tilestyleu");
        resource->has_border[axis] = span_is(style, "none");
        resource->texture.wrap[axis] = span_is(style, "mirror")             ? TEXTURE_MIRRORS
                                       : span_is_among(style, "clamp none") ? TEXTURE_CLAMPS
                                                                            : TEXTURE_REPEATS;
    }
    return resource->file ||
           model_warn(document->model, "a texture is left out: %.200s is missing from the package",
                      path ? path : "its path");
}

static bool read_layers(const Xml *xml, const char *list, Resource *group) {
    uint32_t layers[MOST_LAYERS + 1];
    size_t count = 0;
    if (!attribute_indices(xml, list, COUNT_OF(layers), layers, &count))
        return false;
    if (count == 0 || count > MOST_LAYERS)
        return FAIL_IN_XML(xml, "%s needs 1 to %d entries", list, MOST_LAYERS);
    memcpy(group->layers, layers, count * sizeof *layers);
    group->layer_count = count;
    Span methods = attribute_text(xml, "blendmethods");
    for (size_t i = 1; i < count; i++)
        group->multiplies[i] = span_is(span_next_word(&methods), "multiply");
    return true;
}

static bool read_color(const Xml *xml, const char *name, Rgba *color) {
    const Span text = attribute_text(xml, name);
    *color = (Rgba){vec3_all(0.5), 1};
    return text.length == 0 || parse_color(text, color) ||
           FAIL_IN_XML(xml, "expected a colour as #RRGGBB, but found \"%.*s\"", SPAN_ARGS(text));
}

static bool mix_materials(const Document *document, const Xml *xml, const Resource *group,
                          Rgba *color) {
    const Resource *bases = find_resource(document, group->part, group->source);
    double shares[MOST_LAYERS] = {0};
    size_t count = 0;
    if (!attribute_numbers(xml, "values", group->layer_count, shares, &count))
        return false;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += shares[i] = larger(shares[i], 0);
    for (size_t i = 0; i < group->layer_count; i++) {
        if (!bases || group->layers[i] >= bases->properties.count)
            return FAIL_IN_XML(xml, "it mixes a material that is not defined before it");
        const Rgba *base = &bases->properties.items[group->layers[i]].color;
        const double share = sum > 0 ? shares[i] / sum : 1 / (double)group->layer_count;
        *color =
            (Rgba){vec3_step(color->rgb, base->rgb, share), color->alpha + share * base->alpha};
    }
    return true;
}

static bool read_multi(const Document *document, const Xml *xml, Resource *group) {
    uint32_t indices[MOST_LAYERS] = {0};
    bool ok = attribute_indices(xml, "pindices", group->layer_count, indices, &(size_t){0});
    for (size_t i = 0; ok && i < group->layer_count; i++)
        ok = ARRAY_PUSH(&group->picks, indices[i], document->model->error);
    return ok;
}

static bool read_property(const Document *document, const Xml *xml, Span element, Resource *group) {
    Property property = {.roughness = 1, .material = NO_INDEX};
    bool ok = true;
    if (span_is(element, "multi"))
        return group->kind != RESOURCE_LAYERS || read_multi(document, xml, group);
    if (span_is(element, "base") || span_is(element, "color"))
        ok = read_color(xml, span_is(element, "base") ? "displaycolor" : "color", &property.color);
    else if (span_is(element, "composite"))
        ok = mix_materials(document, xml, group, &property.color);
    else if (span_is(element, "tex2coord"))
        ok = attribute_number(xml, "u", IS_REQUIRED, &property.uv[0]) &&
             attribute_number(xml, "v", IS_REQUIRED, &property.uv[1]);
    else if (span_is(element, "pbmetallic"))
        ok = attribute_number(xml, "metallicness", IS_OPTIONAL, &property.metallic) &&
             attribute_number(xml, "roughness", IS_OPTIONAL, &property.roughness);
    else
        return true;
    // 3MF's v runs upward.
    property.uv[1] = 1 - property.uv[1];
    return ok && ARRAY_PUSH(&group->properties, property, document->model->error);
}

bool read_property_element(Document *document, const Xml *xml, uint32_t part, Span element) {
    static const struct {
        const char *element;
        ResourceKind kind;
        const char *source, *layers; // attributes
    } kinds[] = {{"basematerials", RESOURCE_MATERIALS},
                 {"compositematerials", RESOURCE_MATERIALS, "matid", "matindices"},
                 {"colorgroup", RESOURCE_COLORS},
                 {"texture2d", RESOURCE_TEXTURE},
                 {"texture2dgroup", RESOURCE_COORDINATES, "texid"},
                 {"multiproperties", RESOURCE_LAYERS, NULL, "pids"},
                 {"pbmetallicdisplayproperties", RESOURCE_FINISHES}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!span_is(element, kinds[i].element))
            continue;
        Resource *added = add_resource(document, xml, part, kinds[i].kind);
        return added &&
               (!kinds[i].source ||
                attribute_index(xml, kinds[i].source, IS_REQUIRED, &added->source)) &&
               (!kinds[i].layers || read_layers(xml, kinds[i].layers, added)) &&
               (added->kind != RESOURCE_TEXTURE || read_texture(document, xml, added));
    }
    const size_t count = document->resources.count;
    return count == 0 ||
           read_property(document, xml, element, &document->resources.items[count - 1]);
}
