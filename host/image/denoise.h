// Intel's Open Image Denoise 2, loaded when it is asked for.
#pragma once

#include "image/image.h"

typedef struct Denoiser Denoiser;

bool denoiser_open(Denoiser **denoiser, Error *error);
void denoiser_close(Denoiser *denoiser);

// Replaces the colour, and its alpha if it has one.
bool denoise(Denoiser *denoiser, Image *color, const Image *albedo, const Image *normal,
             Error *error);
