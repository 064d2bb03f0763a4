#include "import/3mf/parts.h"

#include "import/3mf/resources.h"

#include <stdlib.h>

typedef struct {
    Document *document;
    uint32_t part;
    Resource *object;       // the one that is open, or NULL
    bool is_in_hiding_flag; // of Cura's
    bool *is_listed;        // for each part of the package
    ARRAY(uint32_t) listed; // the parts to read
} PartReader;

static bool list_part(PartReader *reader, const Xml *xml, const char *path, uint32_t *index) {
    const Package *package = &reader->document->package;
    const PackagePart *part = package_find(package, path);
    if (!part)
        return FAIL_IN_XML(xml, "the part %.200s is missing from the package", path);
    *index = (uint32_t)(part - package->parts.items);
    const bool was_listed = reader->is_listed[*index];
    reader->is_listed[*index] = true;
    return was_listed || ARRAY_PUSH(&reader->listed, *index, reader->document->model->error);
}

static bool read_reference(PartReader *reader, const Xml *xml, Reference *reference) {
    const char *path = xml_attribute(xml, "path");
    reference->part = reader->part;
    return attribute_index(xml, "objectid", IS_REQUIRED, &reference->id) &&
           attribute_transform(xml, &reference->transform) &&
           (!path || !path[0] || list_part(reader, xml, path, &reference->part));
}

static void read_unit(const PartReader *reader, const Xml *xml) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
                 {"inch", 0.0254}, {"foot", 0.3048},     {"meter", 1},
                 {"", 1e-3}};
    const Span name = attribute_text(xml, "unit");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (span_is(name, units[i].name))
            reader->document->model->scene->unit = units[i].metres;
    }
}

static bool start_object(PartReader *reader, const Xml *xml) {
    Resource *object = reader->object =
        add_resource(reader->document, xml, reader->part, RESOURCE_OBJECT);
    if (!object)
        return false;
    const char *name = xml_attribute(xml, "name");
    object->name = strndup(name ? name : "", 255);
    object->is_hidden = span_is(attribute_text(xml, "type"), "other");
    return (object->name || FAIL_NO_MEMORY(reader->document->model->error)) &&
           attribute_index(xml, "pid", IS_OPTIONAL, &object->group) &&
           attribute_index(xml, "pindex", IS_OPTIONAL, &object->property);
}

static bool read_vertex(const PartReader *reader, const Xml *xml) {
    Vec3 position;
    return attribute_number(xml, "x", IS_REQUIRED, &position.x) &&
           attribute_number(xml, "y", IS_REQUIRED, &position.y) &&
           attribute_number(xml, "z", IS_REQUIRED, &position.z) &&
           ARRAY_PUSH(&reader->object->vertices, position, reader->document->model->error);
}

static bool keep_paint(Document *document, const Xml *xml, uint32_t *start) {
    const char *text = xml_attribute(xml, "paint_color");
    text = text ? text : xml_attribute(xml, "mmu_segmentation");
    *start = NO_INDEX;
    if (!text || !text[0] || document->slicer.filaments.count == 0)
        return true;
    *start = (uint32_t)document->paint.count;
    bool ok =
        document->paint.count < NO_INDEX || FAIL_IN_XML(xml, "the paint is past the limit of 4 GB");
    for (size_t i = 0; ok && (i == 0 || text[i - 1]); i++)
        ok = ARRAY_PUSH(&document->paint, text[i], document->model->error);
    return ok;
}

static bool read_facet(const PartReader *reader, const Xml *xml) {
    static const char *const names[3][2] = {{"v1", "p1"}, {"v2", "p2"}, {"v3", "p3"}};
    Resource *object = reader->object;
    Facet facet = {.group = object->group};
    for (size_t i = 0; i < 3; i++) {
        facet.properties[i] = i == 0 ? object->property : facet.properties[0];
        if (!attribute_index(xml, names[i][0], IS_REQUIRED, &facet.vertices[i]) ||
            !attribute_index(xml, names[i][1], IS_OPTIONAL, &facet.properties[i]))
            return false;
        if (facet.vertices[i] >= object->vertices.count)
            return FAIL_IN_XML(xml, "the triangle has the vertex %u, and %zu come before it",
                               facet.vertices[i], object->vertices.count);
    }
    return attribute_index(xml, "pid", IS_OPTIONAL, &facet.group) &&
           keep_paint(reader->document, xml, &facet.paint) &&
           ARRAY_PUSH(&object->facets, facet, reader->document->model->error);
}

static void note_unread_feature(Document *document, Span element) {
    static const char *const features[][2] = {
        {"beamlattice", "beam lattices"},
        {"booleanshape", "boolean operations"},
        {"displacementmesh", "displacement maps"},
        {"levelset", "level sets"},
        {"pbspeculardisplayproperties pbspeculartexturedisplayproperties "
         "pbmetallictexturedisplayproperties translucentdisplayproperties",
         "specular, textured and translucent display properties"}};
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (span_is_among(element, features[i][0]))
            document->unread_feature = features[i][1];
    }
}

