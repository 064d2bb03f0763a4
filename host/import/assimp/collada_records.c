#include "import/assimp/collada_records.h"

#include "import/common/xml.h"

#include <math.h>
#include <stdlib.h>

void collada_extras_free(ColladaExtras *extras) {
    free(extras->cameras.items);
    free(extras->camera_uses.items);
    free(extras->morphs.items);
    *extras = (ColladaExtras){0};
}

#ifdef HAVE_EXPAT

typedef struct {
    ColladaExtras *extras;
    Error *error;
    ARRAY(ColladaName) open_nodes;
    ColladaName controller;
    bool is_in_camera, is_in_light, is_in_morph;
    size_t open_animations;
} Scan;

// Of a reference, without its "#".
static ColladaName name_in(const Xml *xml, const char *attribute) {
    const char *value = xml_attribute(xml, attribute);
    ColladaName name = {""};
    if (value)
        text_append(name.text, sizeof name.text, "%s", value + (value[0] == '#'));
    return name;
}

static void note_depth(Scan *scan, Span name, bool is_entering) {
    if (span_is(name, "camera"))
        scan->is_in_camera = is_entering;
    if (span_is(name, "light"))
        scan->is_in_light = is_entering;
    if (span_is(name, "morph"))
        scan->is_in_morph = is_entering;
    if (span_is(name, "animation"))
        scan->open_animations = is_entering ? scan->open_animations + 1 : scan->open_animations - 1;
}

static bool start_element(void *context, const Xml *xml, const char *element) {
    Scan *scan = context;
    ColladaExtras *extras = scan->extras;
    const Span name = span_of(element);
    note_depth(scan, name, true);
    extras->states_unit |= span_is(name, "unit");
    extras->has_animations |= span_is(name, "channel");
    extras->has_clips |= span_is(name, "animation_clip");
    extras->states_outer_cones |=
        scan->is_in_light && span_is_among(name, "falloff outer_cone penumbra_angle");
    if (span_is(name, "controller"))
        scan->controller = name_in(xml, "id");
    if (span_is(name, "morph"))
        return ARRAY_PUSH(&extras->morphs,
                          ((ColladaMorph){scan->controller, name_in(xml, "source")}), scan->error);
    if (span_is(name, "node"))
        return ARRAY_PUSH(&scan->open_nodes, name_in(xml, xml_attribute(xml, "id") ? "id" : "sid"),
                          scan->error);
    if (span_is(name, "camera")) {
        const ColladaCamera camera = {
            name_in(xml, "id"), name_in(xml, "name"), NAN, NAN, NAN, NAN, NAN, NAN, NAN};
        return ARRAY_PUSH(&extras->cameras, camera, scan->error);
    }
    if (!span_is(name, "instance_camera") || scan->open_nodes.count == 0)
        return true;
    const ColladaCameraUse use = {scan->open_nodes.items[scan->open_nodes.count - 1],
                                  name_in(xml, "url")};
    return ARRAY_PUSH(&extras->camera_uses, use, scan->error);
}

static bool end_element(void *context, const Xml *xml, const char *element) {
    (void)xml;
    Scan *scan = context;
    note_depth(scan, span_of(element), false);
    scan->open_nodes.count -= span_is(span_of(element), "node");
    return true;
}

static void read_optics(ColladaCamera *camera, Span name, Span text) {
    const struct {
        const char *name;
        double *value;
    } fields[] = {{"xfov", &camera->xfov},
                  {"yfov", &camera->yfov},
                  {"xmag", &camera->xmag},
                  {"ymag", &camera->ymag},
                  {"znear", &camera->znear},
                  {"zfar", &camera->zfar},
                  {"aspect_ratio", &camera->aspect_ratio}};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        double value = 0;
        if (span_is(name, fields[i].name) && span_to_double(text, &value) && value > 0)
            *fields[i].value = value;
    }
}

static bool read_text(void *context, const Xml *xml, const char *element, Span text) {
    (void)xml;
    Scan *scan = context;
    ColladaExtras *extras = scan->extras;
    const Span name = span_of(element);
    extras->is_from_blender |= span_is(name, "authoring_tool") && span_starts_with(text, "Blender");
    if (scan->open_animations > 0 && span_is(name, "Name_array"))
        extras->has_curved_keys |= span_after(text, "BEZIER").start ||
                                   span_after(text, "STEP").start ||
                                   span_after(text, "HERMITE").start;
    if (scan->is_in_camera)
        read_optics(&extras->cameras.items[extras->cameras.count - 1], name, text);
    while (scan->is_in_morph && span_is(name, "float_array") && text.length > 0) {
        double weight = 0;
        extras->has_morph_weights |= span_to_double(span_next_word(&text), &weight) && weight != 0;
    }
    return true;
}

bool collada_scan(Bytes bytes, const char *path, ColladaExtras *extras, Error *error) {
    *extras = (ColladaExtras){0};
    Scan scan = {extras, error};
    const bool ok =
        xml_parse(bytes, path, (XmlHandlers){start_element, read_text, end_element, &scan}, error);
    free(scan.open_nodes.items);
    return ok;
}

#else

bool collada_scan(Bytes bytes, const char *path, ColladaExtras *extras, Error *error) {
    (void)bytes;
    *extras = (ColladaExtras){0};
    return FAIL_LEFT_OUT(error, path, "libexpat1-dev");
}

#endif
