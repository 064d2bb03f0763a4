#include "import/particles/readers.h"

#include "base/path.h"

enum {
    BINARY = 1,
    BARE = 2,     // it names no atoms
    RESUMES = 4,  // a FrameMark and the first frame are all that it needs to read any other
    HAS_UNIT = 8, // the format says what its lengths are in
};

typedef struct {
    FrameReader *read;
    const char *extensions;
    const char *name_starts;
    unsigned traits;
} Reader;

static const Reader readers[] = {
    {read_xyz_frame, "xyz extxyz", "", RESUMES},
    {read_pdb_frame, "pdb ent", "", RESUMES | HAS_UNIT},
    {read_mmcif_frame, "cif mmcif pdbx", "", HAS_UNIT},
    {read_gro_frame, "gro", "", RESUMES | HAS_UNIT},
    {read_lammps_frame, "lammpstrj dump lammpsdump", "dump. dump_ dump-", RESUMES},
    {read_lammps_data_frame, "data lmp", "data."},
    {read_poscar_frame, "poscar contcar xdatcar vasp", "POSCAR CONTCAR XDATCAR", HAS_UNIT},
    {read_sdf_frame, "sdf sd mol", "", RESUMES | HAS_UNIT},
    {read_mol2_frame, "mol2", "", RESUMES | HAS_UNIT},
    {read_csv_frame, "csv tsv txt asc pts xyzrgb", ""},
    {read_las_frame, "las laz", "", BINARY},
    {read_xtc_frame, "xtc", "", BINARY | BARE | HAS_UNIT},
    {read_trr_frame, "trr", "", BINARY | BARE | RESUMES | HAS_UNIT},
    {read_dcd_frame, "dcd", "", BINARY | BARE | RESUMES},
    {read_netcdf_frame, "nc ncdf netcdf ncrst", "", BINARY | BARE | HAS_UNIT},
};

FrameReader *reader_of_format(Span format) {
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (span_is_among(format, readers[i].extensions))
            return readers[i].read;
    }
    return NULL;
}

FrameReader *reader_of_file_name(const char *path) {
    const Span name = span_of(path_file_name(path));
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        for (Span rest = span_of(readers[i].name_starts); rest.length > 0;) {
            const Span start = span_next_word(&rest);
            if (name.length >= start.length && memcmp(name.start, start.start, start.length) == 0)
                return readers[i].read;
        }
    }
    return NULL;
}

void append_particle_extensions(char *text, size_t size) {
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        for (Span rest = span_of(readers[i].extensions); rest.length > 0;) {
            const Span word = span_next_word(&rest);
            text_append(text, size, ".%.*s ", SPAN_ARGS(word));
        }
    }
}

static unsigned traits_of(FrameReader *read) {
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i].read == read)
            return readers[i].traits;
    }
    return read == read_ply_frame ? BINARY : 0;
}

bool reader_takes_text(FrameReader *read) {
    return !(traits_of(read) & BINARY);
}

bool reader_names_atoms(FrameReader *read) {
    return !(traits_of(read) & BARE);
}

bool reader_resumes(FrameReader *read) {
    return traits_of(read) & RESUMES;
}

bool reader_has_unit(FrameReader *read) {
    return traits_of(read) & HAS_UNIT;
}
