#pragma once

#include "image/image.h"

// Reads linear RGB from a .hdr, .exr or .pfm file. After a failure there is nothing to free.
bool image_read_float(const char *path, Image *image, Error *error);
