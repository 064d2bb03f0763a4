// What the two dictionaries of CIF say about atoms.
#pragma once

#include "import/particles/cif_block.h"
#include "import/particles/readers.h"

// The table's columns that are items of the atoms, in the order in which they were added.
typedef struct {
    const CifTable *table;
    size_t indices[MAX_COLUMNS];
    int first; // those before it are the reader's own
} CifSites;

// Adds the columns, under the names that they have from a PDB file, and settles them.
bool cif_add_site_columns(ParticleFile *file, const CifTable *table, CifSites *sites);
// Errors then name the row's line.
void cif_site_words(ParticleFile *file, const CifSites *sites, size_t row, Span *words);
Cell cif_cell(const CifBlock *block);
Span cif_space_group(const CifBlock *block);
bool fail_as_ragged(ParticleFile *file, const CifTable *table);

// The whole cell of a small-molecule CIF, whose sites are the rows of `table`.
bool cif_read_crystal(ParticleFile *file, const CifBlock *block, const CifTable *table);
// The bonds of struct_conn. `rows` are the rows of `sites` that the frame has, in its order.
bool cif_add_links(ParticleFile *file, const CifBlock *block, const size_t *rows, size_t count);
