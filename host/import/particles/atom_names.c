// The conventions of biomolecular files.
#include "import/particles/particle_file.h"

#include "import/particles/elements.h"

#include <stdio.h>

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
    const int element = letters.length == 2 ? element_from_symbol(letters) : 0;
    return element && element == element_from_symbol(name) ? element : 0;
}

int element_from_atom_name(Span name, Span residue, bool may_have_two_letters) {
    name = leading_letters(name);
    const int ion = ion_element(name, residue);
    if (ion)
        return ion;
    const int by_one_letter = element_from_symbol(span_slice(name, 0, 1));
    const int by_two_letters = element_from_symbol(span_slice(name, 0, 2));
    if (!by_two_letters || !by_one_letter)
        return by_one_letter ? by_one_letter : by_two_letters;
    const bool is_metal =
        may_have_two_letters &&
        !span_is_among(
            residue,
            "ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL MSE");
    return is_metal || span_is_among(span_slice(name, 0, 2), "CL BR FE SE SI") ? by_two_letters
                                                                               : by_one_letter;
}

bool is_spare_location(Conformer *shown, const char *residue, char location) {
    if (strncmp(shown->residue, residue, sizeof shown->residue - 1) != 0) {
        snprintf(shown->residue, sizeof shown->residue, "%s", residue);
        shown->location = location;
    }
    return location != shown->location;
}
