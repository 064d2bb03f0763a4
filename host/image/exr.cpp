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
#include <ImfStringAttribute.h>

#include <exception>
#include <string>

namespace {

Imf::Slice channel_slice(const Image *image, uint32_t channel, const Imath::Box2i &window) {
    return Imf::Slice::Make(Imf::FLOAT, image->values + channel, window,
                            sizeof(float) * image->channels,
                            sizeof(float) * image->channels * image->width);
}

const char *const rgb_names[] = {"R", "G", "B"};

bool decode(Imf::InputFile &file, const char *name, Image *image, Error *error) {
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

const char *const note_attribute = "cltrace";

Imf::FrameBuffer slices_of(const Layered *layered, const Imath::Box2i &window) {
    Imf::FrameBuffer slices;
    for (size_t i = 0; i < layered->count; i++) {
        const Channel &channel = layered->channels[i];
        const size_t stride = sizeof(float) * channel.stride;
        slices.insert(channel.name,
                      Imf::Slice::Make(channel.is_whole ? Imf::UINT : Imf::FLOAT, channel.values,
                                       window, stride, stride * layered->width));
    }
    return slices;
}

std::string encode(const Layered *layered) {
    Imf::Header header(static_cast<int>(layered->width), static_cast<int>(layered->height));
    for (size_t i = 0; i < layered->count; i++)
        header.channels().insert(
            layered->channels[i].name,
            Imf::Channel(layered->channels[i].is_whole ? Imf::UINT : Imf::FLOAT));
    if (layered->note[0] != '\0')
        header.insert(note_attribute,
                      Imf::StringAttribute(static_cast<const char *>(layered->note)));
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(slices_of(layered, header.dataWindow()));
        file.writePixels(static_cast<int>(layered->height));
    }
    return stream.str();
}

bool decode_layers(Imf::InputFile &file, const char *name, Layered *layered, Error *error) {
    const Imath::Box2i window = file.header().dataWindow();
    const int64_t width = int64_t{window.max.x} - window.min.x + 1;
    const int64_t height = int64_t{window.max.y} - window.min.y + 1;
    if (layered->count == 0) {
        const auto *note = file.header().findTypedAttribute<Imf::StringAttribute>(note_attribute);
        snprintf(layered->note, sizeof layered->note, "%s",
                 note != nullptr ? note->value().c_str() : "");
        layered->width = static_cast<uint32_t>(width);
        layered->height = static_cast<uint32_t>(height);
        // A complete file has a table entry for its last rows, so its size is not just a claim.
        return (width <= UINT16_MAX && height <= UINT16_MAX && file.isComplete()) ||
               FAIL(error, ERROR_INPUT, "%s: the image is cut off or too large", name);
    }
    for (size_t i = 0; i < layered->count; i++) {
        if (file.header().channels().findChannel(layered->channels[i].name) == nullptr)
            return FAIL(error, ERROR_INPUT, "%s: it has no channel %s", name,
                        layered->channels[i].name);
    }
    if (width != layered->width || height != layered->height)
        return FAIL(error, ERROR_INPUT, "%s: it has another size", name);
    file.setFrameBuffer(slices_of(layered, window));
    file.readPixels(window.min.y, window.max.y);
    return true;
}

template <typename Reader>
bool with_file(Bytes bytes, const char *name, Error *error, Reader read) {
    try {
        Imf::StdISStream stream;
        stream.str(std::string(reinterpret_cast<const char *>(bytes.data), bytes.size));
        Imf::InputFile file(stream);
        return read(file);
    } catch (const std::exception &problem) {
        return FAIL(error, ERROR_INPUT, "%s: the image is damaged or cut off (%s)", name,
                    problem.what());
    }
}

} // namespace

bool exr_decode(Bytes bytes, const char *name, Image *image, Error *error) {
    return with_file(bytes, name, error,
                     [&](Imf::InputFile &file) { return decode(file, name, image, error); });
}

bool exr_decode_layers(Bytes bytes, const char *name, Layered *layered, Error *error) {
    return with_file(bytes, name, error, [&](Imf::InputFile &file) {
        return decode_layers(file, name, layered, error);
    });
}

bool exr_write(FILE *stream, const void *layered) {
    try {
        const std::string bytes = encode(static_cast<const Layered *>(layered));
        return fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size();
    } catch (const std::exception &) {
        return false;
    }
}
