#include "import/3mf/slicer.h"

#include "base/json_fields.h"
#include "import/3mf/values.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_FILAMENTS = 256, KEY_SIZE = 32 };

static Span note_key(uint32_t object, uint32_t component, char key[KEY_SIZE]) {
    snprintf(key, KEY_SIZE, "%u %u", object, component);
    return span_of(key);
}

const SlicerNote *slicer_note(const Slicer *slicer, uint32_t object, uint32_t component) {
    static const SlicerNote blank;
    char key[KEY_SIZE];
    uint32_t index = 0;
    return name_table_find(&slicer->note_by_key, note_key(object, component, key), &index)
               ? &slicer->notes.items[index]
               : &blank;
}

typedef struct {
    Slicer *slicer;
    Model *model;
    uint32_t object_id;
    size_t object, current; // among the notes
    bool is_in_object;
} NoteReader;

static bool start_note(NoteReader *reader, uint32_t component) {
    Slicer *slicer = reader->slicer;
    char key[KEY_SIZE];
    reader->current = slicer->notes.count;
    return ARRAY_PUSH(&slicer->notes, (SlicerNote){0}, reader->model->error) &&
           name_table_set(&slicer->note_by_key, note_key(reader->object_id, component, key),
                          reader->current, reader->model->error);
}

static bool start_run(NoteReader *reader, const Xml *xml) {
    Slicer *slicer = reader->slicer;
    SlicerNote run = {0};
    reader->current = slicer->notes.count;
    slicer->notes.items[reader->object].run_count = (uint32_t)(reader->current - reader->object);
    return attribute_index(xml, "firstid", IS_REQUIRED, &run.first_triangle) &&
           attribute_index(xml, "lastid", IS_REQUIRED, &run.last_triangle) &&
           ARRAY_PUSH(&slicer->notes, run, reader->model->error);
}

static bool set_kind(const NoteReader *reader, Span kind) {
    const bool is_negative = span_is_among(kind, "negative_part NegativeVolume");
    reader->slicer->notes.items[reader->current].is_hidden |=
        kind.length > 0 && !span_is_among(kind, "normal_part ModelPart");
    return !is_negative ||
           model_warn(reader->model, "negative volumes are not cut out of the model; to see the "
                                     "holes, export it from the slicer as STL");
}

static bool read_setting(const NoteReader *reader, const Xml *xml) {
    SlicerNote *note = &reader->slicer->notes.items[reader->current];
    const Span key = attribute_text(xml, "key");
    const Span value = attribute_text(xml, "value");
    if (span_is(key, "name") && value.length > 0)
        name_or_number(note->name, sizeof note->name, xml_attribute(xml, "value"), 0);
    note->is_hidden |= span_is(key, "modifier") && span_is(value, "1");
    if (span_is(key, "extruder"))
        return attribute_index(xml, "value", IS_OPTIONAL, &note->filament);
    return !span_is(key, "volume_type") || set_kind(reader, value);
}

static bool start_element(void *context, const Xml *xml, const char *element) {
    NoteReader *reader = context;
    uint32_t component = 0;
    if (strcmp(element, "object") == 0) {
        reader->is_in_object = true;
        reader->object = reader->slicer->notes.count;
        return attribute_index(xml, "id", IS_REQUIRED, &reader->object_id) &&
               start_note(reader, WHOLE_OBJECT);
    }
    if (!reader->is_in_object)
        return true;
    if (strcmp(element, "part") == 0)
        return attribute_index(xml, "id", IS_REQUIRED, &component) &&
               start_note(reader, component) && set_kind(reader, attribute_text(xml, "subtype"));
    if (strcmp(element, "volume") == 0)
        return start_run(reader, xml);
    return strcmp(element, "metadata") != 0 || read_setting(reader, xml);
}

static bool end_element(void *context, const Xml *xml, const char *element) {
    (void)xml;
    NoteReader *reader = context;
    reader->is_in_object &= strcmp(element, "object") != 0;
    if (strcmp(element, "part") == 0 || strcmp(element, "volume") == 0)
        reader->current = reader->object;
    return true;
}

// The user's colour goes first, as a slicer's is often just its default.
static bool add_filament(Slicer *slicer, Span text, Model *model) {
    Rgba color;
    uint32_t material = 0;
    const bool has_color = parse_color(text, &color) && !is_set(model->options->color[0]);
    return (has_color ? scene_add_material(model->scene, material_plastic(color.rgb), &material,
                                           model->error)
                      : model_default_material(model, false, &material)) &&
           ARRAY_PUSH(&slicer->filaments, material, model->error);
}

static Span text_of(const PackagePart *part) {
    return (Span){(const char *)part->bytes.data, part->bytes.size};
}

static bool read_bambu_filaments(Slicer *slicer, const PackagePart *part, Model *model) {
    Error cause;
    json_t *settings = json_parse(text_of(part), 0, part->name, &cause);
    if (!settings)
        return cause.kind == ERROR_MEMORY
                   ? FAIL_NO_MEMORY(model->error)
                   : model_warn(model, "the filaments' colours are left out: %s", cause.message);
    const json_t *colors = json_object_get(settings, "filament_colour");
    bool ok = true;
    for (size_t i = 0; ok && i < count_min(json_array_size(colors), MOST_FILAMENTS); i++) {
        const char *color = json_string_value(json_array_get(colors, i));
        ok = add_filament(slicer, span_of(color ? color : ""), model);
    }
    json_decref(settings);
    return ok;
}

static Span line_after(Span text, const char *start) {
    Span rest = span_after(text, start);
    return rest.start ? span_trim(span_next_field(&rest, '\n')) : span_of("");
}

// An extruder may have a colour of its own, which then goes first.
static bool read_prusa_filaments(Slicer *slicer, const PackagePart *part, Model *model) {
    Span extruders = line_after(text_of(part), "; extruder_colour =");
    Span filaments = line_after(text_of(part), "; filament_colour =");
    bool ok = true;
    while (ok && extruders.length + filaments.length > 0 &&
           slicer->filaments.count < MOST_FILAMENTS) {
        const Span extruder = span_unquote(span_next_field(&extruders, ';'));
        const Span filament = span_unquote(span_next_field(&filaments, ';'));
        ok = add_filament(slicer, extruder.length ? extruder : filament, model);
    }
    return ok;
}

bool slicer_read(Slicer *slicer, const Package *package, Model *model) {
    *slicer = (Slicer){0};
    const PackagePart *notes = package_find(package, "Metadata/model_settings.config");
    notes = notes ? notes : package_find(package, "Metadata/Slic3r_PE_model.config");
    const XmlHandlers handlers = {start_element, NULL, end_element, &(NoteReader){slicer, model}};
    if (notes && !xml_parse(notes->bytes, notes->name, handlers, model->error))
        return false;
    const PackagePart *bambu = package_find(package, "Metadata/project_settings.config");
    const PackagePart *prusa = package_find(package, "Metadata/Slic3r_PE.config");
    return bambu ? read_bambu_filaments(slicer, bambu, model)
                 : !prusa || read_prusa_filaments(slicer, prusa, model);
}

void slicer_free(Slicer *slicer) {
    free(slicer->filaments.items);
    free(slicer->notes.items);
    name_table_free(&slicer->note_by_key);
}
