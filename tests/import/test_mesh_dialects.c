// What particular programs write into OBJ, MTL, PLY and STL files.
#include "support/files.h"
#include "support/models.h"
#include "support/test.h"

#include <sys/stat.h>

#define CORNERS "v 0 0 0\nv 2 0 0\nv 0 3 0\n"
#define MAPPED_FACE "vt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"

static const uint8_t red[] = {255, 0, 0, 255};
static const uint8_t green[] = {0, 255, 0, 255};

static const Material *material_of(const Scene *scene, size_t instance) {
    assert_that(instance < scene->instances.count, "there are too few instances");
    return &scene->materials.items[scene->instances.items[instance].material];
}

static const Bitmap *map_of(const Scene *scene, size_t instance, uint32_t role) {
    const Texture *texture = material_texture(scene, material_of(scene, instance), role);
    assert_that(texture, "there is no such texture");
    return &scene->bitmaps.items[texture->bitmap];
}

static Scene with_library(const char *library) {
    write_text("a.mtl", library);
    return load_scene(write_text("a.obj", "mtllib a.mtl\n" CORNERS MAPPED_FACE));
}

TEST(a_hash_may_be_part_of_a_name_or_start_a_comment) {
    write_png("Map #3.png", 1, 1, red);
    write_text("lib #1.mtl",
               "newmtl Enamel #1\nKd 0.1 0 0\nnewmtl Enamel #2 # glossy\nKd 0.2 0 0\n"
               "newmtl wood #oak\nKd 0.3 0 0\nnewmtl tin\nmap_Kd -s 1 1 Map #3.png\n");
    Scene scene = load_scene(write_text(
        "a.obj", "mtllib lib #1.mtl\n" CORNERS "g Box #1\nusemtl Enamel #1\nf 1 2 3\ng Box #2\n"
                 "usemtl Enamel #2\nf 1 2 3\nusemtl wood\nf 1 2 3\nusemtl tin #shiny\nf 1 2 3\n"));
    for (size_t i = 0; i < 3; i++)
        assert_near(material_of(&scene, i)->color.x, 0.1 * (double)(i + 1), 1e-9);
    assert_memory_equal(map_of(&scene, 3, ROLE_COLOR)->rgba, red, 4);
    assert_string_equal(scene.names.items[1].name, "Box #2");
    assert_int_equal(scene.warnings.count, 0);
    scene_free(&scene);
}

TEST(an_index_to_nothing_costs_only_its_attribute) {
    static const char *const cases[][2] = {
        {CORNERS "vt 0 0\nvn 0 0 1\nf 1/1/0 2/1/1 3/1/1\n", "name a normal that"},
        {CORNERS "vn 0 0 1\nf 1/1/1 2/2/1 3/-1/1\n", "name a texture vertex that"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = load_scene(write_text("a.obj", cases[i][0]));
        assert_near(total_area(&scene), 3, 1e-9);
        assert_warns(&scene, cases[i][1]);
        scene_free(&scene);
    }
}

TEST(a_colour_that_is_no_number_repeats_the_one_before) {
    Scene scene = load_scene(write_text("a.obj", "v 0 0 0 1 0 0\nv 2 0 0 nan -nan(ind) 1.#QNAN\n"
                                                 "v 0 3 0 0 1 0\nvt nan inf\nf 1/1 2/1 3/1\n"));
    assert_near(vec3_distance(mesh_vector(scene.meshes.items, VERTEX_COLOR, 1), vec3(1, 0, 0)), 0,
                1e-6);
    scene_free(&scene);
    assert_contains(refusal_of(write_text("a.obj", "v nan 0 0\n")), ":1: expected a number");
}

TEST(vertex_colours_show_only_where_no_texture_does) {
    write_png("red.png", 1, 1, red);
    const char *path = write_text("a.obj", "mtllib a.mtl\nv 0 0 0 0 0 0\nv 2 0 0 0 0 0\n"
                                           "v 0 3 0 0 0 0\n" MAPPED_FACE);
    for (int has_texture = 0; has_texture < 2; has_texture++) {
        write_text("a.mtl", format_text("newmtl a\nmap_Kd %s.png\n", has_texture ? "red" : "gone"));
        Scene scene = load_scene(path);
        assert_int_equal(scene.meshes.items[0].attributes[VERTEX_COLOR] == NULL, has_texture);
        scene_free(&scene);
    }
}

#define BLENDER "# Blender 5.0.1 MTL File: 'None'\n"
#define PRINCIPLED "newmtl a\nNs 810\nKa 0.3 0.3 0.3\nKd 0.9 0.6 0.2\nKs 0.5 0.5 0.5\nNi 1.45\n"

TEST(blenders_library_holds_its_principled_shader) {
    static const struct {
        const char *text;
        double metallic, roughness, transmission, opacity;
    } cases[] = {{BLENDER PRINCIPLED "illum 2\n", 0, 0.1, 0, 1},
                 {BLENDER PRINCIPLED "illum 3\n", 0.3, 0.1, 0, 1},
                 {BLENDER PRINCIPLED "d 0.8\nillum 6\n", 0.3, 0.1, 0, 0.8},
                 {BLENDER PRINCIPLED "Pr 0.4\nPm 0.7\nTf 1 1 1\nillum 3\n", 0.7, 0.4, 1, 1},
                 {BLENDER PRINCIPLED "map_Ns red.png\nmap_refl red.png\n", 1, 1, 0, 1},
                 {BLENDER PRINCIPLED "refl red.png\n", 1, 0.1, 0, 1},
                 {PRINCIPLED "illum 3\nrefl red.png\n", 0, 0.2228, 0, 1}};
    write_png("red.png", 1, 1, red);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = with_library(cases[i].text);
        const Material *material = material_of(&scene, 0);
        assert_near(material->metallic, cases[i].metallic, 1e-9);
        assert_near(material->roughness, cases[i].roughness, 1e-4);
        assert_near(material->transmission, cases[i].transmission, 0);
        assert_near(material->opacity, cases[i].opacity, 0);
        assert_near(material->color.y, 0.6, 0);
        scene_free(&scene);
    }
}

