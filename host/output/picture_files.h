// The files that make up one picture.
#pragma once

#include "base/output_file.h"
#include "film/rendering.h"
#include "output/guard.h"

typedef struct {
    const char *path;
    uint32_t layers; // a bit for each cltrace_pass that is wanted
    bool has_alpha, has_camera, is_merged;
} PictureWish;

// The picture itself is the last, so that whoever waits for it finds the others.
typedef struct {
    PlannedFile files[MAX_GROUPED_FILES + 2]; // with room for a checkpoint and statistics
    Layer layers[MAX_GROUPED_FILES + 2];
    size_t count;
} PictureFiles;

// Fails if the path's format cannot hold the picture.
bool picture_files(PictureWish wish, PictureFiles *files, Error *error);
bool picture_files_add(PictureFiles *files, const char *path, Writes writes, Error *error);
