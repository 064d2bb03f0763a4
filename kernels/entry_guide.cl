// Learns the cells and tables of integrator/guide.cl from the records of training paths. Every sum
// is of integers, and so does not depend on the order of the work-items.

#if HAS_GUIDING && (defined(ENTRY_RENDER) || defined(ENTRY_STAGED))

// Sums count this share of the picture's brightness.
#define LIGHT_UNIT (1.0f / 1024)
#define WEIGHT_UNIT (1.0f / 256)
// Only what a direction brings beyond this multiple of the cell's mean is learnt, since the BSDF's
// own samples find the rest.
#define ORDINARY_LIGHT 1.5f
#define MOST_GUIDED_SHARE 0.4f
#define PRIOR_RECORDS 64.0f
#define LEAST_RECORDS 16U
#define RARE_SHADOW_CHANCE 0.125f

INLINE float tally_value(global const Tally *tally) {
    return tally->low + tally->high * 0x1p32f;
}

// With a random rounding, so that small values count too.
INLINE uint units_of(float value, uint salt) {
    HASH_STEPS(salt);
    return value > 0.0f ? (uint)(MIN(value, 0x1p26f) + (salt >> 8) * 0x1p-24f) : 0;
}

// What one bounce of a training path found.
typedef struct {
    uint cell, bin;
    float weight; // of the bounce
    float light;  // that came back along its ray
    float nearby; // the part of that which the next surface gives off or has from the lights
    uint next_cell;
} Lesson;

// `count` records have a bounce. Returns false if that one is not to be learnt from.
INLINE bool read_lesson(global const GuideRecord *records, uint index, uint count, float total,
                        Lesson *lesson) {
    const GuideRecord own = records[index];
    const bool has_next = index < count && records[index + 1].throughput > 0.0f;
    const float per_throughput = own.throughput > 0.0f ? 1.0f / own.throughput : 0.0f;
    const bool knows_next = index < count && records[index + 1].place & RECORD_IS_GUIDED;
    const Lesson found = {
        own.place / GUIDE_BINS % GUIDE_CELLS,
        own.place % GUIDE_BINS,
        own.throughput / records[index - 1].throughput,
        (total - own.radiance) * per_throughput,
        ((knows_next && has_next ? records[index + 1].radiance : total) - own.radiance) *
            per_throughput,
        knows_next ? records[index + 1].place / GUIDE_BINS % GUIDE_CELLS : NO_CELL};
    *lesson = found;
    return own.place & RECORD_IS_GUIDED && found.weight < FLT_MAX && found.light < FLT_MAX;
}

INLINE void count_lesson(global GuideSums *all, const Lesson *lesson, float unit, bool may_claim,
                         uint salt) {
    global GuideSums *sums = all + lesson->cell;
    tally_add(&sums->light, units_of(lesson->weight * lesson->light / unit, salt));
    atomic_add(&sums->weight, units_of(MIN(lesson->weight, 64.0f) / WEIGHT_UNIT, salt));
    // No more than GUIDE_TABLES cells can get that many from one launch.
    if (atomic_inc(&sums->count) + 1 == GUIDE_LAUNCH * (GUIDE_RECORDS - 1) / GUIDE_TABLES + 1 &&
        may_claim)
        sums->table = atomic_inc(&all[GUIDE_CELLS].count) + 1;
}

// Beyond the next surface it goes by that cell's mean, which is far less noisy than one path.
INLINE void splat_lesson(global GuideSums *all, global uint *bins, const Lesson *lesson, float unit,
                         uint salt) {
    global GuideSums *sums = all + lesson->cell;
    if (!sums->table || lesson->weight == 0.0f)
        return;
    float light = lesson->light / unit;
    if (lesson->next_cell != NO_CELL && all[lesson->next_cell].count >= LEAST_RECORDS)
        light = lesson->nearby / unit +
                tally_value(&all[lesson->next_cell].light) / all[lesson->next_cell].count;
    const float usual = tally_value(&sums->light) / (sums->weight * WEIGHT_UNIT + FLT_MIN);
    const uint excess =
        units_of(lesson->weight * (light - ORDINARY_LIGHT * usual) * (1.0f / 16), salt);
    if (excess == 0)
        return;
    tally_add(&sums->excess, excess);
    global uint *bin = bins + (sums->table - 1) * GUIDE_BINS + lesson->bin;
    if (atomic_add(bin, excess) > UINT_MAX - excess)
        atomic_xchg(&sums->has_overflowed, 1);
}

