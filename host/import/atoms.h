// Collects a frame's atoms as a reader finds them, then gives them to the scene.
#pragma once

#include "base/text_file.h"
#include "import/import.h"

typedef struct {
    ARRAY(Vec3) positions;
    ARRAY(uint16_t) elements;
    Error unknown_element; // about the first atom that had none
} Atoms;

// Adds the atom on the file's current line. `label` is the text that `element` was taken from.
bool atoms_add(Atoms *atoms, const TextFile *file, const Span coordinates[3], int element,
               Span label, Error *error);

// Colours and sizes them by element, and leaves `atoms` empty.
bool atoms_move_to_scene(Atoms *atoms, const ImportOptions *options, Scene *scene, Error *error);
void atoms_free(Atoms *atoms);
