// The light tree: the shape of an ordinary tree over the lights' boxes, with a summary of the
// lights under each child in place of its box.
#include "pack/packing.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Bounds bounds;
    Vec3 center; // weighted by intensity
    double radius;
    double intensity;
    Vec3 axis;
    double spread;
} Summary;

static Summary summarize_light(const PackedLight *light) {
    const Vec3 position = widen(light->position);
    const Vec3 u = widen(light->u);
    const Vec3 v = widen(light->v);
    Summary summary = {bounds_around(position, 0), position, .spread = 1,
                       .intensity = ((double)light->color.x + light->color.y + light->color.z) / 3 *
                                    light->color.w};
    if (light->kind == LIGHT_SPHERE) {
        const double radius = light->position.w;
        summary.bounds = bounds_union(bounds_around(position, radius),
                                      bounds_around(vec3_add(position, u), radius));
        summary.center = vec3_step(position, u, 0.5);
        summary.radius = radius + vec3_length(u) / 2;
        summary.intensity *= M_PI * radius * radius;
    } else if (light->kind == LIGHT_CYLINDER) {
        const double radius = light->position.w;
        summary.bounds = bounds_union(bounds_around(position, radius),
                                      bounds_around(vec3_add(position, u), radius));
        summary.center = vec3_step(position, u, 0.5);
        summary.radius = hypot(radius, vec3_length(u) / 2);
        summary.intensity *= 2 * radius * vec3_length(u);
    } else if (light->kind != LIGHT_POINT) {
        const bool is_quad = IS_QUAD_LIGHT(light->kind);
        summary.center = vec3_step(position, vec3_add(u, v), is_quad ? 0.5 : 1.0 / 3);
        for (int i = 0; i < (is_quad ? 4 : 3); i++) {
            const Vec3 corner = vec3_step(vec3_step(position, u, i & 1), v, i >> 1);
            summary.bounds = bounds_union(summary.bounds, bounds_around(corner, 0));
            summary.radius = larger(summary.radius, vec3_distance(corner, summary.center));
        }
        const Vec3 area = vec3_cross(u, v);
        summary.intensity *= vec3_length(area) / (is_quad ? 1 : 2);
        if (!IS_TWO_SIDED_LIGHT(light->kind)) {
            summary.axis = vec3_scale(area, 1 / larger(vec3_length(area), 1e-300));
            summary.spread = 0;
        }
    } else if (light->u.w > 0) {
        // A spot's edge may be sharp, so the bound is well above 0 there already.
        const double edge = -light->v.w / light->u.w;
        const double slope = 1 / larger(1 - edge, 1e-3);
        summary.axis = vec3_scale(u, slope);
        summary.spread = 0.3 - slope * edge;
    }
    return summary;
}

static Summary summarize_group(const Summary *parts, size_t count) {
    Summary all = {bounds_empty(), .spread = -INFINITY};
    for (size_t i = 0; i < count; i++) {
        all.bounds = bounds_union(all.bounds, parts[i].bounds);
        all.intensity += parts[i].intensity;
    }
    for (size_t i = 0; i < count; i++) {
        const double share =
            all.intensity > 0 ? parts[i].intensity / all.intensity : 1 / (double)count;
        all.center = vec3_step(all.center, parts[i].center, share);
        all.axis = vec3_step(all.axis, parts[i].axis, share);
    }
    for (size_t i = 0; i < count; i++) {
        all.radius =
            larger(all.radius, vec3_distance(parts[i].center, all.center) + parts[i].radius);
        all.spread = larger(all.spread, parts[i].spread + vec3_distance(parts[i].axis, all.axis));
    }
    const Vec3 farthest =
        vec3_max(vec3_sub(all.bounds.max, all.center), vec3_sub(all.center, all.bounds.min));
    all.radius = smaller(all.radius, vec3_length(farthest));
    return all;
}

typedef struct {
    const Bvh *shape;
    PackedLight *lights;
    uint32_t *nodes;
    double intensity_scale;
} LightTree;

