// 3MF: places the items of the build. Each placed object that has a mesh is a part.
#include "import/3mf/meshes.h"
#include "import/3mf/paint.h"
#include "import/3mf/parts.h"
#include "import/3mf/resources.h"

enum { MOST_NESTING = 256 };

static const SlicerNote *note_of(const Document *document, const Resource *object,
                                 uint32_t component) {
    // Notes go by the ids of the root part.
    return slicer_note(&document->slicer, object->part == document->root ? object->id : NO_INDEX,
                       component);
}

// Makes the meshes, and counts what the object would place without placing it.
// NOLINTNEXTLINE(misc-no-recursion): its depth is limited
static bool prepare(Document *document, const Reference *reference, size_t depth,
                    Resource **found) {
    const Model *model = document->model;
    const char *part = document->package.parts.items[reference->part].name;
    Resource *object = *found = find_resource(document, reference->part, reference->id);
    if (!object || object->kind != RESOURCE_OBJECT)
        return FAIL(model->error, ERROR_INPUT, "%s: the object %u is used, but not defined", part,
                    reference->id);
    if (object->is_being_prepared)
        return FAIL(model->error, ERROR_INPUT, "%s: the object %u contains itself", part,
                    object->id);
    if (depth + object->height > MOST_NESTING)
        return FAIL(model->error, ERROR_INPUT,
                    "%s: components are nested deeper than the limit of %d", part, MOST_NESTING);
    if (object->placed_count > 0 || object->is_hidden)
        return true;
    object->is_being_prepared = true;
    if (!make_pieces(document, object))
        return false;
    uint64_t count = count_max(object->pieces.count, 1);
    for (size_t i = 0; i < object->components.count; i++) {
        const Reference *component = &object->components.items[i];
        Resource *child = NULL;
        if (note_of(document, object, component->id)->is_hidden) {
            count++;
            continue;
        }
        if (!prepare(document, component, depth + 1, &child))
            return false;
        count += count_max(child->placed_count, 1);
        object->height = count_max(object->height, child->height + 1);
    }
    object->placed_count = count_min(count, MAX_INSTANCES + 1);
    object->is_being_prepared = false;
    return true;
}

// What an object takes over from those around it.
typedef struct {
    Transform transform;
    const char *name;
    uint32_t filament;
} Context;

static void apply_note(const SlicerNote *note, Context *context) {
    context->name = note->name[0] ? note->name : context->name;
    context->filament = note->filament ? note->filament : context->filament;
}

static bool place_pieces(const Document *document, const Resource *object, const Context *context,
                         uint32_t id) {
    Model *model = document->model;
    bool ok = scene_name_object(model->scene, id, context->name, model->error);
    for (size_t i = 0; ok && i < object->pieces.count; i++) {
        Instance instance = object->pieces.items[i];
        instance.transform = context->transform;
        instance.id = id;
        if (instance.material == NO_INDEX)
            instance.material = filament_material(&document->slicer, context->filament,
                                                  model->default_materials[false]);
        ok = scene_add_instance(model->scene, instance, model->path, model->error);
    }
    return ok;
}

// NOLINTNEXTLINE(misc-no-recursion): prepare has limited its depth
static bool place(const Document *document, const Reference *reference, const SlicerNote *use,
                  Context context, uint32_t *last_id) {
    const Resource *object = find_resource(document, reference->part, reference->id);
    if (use->is_hidden || object->is_hidden)
        return true;
    context.transform = transform_compose(context.transform, reference->transform);
    context.name = object->name[0] ? object->name : context.name;
    apply_note(note_of(document, object, WHOLE_OBJECT), &context);
    apply_note(use, &context);
    bool ok = object->pieces.count == 0 || place_pieces(document, object, &context, ++*last_id);
    for (size_t i = 0; ok && i < object->components.count; i++) {
        const Reference *component = &object->components.items[i];
        ok = place(document, component, note_of(document, object, component->id), context, last_id);
    }
    return ok;
}

static bool place_build(Document *document) {
    const Model *model = document->model;
    uint64_t count = 0;
    for (size_t i = 0; i < document->items.count; i++) {
        Resource *object = NULL;
        if (!prepare(document, &document->items.items[i], 0, &object))
            return false;
        count += object->placed_count;
    }
    bool ok = count <= MAX_INSTANCES ||
              FAIL(model->error, ERROR_INPUT, "%s: it has more than the limit of %d instances",
                   model->path, MAX_INSTANCES);
    uint32_t last_id = 0;
    for (size_t i = 0; ok && i < document->items.count; i++)
        ok = place(document, &document->items.items[i], &(SlicerNote){0},
                   (Context){transform_identity(), .filament = 1}, &last_id);
    if (!ok || !document->unread_feature)
        return ok;
    return last_id > 0 ? model_warn(model, "its %s are left out", document->unread_feature)
                       : FAIL(model->error, ERROR_INPUT,
                              "%s: cltrace does not read 3MF's %s; export the model as a mesh",
                              model->path, document->unread_feature);
}

// A package names no file outside itself.
bool read_3mf(Model *model) {
    if (model->scene->wants_only_names)
        return true;
    model->scene->up_axis = 2;
    Document document;
    const bool ok = document_read(&document, model) && place_build(&document);
    document_free(&document);
    return ok;
}
