// Assimp's animations, whose keys are always joined by straight lines.
#include "import/assimp/reader.h"

enum { USUAL_TICKS_PER_SECOND = 25 };

typedef struct {
    Conversion *job;
    double ticks_per_second;
    RigChannel channel; // the one being filled
    size_t width;
} Playing;

static bool start_channel(Playing *playing, uint32_t node, RigPath path, size_t keys,
                          size_t width) {
    Rig *rig = playing->job->rig;
    RigChannel *channel = &playing->channel;
    Error *error = playing->job->model->error;
    *channel = (RigChannel){(uint32_t)rig->animations.count - 1, node, path, RIG_LINEAR, keys};
    playing->width = width;
    return rig_add_numbers(rig, NULL, keys, &channel->times, error) &&
           rig_add_numbers(rig, NULL, keys * width, &channel->values, error);
}

// Returns the place for its value. Assimp lets times fall.
static float *set_key(const Playing *playing, size_t key, double ticks) {
    float *numbers = playing->job->rig->numbers.items;
    float *time = numbers + playing->channel.times + key;
    *time = (float)smaller(larger(ticks / playing->ticks_per_second, key ? time[-1] : -MAX_TIME),
                           MAX_TIME);
    return numbers + playing->channel.values + key * playing->width;
}

static bool end_channel(const Playing *playing) {
    return playing->channel.key_count == 0 ||
           rig_add_channel(playing->job->rig, playing->channel, playing->job->model->error);
}

static bool add_vectors(Playing *playing, uint32_t node, RigPath path,
                        const struct aiVectorKey *keys, size_t count) {
    if (!start_channel(playing, node, path, count, 3))
        return false;
    for (size_t k = 0; k < count; k++)
        vec3_store(set_key(playing, k, keys[k].mTime), widen(keys[k].mValue));
    return end_channel(playing);
}

static bool add_motion(Playing *playing, const struct aiNodeAnim *given) {
    const uint32_t node = assimp_find_node(playing->job, given->mNodeName.data);
    if (node == NO_NODE)
        return true;
    if (!add_vectors(playing, node, RIG_TRANSLATION, given->mPositionKeys,
                     given->mNumPositionKeys) ||
        !add_vectors(playing, node, RIG_SCALE, given->mScalingKeys, given->mNumScalingKeys) ||
        !start_channel(playing, node, RIG_ROTATION, given->mNumRotationKeys, 4))
        return false;
    for (size_t k = 0; k < given->mNumRotationKeys; k++) {
        const struct aiQuatKey *key = &given->mRotationKeys[k];
        const float value[] = {key->mValue.x, key->mValue.y, key->mValue.z, key->mValue.w};
        memcpy(set_key(playing, k, key->mTime), value, sizeof value);
    }
    return end_channel(playing);
}

bool assimp_note_loss(const Conversion *job, const char *what) {
    Error cause;
    error_set(&cause, ERROR_INPUT, "%s: %s", job->model->path, what);
    return rig_note_loss(job->rig, cause.message, job->model->error);
}

bool assimp_add_animations(Conversion *job, bool are_one) {
    const unsigned count = job->source->mNumAnimations;
    bool ok = true;
    for (unsigned a = 0; ok && a < count; a++) {
        const struct aiAnimation *given = job->source->mAnimations[a];
        Playing playing = {job, given->mTicksPerSecond > 0 ? given->mTicksPerSecond
                                                           : USUAL_TICKS_PER_SECOND};
        ok = (are_one && a > 0) ||
             rig_add_animation(job->rig, are_one ? NULL : given->mName.data, job->model->error);
        ok =
            ok && (!job->lacks_curves ||
                   assimp_note_loss(job, "assimp does not read the steps and curves between keys"));
        for (unsigned i = 0; ok && i < given->mNumChannels; i++)
            ok = add_motion(&playing, given->mChannels[i]);
    }
    return ok;
}
