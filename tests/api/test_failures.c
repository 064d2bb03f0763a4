// Makes each allocation and each OpenCL call of a job fail in turn. The job must then fail with a
// message or give just what it gives otherwise, and leave whole files or none. Under the
// sanitizers, this also finds leaks.
#include "base/random.h"
#include "faults/faults.h"
#include "support/api.h"
#include "support/files.h"
#include "support/models.h"
#include "support/rendering.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

// It works in the scratch folder, and writes to out/.
typedef cltrace_status Job(const char *input);

static cltrace_device *device;

static cltrace_status render_and_write(cltrace_device *on, const cltrace_scene *scene,
                                       const cltrace_settings *settings) {
    cltrace_image *image = NULL;
    const bool failed = cltrace_render(on, scene, settings, &image, &error) ||
                        cltrace_image_write(image, CLTRACE_PASS_COLOR, "out/a.exr", &error);
    cltrace_image_free(image);
    return failed ? error.status : CLTRACE_OK;
}

static cltrace_schedule schedule;

static cltrace_settings tiny_settings(void) {
    cltrace_settings settings = small_settings(2);
    settings.schedule = schedule;
    settings.profile = schedule ? CLTRACE_PROFILE_GPU : CLTRACE_PROFILE_AUTO;
    settings.width = settings.height = 8;
    return settings;
}

static cltrace_status read_and_describe(const char *input) {
    cltrace_load_options options = cltrace_default_load_options();
    options.count_frames = true;
    cltrace_scene *scene = NULL;
    const bool failed = cltrace_scene_load(input, &options, &scene, &error) ||
                        cltrace_scene_write_info(scene, "out/info.json", &error);
    assert_null(cltrace_scene_warning(scene, 0));
    cltrace_scene_free(scene);
    return failed ? error.status : CLTRACE_OK;
}

static cltrace_status read_frames(const char *input) {
    cltrace_load_options options = cltrace_default_load_options();
    options.bonds = options.cell = true;
    options.replicate[0] = 2;
    options.color_by = "z";
    cltrace_sequence *sequence = NULL;
    cltrace_scene *scene = NULL;
    const bool failed = cltrace_sequence_open(input, &options, 9, &sequence, &error) ||
                        cltrace_sequence_next(sequence, &scene, &error) ||
                        cltrace_scene_write_info(scene, "out/info.json", &error);
    cltrace_scene_free(scene);
    cltrace_sequence_close(sequence);
    return failed ? error.status : CLTRACE_OK;
}

static cltrace_scene *loaded;

static cltrace_status render_everything(const char *input) {
    (void)input;
    cltrace_settings settings = tiny_settings();
    settings.passes = 1 << CLTRACE_PASS_ID;
    settings.noise = 0.5;
    settings.checkpoint = "out/checkpoint";
    memcpy(settings.crop, (uint32_t[]){1, 1, 4, 4}, sizeof settings.crop);
    cltrace_image *image = NULL;
    bool failed = cltrace_render(device, loaded, &settings, &image, &error);
    for (const char *const *name =
             (const char *const[]){"out/a.png", "out/a.jpg", "out/a.pfm", "out/a.exr", NULL};
         *name; name++)
        failed = failed || cltrace_image_write(image, CLTRACE_PASS_COLOR, *name, &error);
    failed = failed || cltrace_image_write_camera(image, loaded, "out/camera.json", &error) ||
             cltrace_stats_write(&(cltrace_stats){"a device"}, "out/stats.json", &error);
    cltrace_image_free(image);
    return failed ? error.status : CLTRACE_OK;
}

static cltrace_status open_and_render(const char *selector) {
    const cltrace_settings settings = tiny_settings();
    cltrace_device *own = NULL;
    const bool failed =
        cltrace_device_open(selector, &own, &error) || render_and_write(own, loaded, &settings);
    cltrace_device_close(own);
    return failed ? error.status : CLTRACE_OK;
}

static cltrace_status render_on_kept_device(const char *name) {
    (void)name;
    cltrace_settings settings = tiny_settings();
    settings.max_depth = 2;
    return render_and_write(device, loaded, &settings);
}

