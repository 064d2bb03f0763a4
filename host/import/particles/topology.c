// What a file says of its atoms apart from where they are: listed bonds, and labels that last.
#include "import/particles/frame_edit.h"

#include <inttypes.h>
#include <stdlib.h>

void table_free(ParticleFile *file) {
    frame_free(&file->frame);
    frame_free(&file->topology);
    catalog_free(&file->catalog);
    query_free(&file->query);
}

void table_carry_over(ParticleFile *from, ParticleFile *to) {
    if (from == to)
        return;
    catalog_free(&to->catalog);
    to->catalog = from->catalog;
    memset(&from->catalog, 0, sizeof from->catalog);
    frame_free(&to->topology);
    to->topology = from->topology;
    from->topology = (Frame){0};
    if (to->topology.positions.count == 0)
        return;
    memcpy(to->columns, from->columns, sizeof to->columns);
    to->column_count = from->column_count;
    to->roles = from->roles;
    query_free(&to->query);
    to->query = from->query;
    from->query = (Query){0};
}

bool table_wants_bonds(const ParticleFile *file) {
    const cltrace_load_options *options = file->options;
    return options->bonds || options->bond_cutoff ||
           (options->style && span_after(span_of(options->style), "bonds").start);
}

bool table_add_bond(ParticleFile *file, uint64_t row, uint64_t other_row) {
    return file->skips || !table_wants_bonds(file) ||
           ARRAY_PUSH(&file->frame.bonds, bond_of(row, other_row), file->error);
}

bool table_add_bond_by_id(ParticleFile *file, uint64_t id, uint64_t other_id) {
    return file->skips || !table_wants_bonds(file) ||
           ARRAY_PUSH(&file->frame.bonds_by_id, bond_of(id, other_id), file->error);
}

static int compare_firsts(const void *a, const void *b) {
    const uint32_t left = ((const Bond *)a)->ends[0];
    const uint32_t right = ((const Bond *)b)->ends[0];
    return (left > right) - (left < right);
}

int compare_bonds(const void *a, const void *b) {
    const uint32_t left = ((const Bond *)a)->ends[1];
    const uint32_t right = ((const Bond *)b)->ends[1];
    const int order = compare_firsts(a, b);
    return order ? order : (left > right) - (left < right);
}

// `rows` pairs ids with rows, in order. An id that several atoms have tells none of them.
static uint32_t row_of(const Bond *rows, size_t count, uint32_t id) {
    const Bond *found = bsearch(&(Bond){{id}}, rows, count, sizeof *rows, compare_firsts);
    const bool is_sure = found && id != UINT32_MAX && (found == rows || found[-1].ends[0] != id) &&
                         (found + 1 == rows + count || found[1].ends[0] != id);
    return is_sure ? found->ends[1] : UINT32_MAX;
}

// The ids are the first of the kept columns.
static bool resolve_ids(ParticleFile *file) {
    Frame *frame = &file->frame;
    const size_t count = frame->positions.count;
    Bond *rows = malloc((count + 1) * sizeof *rows);
    if (!rows)
        return FAIL_NO_MEMORY(file->error);
    for (size_t i = 0; i < count; i++) {
        const Datum id = frame->data.items[i * (size_t)file->roles.kept_count];
        rows[i] = (Bond){{id >= 0 && id < UINT32_MAX ? (uint32_t)id : UINT32_MAX, (uint32_t)i}};
    }
    qsort(rows, count, sizeof *rows, compare_firsts);
    bool ok = true;
    for (size_t i = 0; ok && i < frame->bonds_by_id.count; i++) {
        const uint32_t *ids = frame->bonds_by_id.items[i].ends;
        ok = table_add_bond(file, row_of(rows, count, ids[0]), row_of(rows, count, ids[1]));
    }
    free(rows);
    return ok;
}

bool frame_settle_bonds(ParticleFile *file) {
    Frame *frame = &file->frame;
    if (frame->bonds_by_id.count > 0 && file->roles.id != NO_COLUMN && !resolve_ids(file))
        return false;
    frame->bonds_by_id.count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < frame->bonds.count; i++) {
        const Bond bond = frame->bonds.items[i];
        if (bond.ends[0] != bond.ends[1] && bond.ends[1] < frame->positions.count)
            frame->bonds.items[kept++] = bond;
    }
    frame->bonds.count = kept;
    return true;
}

bool table_take_topology(ParticleFile *file, ParticleFile *from) {
    if (!frame_settle_bonds(from))
        return false;
    frame_free(&from->topology);
    from->topology = from->frame;
    from->frame = (Frame){0};
    table_carry_over(from, file);
    return true;
}

bool table_start_from_topology(ParticleFile *file, uint64_t count) {
    const Frame *topology = &file->topology;
    if (count != topology->positions.count)
        return FAIL(file->error, ERROR_INPUT,
                    "%s: frame %" PRIu64 " has %" PRIu64 " atoms, but the topology has %zu",
                    file->path, file->frame_index, count, topology->positions.count);
    frame_free(&file->frame);
    file->has_rows = count > 0;
    file->frame.cell = topology->cell;
    file->frame.lists_all_bonds = topology->lists_all_bonds;
    bool ok = frame_append(&file->frame, topology, file->error);
    for (size_t i = 0; ok && i < topology->bonds.count; i++)
        ok = ARRAY_PUSH(&file->frame.bonds, topology->bonds.items[i], file->error);
    return ok;
}
