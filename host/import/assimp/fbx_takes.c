// FBX's takes, as the rig's animations.
#include "import/assimp/fbx.h"
#include "import/assimp/fbx_sampling.h"

#include <stdlib.h>

typedef enum { TRANSLATION, ROTATION, SCALING, VISIBILITY, PROPERTY_COUNT } Property;

typedef struct {
    const Fbx *fbx;
    const FbxTake *take;
    // The first track that has a curve, for each property of each node, and for each morph.
    const FbxTrack **node_tracks, **morph_tracks;
} Take;

static Property property_of(const FbxTrack *track) {
    static const char *const names[] = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling",
                                        "Visibility"};
    Property property = 0;
    while (property < PROPERTY_COUNT && !span_is(track->property, names[property]))
        property++;
    return track->node == FBX_NONE ? PROPERTY_COUNT : property;
}

static bool has_curve(const FbxTrack *track) {
    return track->take != FBX_NONE &&
           (track->curves[0] & track->curves[1] & track->curves[2]) != FBX_NONE;
}

void fbx_find_driven_nodes(const Fbx *fbx) {
    for (size_t i = 0; i < fbx->extras->tracks.count; i++) {
        const FbxTrack *track = &fbx->extras->tracks.items[i];
        const Property property = property_of(track);
        if (has_curve(track) && property < PROPERTY_COUNT) {
            fbx->chains[track->node].moves |= property != VISIBILITY;
            fbx->chains[track->node].blinks |= property == VISIBILITY;
        }
    }
}

static const FbxCurve *curve_of(const FbxExtras *extras, const FbxTrack *track, int axis) {
    return track && track->curves[axis] != FBX_NONE ? &extras->curves.items[track->curves[axis]]
                                                    : NULL;
}

static double track_value(const FbxExtras *extras, const FbxTrack *track, int axis, double seconds,
                          double saved) {
    const FbxCurve *curve = curve_of(extras, track, axis);
    return curve ? fbx_curve_value(curve, seconds)
                 : value_or(track ? track->values[axis] : NAN, saved);
}

static bool changes_look(const FbxExtras *extras, const FbxTrack *track) {
    bool does = false;
    for (int axis = 0; axis < 3; axis++) {
        const FbxCurve *curve = curve_of(extras, track, axis);
        for (size_t k = 1; curve && k < curve->count; k++)
            does |= curve->items[k].value != curve->items[0].value;
    }
    return does && track->drives_look;
}

// Its values are left for the caller to fill in.
static bool add_channel(const Take *take, const FbxSamples *samples, size_t width,
                        RigChannel *channel) {
    Rig *rig = take->fbx->job->rig;
    Error *error = take->fbx->job->model->error;
    channel->animation = (uint32_t)rig->animations.count - 1;
    channel->key_count = samples->count;
    if (!rig_add_numbers(rig, NULL, samples->count, &channel->times, error) ||
        !rig_add_numbers(rig, NULL, samples->count * width, &channel->values, error))
        return false;
    for (size_t i = 0; i < samples->count; i++)
        rig->numbers.items[channel->times + i] = samples->items[i].time;
    return rig_add_channel(rig, *channel, error);
}

static RigNode pose_at(const FbxExtras *extras, FbxNode node, const FbxTrack *const *tracks,
                       double seconds) {
    double *const values[] = {node.translation, node.rotation, node.scaling};
    for (int i = 0; i < 9; i++)
        values[i / 3][i % 3] =
            track_value(extras, tracks[i / 3], i % 3, seconds, values[i / 3][i % 3]);
    return fbx_node_pose(extras, &node);
}

static bool add_motion(const Take *take, uint32_t node) {
    const Conversion *job = take->fbx->job;
    const FbxExtras *extras = take->fbx->extras;
    const FbxTrack *const *tracks = take->node_tracks + (size_t)node * PROPERTY_COUNT;
    FbxDriver drivers[9];
    size_t count = 0;
    for (int i = 0; i < 9; i++) {
        drivers[count] = (FbxDriver){curve_of(extras, tracks[i / 3], i % 3), i / 3 == ROTATION};
        count += drivers[count].curve != NULL;
    }
    if (count == 0)
        return true;
    const uint32_t first = assimp_place_of(job, take->fbx->chains[node].first);
    RigChannel shift = {.node = first, RIG_TRANSLATION};
    RigChannel turn = {.node = first, RIG_ROTATION};
    RigChannel scale = {.node = first, RIG_SCALE};
    FbxSamples samples;
    const bool ok = fbx_choose_samples(take->take, drivers, count, &samples, job->model->error) &&
                    add_channel(take, &samples, 3, &shift) &&
                    add_channel(take, &samples, 4, &turn) && add_channel(take, &samples, 3, &scale);
    float *numbers = job->rig->numbers.items;
    for (size_t i = 0; ok && i < samples.count; i++) {
        const RigNode pose =
            pose_at(extras, extras->nodes.items[node], tracks, samples.items[i].seconds);
        vec3_store(numbers + shift.values + 3 * i, pose.translation);
        vec3_store(numbers + scale.values + 3 * i, pose.scale);
        for (size_t c = 0; c < 4; c++)
            numbers[turn.values + 4 * i + c] = (float)pose.rotation[c];
    }
    free(samples.items);
    return ok;
}

