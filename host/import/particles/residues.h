// The names that structures and force fields give to residues.
#pragma once

#include "import/particles/particle_types.h"

// Not GROUP_IONS, which the atoms tell.
ResidueGroup residue_group(Span residue);