static bool start_in_object(PartReader *reader, const Xml *xml, Span element) {
    Reference component;
    if (span_is(element, "component") || span_is(element, "booleanshape"))
        return read_reference(reader, xml, &component) &&
               ARRAY_PUSH(&reader->object->components, component, reader->document->model->error);
    const Span flag = span_is(element, "setting")
                          ? attribute_text(xml, "key")
                          : span_after(attribute_text(xml, "name"), "cura:");
    reader->is_in_hiding_flag =
        span_is_among(flag, "anti_overhang_mesh cutting_mesh infill_mesh support_mesh");
    return true;
}

static bool start_element(void *context, const Xml *xml, const char *name) {
    PartReader *reader = context;
    Document *document = reader->document;
    const Span element = span_of(name);
    if (reader->object && span_is(element, "vertex"))
        return read_vertex(reader, xml);
    if (reader->object && span_is(element, "triangle"))
        return read_facet(reader, xml);
    note_unread_feature(document, element);
    if (reader->object)
        return start_in_object(reader, xml, element);
    if (span_is(element, "object"))
        return start_object(reader, xml);
    Reference item;
    if (span_is(element, "item") && reader->part == document->root)
        return read_reference(reader, xml, &item) &&
               ARRAY_PUSH(&document->items, item, document->model->error);
    if (span_is(element, "model") && reader->part == document->root)
        read_unit(reader, xml);
    return read_property_element(document, xml, reader->part, element);
}

static bool read_text(void *context, const Xml *xml, const char *element, Span text) {
    (void)xml, (void)element;
    PartReader *reader = context;
    if (reader->object && reader->is_in_hiding_flag)
        reader->object->is_hidden |= span_is(text, "True");
    reader->is_in_hiding_flag = false;
    return true;
}

static bool end_element(void *context, const Xml *xml, const char *element) {
    (void)xml;
    PartReader *reader = context;
    reader->object = span_is(span_of(element), "object") ? NULL : reader->object;
    return true;
}

static bool read_relationship(void *context, const Xml *xml, const char *element) {
    (void)element;
    PartReader *reader = context;
    const char *target = xml_attribute(xml, "Target");
    return reader->listed.count > 0 || !target ||
           !span_ends_with(attribute_text(xml, "Type"), "/3dmodel") ||
           list_part(reader, xml, target, &reader->document->root);
}

static bool list_root(PartReader *reader) {
    Document *document = reader->document;
    Error *error = document->model->error;
    const PackagePart *links = package_find(&document->package, "_rels/.rels");
    if (links && !xml_parse(links->bytes, links->name,
                            (XmlHandlers){read_relationship, .context = reader}, error))
        return false;
    // Files that a script has zipped may lack the links.
    const char *usual = "3D/3dmodel.model";
    return reader->listed.count > 0 ||
           (package_find(&document->package, usual)
                ? list_part(reader, NULL, usual, &document->root)
                : FAIL(error, ERROR_INPUT, "%s: the zip file holds no 3MF model",
                       document->model->path));
}

bool document_read(Document *document, Model *model) {
    *document = (Document){model};
    if (!package_open(&document->package, model->path, model->error) ||
        !slicer_read(&document->slicer, &document->package, model))
        return false;
    PartReader reader = {document,
                         .is_listed = calloc(document->package.parts.count + 1, sizeof(bool))};
    bool ok = reader.is_listed ? list_root(&reader) : FAIL_NO_MEMORY(model->error);
    for (size_t i = 0; ok && i < reader.listed.count; i++) {
        reader.part = reader.listed.items[i];
        const PackagePart *part = &document->package.parts.items[reader.part];
        ok = xml_parse(part->bytes, part->name,
                       (XmlHandlers){start_element, read_text, end_element, &reader}, model->error);
    }
    free(reader.is_listed);
    free(reader.listed.items);
    return ok;
}

void document_free(Document *document) {
    for (size_t i = 0; i < document->resources.count; i++) {
        const Resource *resource = &document->resources.items[i];
        void *const blocks[] = {resource->name,         resource->vertices.items,
                                resource->facets.items, resource->components.items,
                                resource->pieces.items, resource->properties.items,
                                resource->picks.items,  resource->bitmap.rgba};
        for (size_t b = 0; b < COUNT_OF(blocks); b++)
            free(blocks[b]);
    }
    free(document->resources.items);
    free(document->items.items);
    free(document->paint.items);
    name_table_free(&document->resource_by_key);
    slicer_free(&document->slicer);
    package_close(&document->package);
}
