#include "film/fingerprint.h"

#include "base/random.h"
#include "options/settings.h"

// The last bits are rounded off, since machines of one cluster may differ in those of a sine.
static void add_numbers(uint64_t *hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const double number = isnan(numbers[i]) ? -INFINITY : numbers[i] + 0.0;
        uint64_t bits = 0;
        memcpy(&bits, &number, sizeof bits);
        *hash = scramble(*hash + ((bits + 0x800) >> 12) + 1);
    }
}

#define ADD(hash, ...)                                                                             \
    add_numbers(hash, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))
#define XYZ(v) (v).x, (v).y, (v).z

static void add_array(uint64_t *hash, const void *items, size_t count, size_t size) {
    *hash = hash_bytes(*hash, items, items ? count * size : 0);
}

static void add_shapes(uint64_t *hash, const Scene *scene) {
    for (size_t i = 0; i < scene->spheres.count; i++) {
        const Sphere *s = &scene->spheres.items[i];
        ADD(hash, XYZ(s->center), XYZ(s->velocity), s->radius, s->material, s->id);
    }
    for (size_t i = 0; i < scene->planes.count; i++) {
        const Plane *p = &scene->planes.items[i];
        ADD(hash, XYZ(p->point), XYZ(p->normal), p->material, p->id);
    }
    for (size_t i = 0; i < scene->quads.count; i++) {
        const Quad *q = &scene->quads.items[i];
        ADD(hash, XYZ(q->corner), XYZ(q->u), XYZ(q->v), q->material, q->id);
    }
    for (size_t i = 0; i < scene->cylinders.count; i++) {
        const Cylinder *c = &scene->cylinders.items[i];
        ADD(hash, XYZ(c->start), XYZ(c->axis), c->radius, c->material, c->id);
    }
    for (size_t i = 0; i < scene->particle_sets.count; i++) {
        const Particles *set = &scene->particle_sets.items[i];
        ADD(hash, XYZ(set->origin), set->id);
        add_array(hash, set->offsets, set->count, 3 * sizeof *set->offsets);
        add_array(hash, set->kind_of, set->count, sizeof *set->kind_of);
        add_array(hash, set->radii, set->count, sizeof *set->radii);
        add_array(hash, set->colors, set->count, sizeof *set->colors);
        for (size_t kind = 0; kind < set->kinds.count; kind++)
            ADD(hash, set->kinds.items[kind].radius, set->kinds.items[kind].material);
    }
}

static void add_meshes(uint64_t *hash, const Scene *scene) {
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const Mesh *mesh = &scene->meshes.items[i];
        ADD(hash, XYZ(mesh->origin));
        add_array(hash, mesh->indices, mesh->triangle_count, 3 * sizeof *mesh->indices);
        for (VertexAttribute a = 0; a < VERTEX_ATTRIBUTE_COUNT; a++)
            add_array(hash, mesh->attributes[a], mesh->vertex_count,
                      attribute_size(a) * sizeof(float));
    }
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        const Transform *t = &instance->transform;
        ADD(hash, XYZ(t->x), XYZ(t->y), XYZ(t->z), XYZ(t->shift), instance->mesh,
            instance->material, instance->id);
    }
}

static void add_appearance(uint64_t *hash, const Scene *scene) {
    for (size_t i = 0; i < scene->materials.count; i++) {
        const Material *m = &scene->materials.items[i];
        ADD(hash, m->kind, XYZ(m->color), m->roughness, m->ior, XYZ(m->emission), m->metallic,
            m->specular, XYZ(m->specular_color), m->transmission, m->thickness,
            XYZ(m->attenuation_color), m->attenuation_distance, m->clearcoat,
            m->clearcoat_roughness, XYZ(m->sheen_color), m->sheen_roughness, m->opacity,
            m->alpha_cutoff, m->has_alpha_test, m->is_unlit, m->emits_both_ways, m->hides_back,
            m->first_texture, m->texture_count);
    }
    for (size_t i = 0; i < scene->textures.count; i++) {
        const Texture *t = &scene->textures.items[i];
        ADD(hash, t->bitmap, t->role, t->uv_set, t->wrap[0], t->wrap[1], t->is_nearest,
            t->strength);
        add_numbers(hash, t->transform[0], 3);
        add_numbers(hash, t->transform[1], 3);
    }
    for (size_t i = 0; i < scene->bitmaps.count; i++) {
        const Bitmap *bitmap = &scene->bitmaps.items[i];
        ADD(hash, bitmap->width);
        add_array(hash, bitmap->rgba, (size_t)bitmap->width * bitmap->height, 4);
    }
    for (size_t i = 0; i < scene->lamps.count; i++) {
        const Lamp *l = &scene->lamps.items[i];
        ADD(hash, l->kind, XYZ(l->position), XYZ(l->direction), XYZ(l->color), l->inner, l->outer);
        if (l->range > 0)
            ADD(hash, l->range);
    }
}

Fingerprint shot_fingerprint(const Scene *scene, const Shot *shot) {
    const cltrace_settings *s = &shot->settings;
    Fingerprint print = {0, scramble(s->seed), shot->fades_shadow ? FADING_AT_EDGES : FADING_NONE};
    add_shapes(&print.scene, scene);
    add_meshes(&print.scene, scene);
    add_appearance(&print.scene, scene);

    const CameraSpec *c = &shot->camera;
    const Environment *sky = &shot->environment;
    const Window window = shot_film_window(shot);
    ADD(&print.settings, XYZ(c->from), XYZ(c->at), XYZ(c->up), c->fov, c->height, c->aperture,
        c->focus, c->shutter[0], c->shutter[1], s->shift[0], s->shift[1], s->pixel_aspect, s->width,
        s->height, s->max_depth, window.x, window.y, window.width, window.height, sky->kind,
        XYZ(sky->bottom), XYZ(sky->top), sky->strength, sky->rotate, sky->map.width,
        value_or(s->clamp, INFINITY), value_or(s->noise, 0), shot->up_axis,
        (shot_contents(shot) & HAS_SAMPLED_AOVS) != 0, s->transparent, shot->has_floor);
    add_array(&print.settings, sky->map.values, image_value_count(&sky->map), sizeof(float));
    // Those above are format 1's. Later settings count only where they are set.
    print.settings = settings_hash(print.settings, s, offsetof(cltrace_settings, guard));
    return print;
}