// It rises to the right and upward, by a quarter of its range a texel.
TEST(heights_become_normals_that_lean_downhill) {
    enum { SIDE = 100, MIDDLE = 4 * (50 * SIDE + 50) };
    static uint8_t heights[4 * SIDE * SIDE];
    for (size_t i = 0; i < sizeof heights; i++) {
        const int rise = (int)(i / 4 % SIDE) - (int)(i / 4 / SIDE);
        heights[i] = i % 4 == 3 ? 255 : (uint8_t)smaller(larger(128 + 64 * rise, 0), 255);
    }
    write_png("heights.png", SIDE, SIDE, heights);
    for (int is_colour_too = 0; is_colour_too < 2; is_colour_too++) {
        Scene scene = with_library(format_text("newmtl a\nbump -bm 0.5 heights.png\n%s",
                                               is_colour_too ? "map_Kd heights.png" : ""));
        assert_memory_equal(map_of(&scene, 0, ROLE_NORMAL)->rgba + MIDDLE,
                            ((uint8_t[]){98, 98, 248}), 3);
        assert_memory_equal(map_of(&scene, 0, ROLE_NORMAL)->rgba + MIDDLE + 40,
                            ((uint8_t[]){128, 128, 255}), 3);
        assert_near(material_texture(&scene, material_of(&scene, 0), ROLE_NORMAL)->strength, 0.5,
                    0);
        assert_int_equal(scene.bitmaps.count, 1 + is_colour_too);
        if (is_colour_too)
            assert_memory_equal(map_of(&scene, 0, ROLE_COLOR)->rgba, heights, sizeof heights);
        scene_free(&scene);
    }
    const uint8_t normal[] = {150, 128, 250, 255};
    write_png("normal.png", 1, 1, normal);
    Scene scene = with_library("newmtl a\nmap_Bump normal.png\n");
    assert_memory_equal(map_of(&scene, 0, ROLE_NORMAL)->rgba, normal, 4);
    scene_free(&scene);
}

