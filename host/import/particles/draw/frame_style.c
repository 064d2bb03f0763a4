// Turns an arranged frame into a set of particles, with its bonds and its cell's outline.
#include "import/particles/draw/styling.h"

#include "import/particles/elements.h"

#include <stdlib.h>

// Ball-and-stick shrinks the balls to this share.
#define BALL_SHARE 0.25

double styling_spacing(const Styling *job) {
    const Frame *frame = &job->file->frame;
    if (!is_set(job->scale->spacing))
        job->scale->spacing = frame->spacing > 0 ? frame->spacing : frame_spacing(frame);
    return job->scale->spacing;
}

static bool find_styles(Styling *job) {
    ParticleFile *file = job->file;
    Catalog *catalog = &file->catalog;
    job->styles = calloc(catalog->looks.count + 1, sizeof *job->styles);
    if (!job->styles)
        return FAIL_NO_MEMORY(file->error);
    for (size_t i = 0; i < catalog->looks.count; i++) {
        Style *style = &job->styles[i];
        *style = query_combine_styles(&file->query, catalog->looks.items[i].styles);
        if (!style->bonds)
            style->bonds =
                file->options->bonds || file->options->bond_cutoff ? BONDS_ON : BONDS_OFF;
        if (style->bonds == BONDS_ON && catalog->looks.items[i].element == NO_ELEMENT)
            styling_spacing(job);
    }
    for (size_t i = 0; i < file->frame.looks.count; i++)
        catalog->is_drawn[file->frame.looks.items[i]] = true;
    return true;
}

// `own` is from the file, or NaN.
static double radius_of(const Styling *job, size_t look, double own) {
    const Style *style = &job->styles[look];
    const int element = job->file->catalog.looks.items[look].element;
    const bool is_ball = style->bonds == BONDS_ON;
    double radius = value_or(style->radius, value_or(job->file->options->radius, own));
    if (!is_set(radius))
        radius = element == NO_ELEMENT
                     ? styling_spacing(job) * (is_ball ? 0.22 : 0.5)
                     : element_radius(element) * job->file->angstrom * (is_ball ? BALL_SHARE : 1);
    return radius * value_or(style->scale, 1);
}

static bool add_kinds(Styling *job) {
    const ParticleFile *file = job->file;
    const uint32_t *material = job->place->material;
    bool ok = true;
    for (size_t i = 0; ok && i < file->catalog.looks.count; i++) {
        ParticleKind kind = {radius_of(job, i, file->frame.radii.count ? 1 : NAN) * job->size,
                             material ? *material : 0};
        ok = (material || scene_add_material(job->scene, material_diffuse(look_color(job, i)),
                                             &kind.material, file->error)) &&
             ARRAY_PUSH(&job->set.kinds, kind, file->error);
    }
    return ok;
}

static void take_radii(Styling *job) {
    Frame *frame = &job->file->frame;
    if (is_set(job->file->options->radius) || frame->radii.count == 0)
        return;
    for (size_t i = 0; i < frame->radii.count; i++)
        frame->radii.items[i] =
            (float)radius_of(job, frame->looks.items[i], frame->radii.items[i]) * (float)job->size;
    job->set.radii = frame->radii.items;
    frame->radii.items = NULL;
}

static bool add_clearness(Styling *job) {
    const Frame *frame = &job->file->frame;
    bool has_any = false;
    for (size_t i = 0; i < job->file->catalog.looks.count; i++)
        has_any |= job->styles[i].opacity < 1;
    if (!has_any)
        return true;
    job->set.clearness = malloc(frame->looks.count + 1);
    for (size_t i = 0; job->set.clearness && i < frame->looks.count; i++)
        job->set.clearness[i] = (uint8_t)lrint(
            (1 - value_or(job->styles[frame->looks.items[i]].opacity, 1)) * MOST_CLEARNESS);
    return job->set.clearness || FAIL_NO_MEMORY(job->file->error);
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

static bool make_set(Styling *job) {
    Frame *frame = &job->file->frame;
    if (!find_styles(job) || !add_kinds(job) || !color_particles(job) || !add_clearness(job) ||
        !take_notes(job) || !warn_of_frame(job))
        return false;
    take_radii(job);
    for (size_t i = 0; i < frame->positions.count; i++)
        frame->positions.items[i] =
            transform_point(&job->place->transform, frame->positions.items[i]);
    particles_adopt(&job->set, frame->positions.items, frame->looks.items, frame->positions.count);
    frame->positions.items = NULL;
    frame->looks.items = NULL;
    return true;
}

bool frame_move_to_scene(ParticleFile *file, FrameScale *scale, const ParticlePlace *place,
                         Scene *scene) {
    Styling job = {file, scale, place, scene, vec3_length(place->transform.x), .set.id = place->id};
    bool ok = make_set(&job);
    if (!ok)
        particles_free(&job.set);
    ok = ok && scene_add_particles(scene, &job.set, file->error);
    Particles *set = ok ? &scene->particle_sets.items[scene->particle_sets.count - 1] : NULL;
    ok = ok && add_bonds(&job, set) && (!file->options->cell || add_outline(&job));
    if (ok && place->id == 0) {
        scene->up_axis = file->is_y_up ? 1 : 2;
        scene->unit = file->has_unit ? 1e-10 / file->angstrom : 0;
        ok = frame_on_crowd(&job, set);
    }
    free(job.styles);
    return ok;
}
