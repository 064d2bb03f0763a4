// The camera as JSON in OpenCV's convention: x right, y down, z forward, and pixel centres at whole
// numbers. docs/pipelines.md defines the file.
#pragma once

#include "base/output_file.h"
#include "shot/shot.h"

enum { CAMERA_FILE_VERSION = 1 };

bool camera_file_write(const Shot *shot, const Scene *scene, Output output, Error *error);
// Sets the camera and the image's size, and leaves the rest unset.
bool camera_file_read(const char *path, cltrace_settings *settings, Error *error);
