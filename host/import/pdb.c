// PDB format 3.3, read by its fixed columns. Each model is a frame.
#include "import/atoms.h"
#include "import/readers.h"
#include "scene/elements.h"

#include <string.h>

// The specification counts columns from 1, both ends included.
static Span columns(Span line, size_t first, size_t last) {
    return span_slice(line, first - 1, last - first + 1);
}

static Span leading_letters(Span text) {
    text = span_trim(text);
    while (text.length > 0 && is_digit(text.start[0]))
        text = span_slice(text, 1, SIZE_MAX);
    size_t length = 0;
    while (length < text.length && is_letter(text.start[length]))
        length++;
    return span_slice(text, 0, length);
}

// An ion is a residue named after its one atom. CHARMM has names of its own for some.
static int ion_element(Span name, Span residue) {
    static const char *const charmm[][2] = {{"SOD", "Na"}, {"POT", "K"},  {"CLA", "Cl"},
                                            {"CAL", "Ca"}, {"CES", "Cs"}, {"LIT", "Li"}};
    for (size_t i = 0; i < COUNT_OF(charmm); i++) {
        if (span_is(name, charmm[i][0]) && span_is(residue, charmm[i][0]))
            return element_from_symbol(span_of(charmm[i][1]));
    }
    const Span letters = leading_letters(residue);
    const int element = element_from_symbol(letters);
    return letters.length == 2 && element == element_from_symbol(name) ? element : 0;
}

// The name field starts with the symbol, right-aligned in two columns: " CA " is carbon and "CA  "
// calcium. Four-letter hydrogens break that rule, as do programs that left-align every name.
static int element_from_name(Span line) {
    const Span field = columns(line, 13, 16);
    const Span name = leading_letters(field);
    const Span residue = span_trim(columns(line, 18, 21));
    const int ion = ion_element(name, residue);
    if (ion)
        return ion;
    const int by_one_letter = element_from_symbol(span_slice(name, 0, 1));
    const int by_two_letters = element_from_symbol(span_slice(name, 0, 2));
    const bool is_polymer =
        span_starts_with(line, "ATOM") ||
        span_is_among(residue, "ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET "
                               "PHE PRO SER THR TRP TYR VAL MSE");
    const bool is_never_one_letter = span_is_among(span_slice(name, 0, 2), "CL BR FE SE SI");
    const bool starts_early = field.length > 0 && is_letter(field.start[0]);
    if (by_two_letters && (!by_one_letter || is_never_one_letter ||
                           (starts_early && !is_polymer && span_trim(field).length < 4)))
        return by_two_letters;
    return by_one_letter;
}

// An atom with several possible places is listed once for each. Only a residue's first is drawn.
typedef struct {
    char residue[6]; // chain, number and insertion code
    char location;
} Conformer;

static bool is_spare_location(Span line, Conformer *shown) {
    const Span residue = columns(line, 22, 27);
    if (residue.length < sizeof shown->residue || line.start[16] == ' ')
        return false;
    if (memcmp(shown->residue, residue.start, sizeof shown->residue) != 0) {
        memcpy(shown->residue, residue.start, sizeof shown->residue);
        shown->location = line.start[16];
    }
    return line.start[16] != shown->location;
}

static bool read_atom(const TextFile *file, Span line, Atoms *atoms, Error *error) {
    if (memchr(line.start, '\t', count_min(line.length, 54)))
        return FAIL_AT_LINE(file, error, "a tab hides the fixed columns of PDB; use spaces");
    const Span coordinates[3] = {columns(line, 31, 38), columns(line, 39, 46),
                                 columns(line, 47, 54)};
    // A number cut short, or shifted out of its columns, would still parse.
    const Span after = columns(line, 55, 55);
    if (line.length < 54 || is_digit(line.start[29]) || line.start[29] == '-' ||
        (after.length && is_digit(after.start[0]) && line.start[50] != '.'))
        return FAIL_AT_LINE(file, error, "x, y and z must fill columns 31 to 54");
    const int stated = element_from_symbol(span_trim(columns(line, 77, 78)));
    return atoms_add(atoms, file, coordinates, stated ? stated : element_from_name(line),
                     span_trim(columns(line, 13, 16)), error);
}

static bool is_atom_record(Span line) {
    // A long serial number may run into the record's name.
    return span_starts_with(line, "HETATM") ||
           (span_starts_with(line, "ATOM") && !(line.length > 4 && is_letter(line.start[4])));
}

// Passing over such a line would lose an atom.
static bool is_displaced_atom_record(Span line) {
    const Span start = columns(line, 1, 16);
    return line.length >= 54 && !is_letter(line.start[0]) && line.start[0] != '#' &&
           (span_after(start, "ATOM").start || span_after(start, "HETATM").start);
}

static bool read_models(TextFile *file, const ImportOptions *options, Atoms *atoms, Scene *scene,
                        Error *error) {
    uint64_t frame = 0;
    bool has_atoms = false;
    Conformer shown = {0};
    Span line;
    while (text_file_line(file, &line, error)) {
        if (is_atom_record(line)) {
            has_atoms = true;
            if (frame == options->frame && !is_spare_location(line, &shown) &&
                !read_atom(file, line, atoms, error))
                return false;
        } else if (is_displaced_atom_record(line)) {
            return FAIL_AT_LINE(file, error, "the record must start in column 1");
        } else if (has_atoms &&
                   (span_starts_with(line, "END") || span_starts_with(line, "MODEL")) &&
                   !span_starts_with(line, "ENDROOT") && !span_starts_with(line, "ENDBRANCH")) {
            has_atoms = false;
            if (frame++ == options->frame && !options->count_frames) {
                scene->frame_count = 0;
                return true;
            }
        }
    }
    scene->frame_count = frame + has_atoms;
    return !file->failed &&
           (scene->frame_count > 0 ||
            FAIL(error, ERROR_INPUT, "%s: it has no ATOM or HETATM records", file->path));
}

bool read_pdb(TextFile *file, const ImportOptions *options, Scene *scene, Error *error) {
    Atoms atoms = {0};
    const bool ok = read_models(file, options, &atoms, scene, error) &&
                    atoms_move_to_scene(&atoms, options, scene, error);
    atoms_free(&atoms);
    return ok;
}