static void put_summary(const LightTree *tree, uint32_t *lane, const Summary *s) {
    const double rows[LIGHT_ROW_CHILD] = {s->center.x,
                                          s->center.y,
                                          s->center.z,
                                          s->radius,
                                          s->intensity * tree->intensity_scale,
                                          s->axis.x,
                                          s->axis.y,
                                          s->axis.z,
                                          vec3_length(s->axis),
                                          s->spread};
    for (size_t row = 0; row < LIGHT_ROW_CHILD; row++)
        memcpy(&lane[row * LIGHT_WIDTH], &(float){(float)rows[row]}, sizeof(float));
}

static Summary fill_node(const LightTree *tree, uint32_t index, uint32_t place) {
    const uint32_t *children = tree->shape->nodes + ((size_t)index * NODE_ROWS(LIGHT_WIDTH, false) +
                                                     NODE_CHILD_ROW(LIGHT_WIDTH, false)) *
                                                        LIGHT_WIDTH;
    uint32_t(*rows)[LIGHT_WIDTH] =
        (uint32_t(*)[LIGHT_WIDTH])(tree->nodes + (size_t)index * LIGHT_ROWS * LIGHT_WIDTH);
    rows[LIGHT_ROW_PLACE][0] = place;
    Summary parts[LIGHT_WIDTH];
    uint32_t lane = 0;
    // A spare lane refers to the root.
    for (; lane < LIGHT_WIDTH && children[lane] != 0; lane++) {
        uint32_t child = children[lane];
        if (child & LEAF_BIT) {
            const uint32_t light = tree->shape->items[child & ~LEAF_BIT];
            tree->lights[light].place = index * LIGHT_WIDTH + lane;
            parts[lane] = summarize_light(&tree->lights[light]);
            child = light | LEAF_BIT;
        } else {
            parts[lane] = fill_node(tree, child, index * LIGHT_WIDTH + lane);
        }
        put_summary(tree, &rows[0][0] + lane, &parts[lane]);
        rows[LIGHT_ROW_CHILD][lane] = child;
    }
    return summarize_group(parts, lane);
}

// A group is a stretch of the list, whose lights mostly belong to one object.
static void survey_lights(const PackedLight *lights, size_t count, LightSurvey *survey) {
    survey->group_count = count_min(count, LIGHT_GROUPS);
    survey->near_peak = 0;
    for (size_t group = 0, i = 0; group < survey->group_count; group++) {
        Summary pair[2] = {summarize_light(&lights[i])};
        for (const size_t first = i; i < (group + 1) * count / survey->group_count; i++) {
            survey->near_peak = larger(
                survey->near_peak,
                lights[i].kind == LIGHT_POINT ? INFINITY : vec3_magnitude(widen(lights[i].color)));
            pair[1] = summarize_light(&lights[i]);
            pair[0] = i > first ? summarize_group(pair, 2) : pair[0];
        }
        survey->groups[group] = (LightGroup){pair[0].center, pair[0].radius, pair[0].intensity};
    }
}

bool pack_light_tree(const Packing *job, PackedLight *lights, uint32_t count, Error *error) {
    survey_lights(lights, count, &job->packed->lights);
    if (count <= 1) {
        if (count)
            lights[0].place = NO_LIGHT;
        return pack_buffer(job, SCENE_LIGHT_NODES, NULL, 0, "the light tree", error);
    }
    BvhBox *boxes = malloc(count * sizeof *boxes);
    if (!boxes)
        return FAIL_NO_MEMORY(error);
    double total = 1e-300;
    for (uint32_t i = 0; i < count; i++) {
        const Summary summary = summarize_light(&lights[i]);
        boxes[i] = padded_box(summary.bounds, i);
        total += summary.intensity;
    }
    Bvh shape = {0};
    bool ok = bvh_build(boxes, count, (BvhOptions){BUILDER_SAH, LIGHT_WIDTH, 1}, &shape, error);
    const size_t node_bytes = sizeof(uint32_t) * LIGHT_ROWS * LIGHT_WIDTH;
    // Only ratios matter, so the intensities are scaled to where floats have room.
    const LightTree tree = {&shape, lights, calloc(shape.node_count + 1, node_bytes), 1e6 / total};
    ok = ok && (tree.nodes || FAIL_NO_MEMORY(error));
    if (ok)
        fill_node(&tree, 0, NO_LIGHT);
    ok = ok && pack_buffer(job, SCENE_LIGHT_NODES, tree.nodes, shape.node_count * node_bytes,
                           "the light tree", error);
    free(tree.nodes);
    bvh_free(&shape);
    return ok;
}
