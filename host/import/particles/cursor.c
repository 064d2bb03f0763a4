#include "import/particles/cursor.h"

#include "import/formats.h"

#include <inttypes.h>
#include <stdlib.h>

// The atoms of two files are matched by their order.
static FrameReader *in_order(FrameReader *read) {
    return read == read_lammps_frame ? read_sorted_lammps_frame : read;
}

static bool open_source(FrameCursor *cursor, size_t path_index) {
    const cltrace_load_options *options = cursor->options;
    const char *path = path_index ? options->later_paths[path_index - 1] : cursor->path;
    FrameReader *read = cursor->read;
    if (path_index && !find_frame_reader(path, options->format, &read, cursor->error))
        return false;
    if (read != cursor->read)
        return FAIL(cursor->error, ERROR_INPUT,
                    "%s: a sequence needs one format, and %s has another", path, cursor->path);
    ParticleFile *next = NULL;
    const bool ok =
        particle_file_open(&next, options->topology ? in_order(read) : read, path,
                           options->topology ? &cursor->source_options : options, cursor->error);
    if (next && cursor->source)
        table_carry_over(cursor->source, next);
    particle_file_close(cursor->source);
    cursor->source = next;
    cursor->path_index = path_index;
    cursor->is_spent = false;
    return ok;
}

// Whether the trajectory has measurements of its own to colour by, such as velocities.
static bool has_own_values(FrameCursor *cursor) {
    const char *name = cursor->options->color_by;
    if (!name || span_is_among(span_of(name), "id mol type element"))
        return false;
    cursor->source_options.color_by = name;
    bool found = false;
    const bool is_read =
        open_source(cursor, 0) && particle_file_next(cursor->source, false, &found);
    const Roles *roles = is_read && found ? &cursor->source->roles : NULL;
    return roles && roles->value[0] != NO_COLUMN && !roles->holds_words[roles->value[0]];
}

static bool read_topology(FrameCursor *cursor) {
    const char *path = cursor->options->topology;
    cursor->source_options = load_options_unset();
    const bool takes_values = has_own_values(cursor);
    cursor->source_options.color_by = takes_values ? cursor->options->color_by : NULL;
    cltrace_load_options options = *cursor->options;
    options.color_by = takes_values ? NULL : options.color_by;
    FrameReader *read = NULL;
    bool found = false;
    const bool ok =
        find_frame_reader(path, NULL, &read, cursor->error) &&
        particle_file_open(&cursor->topology, in_order(read), path, &options, cursor->error) &&
        particle_file_next(cursor->topology, false, &found) &&
        (found || FAIL(cursor->error, ERROR_INPUT, "%s: the topology has no atoms", path)) &&
        table_take_topology(cursor->topology, cursor->topology);
    if (cursor->topology)
        cursor->topology->options = cursor->options;
    // They are numbers, as those of a position are.
    if (ok && cursor->topology && takes_values)
        cursor->topology->roles.value[0] = cursor->topology->roles.position[0];
    return ok;
}

static void measure_positions(ParticleFile *atoms) {
    for (int axis = 0; axis < 3; axis++) {
        ColumnRange *column = &atoms->columns[atoms->roles.position[axis]];
        column->min = INFINITY;
        column->max = -INFINITY;
        for (size_t i = 0; i < atoms->frame.positions.count; i++) {
            column->min = fmin(column->min, vec3_axis(atoms->frame.positions.items[i], axis));
            column->max = fmax(column->max, vec3_axis(atoms->frame.positions.items[i], axis));
        }
    }
}

