// What PrusaSlicer, Bambu Studio and their kin keep beside the model: the colours of the filaments,
// and which volumes are not printed.
#pragma once

#include "import/3mf/package.h"
#include "import/common/model.h"

// Of an object, or of one of its volumes. Bambu's volume is a component, and Prusa's is a run of
// triangles.
typedef struct {
    char name[128];
    uint32_t filament; // from 1; with 0 it has that of its object
    bool is_hidden;
    uint32_t first_triangle, last_triangle;
    uint32_t run_count; // of an object; they follow it
} SlicerNote;

typedef struct {
    ARRAY(uint32_t) filaments; // their materials
    ARRAY(SlicerNote) notes;
    NameTable note_by_key;
} Slicer;

// Free it even if this fails.
bool slicer_read(Slicer *slicer, const Package *package, Model *model);
void slicer_free(Slicer *slicer);

#define WHOLE_OBJECT UINT32_MAX
// By the ids of an object in the root part and of a component's object. It is blank if there is
// none.
const SlicerNote *slicer_note(const Slicer *slicer, uint32_t object, uint32_t component);
