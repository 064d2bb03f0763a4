#include "image/denoise.h"

#include "base/array.h"
#include "base/optional_library.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LIBRARY "libOpenImageDenoise.so.2"
enum { OIDN_FASTEST = 0, OIDN_CPU = 1, OIDN_FLOAT3 = 3 };

// In the order of `function_names`.
typedef struct {
    void *(*new_device)(int type);
    void (*commit_device)(void *device);
    int (*device_error)(void *device, const char **message);
    void (*release_device)(void *device);
    void *(*new_buffer)(void *device, size_t bytes);
    void (*write_buffer)(void *buffer, size_t offset, size_t bytes, const void *content);
    void (*read_buffer)(void *buffer, size_t offset, size_t bytes, void *content);
    void (*release_buffer)(void *buffer);
    void *(*new_filter)(void *device, const char *type);
    void (*set_image)(void *filter, const char *name, void *buffer, int format, size_t width,
                      size_t height, size_t offset, size_t pixel_bytes, size_t row_bytes);
    void (*set_flag)(void *filter, const char *name, bool value);
    void (*commit_filter)(void *filter);
    void (*execute_filter)(void *filter);
    void (*release_filter)(void *filter);
} Oidn;

static const char *const function_names[] = {
    "oidnNewDevice",     "oidnCommitDevice",   "oidnGetDeviceError", "oidnReleaseDevice",
    "oidnNewBuffer",     "oidnWriteBuffer",    "oidnReadBuffer",     "oidnReleaseBuffer",
    "oidnNewFilter",     "oidnSetFilterImage", "oidnSetFilterBool",  "oidnCommitFilter",
    "oidnExecuteFilter", "oidnReleaseFilter"};
_Static_assert(sizeof(Oidn) == sizeof function_names, "each function has a name");

struct Denoiser {
    Oidn oidn;
    void *device;
};

static bool check_device(const Denoiser *denoiser, Error *error) {
    const char *message = NULL;
    return denoiser->oidn.device_error(denoiser->device, &message) == 0 ||
           FAIL(error, ERROR_DEVICE, "Open Image Denoise failed: %s", message ? message : "");
}

static bool load(Oidn *oidn, Error *error) {
    // The TBB that conda-forge brings needs a later C++ library than Debian 12 has loaded by now.
    optional_library_load("libtbb.so.12", "oidn", NULL, 0, NULL);
    const char *problem =
        optional_library_load(LIBRARY, "oidn", function_names, COUNT_OF(function_names), oidn);
    return !problem ||
           FAIL(error, ERROR_DEVICE,
                "denoising needs Open Image Denoise 2 (%s). Install it with: micromamba "
                "create -y -p ~/oidn -c conda-forge openimagedenoise",
                problem);
}

static bool start_device(Denoiser *denoiser, int type, Error *error) {
    if (denoiser->device)
        denoiser->oidn.release_device(denoiser->device);
    denoiser->device = denoiser->oidn.new_device(type);
    if (denoiser->device)
        denoiser->oidn.commit_device(denoiser->device);
    return check_device(denoiser, error);
}

bool denoiser_open(Denoiser **denoiser, Error *error) {
    *denoiser = NULL;
    Oidn oidn;
    if (!load(&oidn, error))
        return false;
    Denoiser *opened = malloc(sizeof *opened);
    if (!opened)
        return FAIL_NO_MEMORY(error);
    *opened = (Denoiser){oidn};
    if (start_device(opened, OIDN_FASTEST, error) || start_device(opened, OIDN_CPU, error)) {
        *denoiser = opened;
    } else {
        text_append(error->message, MESSAGE_SIZE, "; it may need the package libtbb12");
        denoiser_close(opened);
    }
    return *denoiser != NULL;
}

void denoiser_close(Denoiser *denoiser) {
    if (denoiser && denoiser->device)
        denoiser->oidn.release_device(denoiser->device);
    free(denoiser);
}

