// OpenEXR, through its C++ interface: of the two C ones, one cannot decode DWA, which real maps
// use, and the other narrows to halves, which a bright sun overflows.
#include "image/exr_header.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <exception>
#include <string>
#include <string_view>

namespace {

class MemoryStream : public Imf::IStream {
  public:
    MemoryStream(const void *bytes, size_t size)
        : IStream("the image"), _bytes(static_cast<const char *>(bytes)), _size(size) {
    }

    bool read(char *into, int count) override {
        if (count < 0 || _position > _size || static_cast<size_t>(count) > _size - _position)
            throw Iex::InputExc("early end of file");
        std::copy_n(_bytes + _position, count, into);
        _position += static_cast<size_t>(count);
        return _position < _size;
    }

    uint64_t tellg() override {
        return _position;
    }

    void seekg(uint64_t position) override {
        _position = position;
    }

  private:
    const char *_bytes;
    uint64_t _size, _position = 0;
};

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
    return exr_heed_header(file.header(), name, image, error);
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

std::string header_bytes(const Layered *layered) {
    Imf::Header header(static_cast<int>(layered->width), static_cast<int>(layered->height));
    header.compression() = Imf::ZIP_COMPRESSION;
    for (size_t i = 0; i < layered->count; i++)
        header.channels().insert(
            layered->channels[i].name,
            Imf::Channel(layered->channels[i].is_whole ? Imf::UINT : Imf::FLOAT));
    if (layered->note[0] != '\0')
        header.insert(note_attribute,
                      Imf::StringAttribute(static_cast<const char *>(layered->note)));
    Imf::StdOSStream stream;
    Imf::Xdr::write<Imf::StreamIO>(stream, Imf::MAGIC);
    Imf::Xdr::write<Imf::StreamIO>(stream, Imf::EXR_VERSION);
    header.writeTo(stream);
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
        return file.isComplete() || FAIL(error, ERROR_INPUT, "%s: the image is cut off", name);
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

bool channel_list_is_sound(const uint8_t *list, size_t size) {
    enum { BYTES_AFTER_NAME = 17 };
    size_t at = 0;
    while (at < size && list[at] != 0)
        at += strnlen(reinterpret_cast<const char *>(list) + at, size - at) + BYTES_AFTER_NAME;
    return at + 1 == size;
}

// OpenEXR reads a type that it knows by that type's size, not the stated one, and would then see
// other attributes than these checks do. So a type that is not needed gets a name that it does not
// know.
bool vet_attribute(char *type, const uint8_t *value, size_t size) {
    enum { MOST_SIDE = 65535, MOST_TILE_PIXELS = 1 << 22 };
    const std::string_view name = type;
    const auto word = [&](size_t i) {
        return int64_t{static_cast<int32_t>(little_word(value + 4 * i))};
    };
    if (name == "box2i")
        return size == 16 && word(2) - word(0) < MOST_SIDE && word(3) - word(1) < MOST_SIDE;
    if (name == "tiledesc")
        return size == 9 && word(0) * word(1) <= MOST_TILE_PIXELS;
    if (name == "chlist")
        return channel_list_is_sound(value, size);
    if (name == "chromaticities")
        return size == 32;
    if (name == "compression" || name == "lineOrder" || name == "envmap")
        return size == 1;
    if (name == "float" || name == "int" || name == "v2f")
        return size == (name == "v2f" ? 8U : 4U);
    if (name != "string" && !name.empty())
        type[0] = '?';
    return true;
}

// OpenEXR spends memory on the sizes in a header before it finds whether the file holds that much.
bool vet_headers(Bytes bytes) {
    const bool has_parts = bytes.size > 5 && (bytes.data[5] & 0x10) != 0;
    size_t at = 8;
    const auto next_name = [&] {
        char *name = reinterpret_cast<char *>(bytes.data) + std::min(at, bytes.size);
        at += strnlen(name, bytes.size - std::min(at, bytes.size)) + 1;
        return name;
    };
    for (bool was_end = false;;) {
        const char *name = next_name();
        if (at >= bytes.size)
            return false;
        const bool is_end = *name == '\0';
        if (is_end && (was_end || !has_parts))
            return true;
        was_end = is_end;
        if (is_end)
            continue;
        char *type = next_name();
        if (at + 4 > bytes.size)
            return false;
        const size_t size = little_word(bytes.data + at);
        at += 4 + size;
        if (at > bytes.size || !vet_attribute(type, bytes.data + at - size, size))
            return false;
    }
}

template <typename Reader>
bool with_file(Bytes bytes, const char *name, Error *error, Reader read) {
    if (!vet_headers(bytes))
        return FAIL(error, ERROR_INPUT, "%s: the image is damaged, cut off or too large", name);
    try {
        MemoryStream stream(bytes.data, bytes.size);
        Imf::InputFile file(stream);
        return read(file);
    } catch (const std::bad_alloc &) {
        return FAIL_NO_MEMORY(error);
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

size_t exr_write_header(FILE *stream, const Layered *layered) {
    try {
        const std::string bytes = header_bytes(layered);
        return fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() ? bytes.size() : 0;
    } catch (const std::exception &) {
        errno = ENOMEM; // nothing else can fail, since it all happens in memory
        return 0;
    }
}
