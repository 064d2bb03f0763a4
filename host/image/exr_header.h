// What an OpenEXR header says about the meaning of its pixels. This is C++, for exr.cpp.
#pragma once

extern "C" {
#include "image/codecs.h"
}

#include <ImfEnvmap.h>
#include <ImfStandardAttributes.h>

#include <algorithm>
#include <cmath>

// Bradford's cone responses, in which one white is scaled to another.
inline Imath::M44f adaptation(const Imath::V2f &from, const Imath::V2f &to) {
    const Imath::M44f cones = Imath::M44f(0.8951F, 0.2664F, -0.1614F, 0, -0.7502F, 1.7135F, 0.0367F,
                                          0, 0.0389F, -0.0685F, 1.0296F, 0, 0, 0, 0, 1)
                                  .transposed();
    const auto response = [&](const Imath::V2f &white) {
        return Imath::V3f(white.x, white.y, 1 - white.x - white.y) / white.y * cones;
    };
    return cones * Imath::M44f().setScale(response(to) / response(from)) * cones.inverse();
}

inline void convert_to_srgb_primaries(const Imf::Chromaticities &own, Image *image) {
    const Imf::Chromaticities srgb;
    if (own == srgb)
        return;
    const Imath::M44f matrix =
        Imf::RGBtoXYZ(own, 1) * adaptation(own.white, srgb.white) * Imf::XYZtoRGB(srgb, 1);
    for (float *pixel = image->values; pixel < image->values + image_value_count(image);
         pixel += 3) {
        Imath::V3f color(pixel[0], pixel[1], pixel[2]);
        // An overflowed sun would give NaN, and go out.
        if (std::isfinite(color.x + color.y + color.z))
            matrix.multDirMatrix(color, color);
        std::copy_n(color.getValue(), 3, pixel);
    }
}

// Replaces the image by one whose pixels `fill(x, y, pixel)` gives. They start black.
template <typename Fill>
bool redraw(Image *image, int64_t width, int64_t height, const char *name, Error *error,
            Fill fill) {
    Image result;
    if (!image_check_size(width, height, name, error) ||
        !image_create(&result, static_cast<uint32_t>(width), static_cast<uint32_t>(height), 3,
                      error))
        return false;
    for (uint32_t y = 0; y < result.height; y++) {
        for (uint32_t x = 0; x < result.width; x++)
            fill(x, y, image_pixel(&result, x, y));
    }
    image_free(image);
    *image = result;
    return true;
}

// It gets the latitude-longitude layout that OpenEXR's own tools would give it.
inline bool unfold_cube(Image *image, const char *name, Error *error) {
    const int side = static_cast<int>(image->width);
    if (image->height != 6 * image->width)
        return FAIL(error, ERROR_INPUT, "%s: a cube map must be six times as high as wide", name);
    const Imath::Box2i cube({0, 0}, {side - 1, 6 * side - 1});
    const Imath::Box2i edges({0, 0}, {4 * side, 2 * side});
    return redraw(
        image, edges.max.x, edges.max.y, name, error, [&](uint32_t x, uint32_t y, float *pixel) {
            const Imath::V2f middle(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
            Imf::CubeMapFace face{};
            Imath::V2f in_face;
            Imf::CubeMap::faceAndPixelPosition(Imf::LatLongMap::direction(edges, middle), cube,
                                               face, in_face);
            const Imath::V2f at = Imf::CubeMap::pixelPosition(face, cube, in_face);
            std::copy_n(image_pixel(image, static_cast<uint32_t>(std::lround(at.x)),
                                    static_cast<uint32_t>(std::lround(at.y))),
                        3, pixel);
        });
}

// The picture is the display window. The stored pixels may fill only a part of it, or overhang it.
inline bool show_display_window(const Imf::Header &header, Image *image, const char *name,
                                Error *error) {
    enum { MOST_BLANK_PIXELS = 1 << 23, MOST_GROWTH = 64 };
    const Imath::Box2i &shown = header.displayWindow();
    const Imath::Box2i &stored = header.dataWindow();
    const int64_t width = int64_t{shown.max.x} - shown.min.x + 1;
    const int64_t height = int64_t{shown.max.y} - shown.min.y + 1;
    if (width * height > MOST_BLANK_PIXELS + MOST_GROWTH * int64_t{image->width} * image->height)
        return FAIL(error, ERROR_INPUT, "%s: its pixels fill too little of its display window",
                    name);
    return shown == stored ||
           redraw(image, width, height, name, error, [&](uint32_t x, uint32_t y, float *pixel) {
               const int64_t column = int64_t{shown.min.x} - stored.min.x + x;
               const int64_t row = int64_t{shown.min.y} - stored.min.y + y;
               if (column >= 0 && column < image->width && row >= 0 && row < image->height)
                   std::copy_n(image_pixel(image, static_cast<uint32_t>(column),
                                           static_cast<uint32_t>(row)),
                               3, pixel);
           });
}

// Turns the data window's RGB into the whole picture, with the primaries of sRGB. A cube map
// becomes a latitude-longitude map.
inline bool exr_heed_header(const Imf::Header &header, const char *name, Image *image,
                            Error *error) {
    if (Imf::hasChromaticities(header))
        convert_to_srgb_primaries(Imf::chromaticities(header), image);
    return Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE
               ? unfold_cube(image, name, error)
               : show_display_window(header, image, name, error);
}
