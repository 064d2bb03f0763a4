#include "import/assimp/fbx_curve.h"

#include "base/limits.h"
#include "base/vec3.h"

#include <stdlib.h>

enum {
    IS_CONSTANT = 0x2,
    IS_CUBIC = 0x8,
    TAKES_NEXT_VALUE = 0x100, // of a constant key
    HAS_OWN_SLOPES = 0x400,   // of a cubic key
    CLAMPS_SLOPES = 0x5000,
    FIRST_IS_WEIGHTED = 0x1000000,
    WHOLE_WEIGHT = 9999,
};

typedef union {
    float real;
    uint32_t bits;
} Word;

static uint32_t as_bits(double integer) {
    return fabs(integer) <= UINT32_MAX ? (uint32_t)(int64_t)integer : 0;
}

// A text file spells these floats by their bits.
static Word attribute_word(const FbxFile *file, double number) {
    return file->is_text && number == floor(number) ? (Word){.bits = as_bits(number)}
                                                    : (Word){.real = (float)number};
}

static void set_attributes(const FbxFile *file, uint32_t flags, const double *data, FbxKey *key) {
    if (flags & IS_CONSTANT)
        key->interpolation = flags & TAKES_NEXT_VALUE ? FBX_JUMPS : FBX_HOLDS;
    else if (flags & IS_CUBIC)
        key->interpolation = FBX_CUBIC;
    for (int end = 0; end < 2; end++) {
        const double slope = attribute_word(file, data[end]).real;
        const double weight = (uint16_t)(attribute_word(file, data[2]).bits >> 16 * end);
        // Until the neighbours are known, NaN and infinity stand for a free and a clamped slope.
        key->slopes[end] = flags & HAS_OWN_SLOPES  ? (isfinite(slope) ? slope : 0)
                           : flags & CLAMPS_SLOPES ? INFINITY
                                                   : NAN;
        key->weights[end] =
            (flags >> end) & FIRST_IS_WEIGHTED ? smaller(weight / WHOLE_WEIGHT, 1) : 1.0 / 3;
    }
}

// It is level at the curve's ends. A clamped one never carries the curve beyond a neighbour.
static double automatic_slope(const FbxCurve *curve, size_t index, bool is_clamped) {
    if (index == 0 || index + 1 >= curve->count)
        return 0;
    const FbxKey *key = &curve->items[index];
    const double slope = (key[1].value - key[-1].value) / (key[1].seconds - key[-1].seconds);
    const double before = (key->value - key[-1].value) / (key->seconds - key[-1].seconds);
    const double after = (key[1].value - key->value) / (key[1].seconds - key->seconds);
    const double most = before * after > 0 ? 3 * smaller(fabs(before), fabs(after)) : 0;
    return is_clamped ? copysign(smaller(fabs(slope), most), slope) : slope;
}

FbxCurve fbx_read_curve(FbxFile *file, FbxRecord record, double ticks_per_second) {
    const FbxNumbers times = fbx_numbers_of(file, record, "KeyTime");
    const FbxNumbers values = fbx_numbers_of(file, record, "KeyValueFloat");
    const FbxNumbers flags = fbx_numbers_of(file, record, "KeyAttrFlags");
    const FbxNumbers data = fbx_numbers_of(file, record, "KeyAttrDataFloat");
    const FbxNumbers runs = fbx_numbers_of(file, record, "KeyAttrRefCount");
    const size_t run_count = count_min(count_min(flags.count, data.count / 4), runs.count);
    FbxCurve curve = {0};
    size_t run = 0;
    size_t run_start = 0;
    for (size_t i = 0; i < count_min(times.count, values.count) && !file->has_failed; i++) {
        FbxKey key = {times.items[i] / ticks_per_second, values.items[i]};
        for (; run < run_count && !((double)(i - run_start) < runs.items[run]); run++)
            run_start = i;
        if (run < run_count)
            set_attributes(file, as_bits(flags.items[run]), data.items + 4 * run, &key);
        if (fabs(key.seconds) <= MAX_TIME && fabs(key.value) <= MAX_COORDINATE &&
            (curve.count == 0 || key.seconds > curve.items[curve.count - 1].seconds))
            (void)FBX_PUSH(file, &curve, key);
    }
    for (size_t i = 0; i < 2 * curve.count; i++) {
        double *slope = &curve.items[i / 2].slopes[i % 2];
        if (!isfinite(*slope))
            *slope = automatic_slope(&curve, i / 2 + i % 2, isinf(*slope));
    }
    free(times.items);
    free(values.items);
    free(flags.items);
    free(data.items);
    free(runs.items);
    return curve;
}

const FbxKey *fbx_key_at(const FbxCurve *curve, double seconds) {
    const FbxKey *key = curve->items;
    for (size_t count = curve->count; count > 1; count -= count / 2)
        key += key[count / 2].seconds <= seconds ? count / 2 : 0;
    return key;
}

static double bezier(double a, double b, double c, double d, double t) {
    const double s = 1 - t;
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

static double cubic_value(const FbxKey *key, double share) {
    const double span = key[1].seconds - key->seconds;
    double t = 0;
    for (int bit = 1; bit <= 30; bit++) {
        const double further = t + ldexp(1, -bit);
        t = bezier(0, key->weights[0], 1 - key->weights[1], 1, further) <= share ? further : t;
    }
    return bezier(key->value, key->value + span * key->weights[0] * key->slopes[0],
                  key[1].value - span * key->weights[1] * key->slopes[1], key[1].value, t);
}

double fbx_curve_value(const FbxCurve *curve, double seconds) {
    const FbxKey *key = fbx_key_at(curve, seconds);
    if (seconds <= key->seconds || key == curve->items + curve->count - 1)
        return key->value;
    const double share = (seconds - key->seconds) / (key[1].seconds - key->seconds);
    switch (key->interpolation) {
    case FBX_HOLDS:
        return key->value;
    case FBX_JUMPS:
        return key[1].value;
    case FBX_CUBIC:
        return cubic_value(key, share);
    default:
        return key->value + share * (key[1].value - key->value);
    }
}
