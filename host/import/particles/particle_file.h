// Streams the frames of a particle file. Every format is a table: its reader names the columns and
// hands over rows, and this works out what the columns mean.
#pragma once

#include "base/text_file.h"
#include "import/common/options.h"
#include "scene/scene.h"

enum { MAX_COLUMNS = 256, NO_COLUMN = -1, NO_ELEMENT = -1 };

// What particles that look alike share.
typedef struct {
    char label[16];
    int element; // or NO_ELEMENT
} ParticleType;

typedef struct {
    Transform axes; // from fractions of the cell
    bool is_known;
    bool is_open[3]; // not periodic
} Cell;

typedef struct {
    ARRAY(Vec3) positions;
    ARRAY(uint16_t) types;
    // These are empty where the file has no such column.
    ARRAY(float) radii, values;
    ARRAY(uint32_t) colors;
    Cell cell;
} Frame;

// The columns that have a meaning.
typedef struct {
    int position[3], color[3];
    int value[3]; // --color-by: one number, or a vector whose length counts
    int element, type, category, radius;
    bool is_scaled, holds_diameter;
    double color_limit; // 1 or 255; 0 until it is known
} Roles;

typedef struct ParticleFile ParticleFile;
// Reads one frame. At the end of the file it succeeds with `*found` false.
typedef bool FrameReader(ParticleFile *file, bool *found);
FrameReader read_csv_frame, read_gro_frame, read_lammps_frame, read_mmcif_frame, read_pdb_frame,
    read_ply_frame, read_xyz_frame;

struct ParticleFile {
    const char *path;
    const cltrace_load_options *options;
    Error *error;
    FrameReader *read;
    TextFile text;
    uint64_t frame_index; // of the frame being read
    bool skips;           // its rows are not needed
    bool is_cut_off;      // the failure was the end of the file
    double angstrom;      // in the file's units

    Frame frame;
    ColumnRange columns[MAX_COLUMNS];
    int column_count;
    Roles roles;
    bool has_rows;
    ARRAY(ParticleType) types;
    uint16_t type_cache[1024];
    Error unknown_element; // about the first atom that had none
    Cell shared_cell;      // where a file states it once for all frames
};

// Close it even if this fails.
bool particle_file_open(ParticleFile **file, FrameReader *read, const char *path,
                        const cltrace_load_options *options, Error *error);
void particle_file_close(ParticleFile *file);
bool particle_file_next(ParticleFile *file, bool skips, bool *found);
void frame_free(Frame *frame);

// For the readers. Columns are added in order, then settled, before the first row.
bool table_add_column(ParticleFile *file, Span name);
bool table_add_columns(ParticleFile *file, Span names);
bool table_settle(ParticleFile *file);
int table_find(const ParticleFile *file, const char *names);

// A row is words, or else numbers. `element` is the reader's own finding, or NO_ELEMENT.
typedef struct {
    const Span *words;
    const double *numbers;
    int element;
} Row;

bool table_add_row(ParticleFile *file, Row row);
bool table_check_count(ParticleFile *file, uint64_t count);
// Reads `count` rows of words separated by spaces. Words after the last column are an error if
// `is_strict`.
bool table_read_rows(ParticleFile *file, uint64_t count, bool is_strict);

// The next line that is not blank. Fails as cut off at the end of the file.
bool table_line(ParticleFile *file, Span *line);
// The same, but the end is no failure.
bool table_first_line(ParticleFile *file, Span *line, bool *found);

// One that is all but flat has edges with no direction, and cannot be inverted.
bool cell_has_volume(const Transform *axes);
// From lengths and angles in degrees, with a along x and b in the xy plane.
Cell cell_from_parameters(const double lengths_and_angles[6]);

// What PDB, mmCIF and GRO share: the element of an atom that has only a name.
int element_from_atom_name(Span name, Span residue, bool may_have_two_letters);

// An atom with several possible places is listed once for each. Only a residue's first is drawn.
typedef struct {
    char residue[40];
    char location;
} Conformer;
bool is_spare_location(Conformer *shown, const char *residue, char location);
