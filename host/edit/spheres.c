// Spheres from the caller's arrays.
#include "edit/edit.h"
#include "edit/ids.h"
#include "scene/caller_array.h"

#include <stdlib.h>

enum { MANY = 1 << 16 };

static bool is_place(Vec3 point) {
    return vec3_dot(point, point) <= MAX_COORDINATE * MAX_COORDINATE;
}

static bool is_radius(double radius) {
    return fabs(radius) >= MIN_RADIUS && fabs(radius) <= MAX_COORDINATE;
}

static const char *sphere_problem(const Scene *scene, const cltrace_spheres *given, size_t i) {
    Error ignored;
    const double opacity = array_number(given->opacities, i, 1);
    if ((given->centers.values && !is_place(array_item(given->centers, i, 3))) ||
        (given->centers_end.values && !is_place(array_item(given->centers_end, i, 3))))
        return "a finite centre";
    if (!is_radius(array_number(given->radii, i, 1)))
        return "a finite radius that is not 0";
    if (given->colors.values && !is_color(array_item(given->colors, i, 3)))
        return "a colour of three numbers from 0 to 1";
    if (given->materials && !edit_check_material(scene, given->materials[i], &ignored))
        return "a material that the scene has";
    return opacity >= 0 && opacity <= 1 ? NULL : "an opacity from 0 to 1";
}

static bool check_spheres(const Scene *scene, const cltrace_spheres *given, bool is_new,
                          Error *error) {
    if (!array_check(given->centers, "centres", 3, error) ||
        !array_check(given->radii, "radii", 1, error) ||
        !array_check(given->colors, "colours", 3, error) ||
        !array_check(given->opacities, "opacities", 1, error) ||
        !array_check(given->centers_end, "end centres", 3, error) ||
        (is_new && !edit_check_material(scene, given->material, error)))
        return false;
    size_t wrong = given->count;
    // A parallel region costs more than a few spheres do, even where it is switched off.
    if (given->count > MANY) {
#pragma omp parallel for reduction(min : wrong)
        for (size_t i = 0; i < given->count; i++)
            wrong = i < wrong && sphere_problem(scene, given, i) ? i : wrong;
    } else {
        for (wrong = 0; wrong < given->count && !sphere_problem(scene, given, wrong);)
            wrong++;
    }
    if (wrong < given->count)
        return FAIL(error, ERROR_ARGUMENT, "sphere %zu needs %s", wrong,
                    sphere_problem(scene, given, wrong));
    return given->radii.values || given->count == 0 || is_radius(given->radius) ||
           (!is_new && given->radius == 0) ||
           FAIL(error, ERROR_ARGUMENT, "the spheres need a finite radius that is not 0");
}

static Vec3 given_center(const void *given, size_t index) {
    return array_item(((const cltrace_spheres *)given)->centers, index, 3);
}

// Floats serve a large set, unless they would move a sphere by a visible share of its size.
static bool needs_remainders(const Particles *set, const cltrace_spheres *given, Vec3 origin) {
    bool needs = set->count > 1 && set->count <= MANY;
    if (set->count > MANY) {
#pragma omp parallel for reduction(|| : needs)
        for (size_t i = 0; i < set->count; i++) {
            const double radius = array_number(
                given->radii, i, given->radius != 0 ? given->radius : set->least_radius);
            needs = needs || vec3_magnitude(vec3_sub(given_center(given, i), origin)) >
                                 0x1p14 * fabs(radius);
        }
    }
    return needs;
}

// Makes the arrays that are given and the set lacks, or none.
static bool provide_arrays(Particles *set, const cltrace_spheres *given, bool has_remainders,
                           Error *error) {
    Particles made = *set;
    bool ok = true;
#define PROVIDE(array, is_wanted, each)                                                            \
    if ((is_wanted) && !set->array)                                                                \
    ok &= (made.array = malloc(set->count * (each) * sizeof *set->array)) != NULL
#define TAKE_BACK(array) free(made.array != set->array ? made.array : NULL)
    PROVIDE(offsets, true, 3);
    prefer_huge_pages(made.offsets, set->count * 3 * sizeof(float));
    PROVIDE(remainders, has_remainders, 3);
    PROVIDE(radii, given->radii.values, 1);
    PROVIDE(velocities, given->centers_end.values, 3);
    PROVIDE(colors, given->colors.values, 1);
    PROVIDE(materials, given->materials, 1);
    PROVIDE(clearness, given->opacities.values, 1);
    if (ok) {
        *set = made;
        return true;
    }
    TAKE_BACK(offsets), TAKE_BACK(remainders), TAKE_BACK(radii), TAKE_BACK(velocities);
    TAKE_BACK(colors), TAKE_BACK(materials), TAKE_BACK(clearness);
    return FAIL_NO_MEMORY(error);
}

static uint8_t clearness_of(const cltrace_spheres *given, size_t i) {
    return (uint8_t)lrint((1 - array_number(given->opacities, i, 1)) * MOST_CLEARNESS);
}

