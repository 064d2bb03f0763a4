#include "cli/tally.h"

#include "cli/interrupt.h"
#include "cli/message.h"
#include "cli/outputs.h"
#include "cli/progress.h"

#include <stdlib.h>

// It holds no pointer, so that ranks can send it.
typedef struct {
    size_t input_index;
    cltrace_picture_record record;
} Entry;

static void add_stats(cltrace_stats *sum, cltrace_stats stats) {
    stats.rays += sum->rays;
    stats.dropped_samples += sum->dropped_samples;
    stats.seconds.load += sum->seconds.load;
    stats.seconds.build += sum->seconds.build;
    stats.seconds.compile += sum->seconds.compile;
    stats.seconds.render += sum->seconds.render;
    stats.seconds.write += sum->seconds.write;
    *sum = stats;
}

cltrace_status tally_add(Run *run, size_t input_index, cltrace_picture_record record,
                         cltrace_error *error) {
    record.stats.seconds.total = seconds_now() - run->picture_start;
    run->picture_start = seconds_now();
    add_stats(&run->sum, record.stats);
    if (!run->options.stats || (run->shares_samples && run->cluster.rank > 0))
        return CLTRACE_OK;
    Entry *entries = realloc(run->records, run->record_bytes + sizeof *entries);
    if (!entries)
        return lack_memory(error);
    entries[run->record_bytes / sizeof *entries] = (Entry){input_index, record};
    run->records = entries;
    run->record_bytes += sizeof *entries;
    return CLTRACE_OK;
}

static int compare_entries(const void *a, const void *b) {
    const Entry *left = a;
    const Entry *right = b;
    if (left->input_index != right->input_index)
        return left->input_index < right->input_index ? -1 : 1;
    return (left->record.number > right->record.number) -
           (left->record.number < right->record.number);
}

static cltrace_status write_stats(const Run *run, cltrace_error *error) {
    const Options *options = &run->options;
    Entry *entries = run->records;
    const size_t count = run->record_bytes / sizeof *entries;
    if (count > 0)
        qsort(entries, count, sizeof *entries, compare_entries);
    cltrace_picture_record *records = calloc(count + 1, sizeof *records);
    bool has_memory = records;
    for (size_t i = 0; has_memory && i < count; i++) {
        records[i] = entries[i].record;
        records[i].input = options->input_count ? options->inputs[entries[i].input_index] : NULL;
        Outputs outputs;
        outputs_name(options, records[i].input, records[i].number, &outputs);
        has_memory = (records[i].output = strdup(outputs.image));
    }
    const cltrace_status status = has_memory
                                      ? cltrace_guard_write_stats(run->guard, options->stats,
                                                                  &run->sum, records, count, error)
                                      : lack_memory(error);
    for (size_t i = 0; records && i < count; i++)
        free((void *)records[i].output);
    free(records);
    return status;
}

cltrace_status tally_finish(Run *run, cltrace_error *error) {
    cluster_sum(&run->sum);
    cluster_collect(run->cluster, &run->records, &run->record_bytes);
    run->sum.seconds.total = seconds_now() - run->start;
    interrupt_hold(true);
    const bool writes = run->options.stats && run->cluster.rank == 0 && run->sum.device[0];
    const cltrace_status status = writes ? write_stats(run, error) : CLTRACE_OK;
    free(run->records);
    return status;
}
