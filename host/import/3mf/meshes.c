#include "import/3mf/meshes.h"

#include "import/3mf/atlas.h"
#include "import/3mf/paint.h"
#include "import/3mf/resources.h"

#include <stdlib.h>

typedef struct {
    Document *document;
    Model *model;
    const Resource *object;
    Polygons polygons;
    Atlas atlas;
    // What the last facet named.
    uint32_t group_id;
    Resource *group, *finishes, *texture;
    LayerSources sources;
    bool lacks_property;
} Mesher;

static bool select_group(Mesher *job, uint32_t id) {
    if (id == job->group_id)
        return true;
    const uint32_t part = job->object->part;
    job->group_id = id;
    job->group = find_resource(job->document, part, id);
    if (!job->group)
        return true;
    job->finishes = find_resource(job->document, part, job->group->finishes);
    job->texture = find_resource(job->document, part, job->group->source);
    return job->group->kind != RESOURCE_LAYERS ||
           find_layer_sources(job->document, job->group, &job->sources);
}

static bool set_color(Mesher *job, Corner *corner, Vec3 color) {
    Floats floats = {{0, 0, 0, 1}};
    vec3_store(floats.values, color);
    const size_t count = job->polygons.colors.count;
    // Corners that share a colour can share a vertex.
    const bool repeats =
        count > 0 && vec3_distance(vec3_widen(floats.values),
                                   vec3_widen(job->polygons.colors.items[count - 1].values)) == 0;
    corner->color = (uint32_t)(count - repeats);
    return repeats || ARRAY_PUSH(&job->polygons.colors, floats, job->model->error);
}

static bool set_uv(Mesher *job, Corner *corner, Floats uv) {
    corner->uv = (uint32_t)job->polygons.uvs.count;
    return ARRAY_PUSH(&job->polygons.uvs, uv, job->model->error);
}

// Some exporters write an alpha of 0 for no reason.
static bool use_material(Mesher *job, uint32_t index, Rgba color) {
    Property *property = &job->group->properties.items[index];
    if (property->material == NO_INDEX) {
        Material material = material_plastic(color.rgb);
        material.opacity = color.alpha > 0 ? smaller(color.alpha, 1) : 1;
        material.has_alpha_test = material.opacity < 1;
        if (job->finishes && index < job->finishes->properties.count) {
            const Property *finish = &job->finishes->properties.items[index];
            material.metallic = smaller(larger(finish->metallic, 0), 1);
            material.roughness = smaller(larger(finish->roughness, 0), 1);
        }
        if (!scene_add_material(job->model->scene, material, &property->material,
                                job->model->error))
            return false;
    }
    job->polygons.material = property->material;
    return true;
}

static bool use_texture(Mesher *job) {
    Resource *source = job->texture;
    if (source->material == NO_INDEX) {
        const PackagePart *file = source->file;
        Material material = material_plastic(vec3_all(1));
        if (!model_bitmap_from_bytes(job->model, file->name, file->bytes.data, file->bytes.size,
                                     &source->texture.bitmap) ||
            !model_add_texture(job->model, &material, source->texture) ||
            !scene_add_material(job->model->scene, material, &source->material, job->model->error))
            return false;
    }
    job->polygons.material = source->material;
    return true;
}

static bool use_layers(Mesher *job, const Facet *facet, Corner corners[3]) {
    LayerStack stack;
    if (!stack_layers(&job->sources, facet, &stack)) {
        job->lacks_property = true;
        return true;
    }
    bool ok = true;
    if (stack_texel_span(&stack) < 0) {
        for (int i = 0; ok && i < 3; i++)
            ok = set_color(job, &corners[i], stack_color(&stack, axis_vector(i)));
        return ok && model_default_material(job->model, true, &job->polygons.material);
    }
    Floats uvs[3];
    job->polygons.material = atlas_bake(&job->atlas, &stack, job->model->scene, uvs);
    for (size_t i = 0; ok && i < 3; i++)
        ok = set_uv(job, &corners[i], uvs[i]);
    return ok;
}

