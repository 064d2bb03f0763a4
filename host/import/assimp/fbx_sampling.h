// FBX animates Euler angles about pivots, and each key has an interpolation of its own. The rig has
// neither, so the curves are sampled.
#pragma once

#include "import/assimp/fbx_records.h"

// Two of one time make a step.
typedef struct {
    float time;     // from the start of the take
    double seconds; // at which the curves are read
} FbxSample;

typedef ARRAY(FbxSample) FbxSamples;

typedef struct {
    const FbxCurve *curve;
    bool bends; // whether an even change of its value gives an uneven result
} FbxDriver;

// Times between which the result may be joined by straight lines. The caller frees the items.
bool fbx_choose_samples(const FbxTake *take, const FbxDriver *drivers, size_t count,
                        FbxSamples *samples, Error *error);