static cltrace_status build_and_trace(const char *input) {
    (void)input;
    static const double points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const cltrace_array array = {points, CLTRACE_DOUBLE};
    const cltrace_material material = cltrace_default_material(CLTRACE_METAL);
    cltrace_scene *scene = NULL;
    cltrace_renderer *renderer = NULL;
    cltrace_hit hit = {0};
    const bool failed =
        cltrace_scene_create(&scene, &error) ||
        cltrace_scene_add_material(scene, &material, &(uint32_t){0}, &error) ||
        cltrace_scene_add_spheres(scene, &(cltrace_spheres){3, array, .radius = 0.25, array},
                                  &error) ||
        cltrace_scene_add_mesh(scene, &(cltrace_mesh){3, 1, array, array, array}, &error) ||
        cltrace_scene_add_plane(scene, points, points + 3, 0, &error) ||
        cltrace_scene_add_light(scene, &(cltrace_light){0}, &error) ||
        cltrace_renderer_create(device, scene, &renderer, &error) ||
        cltrace_renderer_trace(renderer, &(cltrace_ray){{1, 0, 4}, {0, 0, -1}}, 1,
                               CLTRACE_CLOSEST_HIT, &hit, &error);
    assert_true(failed || hit.id == 2);
    cltrace_renderer_free(renderer);
    cltrace_scene_free(scene);
    return failed ? error.status : CLTRACE_OK;
}

static cltrace_status merge_and_aim(const char *camera) {
    cltrace_settings settings = cltrace_default_settings();
    cltrace_image *image = NULL;
    const bool failed =
        cltrace_settings_read_camera(&settings, camera, &error) ||
        cltrace_image_merge((const char *[]){"part.exr"}, 1, NULL, &image, &error) ||
        cltrace_image_write(image, CLTRACE_PASS_COLOR, "out/a.pfm", &error);
    cltrace_image_free(image);
    return failed ? error.status : CLTRACE_OK;
}

typedef struct {
    uint64_t files[16]; // of each name and content
    size_t count;
} Written;

// Empties out/.
static Written take_files(void) {
    Written written = {0};
    DIR *folder = opendir("out");
    assert_that(folder, "there is no folder out");
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (entry->d_type == DT_DIR)
            continue;
        const char *path = format_text("out/%s", entry->d_name);
        size_t size = 0;
        const char *bytes = read_file(path, &size);
        written.files[written.count++] = hash_bytes(hash_bytes(0, path, strlen(path)), bytes, size);
        unlink(path);
    }
    closedir(folder);
    return written;
}

static void assert_among(const Written *written, const Written *expected, const char *story) {
    for (size_t i = 0; i < written->count; i++) {
        bool is_known = false;
        for (size_t e = 0; e < expected->count; e++)
            is_known |= written->files[i] == expected->files[e];
        assert_that(is_known, "%s: a file is stray, or differs", story);
    }
}

static void fail_each_call(FaultKind kind, Job *job, const char *input) {
    assert_api_ok(job(input));
    const Written expected = take_files();
    const long objects = opencl_objects_alive();
    long number = 1;
    for (;; number++) {
        fault_arm(kind, number);
        const cltrace_status status = job(input);
        const char *call = fault_disarm();
        const char *story = format_text("%s, call %ld (%s), status %d: %s", input, number,
                                        call ? call : "none", status, error.message);
        const Written written = take_files();
        assert_among(&written, &expected, story);
        assert_that(status || written.count == expected.count, "%s: a file is missing", story);
        assert_that(opencl_objects_alive() == objects, "%s: an OpenCL object is left", story);
        const bool tells_cause = kind == FAULT_ALLOCATION ? strstr(error.message, "memory")
                                                          : strstr(error.message, "OpenCL");
        assert_that(!status || tells_cause, "%s: the message misleads", story);
        if (!call && !status)
            break;
    }
    assert_true(number > 1);
    print_message("%s: %ld calls\n", input, number - 1);
}

