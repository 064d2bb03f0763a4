// Adds a block of samples to the film. A pixel's samples are summed in the order of their indices,
// so that no sum depends on the launches.

#if defined(ENTRY_RENDER) || defined(ENTRY_STAGED)

// Error is relative to the pixel's value, or to about this where it is darker.
#define DARK 0.1f
#define NEW_BLOCKS_SHARE 0.4f
// Of the image's shorter side.
#define FADE_BAND 0.15f

typedef struct {
    float4 rows[SAMPLE_ROWS];
    uint bounces;
    float shadows; // the alpha of the floor
    uint count;    // of the samples that are finite
} Sums;

INLINE void add_sample(Sums *sums, global const float4 *sample) {
    if (!(fabs(sample->x + sample->y + sample->z) <= FLT_MAX))
        return;
    const int ending = 0.5f * sample->w;
    const float alpha = sample->w - 2 * ending;
    sums->rows[0] += (float4)(sample->xyz, alpha);
    for (uint row = 1; row < SAMPLE_ROWS; row++)
        sums->rows[row] += sample[row];
    sums->bounces += ending >> 1;
    sums->shadows += ending & 1 ? alpha : 0.0f;
    sums->count++;
}

// In stretches, since one sum of thousands of samples would gather rounding.
INLINE Sums sum_samples(global const float4 *samples, uint count) {
    enum { ROWS = SAMPLE_ROWS, STRETCH = 64 };
    Sums sums = {0};
    float4 totals[ROWS] = {0.0f};
    for (uint first = 0; first < count; first += STRETCH) {
        for (uint i = first; i < min(first + STRETCH, count); i++)
            add_sample(&sums, samples + i * ROWS);
        for (int row = 0; row < ROWS; row++) {
            totals[row] += sums.rows[row];
            sums.rows[row] = 0.0f;
        }
    }
    for (int row = 0; row < ROWS; row++)
        sums.rows[row] = totals[row];
    return sums;
}

// On a page, a cut-out whose shadow reached its edges would show as a grey box.
INLINE float faded_share(const SampleBlock *block, uint pixel) {
    const float2 size = (float2)(block->width, block->height);
    const float2 place = (float2)((float)(pixel & 0xFFFF), (float)(pixel >> 16)) + 0.5f;
    const float2 kept = smoothstep(0.0f, FADE_BAND * min(size.x, size.y), min(place, size - place));
    return 1.0f - kept.x * kept.y;
}

INLINE float joined(float mean, float other, float share) {
    return fma(other - mean, share, mean);
}

INLINE void join_means(global float *means, float4 other, uint channels, float share) {
    const float others[4] = {other.x, other.y, other.z, other.w};
#pragma unroll
    for (uint channel = 0; channel < 4; channel++) {
        if (channel < channels)
            means[channel] = joined(means[channel], others[channel], share);
    }
}

// Samples are stratified, so their spread would overstate a pixel's error several times. It is told
// instead by how far the block's mean lies from that of the samples before it.
INLINE void note_noise(const SampleBlock *block, global float *pixel, float4 color, float bounces,
                       float share) {
    const float4 before = (float4)(vload3(0, pixel), block->has_alpha ? pixel[3] : color.w);
    const float4 mean = (float4)(before.xyz + share * (color.xyz - before.xyz), 1.0f);
    const float4 apart = (color - before) / hypot(mean, (float4)DARK);
    const float variance =
        (dot3(apart.xyz, apart.xyz) / 3.0f + apart.w * apart.w) * block->earlier * share;
    global float *spread = pixel + block->pixel_words - 2;
    spread[SPREAD_VARIANCE] = joined(spread[SPREAD_VARIANCE], variance,
                                     spread[SPREAD_VARIANCE] > 0.0f ? NEW_BLOCKS_SHARE : 1.0f);
    spread[SPREAD_BOUNCES] = joined(spread[SPREAD_BOUNCES], bounces, share);
}

kernel void add_samples(const Batch batch, global Counters *counters,
                        global const uint *restrict pixels, global const float4 *restrict samples,
                        const SampleBlock block, global float *restrict film) {
    const float share = block.earlier ? (float)block.added / (block.earlier + block.added) : 1.0f;
    const uint channels = block.has_alpha ? 4 : 3;
    Claim claim = claim_start();
    while (claim_refill(&batch, counters, &claim)) {
        const size_t index = claim.next++;
        global float *pixel = film + (block.first_place + index) * block.pixel_words;
        for (uint word = 0; !block.earlier && word < block.pixel_words; word++)
            pixel[word] = 0.0f;
        const Sums sums = sum_samples(samples + index * block.added * SAMPLE_ROWS, block.added);
        tally_add(&counters->dropped_samples, block.added - sums.count);
        if (sums.count == 0)
            continue;
        const float count = sums.count;
        float4 color = sums.rows[0] / count;
        if (block.width > 0.0f)
            color.w -= sums.shadows / count * faded_share(&block, pixels[batch.first + index]);
        if (block.has_spread)
            note_noise(&block, pixel, color, sums.bounces / count, share);
        join_means(pixel, color, channels, share);
        for (uint row = 1; row < SAMPLE_ROWS; row++)
            join_means(pixel + channels + 3 * (row - 1), sums.rows[row] / count, 3, share);
    }
}

#endif
