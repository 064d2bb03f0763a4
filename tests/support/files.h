// Files in a scratch folder that lasts as long as the test program. Returned strings do too.
#pragma once

#include "image/image.h"
#include "import/import.h"

const char *format_text(const char *format, ...) PRINTF_LIKE(1);

const char *scratch_path(const char *name);
// These return the path.
const char *write_bytes(const char *name, const void *bytes, size_t size);
const char *write_text(const char *name, const char *text);

// For the fuzzer: copies a file to the folder that CLTRACE_SEEDS names, if it is set. The functions
// that write call it.
void keep_as_seed(const char *name, const void *bytes, size_t size);
void keep_file_as_seed(const char *name);
// With a terminator after it. `size` may be NULL.
const char *read_file(const char *path, size_t *size);
const char *write_pfm(const char *name, const Image *image);
Image read_pfm(const char *path);

Scene load_scene(const char *path);
// In the text, ' stands for ".
const char *write_json(const char *name, const char *text);
Scene scene_from_json(const char *format, ...) PRINTF_LIKE(1);
// Asserts that one of the scene's warnings holds the text.
void assert_warns(const Scene *scene, const char *text);
// The message with which the file is refused.
const char *refusal_of(const char *path);

// Builds it in the scratch folder, and switches the whole program to its decimal comma.
void use_german_locale(void);
