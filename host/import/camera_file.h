// The camera as JSON in OpenCV's convention: x right, y down, z forward, and pixel centres at whole
// numbers. docs/pipelines.md defines the file.
#pragma once

#include "scene/shot.h"

#include <jansson.h>

// Fills the request's camera, image size, shift and pixel aspect.
bool camera_file_read(const char *path, ShotRequest *request, Error *error);
// NULL if memory runs out.
json_t *camera_file_json(const Shot *shot, const Scene *scene);
