#include "support/files.h"

#include "base/random.h"
#include "image/image_write.h"
#include "support/test.h"

#include <ftw.h>
#include <locale.h>
#include <stdio.h>

Error test_error;

static ARRAY(char *) kept;
static char *folder;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static char *keep(char *text) {
    assert_ok(text && ARRAY_PUSH(&kept, text, &test_error));
    return text;
}

static char *format_list(const char *format, va_list arguments) {
    char *text = NULL;
    assert_true(vasprintf(&text, format, arguments) >= 0);
    return keep(text);
}

const char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

const char *scratch_path(const char *name) {
    if (!folder) {
        folder = mkdtemp(keep(strdup(P_tmpdir "/cltrace-test-XXXXXX")));
        assert_non_null(folder);
        atexit(remove_folder);
    }
    return format_text("%s/%s", folder, name);
}

static void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_that(file, "cannot write %s", path);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

void keep_as_seed(const char *name, const void *bytes, size_t size) {
    const char *seeds = getenv("CLTRACE_SEEDS");
    if (!seeds || strchr(name, '/'))
        return;
    // Under its own name too, for the seeds that refer to it.
    write_file(format_text("%s/%s", seeds, name), bytes, size);
    write_file(format_text("%s/%016lx-%s", seeds, (unsigned long)hash_bytes(0, bytes, size), name),
               bytes, size);
}

const char *write_bytes(const char *name, const void *bytes, size_t size) {
    const char *path = scratch_path(name);
    write_file(path, bytes, size);
    keep_as_seed(name, bytes, size);
    return path;
}

const char *write_text(const char *name, const char *text) {
    return write_bytes(name, text, strlen(text));
}

const char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    assert_that(file, "cannot read %s", path);
    fseek(file, 0, SEEK_END);
    const size_t length = (size_t)ftell(file);
    rewind(file);
    char *bytes = keep(calloc(length + 1, 1));
    assert_int_equal(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size)
        *size = length;
    return bytes;
}

void keep_file_as_seed(const char *name) {
    size_t size = 0;
    const char *bytes = read_file(scratch_path(name), &size);
    keep_as_seed(name, bytes, size);
}

const char *write_pfm(const char *name, const Image *image) {
    const char *path = scratch_path(name);
    assert_ok(image_write(image, (Look){0}, NULL, (Output){path}, &test_error));
    keep_file_as_seed(name);
    return path;
}

Image read_pfm(const char *path) {
    size_t size = 0;
    const char *bytes = read_file(path, &size);
    assert_true(bytes[0] == 'P' && (bytes[1] == 'F' || bytes[1] == 'f'));
    char *next = NULL;
    const uint32_t width = (uint32_t)strtoul(bytes + 2, &next, 10);
    const uint32_t height = (uint32_t)strtoul(next, &next, 10);
    assert_true(strtod(next, &next) < 0);
    Image image;
    assert_ok(image_create(&image, width, height, bytes[1] == 'F' ? 3 : 1, &test_error));
    const size_t row = sizeof(float) * width * image.channels;
    assert_int_equal(size - (size_t)(++next - bytes), row * height);
    for (uint32_t y = 0; y < height; y++)
        memcpy(image_pixel(&image, 0, height - 1 - y), next + y * row, row);
    return image;
}

Scene load_scene(const char *path) {
    Scene scene = scene_empty();
    const cltrace_load_options options = load_options_unset();
    assert_ok(import_file(path, &options, &scene, &test_error));
    return scene;
}

const char *write_json(const char *name, const char *text) {
    char *copy = keep(strdup(text));
    for (char *quote = strchr(copy, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return write_text(name, copy);
}

Scene scene_from_json(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(format, arguments);
    va_end(arguments);
    return load_scene(write_json("scene.json", text));
}

const char *refusal_of(const char *path) {
    Scene scene = scene_empty();
    const cltrace_load_options options = load_options_unset();
    const bool ok = import_file(path, &options, &scene, &test_error);
    scene_free(&scene);
    assert_that(!ok, "this was accepted:\n%s", read_file(path, NULL));
    assert_int_equal(test_error.kind, ERROR_INPUT);
    assert_contains(test_error.message, path);
    return format_text("%s", test_error.message);
}

void assert_warns(const Scene *scene, const char *text) {
    const char *all = "";
    for (size_t i = 0; i < scene->warnings.count; i++)
        all = format_text("%s%s\n", all, scene->warnings.items[i]);
    assert_contains(all, text);
}

void use_german_locale(void) {
    // NOLINTNEXTLINE(cert-env33-c): the command is our own
    const int status =
        system(format_text("localedef -i de_DE -f ISO-8859-1 %s", scratch_path("de_DE")));
    assert_int_equal(status, 0);
    setenv("LOCPATH", scratch_path(""), 1);
    assert_non_null(setlocale(LC_ALL, "de_DE"));
    assert_string_equal(format_text("%.1f", 0.5), "0,5");
}
