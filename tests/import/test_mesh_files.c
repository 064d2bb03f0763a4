// OBJ, PLY, STL and assimp's formats, and textures' formats.
#include "base/random.h"
#include "base/text.h"
#include "shared.h"
#include "support/files.h"
#include "support/models.h"
#include "support/test.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <webp/encode.h>

static void assert_area(const char *path, uint64_t triangles, double area) {
    Scene scene = load_scene(path);
    assert_int_equal(scene_triangle_count(&scene), triangles);
    assert_near(total_area(&scene), area, 1e-6 * area);
    scene_free(&scene);
}

#define TRIANGLE "v 0 0 0\nv 2 0 0\nv 0 3 0\nvt 0 0\n"

TEST(obj_as_people_save_it) {
    static const char *const texts[] = {
        TRIANGLE "f 1 2 3",
        "\xEF\xBB\xBF# a title\r\n\r\nV\t0 0 0 1\r\nv 2e0 0 0\r\nv 0 3. 0 # last\r\nF -3 -2 "
        "-1\r\n\r\n",
        TRIANGLE "vn nan nan nan\nl 1 2\ng a b\ns off\nf 1/1/1 2//1 \\\n 3/1/\n",
        "v 500000 5000000 0\nv 500002 5000000 0\nv 500000 5000003 0\nf 1 2 3\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_area(write_text("a.OBJ", texts[i]), 1, 3);
    assert_area(
        write_text("far.obj",
                   "v 500000 5000000 0\nv 500000.1 5000000 0\nv 500000 5000000.1 0\nf 1 2 3\n"),
        1, 0.005);
}

// A filled notch would add to the area.
TEST(a_concave_face_keeps_its_notch) {
    for (int first = 0; first < 5; first++) {
        assert_area(
            write_text(
                "notch.obj",
                format_text("v 0 0 0\nv 4 0 0\nv 4 4 0\nv 2 1 0\nv 0 4 0\nf %d %d %d %d %d\n",
                            first + 1, (first + 1) % 5 + 1, (first + 2) % 5 + 1,
                            (first + 3) % 5 + 1, (first + 4) % 5 + 1)),
            3, 10);
    }
}

static const uint8_t two_texels[] = {200, 100, 50, 255, 200, 100, 50, 255};

TEST(mtl_paths_may_have_spaces_options_and_backslashes) {
    mkdir(scratch_path("my maps"), 0700);
    write_png("my maps/wood grain.png", 2, 1, two_texels);
    write_text("my lib.mtl", "newmtl a b\nKd 0 0 0\nmap_Kd -s 2 3 1 -clamp on My Maps\\wood "
                             "grain.PNG\nbump my maps/wood grain.png\n"
                             "newmtl c\nmap_Kd C:\\Users\\me\\gone.png\n");
    Scene scene = load_scene(
        write_text("a.obj", TRIANGLE
                   "usemtl a b\nf 1/1 2/1 3/1\no second\nusemtl d\nf 1 2 3\nmtllib my lib.mtl\n"));
    const Material *material = &scene.materials.items[scene.instances.items[0].material];
    const Texture *texture = material_texture(&scene, material, ROLE_COLOR);
    assert_that(texture, "there is no texture");
    assert_int_equal(material->texture_count, 2);
    assert_memory_equal(scene.bitmaps.items[texture->bitmap].rgba, two_texels, sizeof two_texels);
    assert_true(texture->transform[1][1] == 3 && texture->wrap[0] == TEXTURE_CLAMPS &&
                material->color.x == 1);
    assert_int_equal(scene.instances.items[1].id, 2);
    assert_warns(&scene, "gone.png is missing");
    assert_warns(&scene, "no library has the material \"d\"");
    scene_free(&scene);
}

TEST(d_wins_over_tr) {
    write_text("a.mtl", "newmtl a\nd 1\nTr 0\nnewmtl b\nd 1\nTr 1\nnewmtl c\nTr 1\nnewmtl d\nTr "
                        "0.25\nnewmtl e\nTr 0\nd 0.5\n");
    Scene scene = load_scene(write_text("a.obj", "mtllib a.mtl\n" TRIANGLE "f 1 2 3\n"));
    const double opacities[] = {1, 1, 1, 0.75, 0.5};
    for (size_t i = 0; i < COUNT_OF(opacities); i++) {
        assert_near(scene.materials.items[i].opacity, opacities[i], 0);
        assert_int_equal(scene.materials.items[i].has_alpha_test, opacities[i] < 1);
    }
    assert_int_equal(scene.warnings.count, 1);
    assert_warns(&scene, "\"c\" has Tr 1");
    scene_free(&scene);
}

TEST(every_texture_format_is_decoded) {
    uint8_t *webp = NULL;
    const size_t webp_size = WebPEncodeLosslessRGBA(two_texels, 2, 1, 8, &webp);
    write_bytes("a.webp", webp, webp_size);
    WebPFree(webp);
    assert_true(stbi_write_tga(scratch_path("a.tga"), 2, 1, 4, two_texels) &&
                stbi_write_bmp(scratch_path("a.bmp"), 2, 1, 4, two_texels) &&
                stbi_write_jpg(scratch_path("a.jpg"), 2, 1, 4, two_texels, 100));
    write_png("a.png", 2, 1, two_texels);
    const char *names[] = {"a.webp", "a.tga", "a.bmp", "a.jpg", "a.png"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Bytes bytes;
        Bitmap bitmap;
        keep_file_as_seed(names[i]);
        assert_ok(file_bytes(scratch_path(names[i]), &bytes, &test_error) &&
                  bitmap_decode(bytes, names[i], &bitmap, &test_error));
        for (size_t v = 0; v < sizeof two_texels; v++)
            assert_near(bitmap.rgba[v], two_texels[v], 2);
        free(bitmap.rgba);
        assert_false(
            bitmap_decode((Bytes){bytes.data, bytes.size / 2}, names[i], &bitmap, &test_error));
        free(bytes.data);
    }
}

TEST(stl_is_told_by_its_size) {
    uint8_t file[134] = "solid from a CAD program";
    file[80] = 1;
    memcpy(file + 96, (float[]){0, 0, 0, 2, 0, 0, 0, 3, 0}, 36);
    assert_area(write_bytes("a.stl", file, sizeof file), 1, 3);
    assert_contains(refusal_of(write_bytes("cut.stl", file, 120)), "cut off at byte 120");
    const char *facet = "SOLID a\r\n facet normal 0 0 0\r\n  outer loop\r\n\tVERTEX 0 0 0\r\n "
                        "vertex 2 0 0\r\n vertex 0 3.0e+00 0\r\n endloop\r\n endfacet\r\n";
    assert_area(write_text("a.stl", format_text("%sendsolid a\r\n", facet)), 1, 3);
    assert_contains(refusal_of(write_text("cut.stl", facet)), ":8: the file is cut off");
}

static const char *write_binary_ply(const char *line_end, bool is_big) {
    char file[400] = "";
    const char *lines[] = {"ply",
                           is_big ? "format binary_big_endian 1.0"
                                  : "format binary_little_endian 1.0",
                           "element vertex 3",
                           "property uchar flag",
                           "property short x",
                           "property char y",
                           "property uchar z",
                           "element face 1",
                           "property list uchar uchar vertex_indices",
                           "end_header"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        text_append(file, sizeof file, "%s%s", lines[i], line_end);
    const size_t length = strlen(file);
    uint8_t data[] = {'\n', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFD, 0, 3, 0, 1, 2};
    data[6 + is_big] = 2;
    memcpy(file + length, data, sizeof data);
    return write_bytes("a.ply", file, length + sizeof data);
}

TEST(ply_takes_one_line_ending_before_its_data) {
    assert_area(write_binary_ply("\n", false), 1, 3);
    assert_area(write_binary_ply("\r\n", true), 1, 3);
    assert_area(write_binary_ply("\r", false), 1, 3);
}

#define PLY_HEADER                                                                                 \
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float " \
    "z\nelement face 1\nproperty list uchar int vertex_indices\n"

TEST(ply_face_colours_are_srgb) {
    Scene scene = load_scene(
        write_text("a.ply", PLY_HEADER
                   "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n"
                   "0 0 0\n2 0 0\n\n0 3 0\n3 0 1 2 188 0 255\n"));
    assert_near(
        vec3_distance(mesh_vector(&scene.meshes.items[0], VERTEX_COLOR, 2), vec3(0.503, 0, 1)), 0,
        1e-3);
    scene_free(&scene);
}

TEST(broken_files_name_the_line) {
    static const char *const cases[][3] = {
        {"a.obj", TRIANGLE "f 1 2 4\n", ":5: the face has the vertex \"4\", and 3 are defined"},
        {"a.obj", TRIANGLE "f 1 2/2 3\n", ":5: the face has the texture vertex"},
        {"a.obj", TRIANGLE "f 1 2", ":5: a face needs 3"},
        {"a.obj", "v 1,5 0 0\n", ":1: expected a number with a decimal point"},
        {"a.obj", "v 1 0\n", ":1: expected 3 numbers"},
        {"a.obj", "g empty\n", "no triangles"},
        {"a.obj", TRIANGLE "surf 0 1 0 1 1 2 3\n", "(NURBS) are not read"},
        {"a.ply", PLY_HEADER "end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 7\n",
         ":13: a face uses vertex 7"},
        {"a.ply", PLY_HEADER "end_header\n0 0 0\n1.0000000000000 0 0\n",
         ":11: the file is cut off"},
        {"a.ply", "ply\nelement vertex 99999999999\nend_header\n", ":2: the file is cut off"},
        {"a.usdz", "PK", "does not read USD; convert it with: blender"},
        {"a.STEP", "ISO-10303-21;", "does not read STEP; convert it with: gmsh"},
        {"a.igs", " ", "does not read IGES; convert it with: gmsh"},
        {"a.blend", "BLENDER-v402", "older versions of Blender; convert it with: blender"},
        {"a.dae", "<COLLADA", "assimp cannot read it"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal_of(write_text(cases[i][0], cases[i][1])), cases[i][2]);
}

TEST(assimp_reads_the_other_formats) {
    assert_area(write_text("a.off", "OFF\n4 1 0\n0 0 0\n2 0 0\n2 3 0\n0 3 0\n4 0 1 2 3\n"), 2, 6);
}

TEST(a_small_assimp_model_may_have_large_textures) {
    // A TGA of one pixel, and then nothing but zeros.
    const uint8_t tga[21] = {[2] = 2, [12] = 1, [14] = 1, [16] = 24, [18] = 50, 100, 200};
    assert_int_equal(truncate(write_bytes("large.tga", tga, sizeof tga), 120 << 20), 0);
    Scene scene = load_scene(write_text(
        "a.ac", "AC3Db\nMATERIAL \"m\" rgb 1 1 1 amb 0 0 0 emis 0 0 0 spec 0 0 0 shi 0 trans "
                "0\nOBJECT world\nkids 1\nOBJECT poly\nname \"lid\"\ntexture \"large.tga\"\n"
                "numvert 3\n0 0 0\n1 0 0\n0 1 0\nnumsurf 1\nSURF 0x20\nmat 0\nrefs 3\n0 0 0\n1 1 "
                "0\n2 0 1\nkids 0\n"));
    assert_memory_equal(scene.bitmaps.items[0].rgba, two_texels, 4);
    assert_string_equal(scene.names.items[0].name, "lid");
    scene_free(&scene);
}

TEST(the_first_library_on_a_line_has_the_say) {
    write_text("red.mtl", "newmtl a\nKd 1 0 0\n");
    write_text("blue.mtl", "newmtl a\nKd 0 0 1\n");
    Scene scene =
        load_scene(write_text("a.obj", "mtllib red.mtl blue.mtl\n" TRIANGLE "usemtl a\nf 1 2 3\n"));
    assert_near(scene.materials.items[scene.instances.items[0].material].color.x, 1, 0);
    scene_free(&scene);
}

TEST(a_fault_in_a_library_names_the_model_too) {
    write_text("shared.mtl", "newmtl a\nKd 1 x 0\n");
    const char *message =
        refusal_of(write_text("a.obj", "mtllib shared.mtl\n" TRIANGLE "f 1 2 3\n"));
    assert_contains(message, "a.obj: ");
    assert_contains(message, "shared.mtl:2: ");
}

TEST(a_comment_does_not_make_a_ply_mesh_a_cloud) {
    assert_area(
        write_text("a.ply", format_text("ply\ncomment end_header, element face 0 "
                                        "%20000s\n%send_header\n0 0 0\n2 0 0\n0 3 0\n3 0 1 2\n",
                                        "", strchr(PLY_HEADER, '\n') + 1)),
        1, 3);
}

// A star whose corners lie at random distances from its middle.
TEST(any_simple_polygon_keeps_its_area) {
    Random random = {3};
    for (int round = 0; round < 60; round++) {
        const int count = round ? 4 + (int)(random_bits(&random) % 60) : 10000;
        FILE *file = fopen(scratch_path("star.obj"), "w");
        assert_that(file, "cannot write the star");
        double area = 0;
        double last = 1;
        for (int i = 1; i <= count; i++) {
            const double radius = i < count ? random_between(&random, 0.2, 1) : 1;
            const double angle = 2 * M_PI * i / count;
            fprintf(file, "v %.17g %.17g %.17g\n", radius * cos(angle), 0.6 * radius * sin(angle),
                    0.8 * radius * sin(angle));
            area += last * radius * sin(2 * M_PI / count) / 2;
            last = radius;
        }
        for (int i = 0; i <= count; i++)
            fprintf(file, i ? " %d" : "f", i);
        fclose(file);
        assert_area(scratch_path("star.obj"), (uint64_t)count - 2, area);
    }
}

TEST(a_scene_places_a_model_that_is_stored_once) {
    write_text("part.obj", TRIANGLE "f 1 2 3\n");
    Scene scene =
        scene_from_json("{'objects': [{'type': 'model', 'file': 'part.obj', 'scale': 2, 'rotate': "
                        "[0, 0, 90], 'translate': [0, 0, 1]},"
                        "{'type': 'model', 'file': './part.obj', 'matrix': [[1,0,0,5], [0,1,0,0], "
                        "[0,0,1,0], [0,0,0,1]], 'material': {'type': 'glass'}}]}");
    const Bounds bounds = scene_bounds(&scene, (double[]){0, 0});
    assert_near(vec3_distance(bounds.min, vec3(-6, 0, 0)) +
                    vec3_distance(bounds.max, vec3(7, 4, 1)),
                0, 1e-9);
    assert_int_equal(scene.meshes.count, 1);
    assert_int_equal(scene.instances.items[1].id, 2);
    assert_int_equal(scene.materials.items[scene.instances.items[1].material].kind, MATERIAL_GLASS);
    scene_free(&scene);
}

TEST(objects_share_a_model_only_if_their_options_are_equal) {
    write_text("part.obj", TRIANGLE "f 1 2 3\n");
    Scene scene = scene_from_json(
        "{'objects': [{'type': 'model', 'file': 'part.obj', 'color': [1, 0, 0]}, {'type': 'model', "
        "'file': 'part.obj', 'color': [0.5, 0, 0]}, {'color': [1, 0, 0], 'scale': 2, 'type': "
        "'model', "
        "'file': 'part.obj'}]}");
    assert_int_equal(scene.meshes.count, 2);
    for (size_t i = 0; i < 3; i++)
        assert_near(scene.materials.items[scene.instances.items[i].material].color.x,
                    i == 1 ? 0.5 : 1, 0);
    scene_free(&scene);
    assert_contains(refusal_of(write_json("a.json", "{'objects': [{'type': 'model', 'file': "
                                                    "'part.obj', 'colour': [1, 0, 0]}]}")),
                    "did you mean \"color\"");
    assert_contains(refusal_of(write_json("a.json", "{'objects': [{'type': 'model', 'file': "
                                                    "'part.obj', 'variant': 'red'}]}")),
                    "variant");
}

TEST_MAIN(RUN(objects_share_a_model_only_if_their_options_are_equal), RUN(obj_as_people_save_it),
          RUN(a_concave_face_keeps_its_notch),
          RUN(mtl_paths_may_have_spaces_options_and_backslashes), RUN(d_wins_over_tr),
          RUN(a_fault_in_a_library_names_the_model_too), RUN(every_texture_format_is_decoded),
          RUN(stl_is_told_by_its_size), RUN(ply_takes_one_line_ending_before_its_data),
          RUN(ply_face_colours_are_srgb), RUN(broken_files_name_the_line),
          RUN(assimp_reads_the_other_formats), RUN(a_small_assimp_model_may_have_large_textures),
          RUN(the_first_library_on_a_line_has_the_say),
          RUN(a_comment_does_not_make_a_ply_mesh_a_cloud), RUN(any_simple_polygon_keeps_its_area),
          RUN(a_scene_places_a_model_that_is_stored_once))
