#include "film/fingerprint.h"

#include "base/random.h"
#include "film/relit.h"
#include "options/settings.h"
#include "scene/environment_map.h"
#include "scene/shapes.h"
#include "scene/tangents.h"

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

// A set with one kind counts as if it listed that for each particle.
static void add_kinds(uint64_t *hash, const Particles *set) {
    const size_t bytes = set->count * sizeof *set->kind_of;
    for (size_t done = 0; !set->kind_of && done < bytes; done += sizeof *hash)
        *hash = scramble(*hash + 1);
    *hash = set->kind_of ? hash_bytes(*hash, set->kind_of, bytes) : scramble(*hash + bytes + 1);
}

static void add_shape(uint64_t *hash, const ShapeList *list, const void *shape) {
    const size_t size = list->size - sizeof(ShapeTail);
    const ShapeTail *tail = (const ShapeTail *)((const char *)shape + size);
    add_numbers(hash, shape, size / sizeof(double));
    ADD(hash, tail->material, tail->id);
}

static void add_shapes(uint64_t *hash, const Scene *scene) {
    for (const ShapeList *list = shape_lists; list < shape_lists + SHAPE_LIST_COUNT; list++) {
        for (size_t i = 0; list == &shape_lists[LIST_CYLINDERS] && i < scene->stick_count; i++) {
            const Cylinder stick = scene_cylinder(scene, i);
            add_shape(hash, list, &stick);
        }
        const Shapes shapes = shapes_get(scene, list);
        for (size_t i = 0; i < shapes.count; i++)
            add_shape(hash, list, shapes.items + i * list->size);
    }
    for (size_t i = 0; i < scene->particle_sets.count; i++) {
        const Particles *set = &scene->particle_sets.items[i];
        ADD(hash, XYZ(set->origin), set->id);
        add_array(hash, set->offsets, set->count, 3 * sizeof *set->offsets);
        add_kinds(hash, set);
        add_array(hash, set->radii, set->count, sizeof *set->radii);
        add_array(hash, set->colors, set->count, sizeof *set->colors);
        if (set->velocities || set->materials || set->clearness) {
            add_array(hash, set->velocities, set->count, 3 * sizeof *set->velocities);
            add_array(hash, set->materials, set->count, sizeof *set->materials);
            add_array(hash, set->clearness, set->count, sizeof *set->clearness);
        }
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
        if (!instance_is_collapsed(instance))
            ADD(hash, XYZ(t->x), XYZ(t->y), XYZ(t->z), XYZ(t->shift), instance->mesh,
                instance->material, instance->id);
    }
}

// 0.2.1 took tangents from the first set of coordinates, and did not turn them with a map.
static bool has_other_tangents(const Scene *scene) {
    bool has = false;
    for (size_t i = 0; !has && i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        const Material *material = &scene->materials.items[instance->material];
        float *const *attributes = scene->meshes.items[instance->mesh].attributes;
        has = tangent_uv_set(scene, material) && attributes[VERTEX_SECOND_UV] &&
              !(attributes[VERTEX_TANGENT] && attributes[VERTEX_NORMAL]);
        for (size_t t = 0; t < material->texture_count; t++)
            has |= texture_is_turned(&scene->textures.items[material->first_texture + t]);
    }
    return has;
}

static void add_appearance(uint64_t *hash, const Scene *scene) {
    for (size_t i = 0; i < scene->materials.count; i++) {
        const Material *m = &scene->materials.items[i];
        ADD(hash, m->kind);
        // Those after format 1's count only where they are used.
        for (const MaterialParameter *p = material_parameters; p->name; p++) {
            const double *values = material_values(m, p);
            const bool is_usual = values[0] == p->usual && values[p->count / 2] == p->usual &&
                                  values[p->count - 1] == p->usual;
            if (p->offset <= offsetof(Material, alpha_cutoff))
                add_numbers(hash, values, p->count);
            else if (!is_usual)
                ADD(hash, (double)p->offset, values[0], values[p->count / 2], values[p->count - 1]);
        }
        ADD(hash, m->has_alpha_test, m->is_unlit, m->emits_both_ways, m->hides_back,
            m->first_texture, m->texture_count);
        // In 0.2.1 a coat did not dim what glows under it.
        *hash += material_glows_through_coat(m);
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
    print.scene += has_other_tangents(scene);

    const CameraSpec *c = &shot->camera;
    const Environment *sky = &shot->environment;
    const Image map = sky->map ? sky->map->image : (Image){0};
    const Window window = shot_film_window(shot);
    ADD(&print.settings, XYZ(c->from), XYZ(c->at), XYZ(c->up), c->fov, c->height, c->aperture,
        c->focus, c->shutter[0], c->shutter[1], s->shift[0], s->shift[1], s->pixel_aspect, s->width,
        s->height, s->max_depth, window.x, window.y, window.width, window.height, sky->kind,
        XYZ(sky->bottom), XYZ(sky->top), sky->strength, sky->rotate, map.width,
        value_or(s->clamp, INFINITY), value_or(s->noise, 0), shot->up_axis,
        (shot_contents(shot) & HAS_SAMPLED_AOVS) != 0, s->transparent, shot->has_floor);
    add_array(&print.settings, map.values, image_value_count(&map), sizeof(float));
    // Those above are format 1's. Later settings count only where they are set.
    print.settings = settings_hash(print.settings, s, offsetof(cltrace_settings, guard));
    print.settings += is_relit(scene, shot);
    return print;
}