// Past an edge, the map goes on mirrored along that edge.
INLINE float bin_at(global const uint *bins, int x, int y) {
    const int last = GUIDE_SIDE - 1;
    const bool is_beside = x < 0 || x > last, is_beyond = y < 0 || y > last;
    x = x < 0 ? ~x : x > last ? 2 * last + 1 - x : x;
    y = y < 0 ? ~y : y > last ? 2 * last + 1 - y : y;
    return bins[(is_beside ? last - y : y) * GUIDE_SIDE + (is_beyond ? last - x : x)];
}

// A cell's points see a light from different sides, and a direction that is missed is a firefly.
INLINE float smoothed_bin(global const uint *bins, uint bin) {
    const int x = bin % GUIDE_SIDE, y = bin / GUIDE_SIDE;
    float sum = bins[bin];
#pragma unroll
    for (int side = -1; side <= 1; side += 2)
        sum += 0.5f * (bin_at(bins, x + side, y) + bin_at(bins, x, y + side)) +
               0.125f * (bin_at(bins, x + side, y + side) + bin_at(bins, x + side, y - side) +
                         bin_at(bins, x + 2 * side, y) + bin_at(bins, x, y + 2 * side));
    return sum;
}

// Returns false if there is nothing in the bins.
INLINE bool write_table(global const uint *bins, global uint *table) {
    float total = 0.0f, below = 0.0f;
    for (uint bin = 0; bin < GUIDE_BINS; bin++) {
        total += smoothed_bin(bins, bin);
        table[bin] = 0;
    }
    for (uint bin = 0, quantile = 0; total > 0.0f && bin < GUIDE_BINS; bin++) {
        below += smoothed_bin(bins, bin);
        const uint end = bin + 1 < GUIDE_BINS
                             ? min((uint)(below / total * GUIDE_BINS + 0.5f), GUIDE_BINS)
                             : GUIDE_BINS;
        table[bin] |= (end - quantile) << 16;
        for (; quantile < end; quantile++)
            table[quantile] |= bin;
    }
    return total > 0.0f;
}

INLINE GuideCell learnt_cell(global const GuideSums *sums, global const uint *bins,
                             global uint *tables, float unit) {
    GuideCell cell = {-1.0f, 0.0f, 0, 1.0f};
    if (sums->count < LEAST_RECORDS)
        return cell;
    // A cell that has missed its rare light so far must not pass for a dark one.
    cell.light = unit * (tally_value(&sums->light) + PRIOR_RECORDS / LIGHT_UNIT) /
                 (sums->count + PRIOR_RECORDS);
    cell.shadow_chance =
        sums->count >= 4 * LEAST_RECORDS && !sums->is_lit ? RARE_SHADOW_CHANCE : 1.0f;
    const float share = 16.0f * tally_value(&sums->excess) / (tally_value(&sums->light) + 1.0f);
    const uint table = sums->table - 1;
    if (sums->table && share > 0.05f && !sums->has_overflowed &&
        write_table(bins + table * GUIDE_BINS, tables + table * GUIDE_BINS)) {
        cell.share = MIN(share, MOST_GUIDED_SHARE);
        cell.table = table;
    }
    return cell;
}

// `first_sample` is the LEARN_ step. A job is a path, or in the last step a cell.
kernel void learn(const Batch batch, global Counters *counters,
                  global const float4 *restrict samples,
                  global const GuideRecord *restrict all_records, const PackedGuide guide,
                  global GuideSums *sums, global uint *bins, global GuideCell *cells,
                  global uint *tables) {
    const float unit = guide.brightness * LIGHT_UNIT;
    Claim claim = claim_start();
    while (claim_refill(&batch, counters, &claim)) {
        const uint job = claim.next++;
        if (batch.first_sample == LEARN_CELLS) {
            cells[job] = learnt_cell(sums + job, bins, tables, unit);
            continue;
        }
        const float4 sample = samples[job * SAMPLE_ROWS];
        const float total = (sample.x + sample.y + sample.z) * (1.0f / 3);
        const uint count = min((uint)(0.25f * sample.w), GUIDE_RECORDS - 1);
        global const GuideRecord *records = all_records + job * GUIDE_RECORDS;
        for (uint index = 1; index <= count; index++) {
            Lesson lesson;
            const uint salt = as_uint(records[index].length) + job * GUIDE_RECORDS + index;
            if (!read_lesson(records, index, count, total, &lesson))
                continue;
            if (batch.first_sample == LEARN_DIRECTIONS) {
                splat_lesson(sums, bins, &lesson, unit, salt);
                continue;
            }
            count_lesson(sums, &lesson, unit, batch.first_sample == LEARN_FIRST_MEANS, salt);
            if (records[index].place & RECORD_IS_LIT)
                atomic_xchg(&sums[lesson.cell].is_lit, 1);
        }
    }
}

#endif
