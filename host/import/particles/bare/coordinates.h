// The frames of a bare trajectory: a binary file that has positions and a cell, but names no atoms.
#pragma once

#include "import/particles/readers.h"

typedef ARRAY(Vec3) Vectors;

typedef struct {
    const char *path;
    Error *error;
    InputStream *stream;
    bool is_big_endian;
    bool is_cut_off; // the failure was the end of the file
    uint64_t index;  // of the frame being read

    uint64_t atom_count;
    Vectors positions, velocities, forces; // empty where the frame has none, or is skipped
    Cell cell;

    void *state; // the format's own
    void (*free_state)(void *state);
} Coordinates;

// Reads one frame, or seeks past it. At the end of the file it succeeds with `*found` false.
typedef bool CoordinateReader(Coordinates *file, bool skips, bool *found);
CoordinateReader read_dcd_coordinates, read_trr_coordinates, read_xtc_coordinates,
    read_netcdf_coordinates;

void coordinates_close(Coordinates *file);

// For the readers. These open the file if need be, and fail as cut off at its end. With `found`,
// a file that ends before the first byte is no failure.
bool binary_read(Coordinates *file, void *bytes, size_t size, bool *found);
bool binary_skip(Coordinates *file, uint64_t size);
// `width` is 4 or 8 bytes.
bool binary_real(Coordinates *file, size_t width, double *number);
uint64_t binary_whole(const Coordinates *file, const uint8_t *bytes, size_t width);
// Gives each number to `take`, with its index.
typedef bool RealTaker(void *context, uint64_t index, double number, Error *error);
bool binary_reals(Coordinates *file, size_t width, uint64_t count, RealTaker *take, void *context);

bool fail_cut_off(Coordinates *file);
bool fail_damaged(const Coordinates *file, const char *format);
