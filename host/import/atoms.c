#include "import/atoms.h"

#include "scene/elements.h"

#include <stdlib.h>
#include <string.h>

bool atoms_add(Atoms *atoms, const TextFile *file, const Span coordinates[3], int element,
               Span label, Error *error) {
    double values[3];
    for (int axis = 0; axis < 3; axis++) {
        const Span text = span_trim(coordinates[axis]);
        if (text.length == 0)
            return FAIL_AT_LINE(file, error, "the %c coordinate is missing", 'x' + axis);
        if (!span_to_double(text, &values[axis]) || fabs(values[axis]) > MAX_COORDINATE) {
            const bool has_comma = memchr(text.start, ',', text.length) != NULL;
            return FAIL_AT_LINE(file, error, "the %c coordinate is \"%.*s\"; write a number%s",
                                'x' + axis, SPAN_ARGS(text),
                                has_comma ? " with a decimal point and no comma" : "");
        }
    }
    if (element == 0 && atoms->unknown_element.kind == ERROR_NONE) {
        text_file_error(file, &atoms->unknown_element,
                        "\"%.*s\" names no element; such atoms are drawn pink", SPAN_ARGS(label));
    }
    return ARRAY_PUSH(&atoms->positions, vec3(values[0], values[1], values[2]), error) &&
           ARRAY_PUSH(&atoms->elements, (uint16_t)element, error);
}

bool atoms_move_to_scene(Atoms *atoms, const ImportOptions *options, Scene *scene, Error *error) {
    for (int element = 0; element < ELEMENT_COUNT; element++) {
        ParticleKind kind = {.radius = value_or(options->radius, element_radius(element))};
        const Material material = material_diffuse(element_color(element));
        if (!scene_add_material(scene, material, &kind.material, error) ||
            !ARRAY_PUSH(&scene->particles.kinds, kind, error))
            return false;
    }
    if (atoms->unknown_element.kind && !scene_warn(scene, atoms->unknown_element.message, error))
        return false;
    particles_adopt(&scene->particles, atoms->positions.items, atoms->elements.items,
                    atoms->positions.count);
    *atoms = (Atoms){0};
    scene->tonemap = TONEMAP_NEUTRAL;
    return true;
}

void atoms_free(Atoms *atoms) {
    free(atoms->positions.items);
    free(atoms->elements.items);
}
