// Where the nodes are at one time. Keys are blended as appendix C of glTF 2.0 has it.
#include "scene/rig/pose.h"

#include <stdlib.h>
// The two keys around a time. Beyond either end they are the same one.
typedef struct {
    const float *before, *after; // their values
    size_t width;
    double seconds; // between them
    double share;   // of the way from one to the other
} Interval;

static Interval find_interval(const Rig *rig, const RigChannel *channel, size_t width,
                              double seconds) {
    const float *times = rig->numbers.items + channel->times;
    size_t key = 0;
    // Compared as floats, so that frame 1 of 24 meets the key that was written for it.
    for (size_t count = channel->key_count; count > 1; count -= count / 2)
        key += times[key + count / 2] <= (float)seconds ? count / 2 : 0;
    const bool is_between =
        key + 1 < channel->key_count && seconds > times[key] && channel->interpolation != RIG_STEP;
    const bool has_slopes = channel->interpolation == RIG_CUBIC_SPLINE;
    const size_t stride = has_slopes ? 3 * width : width;
    const float *value =
        rig->numbers.items + channel->values + key * stride + (has_slopes ? width : 0);
    if (!is_between)
        return (Interval){value, value, width};
    const double span = (double)times[key + 1] - times[key];
    return (Interval){value, value + stride, width, span, (seconds - times[key]) / span};
}

static double blend(const Interval *interval, RigInterpolation interpolation, size_t i) {
    const double t = interval->share;
    const double from = interval->before[i];
    const double to = interval->after[i];
    if (interpolation != RIG_CUBIC_SPLINE)
        return from + t * (to - from);
    const double leaving = interval->before[interval->width + i];
    const double arriving = (interval->after - interval->width)[i];
    return from + t * t * (3 - 2 * t) * (to - from) +
           interval->seconds * t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

static Vec3 blend_vector(const Interval *interval, RigInterpolation interpolation) {
    return vec3(blend(interval, interpolation, 0), blend(interval, interpolation, 1),
                blend(interval, interpolation, 2));
}

// At an even speed, by the shorter way. The result's length does not matter.
static void slerp(const Interval *interval, double rotation[4]) {
    double dot = 0;
    double squares[2] = {0, 0};
    for (size_t i = 0; i < 4; i++) {
        dot += (double)interval->before[i] * interval->after[i];
        squares[0] += (double)interval->before[i] * interval->before[i];
        squares[1] += (double)interval->after[i] * interval->after[i];
    }
    const double angle = acos(smaller(fabs(dot) / sqrt(squares[0] * squares[1]), 1));
    const double t = interval->share;
    const double from = (angle > 0 ? sin((1 - t) * angle) : 1 - t) * sqrt(squares[1]);
    const double to = (angle > 0 ? sin(t * angle) : t) * sqrt(squares[0]) * (dot < 0 ? -1 : 1);
    for (size_t i = 0; i < 4; i++)
        rotation[i] = from * interval->before[i] + to * interval->after[i];
}

static void play(const Rig *rig, const RigChannel *channel, double seconds, const Pose *pose) {
    RigNode *node = &pose->nodes[channel->node];
    const size_t widths[] = {3, 4, 3,
                             channel->weight_count ? channel->weight_count : node->weight_count, 1};
    const Interval interval = find_interval(rig, channel, widths[channel->path], seconds);
    const RigInterpolation interpolation = channel->interpolation;
    node->has_matrix &= channel->path > RIG_SCALE;
    switch (channel->path) {
    case RIG_TRANSLATION:
        node->translation = blend_vector(&interval, interpolation);
        break;
    case RIG_ROTATION:
        for (size_t i = 0; i < 4; i++)
            node->rotation[i] = blend(&interval, interpolation, i);
        if (interpolation == RIG_LINEAR && interval.share > 0)
            slerp(&interval, node->rotation);
        break;
    case RIG_SCALE:
        node->scale = blend_vector(&interval, interpolation);
        break;
    case RIG_WEIGHTS:
        for (size_t i = 0; i < interval.width; i++)
            pose->weights[node->first_weight + channel->first_weight + i] =
                (float)blend(&interval, interpolation, i);
        break;
    case RIG_VISIBILITY:
        node->is_hidden = interval.before[0] == 0;
    }
}

bool pose_evaluate(const Rig *rig, size_t animation, double seconds, Pose *pose, Error *error) {
    *pose = (Pose){calloc(rig->nodes.count + 1, sizeof(RigNode)),
                   calloc(rig->weights.count + 1, sizeof(float))};
    if (!pose->nodes || !pose->weights)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < rig->nodes.count; i++)
        pose->nodes[i] = rig->nodes.items[i];
    for (size_t i = 0; i < rig->weights.count; i++)
        pose->weights[i] = rig->weights.items[i];
    for (size_t i = 0; i < rig->channels.count; i++) {
        if (rig->channels.items[i].animation == animation)
            play(rig, &rig->channels.items[i], larger(seconds, 0), pose);
    }
    for (RigNode *node = pose->nodes; node < pose->nodes + rig->nodes.count; node++) {
        node->world = rig_node_transform(node);
        if (node->parent != NO_NODE) {
            node->world = transform_compose(pose->nodes[node->parent].world, node->world);
            node->is_hidden |= pose->nodes[node->parent].is_hidden;
        }
    }
    return true;
}

void pose_free(Pose *pose) {
    free(pose->nodes);
    free(pose->weights);
    *pose = (Pose){0};
}
