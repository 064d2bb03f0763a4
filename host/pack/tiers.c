#include "pack/tiers.h"

#include "base/text.h"

#include <string.h>

static bool is_plain(const Features *has) {
    const bool *shapes = has->shapes;
    if (has->caustics || has->rare_lobes)
        return false;
    return has->meshes ? !shapes[SHAPE_SPHERE] && !shapes[SHAPE_CYLINDER] && !shapes[SHAPE_INSTANCE]
                       : !has->glass && !has->nesting && !has->alpha_tests && !has->giants;
}

// Models with and without lights and glass are one tier, and so are atoms with and without bonds.
static Features plain_tier(Features has) {
    if (has.meshes)
        has.near_lights = has.far_lights = has.glass = has.nesting = true;
    has.shapes[SHAPE_CYLINDER] |= has.shapes[SHAPE_SPHERE] && has.far_lights && !has.few_shapes;
    return has;
}

// What is left out would change the picture, or cost every ray.
static Features full_tier(Features has) {
    has.near_lights = has.far_lights = has.alpha_tests = has.giants = true;
    has.glass = has.nesting = has.caustics = true;
    has.rare_lobes = has.pbr;
    has.shapes[SHAPE_SPHERE] = has.shapes[SHAPE_TRIANGLE] = true;
    has.shapes[SHAPE_CYLINDER] = !has.few_shapes;
    has.shapes[SHAPE_INSTANCE] = has.meshes;
    return has;
}

Features shading_tier(const DeviceScene *scene) {
    if (scene->layout.tier == TIER_EXACT)
        return scene->features;
    return is_plain(&scene->features) && scene->layout.tier != TIER_FULL
               ? plain_tier(scene->features)
               : full_tier(scene->features);
}

Features hit_tier(const DeviceScene *scene) {
    const Features *has = &scene->features;
    Features geometry = {.motion = has->motion,
                         .meshes = has->meshes,
                         .alpha_tests = has->alpha_tests,
                         .pieces = has->pieces,
                         .few_shapes = has->few_shapes,
                         .giants = has->giants};
    const bool *shapes = has->shapes;
    memcpy(geometry.shapes, shapes, sizeof geometry.shapes);
    if (scene->layout.tier == TIER_EXACT)
        return geometry;
    const bool is_mixed_model =
        has->meshes && (shapes[SHAPE_SPHERE] || shapes[SHAPE_CYLINDER] || shapes[SHAPE_INSTANCE]);
    for (int shape = 0; shape < SHAPE_COUNT; shape++)
        geometry.shapes[shape] |= is_mixed_model;
    geometry.shapes[SHAPE_CYLINDER] |= shapes[SHAPE_SPHERE] && !has->few_shapes && !has->motion;
    return geometry;
}

void describe_tier(const Features *tier, char *text, size_t size) {
    const bool is_round = !tier->shapes[SHAPE_TRIANGLE] && !tier->few_shapes;
    const bool is_full = tier->caustics || tier->shapes[SHAPE_INSTANCE];
    text_append(text, size, "%s%s%s%s",
                tier->meshes       ? "models"
                : is_round         ? "spheres and particles"
                : tier->few_shapes ? "scenes of a few shapes"
                                   : "scenes",
                is_full ? " with special light, materials or shapes" : "",
                tier->motion ? ", in motion" : "", tier->guiding ? ", seen from inside" : "");
}
