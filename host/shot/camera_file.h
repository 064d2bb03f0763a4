// The camera as JSON in OpenCV's convention: x right, y down, z forward, and pixel centres at whole
// numbers. docs/pipelines.md defines the file.
#pragma once

#include "base/json_output.h"
#include "shot/shot.h"

enum { CAMERA_FILE_VERSION = 1 };

typedef struct {
    Transform pose; // from the camera to the world
    uint32_t width, height;
    double focal[2], center[2];
} Calibration;

Calibration shot_calibration(const Shot *shot);
json_t *matrix_json(const Transform *t);

bool camera_file_write(const Shot *shot, const Scene *scene, Output output, Error *error);

// Each has a camera and an image's size, and leaves the rest unset. Free the items even if reading
// fails.
typedef ARRAY(cltrace_settings) CameraList;
bool camera_file_read(const char *path, CameraList *cameras, Error *error);
