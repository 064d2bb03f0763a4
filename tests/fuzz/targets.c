// Each input must be refused with a fit message, or give something that can be used.
#include "fuzz/targets.h"

#include "cli/options.h"
#include "cli/outputs.h"
#include "film/checkpoint.h"
#include "import/assimp/collada_repair.h"
#include "import/assimp/fbx_records.h"
#include "import/import.h"
#include "pack/device_scene.h"
#include "scene/environment_map.h"
#include "support/zip.h"

#include <stdlib.h>
#include <zlib.h>

static void check_printable(const char *message) {
    for (const char *c = message; *c; c++) {
        if ((unsigned char)*c < ' ')
            report_finding("a message has a control character", message);
    }
}

static void check_refusal(const char *message, const char *path) {
    check_printable(message);
    if (!strstr(message, path) && strcmp(message, OUT_OF_MEMORY) != 0)
        report_finding("a refusal does not name the file", message);
}

// All that is done with a scene before a kernel runs.
static void pack(const Scene *scene, size_t variant) {
    enum { MOST_SHAPES = 20000 };
    static Device *device;
    Error error;
    if (!device && !device_open("0", &device, &error))
        report_finding("no device", error.message);
    for (size_t i = 0; i < scene->warnings.count; i++)
        check_printable(scene->warnings.items[i]);
    const Layout layouts[] = {{0},
                              {.profile = PROFILE_GPU, .shares_meshes = true},
                              {BUILDER_MEDIAN, .compresses_nodes = true}};
    Shot shot;
    DeviceScene packed;
    if (scene_sphere_count(scene) + scene_cylinder_count(scene) + scene_triangle_count(scene) >
            MOST_SHAPES ||
        !shot_resolve(scene, NULL, &shot, &error))
        return;
    // The studio is the same each time, and slow to make.
    if (shot.environment.kind == ENVIRONMENT_STUDIO)
        shot.environment = environment_constant(vec3_all(1));
    if (!device_scene_create(device, scene, &shot, layouts[variant % COUNT_OF(layouts)], &packed,
                             &error))
        report_finding("a scene that was accepted cannot be packed", error.message);
    device_scene_free(&packed);
}

static bool load_and_pack(const char *path, cltrace_load_options options, size_t variant) {
    options.asset_root = ".";
    Scene scene = scene_empty();
    Error error;
    const bool ok = import_file(path, &options, &scene, &error);
    if (ok)
        pack(&scene, variant);
    else
        check_refusal(error.message, path);
    // The guard relies on the quick reading to find all that the whole one does.
    NameTable named = {0};
    const bool has_names = import_names(path, &options, &named, &error);
    for (const char *name = NULL;
         ok && has_names && (name = name_table_next(&scene.named_files, name));) {
        if (!name_table_find(&named, span_of(name), &(uint32_t){0}))
            report_finding("a named file is missed by the quick reading", name);
    }
    name_table_free(&named);
    scene_free(&scene);
    return ok;
}

void fuzz_scene(const char *path, Bytes bytes) {
    cltrace_load_options options = load_options_unset();
    options.time = bytes.size % 2 ? 0.3 : NAN;
    options.normalize = bytes.size % 3 == 0;
    load_and_pack(path, options, bytes.size);
}

