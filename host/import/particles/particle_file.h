// Streams the frames of a particle file. Every format is a table: its reader names the columns and
// hands over rows, and this works out what the columns mean.
#pragma once

#include "base/text_file.h"
#include "import/common/options.h"
#include "import/particles/frame.h"
#include "import/particles/query/query.h"
#include "scene/scene.h"

enum { MAX_COLUMNS = 256, NO_COLUMN = -1 };

// The columns that have a meaning.
typedef struct {
    int position[3], color[3];
    int value[3]; // --color-by: one number or word, or a vector whose length counts
    int element, type, name, residue, id, radius;
    int kept[MAX_COLUMNS], kept_count; // those that the options ask about, as in Frame's `data`
    bool holds_words[MAX_COLUMNS];     // even where they look like numbers, as a chain's name may
    bool is_scaled, holds_diameter;
    double color_limit; // 1, 255 or 65535; 0 leaves that to the values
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
    bool has_unit;        // that is stated, and not just assumed

    bool is_y_up; // else +Z is

    // A reader's own, which outlast a frame. Each may be NULL.
    void *state;
    void (*free_state)(void *state);
    InputStream *binary; // in place of `text`, where the reader goes through a stream
    Cell shared_cell;    // where a file states it once for all frames

    Frame frame;
    ColumnRange columns[MAX_COLUMNS];
    int column_count;
    Roles roles;
    bool has_rows;
    Frame topology; // it has no positions if there is none
    Catalog catalog;
    Query query;
};

// Close it even if this fails.
bool particle_file_open(ParticleFile **file, FrameReader *read, const char *path,
                        const cltrace_load_options *options, Error *error);
void particle_file_close(ParticleFile *file);
bool particle_file_next(ParticleFile *file, bool skips, bool *found);

// Where a frame starts, and what it takes over from those before it.
typedef struct {
    uint64_t position, line_number, frame_index;
    double angstrom;
    Cell shared_cell;
} FrameMark;

// For a reader that can resume, between two frames and after the first.
FrameMark particle_file_mark(const ParticleFile *file);
// Goes forward to a mark of an earlier reading.
bool particle_file_resume(ParticleFile *file, const FrameMark *mark);

// Frees what the functions below have stored.
void table_free(ParticleFile *file);
// For a file that is read again, or that goes on where another ends: types, categories and the
// legend then stay as they were. The topology moves along with them.
void table_carry_over(ParticleFile *from, ParticleFile *to);

// For the readers. Columns are added in order, then settled, before the first row. They go by their
// names, and a reader gives each as the file has it:
//   element   a symbol or an atomic number, or a label that may be an atom's name or a bead's
//   type      a label that is no element unless all are symbols
//   name      the atom's name; with `residue`, it tells the element where that is empty
//   id        the serial number, for table_add_bond_by_id
// Elements are decided from all of these once a frame is read.
bool table_add_column(ParticleFile *file, Span name);
bool table_add_columns(ParticleFile *file, Span names);
bool table_settle(ParticleFile *file);
int table_find(const ParticleFile *file, const char *names);
// A column, with NO_COLUMN after it, or the three of a vector. If there is none, `known` lists all.
bool table_find_quantity(const ParticleFile *file, const char *name, int columns[3],
                         char known[MESSAGE_SIZE]);

// Either array may be NULL. With both, a column whose word has no start takes its number. An empty
// word, a NaN and the like of "?" or "n/a" are missing values.
typedef struct {
    const Span *words;
    const double *numbers;
    int element;       // as the file states it, or VIRTUAL_SITE; else 0 or NO_ELEMENT
    double mass;       // in daltons, or 0; it tells the element if the masses of all types do
    bool may_be_metal; // the name stands where a symbol of two letters would
} Row;

bool table_add_row(ParticleFile *file, Row row);
bool table_check_count(ParticleFile *file, uint64_t count);
// Reads `count` rows of words separated by spaces. Words after the last column are an error if
// `is_strict`.
bool table_read_rows(ParticleFile *file, uint64_t count, bool is_strict);

// Whether the options have a use for listed bonds. If not, the next two do nothing.
bool table_wants_bonds(const ParticleFile *file);
// For the frame being read, before or after its rows, which count from 0. A bond that is listed
// twice is drawn once, and one whose atom is not there is dropped. See Frame's `lists_all_bonds`.
bool table_add_bond(ParticleFile *file, uint64_t row, uint64_t other_row);
bool table_add_bond_by_id(ParticleFile *file, uint64_t id, uint64_t other_id);

// Takes the frame that `from` has just read, with its columns and bonds, as the atoms of every
// frame of `file`. The two need the same options, and may be one file.
bool table_take_topology(ParticleFile *file, ParticleFile *from);
// In place of columns and rows: makes the frame a copy of the topology, which must have `count`
// atoms. The reader then overwrites frame.positions.items, and frame.cell if it has one.
bool table_start_from_topology(ParticleFile *file, uint64_t count);

// The next line that is not blank. Fails as cut off at the end of the file.
bool table_line(ParticleFile *file, Span *line);
// The same, but the end is no failure.
bool table_first_line(ParticleFile *file, Span *line, bool *found);

// One that is all but flat has edges with no direction, and cannot be inverted.
bool cell_has_volume(const Transform *axes);
// From lengths and angles in degrees, with a along x and b in the xy plane.
Cell cell_from_parameters(const double lengths_and_angles[6]);

// An atom with several possible places is listed once for each. Only a residue's first is drawn.
typedef struct {
    char residue[40];
    char location;
} Conformer;
bool is_spare_location(Conformer *shown, const char *residue, char location);
