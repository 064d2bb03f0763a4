// Reads the camera file that shot/camera_json.h describes.
#pragma once

#include "shot/shot.h"

// Fills the request's camera, image size, shift and pixel aspect.
bool camera_file_read(const char *path, ShotRequest *request, Error *error);