// The input's length chooses among the options.
void fuzz_particles(const char *path, Bytes bytes) {
    static const char *const columns[] = {NULL, "type", "x", "v", "chain", "b_factor", "q"};
    cltrace_load_options options = load_options_unset();
    options.count_frames = true;
    if (!load_and_pack(path, options, bytes.size))
        return;
    options.color_by = columns[bytes.size % COUNT_OF(columns)];
    options.bonds = bytes.size % 2;
    options.wrap = options.cell = bytes.size % 3 == 0;
    options.replicate[1] = 1 + options.wrap;
    options.select = bytes.size % 5 ? NULL : "1,O,C";
    options.style = bytes.size % 4 ? NULL : "type == 1: element=Fe; z > 0: opacity=0.5 bonds=on";
    options.color_scale = options.color_by && options.color_by[0] != 'x'
                              ? (cltrace_color_scale)(bytes.size / 8 % 4)
                              : 0;
    Sequence *sequence = NULL;
    Error error;
    FrameReader *read = NULL;
    bool ok = find_frame_reader(path, NULL, &read, &error) &&
              sequence_open(read, path, &options, 3, &sequence, &error);
    for (uint64_t frame = 0; ok && frame < sequence_end(sequence); frame++) {
        Scene scene = scene_empty();
        ok = sequence_next(sequence, &scene, &error);
        if (ok)
            pack(&scene, bytes.size);
        scene_free(&scene);
    }
    if (!ok)
        check_refusal(error.message, path);
    sequence_close(sequence);
}

// As a --where, a --style and a --bond-cutoff in turn.
void fuzz_query(const char *path, Bytes bytes) {
    static const char atoms[] =
        "3\nLattice=\"4 0 0 1 4 0 0 1 4\" "
        "Properties=species:S:1:name:S:1:residue:S:1:chain:S:1:pos:R:3:q:R:1:v:R:3\n"
        "O OW SOL A 0 0 0 nan 1 2 3\nC CA ALA 1 1.2 0 0 -1 0 0 0\nTi TI TI B 3 3 9 2 nan 0 0\n";
    path = "atoms.xyz";
    write_whole_file(path, atoms, strlen(atoms));
    char *text = strndup((const char *)bytes.data, bytes.size);
    for (int use = 0; use < 3; use++) {
        cltrace_load_options options = load_options_unset();
        *(use == 0 ? &options.where : use == 1 ? &options.style : &options.bond_cutoff) = text;
        options.color_by = bytes.size % 2 ? "q" : NULL;
        Scene scene = scene_empty();
        Error error;
        if (import_file(path, &options, &scene, &error))
            pack(&scene, bytes.size);
        else
            check_printable(error.message);
        scene_free(&scene);
    }
    free(text);
}

void fuzz_mtl(const char *path, Bytes bytes) {
    char model[200] = "";
    text_append(model, sizeof model,
                "mtllib %s\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 2\nusemtl a\nf 1/1 2/1 3/1\n", path);
    write_whole_file("input.obj", model, strlen(model));
    cltrace_load_options options = load_options_unset();
    options.asset_root = ".";
    Scene scene = scene_empty();
    Error error;
    if (import_file("input.obj", &options, &scene, &error))
        pack(&scene, bytes.size);
    else
        check_refusal(error.message, path);
    scene_free(&scene);
}

// Unzipped, since no change to packed data would get past its checksum.
void fuzz_3mf_parts(const char *path, Bytes bytes) {
    (void)path;
    const Bytes zip = zip_3mf((Span){(const char *)bytes.data, bytes.size});
    write_whole_file("input.3mf", zip.data, zip.size);
    free(zip.data);
    fuzz_scene("input.3mf", bytes);
}

// Only cltrace's own scanner: assimp's crashes are caught, and not ours to mend.
void fuzz_fbx(const char *path, Bytes bytes) {
    FbxExtras extras = {0};
    Error error;
    if (!fbx_scan(bytes, path, &extras, &error))
        check_refusal(error.message, path);
    fbx_extras_free(&extras);
}

void fuzz_collada(const char *path, Bytes bytes) {
    ColladaExtras extras = {0};
    Bytes repaired = {0};
    Error error;
    if (!collada_scan(bytes, path, &extras, &error) ||
        !collada_repair(bytes, &extras, &repaired, &error))
        check_refusal(error.message, path);
    if (repaired.data != bytes.data)
        free(repaired.data);
    collada_extras_free(&extras);
}

void fuzz_map(const char *path, Bytes bytes) {
    Scene scene = scene_empty();
    Error error;
    if (!environment_load(path, &scene.environment, &error))
        check_refusal(error.message, path);
    else if (image_value_count(&scene.environment.map->image) < 100000)
        pack(&scene, bytes.size);
    scene_free(&scene);
}