static void write_particle(Particles *set, const cltrace_spheres *given, size_t i) {
    if (given->centers.values)
        particle_set_offset(set, i, vec3_sub(given_center(given, i), set->origin));
    if (given->radii.values)
        set->radii[i] = (float)array_number(given->radii, i, 0);
    if (given->centers_end.values)
        vec3_store(set->velocities + 3 * i,
                   vec3_sub(array_item(given->centers_end, i, 3),
                            vec3_add(set->origin, particle_offset(set, i))));
    if (given->colors.values)
        set->colors[i] = color_to_srgb(array_item(given->colors, i, 3));
    if (given->materials)
        set->materials[i] = given->materials[i];
    if (given->opacities.values)
        set->clearness[i] = clearness_of(given, i);
}

static bool write_set(Particles *set, const cltrace_spheres *given, Error *error) {
    const bool moves = given->centers.values;
    const Vec3 origin = moves ? particles_middle(given_center, given, set->count) : set->origin;
    if (!provide_arrays(set, given, moves && needs_remainders(set, given, origin), error))
        return false;
    set->origin = origin;
    if (given->colors.values && !given->materials) {
        free(set->materials);
        set->materials = NULL;
    }
    if (!given->radii.values && given->radius != 0) {
        free(set->radii);
        set->radii = NULL;
    }
    for (size_t kind = 0; given->radius != 0 && kind < set->kinds.count; kind++)
        set->kinds.items[kind].radius = given->radius;
    if (set->count > MANY) {
#pragma omp parallel for
        for (size_t i = 0; i < set->count; i++)
            write_particle(set, given, i);
    } else {
        for (size_t i = 0; i < set->count; i++)
            write_particle(set, given, i);
    }
    particles_measure(set, moves ? given_center : NULL, given);
    return true;
}

static bool add_set(Scene *scene, const cltrace_spheres *given, Error *error) {
    if (given->count > MAX_PARTICLES - scene->particle_count)
        return FAIL(error, ERROR_ARGUMENT, "a scene may have %d spheres", MAX_PARTICLES);
    Particles set = {given->count, .ids_before = scene->last_id,
                     .kinds = {malloc(sizeof(ParticleKind)), 1, 1}};
    if (!set.kinds.items)
        return FAIL_NO_MEMORY(error);
    set.kinds.items[0] = (ParticleKind){given->radius, given->material};
    if (!ids_reserve(scene, set.count, error) || !write_set(&set, given, error)) {
        particles_free(&set);
        return false;
    }
    if (!scene_add_particles(scene, &set, error))
        return false;
    ids_give(scene, set.count, true);
    return true;
}

// One from a scene file.
static void write_lone_sphere(Sphere *sphere, const cltrace_spheres *given) {
    if (given->centers.values)
        sphere->center = given_center(given, 0);
    if (given->centers_end.values)
        sphere->velocity = vec3_sub(array_item(given->centers_end, 0, 3), sphere->center);
    sphere->radius =
        array_number(given->radii, 0, given->radius != 0 ? given->radius : sphere->radius);
    uint32_t clearness = sphere->material & MOST_CLEARNESS << CLEARNESS_SHIFT;
    uint32_t material = sphere->material ^ clearness;
    if (given->colors.values)
        material = MATERIAL_IS_COLOR | color_to_srgb(array_item(given->colors, 0, 3));
    if (given->opacities.values)
        clearness = (uint32_t)clearness_of(given, 0) << CLEARNESS_SHIFT;
    sphere->material = (given->materials ? given->materials[0] : material) | clearness;
}

static bool replace_spheres(Scene *scene, uint32_t object, const cltrace_spheres *given,
                            Error *error) {
    Found found;
    if (!find_object(scene, object, &found, error))
        return false;
    const Stretch lone = found.shapes[LIST_SPHERES];
    Particles *set =
        found.sets.end > found.sets.first ? &scene->particle_sets.items[found.sets.first] : NULL;
    const size_t count = set ? set->count : lone.end - lone.first;
    if (count == 0 || count != given->count)
        return FAIL(error, ERROR_ARGUMENT, "object %u has %zu spheres, not %zu", object, count,
                    given->count);
    if (!set)
        write_lone_sphere(&scene->spheres.items[lone.first], given);
    else if (!write_set(set, given, error))
        return false;
    else if (given->colors.values || given->materials)
        edit_leave_legend(scene, set);
    return true;
}

bool edit_spheres(Scene *scene, uint32_t object, const cltrace_spheres *given, Error *error) {
    if (!check_spheres(scene, given, object == NEW_OBJECT, error) ||
        !(object == NEW_OBJECT ? given->count == 0 || add_set(scene, given, error)
                               : replace_spheres(scene, object, given, error)))
        return false;
    scene->versions[SECTION_SPHERES]++;
    return true;
}
