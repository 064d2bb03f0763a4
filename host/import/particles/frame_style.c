// Gives a frame's particles their colours and radii, its legend, its bonds and its cell's outline.
#include "import/particles/frame_edit.h"

#include "image/colormap.h"
#include "import/particles/elements.h"

#include <stdio.h>
#include <stdlib.h>

// Ball-and-stick shrinks the balls to this share.
#define BALL_SHARE 0.25

typedef struct {
    ParticleFile *file;
    FrameScale *scale;
    const ParticlePlace *place;
    Scene *scene;
    double size; // how much the place's transform scales
    Particles set;
} Styling;

static double spacing(const Styling *job) {
    if (!is_set(job->scale->spacing))
        job->scale->spacing = job->file->frame.spacing > 0 ? job->file->frame.spacing
                                                           : frame_spacing(&job->file->frame);
    return job->scale->spacing;
}

static double type_radius(const Styling *job, const ParticleLook *type) {
    const cltrace_load_options *options = job->file->options;
    if (is_set(options->radius) || job->file->frame.radii.count)
        return value_or(options->radius, 1);
    if (type->element == NO_ELEMENT)
        return spacing(job) * (options->bonds ? 0.22 : 0.5);
    return element_radius(type->element) * job->file->angstrom * (options->bonds ? BALL_SHARE : 1);
}

// Numbered types keep their colours from file to file.
static Vec3 look_color(const Styling *job, const ParticleLook *look) {
    const Catalog *catalog = &job->file->catalog;
    if (!look->word && look->element != NO_ELEMENT)
        return element_color(look->element);
    if (!look->word)
        return is_set(job->file->options->color[0]) ? vec3_load(job->file->options->color)
                                                    : category_color(0);
    const Word *word = &catalog->words.list.items[look->word - 1];
    return category_color(catalog->has_named_category
                              ? word->rank - 1
                              : (uint64_t)fmod(word->number, CATEGORY_COUNT) + CATEGORY_COUNT - 1);
}

static void add_to_legend(Legend *legend, const char *label, Vec3 color) {
    for (size_t i = 0; i < legend->count; i++) {
        if (strcmp(legend->entries[i].label, label) == 0)
            return;
    }
    if (legend->count < COUNT_OF(legend->entries) && label[0]) {
        snprintf(legend->entries[legend->count].label, sizeof legend->entries[0].label, "%s",
                 label);
        legend->entries[legend->count++].color = color;
    }
}

static bool add_kinds(Styling *job) {
    ParticleFile *file = job->file;
    Catalog *catalog = &file->catalog;
    for (size_t i = 0; i < file->frame.looks.count; i++)
        catalog->is_drawn[file->frame.looks.items[i]] = true;
    for (size_t i = 0; i < catalog->looks.count; i++) {
        const ParticleLook *look = &catalog->looks.items[i];
        const Vec3 color = look_color(job, look);
        ParticleKind kind = {type_radius(job, look) * job->size,
                             job->place->material ? *job->place->material : 0};
        if ((!job->place->material && !scene_add_material(job->scene, material_diffuse(color),
                                                          &kind.material, file->error)) ||
            !ARRAY_PUSH(&job->set.kinds, kind, file->error))
            return false;
        if (catalog->is_drawn[i] && !file->frame.colors.count && !file->frame.values.count)
            add_to_legend(&job->scene->legend,
                          look->word || look->element < 0 ? word_text(&catalog->words, look->word)
                                                          : element_symbol(look->element),
                          color);
    }
    return true;
}

// The values become colours where they lie.
static void map_values(Styling *job) {
    Frame *frame = &job->file->frame;
    const cltrace_load_options *options = job->file->options;
    double own[2];
    frame_range(frame, own);
    double *range = job->scale->range;
    range[0] = value_or(range[0], own[0]);
    range[1] = value_or(range[1], own[1]);
    uint32_t palette[256];
    for (size_t i = 0; i < COUNT_OF(palette); i++)
        palette[i] = colormap_srgb((Colormap)options->colormap, (double)i / 255);
    const uint32_t grey = color_to_srgb(missing_color());
    bool has_missing = false;
    for (size_t i = 0; i < frame->values.count; i++) {
        const double value = frame->values.items[i];
        const double share =
            range[0] == range[1] ? 0.5 : (value - range[0]) / (range[1] - range[0]);
        has_missing |= isnan(value);
        memcpy((uint32_t *)frame->values.items + i,
               isnan(value) ? &grey : &palette[lrint(255 * smaller(larger(share, 0), 1))],
               sizeof grey);
    }
    frame->colors.items = (uint32_t *)frame->values.items;
    frame->values.items = NULL;
    job->scene->legend = (Legend){.is_ramp = true,
                                  .has_missing = has_missing,
                                  .colormap = (Colormap)options->colormap,
                                  .range = {range[0], range[1]}};
}