TEST(a_texture_is_found_in_the_folder_beside_its_model) {
    static const char *const folders[] = {"shop", "shop/source", "shop/Textures"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        mkdir(scratch_path(folders[i]), 0700);
    write_png("shop/Textures/paint.png", 1, 1, green);
    static const char *const names[] = {"C:\\Users\\me\\paint.png", "paint.png", "/a/paint.png"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        write_text("shop/source/a.mtl", format_text("newmtl a\nmap_Kd %s\n", names[i]));
        Scene scene =
            load_scene(write_text("shop/source/a.obj", "mtllib a.mtl\n" CORNERS MAPPED_FACE));
        assert_memory_equal(map_of(&scene, 0, ROLE_COLOR)->rgba, green, 4);
        scene_free(&scene);
    }
}

#define PLY_SQUARE(elements, items)                                                                \
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float " \
    "z\n" elements "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n" items

TEST(all_triangles_of_a_ply_strip_face_one_way) {
    Scene scene = load_scene(write_text(
        "a.ply", PLY_SQUARE("element tristrips 1\nproperty list int int vertex_indices\n",
                            "9 0 1 3 2 -1 1 1 0 2\n")));
    assert_int_equal(scene_triangle_count(&scene), 3);
    for (size_t i = 0; i < 3; i++) {
        Vec3 c[3];
        instance_triangle(&scene, scene.instances.items, i, c);
        assert_near(vec3_cross(vec3_sub(c[1], c[0]), vec3_sub(c[2], c[0])).z, 1, 0);
    }
    scene_free(&scene);
}

TEST(a_ply_face_chooses_its_texture) {
    write_png("red.png", 1, 1, red);
    write_png("green.png", 1, 1, green);
    Scene scene = load_scene(write_text(
        "a.ply", PLY_SQUARE("comment TextureFile green.png\ncomment TextureFile red.png\n"
                            "element face 4\nproperty list uchar int vertex_indices\n"
                            "property int texnumber\n",
                            "3 0 1 2 1\n3 0 2 3 0\n3 0 1 3 1\n3 1 2 3 -1\n")));
    assert_memory_equal(map_of(&scene, 0, ROLE_COLOR)->rgba, red, 4);
    assert_int_equal(scene.meshes.items[0].triangle_count, 2);
    assert_memory_equal(map_of(&scene, 1, ROLE_COLOR)->rgba, green, 4);
    assert_int_equal(material_of(&scene, 2)->texture_count, 0);
    scene_free(&scene);
}

TEST(a_text_stl_may_end_in_two_words) {
    const char *solid = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                        "vertex 0 1 0\nend loop\nend facet\nend solid a\n";
    Scene scene = load_scene(write_text("a.stl", format_text("%s%s", solid, solid)));
    assert_int_equal(scene.instances.count, 2);
    assert_int_equal(scene.instances.items[1].id, 2);
    scene_free(&scene);
}

static const char *write_two_facets(const char *header, uint8_t count, const uint16_t bits[2]) {
    uint8_t file[84 + 2 * 50] = {[80] = count};
    memcpy(file, header, strlen(header) + 1);
    for (size_t i = 0; i < 2; i++) {
        memcpy(file + 96 + 50 * i, (float[]){0, 0, 0, 2, 0, 0, 0, 3, 0}, 36);
        memcpy(file + 132 + 50 * i, &bits[i], 2);
    }
    return write_bytes("a.stl", file, sizeof file);
}

TEST(a_binary_stl_may_hold_more_than_it_counts) {
    for (uint8_t count = 0; count < 2; count++) {
        Scene scene = load_scene(write_two_facets("", count, (uint16_t[2]){0}));
        assert_int_equal(scene_triangle_count(&scene), 2);
        assert_warns(&scene, "but it holds 2");
        scene_free(&scene);
    }
}

TEST(a_binary_stl_may_have_colours) {
    static const char magics[] = "COLOR=\1\xFF\1\xFF";
    static const struct {
        const char *header;
        uint16_t bits[2];
        Vec3 colors[2];
    } cases[] = {{magics, {0x001F, 0x8000}, {{1, 0, 0}, {0, 1, 0}}},
                 {magics, {0, 0}, {{0, 1, 0}, {0, 1, 0}}},
                 {"", {0x801F, 0xFC00}, {{0, 0, 1}, {1, 0, 0}}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = load_scene(write_two_facets(cases[i].header, 2, cases[i].bits));
        for (size_t v = 0; v < 6; v++)
            assert_near(vec3_distance(mesh_vector(scene.meshes.items, VERTEX_COLOR, v),
                                      cases[i].colors[v / 3]),
                        0, 1e-3);
        assert_near(material_of(&scene, 0)->color.x, 1, 0);
        scene_free(&scene);
    }
    Scene scene = load_scene(write_two_facets("", 2, (uint16_t[]){0x2020, 0xCCCC}));
    assert_null(scene.meshes.items[0].attributes[VERTEX_COLOR]);
    scene_free(&scene);
}

TEST_MAIN(RUN(a_hash_may_be_part_of_a_name_or_start_a_comment),
          RUN(an_index_to_nothing_costs_only_its_attribute),
          RUN(a_colour_that_is_no_number_repeats_the_one_before),
          RUN(vertex_colours_show_only_where_no_texture_does),
          RUN(blenders_library_holds_its_principled_shader),
          RUN(heights_become_normals_that_lean_downhill),
          RUN(a_texture_is_found_in_the_folder_beside_its_model),
          RUN(all_triangles_of_a_ply_strip_face_one_way), RUN(a_ply_face_chooses_its_texture),
          RUN(a_text_stl_may_end_in_two_words), RUN(a_binary_stl_may_hold_more_than_it_counts),
          RUN(a_binary_stl_may_have_colours))
