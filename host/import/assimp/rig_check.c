#include "import/assimp/rig_check.h"

static bool is_within(size_t first, size_t count, size_t total) {
    return first <= total && count <= total - first;
}

static bool has_numbers(const Rig *rig, size_t first, size_t count, size_t width) {
    return first <= rig->numbers.count &&
           (width == 0 || count <= (rig->numbers.count - first) / width);
}

static bool is_sound_channel(const Rig *rig, const RigChannel *channel) {
    if (channel->animation >= rig->animations.count || channel->node >= rig->nodes.count ||
        channel->path > RIG_VISIBILITY || channel->interpolation > RIG_STEP)
        return false;
    const size_t weights = rig->nodes.items[channel->node].weight_count;
    const size_t widths[] = {3, 4, 3, channel->weight_count ? channel->weight_count : weights, 1};
    return channel->key_count > 0 &&
           is_within(channel->first_weight, widths[RIG_WEIGHTS], weights) &&
           has_numbers(rig, channel->times, channel->key_count, 1) &&
           has_numbers(rig, channel->values, channel->key_count, widths[channel->path]);
}

static bool has_vertices(const Rig *rig, const RigVertices *vertices, size_t count) {
    bool does = true;
    for (VertexAttribute a = 0; a < VERTEX_ATTRIBUTE_COUNT; a++)
        does &= vertices->attributes[a] == NO_NUMBERS ||
                has_numbers(rig, vertices->attributes[a], count, attribute_size(a));
    return does;
}

static bool is_sound_skin(const Rig *rig, const RigDeformer *deformer, size_t vertex_count) {
    const size_t width = deformer->influence_count;
    if (deformer->joint_count == 0)
        return true;
    bool ok = width <= rig->numbers.count &&
              has_numbers(rig, deformer->influences, vertex_count, 2 * width);
    for (size_t i = 0; ok && i < vertex_count * width; i++) {
        const double joint = rig->numbers.items[deformer->influences + 2 * i];
        ok = joint >= 0 && joint < (double)deformer->joint_count;
    }
    return ok;
}

static bool is_sound_deformer(const Rig *rig, const RigDeformer *deformer, const Scene *scene) {
    if (deformer->node >= rig->nodes.count || deformer->mesh >= scene->meshes.count ||
        !is_within(deformer->first_target, deformer->target_count, rig->targets.count) ||
        !is_within(deformer->first_joint, deformer->joint_count, rig->joints.count) ||
        !is_within(deformer->first_source, deformer->vertex_count, rig->sources.count))
        return false;
    size_t count = 0;
    for (size_t v = 0; v < deformer->vertex_count; v++)
        count = count_max(count, rig->sources.items[deformer->first_source + v] + (size_t)1);
    const Mesh *mesh = &scene->meshes.items[deformer->mesh];
    bool ok = mesh->attributes[VERTEX_POSITION] && has_vertices(rig, &deformer->rest, count) &&
              is_sound_skin(rig, deformer, count);
    for (size_t t = 0; t < deformer->target_count; t++)
        ok &= has_vertices(rig, &rig->targets.items[deformer->first_target + t], count);
    for (size_t i = 0; ok && i < 3 * (size_t)mesh->triangle_count; i++)
        ok = mesh->indices && mesh->indices[i] < mesh->vertex_count;
    return ok;
}

static bool is_terminated(const char *text, size_t size) {
    return memchr(text, 0, size) != NULL;
}

#define CHECK_EACH(array, condition)                                                               \
    for (size_t i = 0; i < (array).count; i++) {                                                   \
        const __typeof__(*(array).items) *item = &(array).items[i];                                \
        if (!(condition))                                                                          \
            return false;                                                                          \
    }

bool rigging_is_sound(const Rigging *rigging, const Scene *scene) {
    const Rig *rig = &rigging->rig;
    const size_t nodes = rig->nodes.count;
    const size_t parts = rigging->part_nodes.count;
    CHECK_EACH(rig->nodes,
               (item->parent < i || item->parent == NO_NODE) &&
                   is_within(item->first_weight, item->weight_count, rig->weights.count))
    CHECK_EACH(rig->animations, is_terminated(item->name, sizeof item->name))
    CHECK_EACH(rig->losses, is_terminated(item->warning, sizeof item->warning))
    CHECK_EACH(rig->channels, is_sound_channel(rig, item))
    CHECK_EACH(rig->joints, item->node < nodes)
    CHECK_EACH(rig->deformers, is_sound_deformer(rig, item, scene))
    CHECK_EACH(rig->instances, item->node < nodes && item->instance.mesh < scene->meshes.count &&
                                   item->instance.material < scene->materials.count &&
                                   item->instance.id - 1 < parts)
    CHECK_EACH(rig->cameras, item->node < nodes && item->index < scene->cameras.count)
    CHECK_EACH(rig->lamps, item->node < nodes && item->index < scene->lamps.count)
    CHECK_EACH(rigging->part_nodes, *item < nodes)
    CHECK_EACH(rigging->strokes, item->id - 1 < parts && (item->material & MATERIAL_IS_COLOR ||
                                                          item->material < scene->materials.count))
    return rig->strokes.count == 0;
}