static bool add_sticks(const Styling *job) {
    // Atoms are bonded within this much more than their covalent radii, in angstroms.
    const double tolerance = 0.45;
    const ParticleFile *file = job->file;
    double *reach = calloc(file->catalog.looks.count + 1, sizeof *reach);
    if (!reach)
        return FAIL_NO_MEMORY(file->error);
    double thinnest = INFINITY;
    for (size_t i = 0; i < file->catalog.looks.count; i++) {
        const int element = file->catalog.looks.items[i].element;
        const bool is_atom = element != NO_ELEMENT;
        reach[i] = job->size *
                   (is_atom ? (element_covalent_radius(element) + tolerance / 2) * file->angstrom
                            : 0.6 * job->scale->spacing);
        thinnest = smaller(
            thinnest, job->size * (is_atom ? 0.15 * file->angstrom : 0.09 * job->scale->spacing));
    }
    const double radius =
        smaller(thinnest, 0.6 * job->size * value_or(file->options->radius, INFINITY));
    const bool ok = add_bonds(job->scene, job->set.kind_of, reach, file->catalog.looks.count,
                              radius, file->path, file->error);
    free(reach);
    return ok;
}

static bool add_outline(const Styling *job) {
    const Transform cell = transform_compose(job->place->transform, job->file->frame.cell.axes);
    Cylinder edge = {.radius =
                         0.0015 * (vec3_length(cell.x) + vec3_length(cell.y) + vec3_length(cell.z)),
                     .id = job->place->id};
    if (edge.id == 0)
        edge.id = (uint32_t)job->set.count + 1;
    bool ok = scene_add_material(job->scene, material_diffuse(vec3_all(0.03)), &edge.material,
                                 job->file->error);
    for (int i = 0; ok && i < 12; i++) {
        const Vec3 start = vec3_step(vec3_scale(axis_vector((i / 4 + 1) % 3), i & 1),
                                     axis_vector((i / 4 + 2) % 3), i >> 1 & 1);
        const Vec3 along = transform_vector(&cell, axis_vector(i / 4));
        // A little longer, which closes the corners.
        edge.start = vec3_step(transform_point(&cell, start), vec3_unit(along), -edge.radius);
        edge.axis = vec3_step(along, vec3_unit(along), 2 * edge.radius);
        ok = ARRAY_PUSH(&job->scene->cylinders, edge, job->file->error);
    }
    return ok;
}

static bool warn(const ParticleFile *file, Scene *scene) {
    Error warning;
    error_set(&warning, ERROR_INPUT, "%s: points that are not finite are left out", file->path);
    if (file->frame.lost_count > 0 && !scene_warn(scene, warning.message, file->error))
        return false;
    for (size_t i = 0; i < file->catalog.types.count; i++) {
        const ParticleType *type = &file->catalog.types.items[i];
        if (type->element != 0)
            continue;
        text_file_error(&(TextFile){file->path, type->line_number}, &warning,
                        "\"%s\" names no element; such atoms are drawn pink", type_label(type));
        return scene_warn(scene, warning.message, file->error);
    }
    return true;
}

bool frame_move_to_scene(ParticleFile *file, FrameScale *scale, const ParticlePlace *place,
                         Scene *scene) {
    const cltrace_load_options *options = file->options;
    Frame *frame = &file->frame;
    Styling job = {file, scale, place, scene, vec3_length(place->transform.x), {.id = place->id}};
    if (options->bonds)
        spacing(&job);
    if (!add_kinds(&job)) {
        free(job.set.kinds.items);
        return false;
    }
    if (frame->values.count)
        map_values(&job);
    snprintf(scene->legend.title, sizeof scene->legend.title, "%s",
             options->color_by ? options->color_by : "");
    for (size_t i = 0; i < frame->positions.count; i++)
        frame->positions.items[i] = transform_point(&place->transform, frame->positions.items[i]);
    for (size_t i = 0; i < frame->radii.count; i++)
        frame->radii.items[i] =
            (isnan(frame->radii.items[i]) ? (float)(spacing(&job) / 2) : frame->radii.items[i]) *
            (float)job.size;
    for (size_t i = 0; i < frame->colors.count; i++) {
        if (frame->colors.items[i] == NO_COLOR)
            frame->colors.items[i] = color_to_srgb(missing_color());
    }
    if (place->id == 0)
        scene->up_axis = file->is_y_up ? 1 : 2;

    Particles *set = &job.set;
    if (!is_set(options->radius)) {
        set->radii = frame->radii.items;
        frame->radii.items = NULL;
    }
    if (!place->material) {
        set->colors = frame->colors.items;
        frame->colors.items = NULL;
    }
    particles_adopt(set, frame->positions.items, frame->looks.items, frame->positions.count);
    frame->positions.items = NULL;
    frame->looks.items = NULL;
    return scene_add_particles(scene, set, file->error) && warn(file, scene) &&
           (!options->bonds || add_sticks(&job)) && (!options->cell || add_outline(&job));
}
