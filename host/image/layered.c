#include "image/layered.h"

#include "base/text.h"
#include "image/codecs.h"

#include <errno.h>

bool is_layered_format(const char *path) {
    return span_ends_with(span_of(path), ".exr");
}

#ifdef HAVE_EXR

bool layered_write(const Layered *layered, Output output, Error *error) {
    return output_write(output, exr_write, layered, error);
}

bool layered_decode(Bytes bytes, const char *name, Layered *layered, Error *error) {
    if (bytes.size < 4 || memcmp(bytes.data, "\x76\x2F\x31\x01", 4) != 0)
        return FAIL(error, ERROR_INPUT, "%s: it is not an OpenEXR image", name);
    errno = 0;
    const bool ok = exr_decode_layers(bytes, name, layered, error);
    if (!ok)
        error_blame_memory(error);
    return ok;
}

#else

bool layered_write(const Layered *layered, Output output, Error *error) {
    (void)layered;
    return FAIL_LEFT_OUT(error, output.path, "libopenexr-dev");
}

bool layered_decode(Bytes bytes, const char *name, Layered *layered, Error *error) {
    (void)bytes;
    (void)layered;
    return FAIL_LEFT_OUT(error, name, "libopenexr-dev");
}

#endif