// Lengths are in the trajectory's units, whatever the topology's.
static bool move_atoms(FrameCursor *cursor) {
    const ParticleFile *source = cursor->source;
    ParticleFile *atoms = cursor->topology;
    const size_t count = source->frame.positions.count;
    atoms->error = cursor->error;
    if (count != atoms->topology.positions.count)
        return FAIL(cursor->error, ERROR_INPUT,
                    "%s: frame %" PRIu64 " has %zu atoms, but the topology %s has %zu",
                    source->path, source->frame_index - 1, count, atoms->path,
                    atoms->topology.positions.count);
    const double scale = source->angstrom / atoms->angstrom;
    atoms->angstrom = source->angstrom;
    // DCD is in angstroms wherever its topology has a unit.
    atoms->has_unit = source->has_unit || (atoms->has_unit && !reader_names_atoms(cursor->read));
    Frame *topology = &atoms->topology;
    topology->cell.axes =
        transform_compose(transform_of(vec3_all(scale), vec3_all(0)), topology->cell.axes);
    for (size_t i = 0; i < topology->radii.count; i++)
        topology->radii.items[i] *= (float)scale;
    if (!table_start_from_topology(atoms, count))
        return false;
    Frame *frame = &atoms->frame;
    for (size_t i = 0; i < count; i++)
        frame->positions.items[i] = source->frame.positions.items[i];
    frame->cell = source->frame.cell.is_known ? source->frame.cell : frame->cell;
    if (cursor->options->count_frames)
        measure_positions(atoms);
    bool ok = true;
    // A word among them would be the source's, which the topology does not know.
    for (size_t i = 0; ok && i < source->frame.values.count; i++) {
        const Datum value = source->frame.values.items[i];
        ok = ARRAY_PUSH(&frame->values, isnan(value) ? NAN : value, cursor->error);
    }
    return ok;
}

static bool rewind_to(FrameCursor *cursor, uint64_t index) {
    if (cursor->source && cursor->index <= index)
        return true;
    cursor->index = 0;
    if (!cursor->options->topology && !reader_names_atoms(cursor->read))
        error_set(&cursor->warning, ERROR_INPUT,
                  "%s: it does not say what its atoms are; give --topology a file that does",
                  cursor->path);
    return (!cursor->options->topology || cursor->topology || read_topology(cursor)) &&
           open_source(cursor, 0);
}

// A file that is still being written, or whose run was stopped, has whole frames before the broken
// one. The first frame of all must be whole.
static bool step_in_file(FrameCursor *cursor, bool skips, bool *found) {
    ParticleFile *source = cursor->source;
    source->error = cursor->error;
    const bool ok = particle_file_next(source, skips, found);
    if (!cursor->warning.kind)
        cursor->warning = source->text.warning;
    *found &= ok;
    cursor->is_spent = !*found;
    if (ok && !*found && source->frame_index == 0)
        return FAIL(cursor->error, ERROR_INPUT, "%s: the file is empty, or has no atoms",
                    source->path);
    if (ok || !source->is_cut_off || cursor->index == 0)
        return ok;
    error_set(&cursor->cut_off, ERROR_INPUT, "frame %" PRIu64 " is cut off and left out: %s",
              cursor->index, cursor->error->message);
    return true;
}

static bool step(FrameCursor *cursor, bool skips, bool *found) {
    *found = false;
    while (!*found &&
           !(cursor->is_spent && cursor->path_index == cursor->options->later_path_count)) {
        if ((cursor->is_spent && !open_source(cursor, cursor->path_index + 1)) ||
            !step_in_file(cursor, skips, found))
            return false;
    }
    cursor->index += *found;
    return !cursor->marks || cursor->index <= cursor->marks->count ||
           !reader_resumes(cursor->read) ||
           ARRAY_PUSH(cursor->marks, particle_file_mark(cursor->source), cursor->error);
}

// Goes toward that frame as far as the marks lead.
static bool leap(FrameCursor *cursor, uint64_t index) {
    const uint64_t known = cursor->marks ? count_min(index, cursor->marks->count) : 0;
    if (known <= cursor->index)
        return true;
    cursor->index = known;
    return particle_file_resume(cursor->source, &cursor->marks->items[known - 1]);
}

bool cursor_skip_to(FrameCursor *cursor, uint64_t index) {
    bool ok = rewind_to(cursor, index);
    for (bool found = true; ok && found && cursor->index < index;)
        ok = step(cursor, true, &found) && (!found || leap(cursor, index));
    return ok;
}

bool cursor_read(FrameCursor *cursor, uint64_t index, ParticleFile **file) {
    bool found = false;
    const bool ok = cursor_skip_to(cursor, index) && step(cursor, false, &found) &&
                    (!found || !cursor->topology || move_atoms(cursor));
    *file = !ok || !found ? NULL : cursor->topology ? cursor->topology : cursor->source;
    return ok;
}

void cursor_close(FrameCursor *cursor) {
    particle_file_close(cursor->source);
    particle_file_close(cursor->topology);
}
