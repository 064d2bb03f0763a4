#include "image/image.h"

#include <stdlib.h>

bool image_create(Image *image, uint32_t width, uint32_t height, uint32_t channels, Error *error) {
    *image = (Image){width, height, channels, NULL};
    image->values = calloc(image_value_count(image), sizeof(float));
    return image->values || FAIL_NO_MEMORY(error);
}

void image_free(Image *image) {
    free(image->values);
    *image = (Image){0};
}