// A GPU cannot reach the host's memory, so the images go through buffers of the library's. The
// albedo and the normal may be NULL.
static bool filter_on_device(const Denoiser *denoiser, const Image *const images[3],
                             bool is_radiance, Error *error) {
    static const char *const names[] = {"color", "albedo", "normal", "output"};
    const Oidn *oidn = &denoiser->oidn;
    void *filter = oidn->new_filter(denoiser->device, "RT");
    void *buffers[3] = {0};
    const size_t count = images[1] && images[2] ? 3 : 1;
    bool ok = filter != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const size_t bytes = image_value_count(images[i]) * sizeof(float);
        buffers[i] = oidn->new_buffer(denoiser->device, bytes);
        ok = buffers[i] != NULL;
        if (ok)
            oidn->write_buffer(buffers[i], 0, bytes, images[i]->values);
    }
    if (ok) {
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            if (i % 3 < count)
                oidn->set_image(filter, names[i], buffers[i % 3], OIDN_FLOAT3, images[0]->width,
                                images[0]->height, 0, images[i % 3]->channels * sizeof(float), 0);
        }
        oidn->set_flag(filter, "hdr", is_radiance);
        oidn->commit_filter(filter);
        oidn->execute_filter(filter);
    }
    ok = check_device(denoiser, error) && (ok || FAIL_NO_MEMORY(error));
    if (ok)
        oidn->read_buffer(buffers[0], 0, image_value_count(images[0]) * sizeof(float),
                          images[0]->values);
    if (filter)
        oidn->release_filter(filter);
    for (size_t i = 0; i < COUNT_OF(buffers) && buffers[i]; i++)
        oidn->release_buffer(buffers[i]);
    return ok && check_device(denoiser, error);
}

// A GPU may be too full, with the render's scene on it. The CPU then takes over.
static bool filter_in_place(Denoiser *denoiser, const Image *color, const Image *albedo,
                            const Image *normal, bool is_radiance, Error *error) {
    const Image *const images[] = {color, albedo, normal};
    return filter_on_device(denoiser, images, is_radiance, error) ||
           (start_device(denoiser, OIDN_CPU, error) &&
            filter_on_device(denoiser, images, is_radiance, error));
}

static bool shows_surface(const Image *normal, uint32_t x, uint32_t y) {
    const float *direction = image_pixel(normal, x, y);
    return direction[0] != 0 || direction[1] != 0 || direction[2] != 0;
}

typedef enum { NEAR_NOTHING, NEAR_SOLID, NEAR_SEE_THROUGH } Surroundings;

// An outline or a thin line makes only a few of the pixels partly opaque, but those strongly.
static Surroundings surroundings(const Image *color, const Image *normal, uint32_t x, uint32_t y) {
    enum { REACH = 2, MOST_OF_OUTLINE = 12 };
    int partial_count = 0;
    float most = 0;
    for (size_t row = count_max(y, REACH) - REACH; row < count_min(y + REACH + 1, color->height);
         row++) {
        for (size_t column = count_max(x, REACH) - REACH;
             column < count_min(x + REACH + 1, color->width); column++) {
            if (!shows_surface(normal, (uint32_t)column, (uint32_t)row))
                continue;
            const float alpha = color->values[4 * (row * color->width + column) + 3];
            partial_count += alpha < 1;
            most = fmaxf(most, alpha);
        }
    }
    if (most == 0)
        return NEAR_NOTHING;
    return partial_count > MOST_OF_OUTLINE || most < 0.25F ? NEAR_SEE_THROUGH : NEAR_SOLID;
}

// Alpha is noisy in the floor's shadow and where surfaces are see-through. It is filtered with no
// normal or albedo, since those have the very same noise, which would pass for detail.
static bool denoise_alpha(Denoiser *denoiser, Image *color, const Image *normal, Error *error) {
    Image grey;
    bool ok = image_create(&grey, color->width, color->height, 3, error);
    for (size_t i = 0; ok && i < image_value_count(&grey); i++)
        grey.values[i] = color->values[i / 3 * 4 + 3];
    ok = ok && filter_in_place(denoiser, &grey, NULL, NULL, false, error);
    for (uint32_t y = 0; ok && y < color->height; y++) {
        for (uint32_t x = 0; x < color->width; x++) {
            const Surroundings near = surroundings(color, normal, x, y);
            const bool has_surface = shows_surface(normal, x, y);
            float *pixel = image_pixel(color, x, y);
            float *alpha = image_pixel(&grey, x, y);
            if (near != NEAR_SEE_THROUGH && !has_surface)
                pixel[0] = pixel[1] = pixel[2] = 0;
            // The coverage of a solid is sharp already.
            if ((near == NEAR_SOLID && (has_surface || pixel[3] == 0)) ||
                (pixel[3] == 0 && *alpha < 0.5F / 255))
                *alpha = pixel[3];
        }
    }
    for (size_t i = 0; ok && i < image_value_count(&grey) / 3; i++)
        color->values[4 * i + 3] = fminf(grey.values[3 * i], 1);
    image_free(&grey);
    return ok;
}

bool denoise(Denoiser *denoiser, Image *color, const Image *albedo, const Image *normal,
             Error *error) {
    return filter_in_place(denoiser, color, albedo, normal, true, error) &&
           (color->channels == 3 || denoise_alpha(denoiser, color, normal, error));
}
