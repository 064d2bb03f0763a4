// For tests of the public API.
#pragma once

#include "support/rendering.h"
#include "support/test.h"

#include <cltrace/command.h>

static cltrace_error error;
#define assert_api_ok(call) assert_that((call) == CLTRACE_OK, "%s", error.message)

static inline cltrace_device *api_device(void) {
    static cltrace_device *device;
    if (!device)
        assert_api_ok(cltrace_device_open(test_device_selector(), &device, &error));
    return device;
}

// The caller frees it.
static inline cltrace_image *api_render(const cltrace_scene *scene,
                                        const cltrace_settings *settings) {
    cltrace_image *image = NULL;
    assert_api_ok(cltrace_render(api_device(), scene, settings, &image, &error));
    return image;
}

#define assert_refused(call, text)                                                                 \
    assert_int_equal(call, CLTRACE_BAD_ARGUMENT);                                                  \
    assert_contains(error.message, text)

static inline cltrace_settings small_settings(uint32_t samples) {
    cltrace_settings settings = cltrace_default_settings();
    settings.width = 48;
    settings.height = 27;
    settings.samples = samples;
    return settings;
}

// It still belongs to the image.
static inline Image pass_of(const cltrace_image *image, cltrace_pass pass) {
    const cltrace_pixels pixels = cltrace_image_pixels(image, pass);
    assert_that(pixels.values, "the image has no pass %d", pass);
    return (Image){pixels.width, pixels.height, pixels.channels, (float *)pixels.values};
}

static inline void assert_same_colors(const cltrace_image *a, const cltrace_image *b) {
    const Image first = pass_of(a, CLTRACE_PASS_COLOR);
    const Image second = pass_of(b, CLTRACE_PASS_COLOR);
    assert_identical(&first, &second);
}

// The colour and the ids.
static inline void assert_same_passes(const cltrace_image *a, const cltrace_image *b) {
    const Image first = pass_of(a, CLTRACE_PASS_ID);
    const Image second = pass_of(b, CLTRACE_PASS_ID);
    assert_identical(&first, &second);
    assert_same_colors(a, b);
}
