// One number of an FBX animation, as a function of time.
#pragma once

#include "import/assimp/fbx_syntax.h"

typedef enum { FBX_LINEAR, FBX_HOLDS, FBX_JUMPS, FBX_CUBIC } FbxInterpolation;

// All but the first two describe the way to the next key.
typedef struct {
    double seconds, value;
    FbxInterpolation interpolation;
    double slopes[2];  // as it leaves and as it arrives
    double weights[2]; // the lengths of those handles, as shares of the interval
} FbxKey;

// The keys' times rise.
typedef ARRAY(FbxKey) FbxCurve;

// The caller frees the items.
FbxCurve fbx_read_curve(FbxFile *file, FbxRecord record, double ticks_per_second);
// The last key that is not later, or else the first. The curve must have one.
const FbxKey *fbx_key_at(const FbxCurve *curve, double seconds);
double fbx_curve_value(const FbxCurve *curve, double seconds);
