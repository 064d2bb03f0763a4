// The formats of particle files, and what their readers share.
#pragma once

#include "import/particles/particle_file.h"

FrameReader read_dcd_frame, read_lammps_data_frame, read_las_frame, read_mol2_frame,
    read_netcdf_frame, read_poscar_frame, read_sdf_frame, read_trr_frame, read_xtc_frame;
// A dump with its atoms in the order of their ids, which is that of LAMMPS's other files.
FrameReader read_sorted_lammps_frame;

// By a file's extension, or the name that the user gives a format. NULL if there is none.
FrameReader *reader_of_format(Span format);
// By the start of a file's name, as with POSCAR or dump.melt. NULL if that does not tell.
FrameReader *reader_of_file_name(const char *path);
// Adds each extension, with its dot and a space.
void append_particle_extensions(char *text, size_t size);
bool reader_takes_text(FrameReader *read);
bool reader_names_atoms(FrameReader *read);
bool reader_has_unit(FrameReader *read);
// From a FrameMark.
bool reader_resumes(FrameReader *read);

// Gives the file a zeroed state of that size, which `free_state` must free.
bool table_start_state(ParticleFile *file, size_t size, void (*free_state)(void *state));
// Takes the words of the first `count` columns from the line. More are an error if `is_strict`.
bool table_split_row(ParticleFile *file, Span line, int count, bool is_strict, Span *words);
// The next line must start with `count` numbers.
bool table_read_numbers(ParticleFile *file, size_t count, double *numbers);
bool table_parse_count(ParticleFile *file, Span word, const char *what, uint64_t *count);
// From the ids of its two atoms.
bool table_read_bond(ParticleFile *file, Span ids);
// For a row whose first three columns are x, y and z: they take the position, and need no words.
bool table_add_row_at(ParticleFile *file, Vec3 position, Span *words);
// Whether the line just read is a row of numbers, or the header of a table of points.
bool line_starts_table(const TextFile *text, Span line);

static inline Cell cell_from_axes(Transform axes) {
    return (Cell){axes, cell_has_volume(&axes)};
}

// For a file that lists only the asymmetric unit of its crystal.
void warn_of_space_group(ParticleFile *file, Span group);
