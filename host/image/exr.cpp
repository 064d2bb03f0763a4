// OpenEXR, through its C++ interface: of the two C ones, one cannot decode DWA, which real maps
// use, and the other narrows to halves, which a bright sun overflows.
extern "C" {
#include "image/codecs.h"
}

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <exception>
#include <string>

namespace {

Imf::Slice channel_slice(const Image *image, uint32_t channel, const Imath::Box2i &window) {
    return Imf::Slice::Make(Imf::FLOAT, image->values + channel, window,
                            sizeof(float) * image->channels,
                            sizeof(float) * image->channels * image->width);
}

const char *const rgb_names[] = {"R", "G", "B", "A"};

bool decode(Bytes bytes, const char *name, Image *image, Error *error) {
    Imf::StdISStream stream;
    stream.str(std::string(reinterpret_cast<const char *>(bytes.data), bytes.size));
    Imf::InputFile file(stream);
    const Imath::Box2i window = file.header().dataWindow();
    const int64_t width = int64_t{window.max.x} - window.min.x + 1;
    const int64_t height = int64_t{window.max.y} - window.min.y + 1;
    const Imf::ChannelList &channels = file.header().channels();
    const bool is_grey = channels.findChannel("R") == nullptr;
    if (is_grey && (channels.findChannel("Y") == nullptr || channels.findChannel("RY") != nullptr))
        return FAIL(error, ERROR_INPUT, "%s: it has no R, G and B channels; save it with them",
                    name);
    if (!image_check_size(width, height, name, error) ||
        !image_create(image, static_cast<uint32_t>(width), static_cast<uint32_t>(height), 3, error))
        return false;
    Imf::FrameBuffer slices;
    for (uint32_t channel = 0; channel < (is_grey ? 1U : 3U); channel++)
        slices.insert(is_grey ? "Y" : rgb_names[channel], channel_slice(image, channel, window));
    file.setFrameBuffer(slices);
    file.readPixels(window.min.y, window.max.y);
    for (size_t i = 0; is_grey && i < image_value_count(image); i++)
        image->values[i] = image->values[i - i % 3];
    return true;
}

std::string encode(const Image *image) {
    Imf::Header header(static_cast<int>(image->width), static_cast<int>(image->height));
    Imf::FrameBuffer slices;
    for (uint32_t channel = 0; channel < image->channels; channel++) {
        const char *name = image->channels == 1 ? "Y" : rgb_names[channel];
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
        slices.insert(name, channel_slice(image, channel, header.dataWindow()));
    }
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(slices);
        file.writePixels(static_cast<int>(image->height));
    }
    return stream.str();
}

} // namespace

bool exr_decode(Bytes bytes, const char *name, Image *image, Error *error) {
    try {
        return decode(bytes, name, image, error);
    } catch (const std::exception &problem) {
        return FAIL(error, ERROR_INPUT, "%s: the image is damaged or cut off (%s)", name,
                    problem.what());
    }
}

bool exr_write(FILE *stream, const Image *image) {
    try {
        const std::string bytes = encode(image);
        return fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size();
    } catch (const std::exception &) {
        return false;
    }
}