void fuzz_texture(const char *path, Bytes bytes) {
    const uint64_t count = bitmap_pixel_count(bytes);
    Bitmap bitmap;
    Error error;
    if (!bitmap_decode(bytes, path, &bitmap, &error))
        check_refusal(error.message, path);
    else if ((uint64_t)bitmap.width * bitmap.height != count)
        report_finding("a texture has another size than its header", path);
    free(bitmap.rgba);
}

void fuzz_checkpoint(const char *path, Bytes bytes) {
    // With a right checksum, which chance would never find.
    if (bytes.size < sizeof(uint32_t))
        return;
    const uint32_t checksum = (uint32_t)crc32_z(0, bytes.data, bytes.size - sizeof checksum);
    memcpy(bytes.data + bytes.size - sizeof checksum, &checksum, sizeof checksum);
    write_whole_file(path, bytes.data, bytes.size);
    FILE *stream = fmemopen(bytes.data, bytes.size, "rb");
    Rendering stored;
    Rendering resumed = {0};
    Error error;
    bool ok = checkpoint_read(stream, bytes.size, path, &stored, &error) &&
              rendering_allocate(&resumed, stored.window, stored.contents, &error);
    resumed.fingerprint = stored.fingerprint;
    resumed.first_sample = stored.first_sample;
    resumed.end_sample = stored.end_sample;
    if (ok && checkpoint_resume(path, &resumed, &error))
        rendering_add(&resumed, &stored);
    else
        check_refusal(error.message, path);
    rendering_free(&stored);
    rendering_free(&resumed);
    fclose(stream);
}

void fuzz_part(const char *path, Bytes bytes) {
    const char *const paths[] = {path, path};
    cltrace_image *image = NULL;
    cltrace_error error;
    if (cltrace_image_merge(paths, 1 + bytes.size % 2, NULL, &image, &error))
        check_refusal(error.message, path);
    else if (cltrace_image_write(image, CLTRACE_PASS_COLOR, "output.png", &error))
        report_finding("a part that was accepted cannot be written", error.message);
    cltrace_image_free(image);
}

// Renders the corner of an empty scene, with the reference.
static void use_settings(cltrace_settings settings) {
    if (cltrace_check_settings(&settings, NULL))
        return;
    memcpy(settings.crop, (uint32_t[]){0, 0, 1, 1}, sizeof settings.crop);
    settings.samples = 1;
    settings.checkpoint = NULL;
    cltrace_scene *scene = NULL;
    cltrace_device *device = NULL;
    cltrace_image *image = NULL;
    if (!cltrace_scene_create(&scene, NULL) && !cltrace_device_open("reference", &device, NULL))
        cltrace_render(device, scene, &settings, &image, NULL);
    cltrace_image_free(image);
    cltrace_device_close(device);
    cltrace_scene_free(scene);
}

void fuzz_camera(const char *path, Bytes bytes) {
    (void)bytes;
    cltrace_settings settings = cltrace_default_settings();
    cltrace_error error;
    if (cltrace_settings_read_camera(&settings, path, &error))
        check_refusal(error.message, path);
    else
        use_settings(settings);
}

// Words between spaces. No file that they name is opened.
void fuzz_options(const char *path, Bytes bytes) {
    (void)path;
    char *line = strndup((const char *)bytes.data, bytes.size);
    char *words[64] = {"cltrace"};
    int count = 1;
    char *rest = NULL;
    for (char *word = strtok_r(line, " ", &rest); word && count + 1 < (int)COUNT_OF(words);
         word = strtok_r(NULL, " ", &rest)) {
        if (word[0] != '$')
            words[count++] = word;
    }
    Options options;
    cltrace_error error;
    if (options_parse(count, words, &options) && !outputs_check_patterns(&options, &error))
        use_settings(options.settings);
    options_free(&options);
    free(line);
}
