#include "import/particles/residues.h"

#include "import/particles/particle_file.h"

#include <stdio.h>

static bool is_amino_acid(Span name) {
    return span_is_among(
        name, "ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL "
              // Rarer and modified ones, and the caps of a chain.
              "MSE SEC PYL ASX GLX SEP TPO PTR HYP MLY M3L CME CSO CSD KCX PCA ACE NME NMA NH2 NHE "
              // States of protonation in Amber, CHARMM and GROMACS.
              "HID HIE HIP HSD HSE HSP CYX CYM ASH GLH LYN ARGN ASPH GLUH LYSH LYSN CYS2 CYSH "
              "HISA HISB HISD HISE HISH HIS1");
}

static bool is_nucleotide(Span name) {
    // Amber marks the ends of a strand.
    if (span_ends_with(name, "3") || span_ends_with(name, "5"))
        name.length--;
    return span_is_among(name, "A C G U T DA DC DG DT DU DI RA RC RG RU ADE CYT GUA THY URA "
                               "PSU 5MC 5MU 1MA 2MG M2G 7MG OMC OMG H2U");
}

ResidueGroup residue_group(Span residue) {
    // Amber's first and last residues, as NALA and CALA.
    const bool is_terminal = residue.length == 4 && strchr("nc", lower_case(residue.start[0]));
    if (is_amino_acid(residue) || (is_terminal && is_amino_acid(span_slice(residue, 1, 3))))
        return GROUP_PROTEIN;
    if (span_starts_with(residue, "TIP") ||
        span_is_among(residue, "HOH DOD H2O WAT SOL WATER SPC SPCE OPC OPC3 T3P T4P T4E T5P TP3 "
                               "SWM4 HO4 W WF PW"))
        return GROUP_WATER;
    return is_nucleotide(residue) ? GROUP_NUCLEIC : GROUP_OTHER;
}

bool is_spare_location(Conformer *shown, const char *residue, char location) {
    if (strncmp(shown->residue, residue, sizeof shown->residue - 1) != 0) {
        snprintf(shown->residue, sizeof shown->residue, "%s", residue);
        shown->location = location;
    }
    return location != shown->location;
}