static bool use_properties(Mesher *job, const Facet *facet, Corner corners[3]) {
    const Resource *group = job->group;
    if (group && group->kind == RESOURCE_LAYERS)
        return use_layers(job, facet, corners);
    const uint32_t *indices = facet->properties;
    if (!group ||
        count_max(indices[0], count_max(indices[1], indices[2])) >= group->properties.count) {
        job->lacks_property = true;
        return true;
    }
    const Property *all = group->properties.items;
    bool ok = true;
    if (group->kind == RESOURCE_COLORS) {
        for (size_t i = 0; ok && i < 3; i++)
            ok = set_color(job, &corners[i], all[indices[i]].color.rgb);
        return ok &&
               (job->finishes ? use_material(job, indices[0], (Rgba){vec3_all(1), 1})
                              : model_default_material(job->model, true, &job->polygons.material));
    }
    if (group->kind != RESOURCE_COORDINATES)
        return use_material(job, indices[0], all[indices[0]].color);
    job->lacks_property |= !job->texture;
    if (!job->texture || !job->texture->file)
        return true;
    for (size_t i = 0; ok && i < 3; i++) {
        const double *uv = all[indices[i]].uv;
        ok = set_uv(job, &corners[i], (Floats){{(float)uv[0], (float)uv[1]}});
    }
    return ok && use_texture(job);
}

static bool add_facet(Mesher *job, const Facet *facet) {
    Polygons *polygons = &job->polygons;
    if (facet->paint != NO_INDEX)
        return add_painted_triangle(polygons, facet->vertices,
                                    job->document->paint.items + facet->paint,
                                    &job->document->slicer, job->model);
    Corner corners[3];
    for (size_t i = 0; i < 3; i++)
        corners[i] = (Corner){facet->vertices[i], NO_INDEX, NO_INDEX, NO_INDEX};
    bool ok = facet->group == NO_INDEX ||
              (select_group(job, facet->group) && use_properties(job, facet, corners));
    for (size_t i = 0; ok && i < 3; i++)
        ok = ARRAY_PUSH(&polygons->face, corners[i], job->model->error);
    return ok && polygons_end_face(polygons, job->model->path, job->model->error);
}

static bool plan_atlas(Mesher *job) {
    for (size_t i = 0; i < job->object->facets.count; i++) {
        const Facet *facet = &job->object->facets.items[i];
        LayerStack stack;
        if (!select_group(job, facet->group))
            return false;
        if (job->group && job->group->kind == RESOURCE_LAYERS &&
            stack_layers(&job->sources, facet, &stack) && stack_texel_span(&stack) >= 0)
            atlas_reserve(&job->atlas, &stack);
    }
    return atlas_allocate(&job->atlas, job->document);
}

static bool add_facets(Mesher *job) {
    const Resource *object = job->object;
    const Slicer *slicer = &job->document->slicer;
    const SlicerNote *note = slicer_note(slicer, object->id, WHOLE_OBJECT);
    const SlicerNote *run = note + 1;
    const SlicerNote *runs_end = run + (object->part == job->document->root ? note->run_count : 0);
    for (size_t i = 0; i < object->facets.count; i++) {
        while (run < runs_end && run->last_triangle < i)
            run++;
        const bool is_in_run = run < runs_end && run->first_triangle <= i;
        job->polygons.material = filament_material(slicer, is_in_run ? run->filament : 0, NO_INDEX);
        if (!(is_in_run && run->is_hidden) && !add_facet(job, &object->facets.items[i]))
            return false;
    }
    return !job->lacks_property ||
           model_warn(job->model, "triangles name a colour or texture that the file lacks, and are "
                                  "drawn without it");
}

bool make_pieces(Document *document, Resource *object) {
    Model *model = document->model;
    Scene *scene = model->scene;
    Mesher job = {document, model, object, polygons_empty(), .group_id = NO_INDEX};
    job.polygons.positions.items = object->vertices.items;
    job.polygons.positions.count = job.polygons.positions.capacity = object->vertices.count;
    object->vertices.items = NULL;
    const size_t first = scene->instances.count;
    bool ok = plan_atlas(&job) && add_facets(&job) && polygons_add_to_scene(&job.polygons, model);
    for (size_t i = first; ok && i < scene->instances.count; i++) {
        Instance piece = scene->instances.items[i];
        piece.material =
            piece.material == model->default_materials[false] ? NO_INDEX : piece.material;
        ok = ARRAY_PUSH(&object->pieces, piece, model->error);
    }
    scene->instances.count = first;
    polygons_free(&job.polygons);
    return ok;
}
