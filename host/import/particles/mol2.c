// Tripos MOL2. Each molecule is a frame.
#include "import/particles/elements.h"
#include "import/particles/readers.h"

#include <inttypes.h>

#define SECTION_MARK "@<TRIPOS>"

typedef enum { OTHER, MOLECULE, ATOM, BOND, CRYSIN } Section;

// SYBYL's types start with a symbol, as in C.ar or Cl. Those of force fields do not: ca is carbon
// in GAFF and CA in Amber. The atom's name must tell then.
static int element_of_type(Span type) {
    const Span symbol = span_next_field(&type, '.');
    if (span_is_among(symbol, "LP Du"))
        return VIRTUAL_SITE;
    const bool has_case = symbol.length > 0 && symbol.start[0] <= 'Z' &&
                          (symbol.length == 1 || symbol.start[1] >= 'a');
    return type.length > 0 || has_case ? element_from_symbol(symbol) : 0;
}

// The last three columns may be left out.
static bool add_atom(ParticleFile *file, Span line) {
    enum { TYPE = 5 };
    Span words[9];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = span_next_word(&line);
    if (words[TYPE].length == 0)
        return FAIL_AT_LINE(&file->text, file->error,
                            "an atom needs an id, a name, x, y, z and a type");
    return table_add_row(file, (Row){words, .element = element_of_type(words[TYPE])});
}

static Section section_of(Span title) {
    static const char *const titles[] = {"", "MOLECULE", "ATOM", "BOND", "CRYSIN"};
    Section section = CRYSIN;
    while (section > OTHER && !span_is(title, titles[section]))
        section--;
    return section;
}

// The molecule's name, which may be blank, and then its counts.
static bool read_count(ParticleFile *file, uint64_t *count) {
    Span line;
    text_file_line(&file->text, &line, file->error);
    return !file->text.failed && table_line(file, &line) &&
           table_parse_count(file, span_next_word(&line), "the number of atoms", count);
}

static bool read_entry(ParticleFile *file, Section section, Span line) {
    double cell[6] = {0};
    if (section == BOND) {
        file->frame.lists_all_bonds = true;
        span_next_word(&line);
        return table_read_bond(file, line);
    }
    for (size_t i = 0; section == CRYSIN && i < COUNT_OF(cell); i++) {
        if (!text_file_number(&file->text, span_next_word(&line), MAX_COORDINATE, &cell[i],
                              file->error))
            return false;
    }
    if (section == CRYSIN)
        file->frame.cell = cell_from_parameters(cell);
    return section != ATOM || add_atom(file, line);
}

bool read_mol2_frame(ParticleFile *file, bool *found) {
    file->is_y_up = true;
    bool ok =
        table_add_columns(file, span_of("id name x y z type residue_number residue charge")) &&
        table_settle(file);
    Section section = OTHER;
    uint64_t stated = 0;
    uint64_t count = 0;
    Span line;
    while (ok && text_file_line(&file->text, &line, file->error)) {
        const Span entry = span_trim(line);
        if (span_starts_with(entry, SECTION_MARK)) {
            section = section_of(span_slice(entry, strlen(SECTION_MARK), SIZE_MAX));
            if (section == MOLECULE && *found) {
                text_file_unread(&file->text, line);
                break;
            }
            *found |= section == MOLECULE;
            ok = section != MOLECULE || read_count(file, &stated);
        } else if (*found && entry.length > 0 && entry.start[0] != '#') {
            count += section == ATOM;
            ok = read_entry(file, section, entry);
        }
    }
    return ok && !file->text.failed &&
           (count == stated || FAIL_AT_LINE(&file->text, file->error,
                                            "the molecule that ends here has %" PRIu64
                                            " atoms, not the %" PRIu64 " that it states",
                                            count, stated));
}