static void enter_scratch_folder(void) {
    static const char *const kept[] = {"part.exr", "expected.camera.json"};
    for (size_t i = 0; !device && i < COUNT_OF(kept); i++) {
        size_t size = 0;
        const char *bytes = read_file(format_text("tests/data/version-1/%s", kept[i]), &size);
        write_bytes(kept[i], bytes, size);
    }
    assert_int_equal(chdir(scratch_path("")), 0);
    mkdir("out", 0700);
    if (!device)
        assert_api_ok(cltrace_device_open(test_device_selector(), &device, &error));
    write_png("a.png", 1, 1, (uint8_t[]){200, 100, 50, 255});
    write_pfm("sky.pfm", &(Image){2, 2, 3, (float[12]){9, 9, 9, 1}});
    write_text("a.mtl", "newmtl a\nmap_Kd a.png\nKe 1 1 1\n");
    write_gltf(
        "'nodes': [{'mesh': 0, 'name': 'a', 'skin': 0, 'weights': [1]}, {'mesh': 0}, {'camera': 0, "
        "'translation': [1, 0, 4]}], "
        "'skins': [{'joints': [1]}], "
        "'cameras': [{'perspective': {'yfov': 1}}], "
        "'meshes': [{'primitives': [" SQUARE_WITH(
            ", 'JOINTS_0': 6, 'WEIGHTS_0': 7") ", 'material': 0, 'targets': [{'POSITION': 4}]}]}], "
                                               "'materials': [{'emissiveFactor': [1, 1, 1], "
                                               "'emissiveTexture': {'index': 0}}], 'textures': "
                                               "[{'source': 0}], 'images': [{'uri': 'a.png'}]");
}

TEST(while_reading) {
    static const char *const files[][2] = {
        {"a.obj", "mtllib a.mtl\nv 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\no a\nusemtl "
                  "a\nf 1/1/1 2 \\\n3\nf 1 2 3 1 2 3 1 2 3\n"},
        {"a.ply",
         "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty "
         "float z\nelement face 1\n"
         "property list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"},
        {"a.stl", "solid a\nvertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop\nendsolid\n"},
        {"a.off", "OFF\n3 1 0\n0 0 0\n2 0 0\n0 3 0\n3 0 1 2\n"},
        {"a.csv", "x,y,z,radius,r,g,b,type\n0,0,0,1,1,1,1,first\n"},
        {"a.json", "{'materials': {'a': {'type': 'metal'}}, 'environment': {'type': 'map', 'file': "
                   "'sky.pfm'}, 'objects': ["
                   "{'type': 'model', 'file': 'a.stl'}, {'type': 'particles', 'file': 'a.csv', "
                   "'material': 'a'}, {'type': 'sphere', 'center': [0, 0, 0], 'radius': 1}]}"},
    };
    enter_scratch_folder();
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_json(files[i][0], files[i][1]);
        fail_each_call(FAULT_ALLOCATION, read_and_describe, files[i][0]);
    }
    fail_each_call(FAULT_ALLOCATION, read_and_describe, "model.gltf");
    write_text("a.xyz", "2\nLattice=[3,3,3]\nO 0 0 0\nH 0 0 1\n1\nLattice=[3,3,3]\nO 0 0 0\n");
    fail_each_call(FAULT_ALLOCATION, read_frames, "a.xyz");
    fail_each_call(FAULT_ALLOCATION, merge_and_aim, "expected.camera.json");
}

TEST(while_rendering_and_writing) {
    enter_scratch_folder();
    assert_api_ok(cltrace_scene_load("model.gltf", NULL, &loaded, &error));
    fail_each_call(FAULT_ALLOCATION, render_everything, "a model");
    fail_each_call(FAULT_OPENCL_WORK, render_everything, "a model");
    cltrace_scene_free(loaded);
    fail_each_call(FAULT_ALLOCATION, build_and_trace, "arrays");
    fail_each_call(FAULT_OPENCL_WORK, build_and_trace, "arrays");
}

TEST(while_opening_a_device) {
    enter_scratch_folder();
    assert_api_ok(cltrace_scene_load(
        write_json("ball.json",
                   "{'objects': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1}]}"),
        NULL, &loaded, &error));
    fail_each_call(FAULT_OPENCL_SETUP, open_and_render, test_device_selector());
    fail_each_call(FAULT_OPENCL_WORK, open_and_render, test_device_selector());
    fail_each_call(FAULT_ALLOCATION, open_and_render, test_device_selector());
    fail_each_call(FAULT_ALLOCATION, open_and_render, "reference");
    schedule = CLTRACE_SCHEDULE_STAGED;
    fail_each_call(FAULT_OPENCL_WORK, render_on_kept_device, "the staged form");
    cltrace_scene_free(loaded);
}

TEST_MAIN(RUN(while_reading), RUN(while_rendering_and_writing), RUN(while_opening_a_device))