// A node's visibility, or with a shape, that one's weight.
static bool add_number(const Take *take, const FbxTrack *track, const FbxShape *shape,
                       RigChannel channel) {
    const Conversion *job = take->fbx->job;
    const FbxExtras *extras = take->fbx->extras;
    const FbxDriver driver = {curve_of(extras, track, 0),
                              shape && extras->morphs.items[shape->morph].shape_count > 1};
    if (!driver.curve)
        return true;
    FbxSamples samples;
    const bool ok = fbx_choose_samples(take->take, &driver, 1, &samples, job->model->error) &&
                    add_channel(take, &samples, 1, &channel);
    for (size_t i = 0; ok && i < samples.count; i++) {
        const double value = fbx_curve_value(driver.curve, samples.items[i].seconds);
        job->rig->numbers.items[channel.values + i] =
            (float)(shape ? fbx_shape_weight(extras, shape, value) : value > 1e-6);
    }
    free(samples.items);
    return ok;
}

static bool add_node_channels(const Take *take, uint32_t node) {
    const Conversion *job = take->fbx->job;
    const FbxExtras *extras = take->fbx->extras;
    const uint32_t own = assimp_place_of(job, take->fbx->chains[node].own);
    bool ok =
        add_motion(take, node) &&
        add_number(take, take->node_tracks[(size_t)node * PROPERTY_COUNT + VISIBILITY], NULL,
                   (RigChannel){.node = job->nodes.items[own].content, RIG_VISIBILITY, RIG_STEP});
    uint32_t weight = 0;
    for (size_t s = 0;
         ok && s < extras->shapes.count && weight < job->rig->nodes.items[own].weight_count; s++) {
        const FbxShape *shape = &extras->shapes.items[s];
        if (extras->morphs.items[shape->morph].geometry == extras->nodes.items[node].geometry)
            ok = add_number(
                take, take->morph_tracks[shape->morph], shape,
                (RigChannel){
                    .node = own, RIG_WEIGHTS, .first_weight = weight++, .weight_count = 1});
    }
    return ok;
}

// Returns whether it drives anything.
static bool sort_tracks(const Take *take, const char **loss) {
    const FbxExtras *extras = take->fbx->extras;
    bool drives = false;
    for (const FbxTrack *track = extras->tracks.items;
         track < extras->tracks.items + extras->tracks.count; track++) {
        if (!has_curve(track) || &extras->takes.items[track->take] != take->take)
            continue;
        const Property property = property_of(track);
        const FbxTrack **place =
            track->morph != FBX_NONE ? &take->morph_tracks[track->morph]
            : property < PROPERTY_COUNT
                ? &take->node_tracks[(size_t)track->node * PROPERTY_COUNT + property]
                : NULL;
        drives |= place || changes_look(extras, track);
        if (place && !*place)
            *place = track;
        else if (place)
            *loss = "a second layer drives what the first does";
        else if (changes_look(extras, track))
            *loss = "a curve drives a lens, a light's colour or a material";
    }
    return drives;
}

static bool add_take(const Fbx *fbx, const FbxTake *given) {
    const Conversion *job = fbx->job;
    const Take take = {fbx, given,
                       calloc(fbx->extras->nodes.count * PROPERTY_COUNT, sizeof(FbxTrack *)),
                       calloc(fbx->extras->morphs.count + 1, sizeof(FbxTrack *))};
    const char *loss = NULL;
    bool ok = (take.node_tracks && take.morph_tracks) || FAIL_NO_MEMORY(job->model->error);
    // Exporters write an empty take for a model that stands still.
    if (ok && sort_tracks(&take, &loss)) {
        char name[MESSAGE_SIZE] = "";
        text_append(name, sizeof name, "%.*s", (int)given->name.length, given->name.start);
        ok = rig_add_animation(job->rig, name, job->model->error) &&
             (!loss || assimp_note_loss(job, loss));
        for (size_t i = 0; ok && i < fbx->in_tree.count; i++)
            ok = add_node_channels(&take, fbx->in_tree.items[i]);
    }
    free(take.node_tracks);
    free(take.morph_tracks);
    return ok;
}

bool fbx_add_takes(const Fbx *fbx) {
    bool ok = true;
    for (size_t i = 0; ok && i < fbx->extras->takes.count; i++)
        ok = add_take(fbx, &fbx->extras->takes.items[i]);
    return ok;
}
