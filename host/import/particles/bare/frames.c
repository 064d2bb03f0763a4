// Makes a table of each frame of a bare trajectory.
#include "import/particles/bare/coordinates.h"

#include <stdlib.h>

static void free_coordinates(void *state) {
    coordinates_close(state);
    free(state);
}

static bool add_rows(ParticleFile *file, const Coordinates *source) {
    const size_t count = source->positions.count;
    const bool has_velocities = source->velocities.count == count;
    const bool has_forces = source->forces.count == count;
    file->frame.cell = source->cell;
    // Velocities and forces may be saved less often than positions.
    bool ok = table_add_columns(file, span_of("x y z vx vy vz fx fy fz")) && table_settle(file);
    for (size_t i = 0; ok && i < count; i++) {
        const Vec3 p = source->positions.items[i];
        const Vec3 v = has_velocities ? source->velocities.items[i] : vec3_all(NAN);
        const Vec3 f = has_forces ? source->forces.items[i] : vec3_all(NAN);
        const double numbers[] = {p.x, p.y, p.z, v.x, v.y, v.z, f.x, f.y, f.z};
        ok = table_add_row(file, (Row){.numbers = numbers});
    }
    return ok;
}

static bool read_frame(ParticleFile *file, CoordinateReader *read, double angstrom, bool *found) {
    if (!file->state && !table_start_state(file, sizeof(Coordinates), free_coordinates))
        return false;
    Coordinates *source = file->state;
    source->path = file->path;
    source->error = file->error;
    source->index = file->frame_index;
    source->positions.count = source->velocities.count = source->forces.count = 0;
    file->angstrom = angstrom;
    const bool ok = read(source, file->skips, found);
    file->binary = source->stream;
    file->is_cut_off = source->is_cut_off;
    return ok && (!*found || file->skips || add_rows(file, source));
}

bool read_dcd_frame(ParticleFile *file, bool *found) {
    return read_frame(file, read_dcd_coordinates, 1, found);
}

bool read_netcdf_frame(ParticleFile *file, bool *found) {
    return read_frame(file, read_netcdf_coordinates, 1, found);
}

bool read_trr_frame(ParticleFile *file, bool *found) {
    return read_frame(file, read_trr_coordinates, 0.1, found);
}

bool read_xtc_frame(ParticleFile *file, bool *found) {
    return read_frame(file, read_xtc_coordinates, 0.1, found);
}
