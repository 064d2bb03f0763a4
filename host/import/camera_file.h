// Reads the camera file that scene/camera_json.h describes.
#pragma once

#include "scene/shot.h"

// Fills the request's camera, image size, shift and pixel aspect.
bool camera_file_read(const char *path, ShotRequest *request, Error *error);
