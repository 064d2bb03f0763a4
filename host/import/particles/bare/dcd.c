// DCD, from CHARMM, NAMD, OpenMM and LAMMPS: Fortran records, each between two copies of its
// length, in either byte order. The header's count of frames is often stale, and is not used.
#include "import/particles/bare/coordinates.h"

#include <stdlib.h>

typedef struct {
    size_t marker_width;
    uint64_t fixed_count, version;
    bool has_cell, has_fourth_axis;
    // Only the first frame has the atoms that are fixed.
    ARRAY(uint32_t) free_atoms;
    Vectors first_frame;
} Dcd;

static void free_dcd(void *state) {
    Dcd *dcd = state;
    free(dcd->free_atoms.items);
    free(dcd->first_frame.items);
    free(dcd);
}

static bool read_whole(Coordinates *file, size_t width, uint64_t *whole, bool *found) {
    uint8_t bytes[8] = {0};
    const bool ok = binary_read(file, bytes, width, found);
    *whole = binary_whole(file, bytes, width);
    return ok;
}

static bool expect_marker(Coordinates *file, uint64_t length, bool *found) {
    const Dcd *dcd = file->state;
    uint64_t marker = 0;
    return read_whole(file, dcd->marker_width, &marker, found) &&
           (marker == length || (found && !*found) || fail_damaged(file, "DCD"));
}

static bool read_controls(Coordinates *file, Dcd *dcd) {
    enum { LENGTH = 84, FIXED = 8, HAS_CELL = 10, HAS_FOURTH_AXIS = 11, VERSION = 19 };
    uint8_t bytes[8 + LENGTH];
    if (!binary_read(file, bytes, 8, NULL))
        return false;
    dcd->marker_width = memcmp(bytes + 4, "CORD", 4) == 0 ? 4 : 8;
    file->is_big_endian = bytes[0] != LENGTH;
    if (binary_whole(file, bytes, dcd->marker_width) != LENGTH)
        return fail_damaged(file, "DCD");
    if (!binary_read(file, bytes + 8, dcd->marker_width + LENGTH - 8, NULL))
        return false;
    uint64_t controls[20];
    for (size_t i = 0; i < COUNT_OF(controls); i++)
        controls[i] = binary_whole(file, bytes + dcd->marker_width + 4 + 4 * i, 4);
    dcd->fixed_count = controls[FIXED];
    dcd->version = controls[VERSION];
    // X-PLOR, which gives no version, has its time step there.
    dcd->has_cell = dcd->version && controls[HAS_CELL];
    dcd->has_fourth_axis = dcd->version && controls[HAS_FOURTH_AXIS] == 1;
    return expect_marker(file, LENGTH, NULL);
}

static bool read_free_atoms(Coordinates *file, Dcd *dcd) {
    const uint64_t count = file->atom_count - dcd->fixed_count;
    bool ok = expect_marker(file, 4 * count, NULL);
    for (uint64_t i = 0, atom = 0; ok && i < count; i++)
        ok = read_whole(file, 4, &atom, NULL) &&
             (atom - 1 < file->atom_count || fail_damaged(file, "DCD")) &&
             ARRAY_PUSH(&dcd->free_atoms, (uint32_t)(atom - 1), file->error);
    return ok && expect_marker(file, 4 * count, NULL);
}

static bool read_header(Coordinates *file) {
    Dcd *dcd = file->state = calloc(1, sizeof *dcd);
    if (!dcd)
        return FAIL_NO_MEMORY(file->error);
    file->free_state = free_dcd;
    uint64_t title_length = 0;
    return read_controls(file, dcd) && read_whole(file, dcd->marker_width, &title_length, NULL) &&
           binary_skip(file, title_length) && expect_marker(file, title_length, NULL) &&
           expect_marker(file, 4, NULL) && read_whole(file, 4, &file->atom_count, NULL) &&
           expect_marker(file, 4, NULL) &&
           (dcd->fixed_count < file->atom_count || fail_damaged(file, "DCD")) &&
           (dcd->fixed_count == 0 || read_free_atoms(file, dcd));
}

// CHARMM writes half of a symmetric matrix. The others, who call themselves version 24, write
// lengths in the places of its diagonal, and angles or their cosines between them.
static Cell cell_from_record(const double u[6], uint64_t version) {
    double parameters[6] = {u[0], u[2], u[5], u[4], u[3], u[1]};
    const Vec3 angles = vec3_load(parameters + 3);
    const bool has_cosines = vec3_magnitude(angles) <= 1;
    if (version > 24 || (!has_cosines && smaller(angles.x, smaller(angles.y, angles.z)) <= 0))
        return cell_from_axes(
            (Transform){{u[0], u[1], u[3]}, {u[1], u[2], u[4]}, {u[3], u[4], u[5]}});
    for (int i = 3; has_cosines && i < 6; i++)
        parameters[i] = acos(parameters[i]) * 180 / M_PI;
    return cell_from_parameters(parameters);
}

static bool read_cell(Coordinates *file, const Dcd *dcd) {
    double record[6] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(record); i++)
        ok = binary_real(file, sizeof *record, &record[i]);
    file->cell = cell_from_record(record, dcd->version);
    return ok && expect_marker(file, sizeof record, NULL);
}

typedef struct {
    Vectors *positions;
    const uint32_t *atoms; // NULL where the record has all
    int axis;
} AxisRecord;

static bool take_coordinate(void *context, uint64_t index, double number, Error *error) {
    const AxisRecord *record = context;
    if (!record->atoms && record->axis == 0)
        return ARRAY_PUSH(record->positions, vec3_all(number), error);
    Vec3 *position = &record->positions->items[record->atoms ? record->atoms[index] : index];
    *(record->axis == 0 ? &position->x : record->axis == 1 ? &position->y : &position->z) = number;
    return true;
}

static bool copy_vectors(const Vectors *from, Vectors *to, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < from->count; i++)
        ok = ARRAY_PUSH(to, from->items[i], error);
    return ok;
}

bool read_dcd_coordinates(Coordinates *file, bool skips, bool *found) {
    if (!file->state && !read_header(file))
        return false;
    Dcd *dcd = file->state;
    const bool is_first = file->index == 0;
    const uint64_t count = file->atom_count - (is_first ? 0 : dcd->fixed_count);
    if (!expect_marker(file, dcd->has_cell ? 6 * sizeof(double) : 4 * count, found))
        return false;
    if (!*found)
        return true;
    if (dcd->has_cell && !(read_cell(file, dcd) && expect_marker(file, 4 * count, NULL)))
        return false;
    const uint64_t record_size = 4 * count + 2 * dcd->marker_width;
    const bool keeps = is_first && dcd->fixed_count > 0;
    if (skips && !keeps)
        return binary_skip(file, (3U + dcd->has_fourth_axis) * record_size - dcd->marker_width);
    AxisRecord record = {&file->positions, is_first ? NULL : dcd->free_atoms.items};
    bool ok = copy_vectors(&dcd->first_frame, &file->positions, file->error);
    for (; ok && record.axis < 3; record.axis++)
        ok = (record.axis == 0 || expect_marker(file, 4 * count, NULL)) &&
             binary_reals(file, 4, count, take_coordinate, &record) &&
             expect_marker(file, 4 * count, NULL);
    return ok && (!dcd->has_fourth_axis || binary_skip(file, record_size)) &&
           (!keeps || copy_vectors(&file->positions, &dcd->first_frame, file->error));
}
