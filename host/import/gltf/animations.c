// glTF's animations. A channel that is faulty, or that cltrace cannot play, is left out, so that
// the model can still be drawn.
#include "import/gltf/reader.h"

#include <stdlib.h>

typedef struct {
    size_t node; // NO_ITEM if it is none of a node's properties that can be played
    RigPath path;
    size_t weight;       // the only one that it sets, or NO_ITEM
    const char *pointer; // of KHR_animation_pointer, or NULL
} Target;

static bool find_path(Span word, RigPath *path) {
    static const char *const words[] = {"translation", "rotation", "scale", "weights",
                                        "extensions/KHR_node_visibility/visible"};
    for (*path = RIG_TRANSLATION; *path <= RIG_VISIBILITY; ++*path) {
        if (span_is(word, words[*path]))
            return true;
    }
    return false;
}

// As in /nodes/3/rotation and /nodes/3/weights/0.
static bool follow_pointer(Span rest, uint64_t *node, Target *target) {
    if (!span_starts_with(rest, "/nodes/"))
        return false;
    rest = span_after(rest, "/nodes/");
    if (!span_to_count(span_next_field(&rest, '/'), node))
        return false;
    uint64_t weight = 0;
    if (!span_starts_with(rest, "weights/") || !span_to_count(span_after(rest, "/"), &weight))
        return find_path(rest, &target->path);
    target->path = RIG_WEIGHTS;
    target->weight = count_min(weight, UINT32_MAX);
    return true;
}

static bool read_target(const Gltf *gltf, const JsonPlace *channel, Target *target) {
    const JsonPlace place = place_member(channel, "target");
    const JsonPlace reference = place_member(&place, "node");
    GltfItem extension;
    gltf_extension(&place, "KHR_animation_pointer", &extension);
    *target =
        (Target){NO_ITEM, .weight = NO_ITEM,
                 .pointer = json_string_value(json_object_get(extension.place.value, "pointer"))};
    uint64_t node = 0;
    if (target->pointer) {
        if (follow_pointer(span_of(target->pointer), &node, target) &&
            node < gltf_count(gltf, "nodes"))
            target->node = node;
        return true;
    }
    const char *path = json_string_value(json_object_get(place.value, "path"));
    return !reference.value ||
           (path && find_path(span_of(path), &target->path)
                ? gltf_index(gltf, &reference, "nodes", &target->node)
                : FAIL_AT(&place, "its path must be translation, rotation, scale or weights"));
}

void gltf_mark_animated_nodes(Gltf *gltf) {
    for (size_t a = 0; a < gltf_count(gltf, "animations"); a++) {
        GltfItem animation;
        gltf_item(gltf, "animations", a, &animation);
        const JsonPlace channels = place_member(&animation.place, "channels");
        for (size_t c = 0; c < json_array_size(channels.value); c++) {
            const JsonPlace channel = place_element(&channels, c);
            Target target;
            if (!read_target(gltf, &channel, &target) || target.node == NO_ITEM)
                continue;
            gltf->nodes[target.node].has_animated_weights |= target.path == RIG_WEIGHTS;
            gltf->nodes[target.node].has_animated_visibility |= target.path == RIG_VISIBILITY;
        }
    }
}

static bool read_interpolation(const JsonPlace *sampler, RigInterpolation *interpolation) {
    static const char *const words[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    const char *word = json_string_value(json_object_get(sampler->value, "interpolation"));
    for (*interpolation = RIG_LINEAR; *interpolation <= RIG_CUBIC_SPLINE; ++*interpolation) {
        if (!word || span_is(span_of(word), words[*interpolation]))
            return true;
    }
    return FAIL_AT(sampler, "its interpolation must be LINEAR, STEP or CUBICSPLINE");
}

// `per_key` is how many of the output's elements a key has.
static bool check_keys(const JsonPlace *sampler, const GltfArray *times, const GltfArray *values,
                       size_t per_key) {
    if (times->count == 0 || values->count != times->count * per_key)
        return FAIL_AT(sampler, "it has %zu times and %zu values, and each key needs %zu",
                       times->count, values->count, per_key);
    const float *seconds = times->values;
    for (size_t i = 0; i < times->count; i++) {
        if (!isfinite(seconds[i]) || (i > 0 && seconds[i] < seconds[i - 1]))
            return FAIL_AT(sampler, "time %zu is not a number, or comes before the last", i);
    }
    for (size_t i = 0; i < values->count * values->size; i++) {
        if (!isfinite(((const float *)values->values)[i]))
            return FAIL_AT(sampler, "value %zu is not a number", i / values->size);
    }
    return true;
}

static bool read_keys(Gltf *gltf, const JsonPlace *sampler, RigChannel *channel) {
    static const size_t sizes[] = {3, 4, 3, 1, 1};
    const size_t size = sizes[channel->path];
    const JsonPlace input = place_member(sampler, "input");
    const JsonPlace output = place_member(sampler, "output");
    GltfArray times = {0};
    GltfArray values = {0};
    const bool ok =
        fields_are_object(sampler) && fields_require(sampler, WORDS("input", "output")) &&
        read_interpolation(sampler, &channel->interpolation) &&
        gltf_floats(gltf, &input, 1, 1, &times) &&
        gltf_floats(gltf, &output, size, size, &values) &&
        check_keys(sampler, &times, &values,
                   count_max(channel->weight_count, 1) *
                       (channel->interpolation == RIG_CUBIC_SPLINE ? 3 : 1)) &&
        rig_add_numbers(&gltf->rig, times.values, times.count, &channel->times, sampler->error) &&
        rig_add_numbers(&gltf->rig, values.values, values.count * size, &channel->values,
                        sampler->error);
    channel->key_count = times.count;
    free(times.values);
    free(values.values);
    return ok;
}

static bool read_channel(Gltf *gltf, const JsonPlace *animation, const JsonPlace *place,
                         size_t *faults) {
    Target target;
    size_t index = NO_ITEM;
    if (!read_target(gltf, place, &target) || !field_size(place, "sampler", &index))
        return false;
    if (target.node == NO_ITEM)
        return !target.pointer ||
               FAIL_AT(place,
                       "cltrace plays only the places, weights and visibility of nodes, not %.120s",
                       target.pointer);
    RigChannel channel = {(uint32_t)animation->index, gltf->nodes[target.node].in_rig, target.path};
    if (target.path == RIG_WEIGHTS) {
        const uint32_t count = gltf->rig.nodes.items[channel.node].weight_count;
        channel.first_weight = target.weight == NO_ITEM ? 0 : (uint32_t)target.weight;
        channel.weight_count = target.weight == NO_ITEM ? count : 1;
        // Such a node has no morph target for it, or is not shown.
        if (channel.first_weight >= count)
            return true;
    }
    const JsonPlace samplers = place_member(animation, "samplers");
    const JsonPlace sampler = place_element(&samplers, index);
    const bool ok = sampler.value ? read_keys(gltf, &sampler, &channel)
                                  : FAIL_AT(place, "it names none of the animation's samplers");
    *faults += !ok;
    return ok && rig_add_channel(&gltf->rig, channel, place->error);
}

bool gltf_animations(Gltf *gltf) {
    // Each try at a damaged buffer decodes it again.
    enum { MOST_FAULTS = 1000 };
    size_t faults = 0;
    Error *error = gltf->root.error;
    for (size_t a = 0; a < gltf_count(gltf, "animations"); a++) {
        GltfItem animation;
        gltf_item(gltf, "animations", a, &animation);
        if (!rig_add_animation(&gltf->rig, gltf_name(animation.place.value), error))
            return false;
        const JsonPlace channels = place_member(&animation.place, "channels");
        for (size_t c = 0; c < json_array_size(channels.value); c++) {
            const JsonPlace channel = place_element(&channels, c);
            if (!read_channel(gltf, &animation.place, &channel, &faults) &&
                (error->kind == ERROR_MEMORY || faults > MOST_FAULTS ||
                 !rig_note_loss(&gltf->rig, error->message, error)))
                return false;
        }
    }
    return true;
}
