// Small files that ask for far too much. bench/refusals measures what each refusal costs.
#include "support/files.h"
#include "support/test.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <zlib.h>

#define TRIANGLE "v 0 0 0\nv 2 0 0\nv 0 3 0\n"

static const char *repeated(const char *text, size_t count) {
    const size_t length = strlen(text);
    char *all = (char *)format_text("%*s", (int)(length * count), "");
    for (size_t i = 0; i < length * count; i++)
        all[i] = text[i % length];
    return all;
}

static void assert_refused(const char *name, const char *text, const char *reason) {
    assert_contains(refusal_of(write_json(format_text("refused-%s", name), text)), reason);
}

TEST(headers_that_promise_more_than_the_file_holds) {
    static const char *const cases[][3] = {
        {"many.xyz", "400000000\n\nO 0 0 0\n", "ends in the middle"},
        {"more.xyz", "500000001\n\nO 0 0 0\n", "may have 500000000 particles"},
        {"wide.xyz", "1\nProperties=a:R:99999999999\n", "limit of 256 columns"},
        {"many.gro", "t\n400000000\n    1SOL     OW    1   0.000   0.000   0.000\n",
         "ends in the middle"},
        {"many.dump", "ITEM: NUMBER OF ATOMS\n4e8\nITEM: ATOMS x y z\n0 0 0\n",
         "ends in the middle"},
        {"many.ply",
         "ply\nformat ascii 1.0\nelement vertex 4000000000\nproperty float x\nend_header\n0\n",
         "too short"},
        {"list.ply",
         "ply\nformat ascii 1.0\nelement face 1\nproperty list uint int "
         "vertex_index\nend_header\n4000000000 0\n",
         "cut off"},
        {"many.off", "OFF\n2000000000 2000000000 0\n0 0 0\n", "refused-many.off: "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1], cases[i][2]);
    assert_refused("empty.ply",
                   format_text("ply\n%send_header\n", repeated("element a 900000\n", 60000)),
                   "too short");
    const uint32_t stl[22] = {[20] = 400000000};
    assert_contains(refusal_of(write_bytes("refused-many.stl", stl, sizeof stl)), "cut off");
    const uint32_t glb[] = {0x46546C67, 2, 20, 0xFFFFFFF0, 0x4E4F534A};
    assert_contains(refusal_of(write_bytes("refused-long.glb", glb, sizeof glb)), "cut off");
}

static void assert_gltf_refused(const char *name, const char *members, const char *reason) {
    assert_refused(name, format_text("{'asset': {'version': '2.0'}, %s}", members), reason);
}

#define ZEROS(count) "{'componentType': 5126, 'type': 'VEC3', 'count': " #count "}"
#define PRIMITIVE "{'attributes': {'POSITION': 0}}"

TEST(data_that_is_used_over_and_over) {
    assert_gltf_refused("zeros.gltf",
                        "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [" PRIMITIVE
                        "]}], 'accessors': [" ZEROS(16000000) "]",
                        "more than the file could hold");
    const char *mesh =
        format_text("'meshes': [{'primitives': [%s" PRIMITIVE "]}]", repeated(PRIMITIVE ",", 5000));
    assert_gltf_refused("nodes.gltf",
                        format_text("'nodes': [%s{}], %s, 'accessors': [" ZEROS(3) "]",
                                    repeated("{'mesh': 0},", 5000), mesh),
                        "limit of 20000000 instances");
    assert_gltf_refused(
        "copies.gltf",
        format_text(
            "'nodes': [{'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': "
            "{'SCALE': 1}}}}], %s, 'accessors': [" ZEROS(3) "," ZEROS(60000) "]",
            mesh),
        "limit of 20000000 instances");
    assert_gltf_refused("posed.gltf",
                        format_text("'nodes': [%s{}], %s, 'accessors': [" ZEROS(60000) "]",
                                    repeated("{'mesh': 0, 'weights': []},", 9), mesh),
                        "limit of 500000000 triangles");
    write_text("parts.stl",
               repeated("solid\nvertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop\nendsolid\n", 5000));
    assert_refused("models.json",
                   format_text("{'objects': [%s{}]}",
                               repeated("{'type': 'model', 'file': 'parts.stl'},", 5000)),
                   "objects[4000]: with it, the scene has more than the limit of 20000000");
    write_text("atoms.csv", format_text("x,y,z\n%s", repeated("0,0,0\n", 100000)));
    assert_refused("particles.json",
                   format_text("{'objects': [%s{}]}",
                               repeated("{'type': 'particles', 'file': 'atoms.csv'},", 5001)),
                   "limit of 500000000 particles");
}

#define COLLADA(nodes)                                                                             \
    "<COLLADA version='1.4.1'><library_nodes>" nodes                                               \
    "</library_nodes><library_visual_scenes><visual_scene id='s'><node><instance_node "            \
    "url='#0'/></node></visual_scene>"                                                             \
    "</library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>"

TEST(cycles_and_nesting) {
    assert_gltf_refused("cycle.gltf", "'nodes': [{'children': [1]}, {'children': [0]}]", "cycle");
    assert_refused("cycle.json", "{'objects': [{'type': 'model', 'file': 'refused-cycle.json'}]}",
                   "not a model");
    assert_refused("deep.json", repeated("[", 1000000), "maximum parsing depth");
    assert_refused("cycle.dae", COLLADA("<node id='0'><instance_node url='#0'/></node>"),
                   "refers to itself");
    assert_refused("cycle.lws", "LWSC\n3\n\nLoadObject refused-cycle.lws\n", "refers to itself");
    const char *nodes = "";
    for (int i = 0; i < 40; i++)
        nodes = format_text("%s<node id='%d'>%s</node>", nodes, i,
                            repeated(format_text("<instance_node url='#%d'/>", i + 1), 2));
    assert_refused("doubling.dae", format_text(COLLADA("%s"), nodes), "refused-doubling.dae: ");
}

// Gzip members may follow each other, so one is written many times.
static const char *write_bomb(const char *name, const char *start, const char *filling) {
    const char *texts[] = {start, repeated(filling, (4 << 20) / strlen(filling))};
    const char *members[2];
    size_t sizes[2];
    for (int i = 0; i < 2; i++) {
        gzFile file = gzopen(scratch_path("member"), "wb");
        gzputs(file, texts[i]);
        gzclose(file);
        members[i] = read_file(scratch_path("member"), &sizes[i]);
    }
    const size_t size = sizes[0] + 1000 * sizes[1];
    char *bytes = (char *)format_text("%*s", (int)size, "");
    memcpy(bytes, members[0], sizes[0]);
    for (size_t at = sizes[0]; at < size; at += sizes[1])
        memcpy(bytes + at, members[1], sizes[1]);
    return write_bytes(name, bytes, size);
}

TEST(gzip_bombs) {
    static const char *const cases[][3] = {{"refused-bomb.obj.gz", TRIANGLE, "f 1 1 1 1 1 1 1 1\n"},
                                           {"refused-bomb.csv.gz", "x,y,z\n", "0,0,0\n"},
                                           {"refused-bomb.json.gz", "[", "{},"},
                                           {"refused-bomb.stl.gz", "solid", " "},
                                           {"refused-bomb.fbx.gz", ";", " "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal_of(write_bomb(cases[i][0], cases[i][1], cases[i][2])),
                        "limit of 200 times its size");
}

static void assert_map_refused(const char *name, const void *bytes, size_t size,
                               const char *reason) {
    write_bytes(name, bytes, size);
    assert_refused(
        format_text("%s.json", name),
        format_text("{'objects': [], 'environment': {'type': 'map', 'file': '%s'}}", name), reason);
}

// Overwrites the bytes at `offset` after the first `mark` in the file.
static const char *patched(const char *path, const char *mark, size_t offset, const void *with,
                           size_t length, size_t *size) {
    char *bytes = (char *)read_file(path, size);
    char *place = memmem(bytes, *size, mark, strlen(mark));
    assert_that(place, "%s has no such place", path);
    memcpy(place + offset, with, length);
    return bytes;
}

TEST(images_that_claim_to_be_huge) {
    static const char *const cases[][3] = {
        {"a.pfm", "PF\n16000 16000\n-1\n....", "cut off"},
        {"b.pfm", "PF\n40000 4\n-1\n....", "32768 pixels a side"},
        {"a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8000 +X 8000\n....", "cut off"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_map_refused(cases[i][0], cases[i][1], strlen(cases[i][1]), cases[i][2]);
    size_t size = 0;
    const char *part = "tests/data/version-1/part.exr";
    const char *bytes = patched(part, "dataWindow", 33, &(int32_t){1 << 29}, 4, &size);
    assert_map_refused("tall.exr", bytes, size, "too large");
    bytes = patched(part, "string", 7, &(int32_t){INT32_MAX}, 4, &size);
    assert_map_refused("text.exr", bytes, size, "cut off");

    assert_true(stbi_write_jpg(scratch_path("small.jpg"), 1, 1, 3, (uint8_t[]){1, 2, 3}, 90));
    bytes = patched(scratch_path("small.jpg"), "\xFF\xC0", 5, "\x3F\xFF\x3F\xFF", 4, &size);
    write_bytes("huge.jpg", bytes, size);
    write_text("huge.mtl", "newmtl a\nmap_Kd huge.jpg\n");
    Scene scene =
        load_scene(write_text("refused-texture.obj", "mtllib huge.mtl\n" TRIANGLE "f 1 2 3\n"));
    assert_warns(&scene, "too short for 268402689 pixels");
    scene_free(&scene);
}

TEST(too_many_texels_in_all) {
    // The header of a lossless WebP of 16,384 by 16,384.
    static const char webp[] = "RIFF\x16\0\0\0WEBPVP8L\x0A\0\0\0\x2F\xFF\xFF\xFF\x0F\0\0\0\0";
    const char *library = "";
    for (int i = 0; i < 17; i++) {
        write_bytes(format_text("%d.webp", i), webp, sizeof webp);
        library = format_text("%snewmtl a\nmap_Kd %d.webp\n", library, i);
    }
    write_text("many.mtl", library);
    assert_refused("texels.obj", "mtllib many.mtl\n" TRIANGLE "f 1 2 3\n",
                   "limit of 4294967295 pixels");
}

TEST(work_that_would_grow_as_a_square) {
    enum { CORNERS = 65000 };
    char *star = (char *)format_text("%*s", 40 * CORNERS, "");
    char *end = star;
    for (int i = 0; i < CORNERS; i++)
        end += sprintf(end, "v %f %f 0\n", (1 + i % 2) * 1e3 * cos(2 * M_PI * i / CORNERS),
                       (1 + i % 2) * 1e3 * sin(2 * M_PI * i / CORNERS));
    for (int i = 0; i <= CORNERS; i++)
        end += sprintf(end, i ? " %d" : "f", i);
    assert_refused("star.obj", star, "concave face of 65000 vertices");
    assert_refused("solids.stl", format_text("%s vertex\n", repeated("solid ", 170000)),
                   "expected a number");
    write_text("long.mtl", repeated("#\n", 200000));
    assert_refused("libraries.obj", repeated("mtllib long.mtl\n", 20000), "no triangles");
    write_text("other.mtl", "");
    assert_refused("alternating.obj", repeated("mtllib long.mtl other.mtl\n", 20000),
                   "limit of 500000 lines");

    cltrace_load_options options = load_options_unset();
    options.bonds = true;
    Scene scene = scene_empty();
    assert_false(import_file(
        write_text("heap.xyz", format_text("200000\n\n%s", repeated("O 0 0 0\n", 200000))),
        &options, &scene, &test_error));
    assert_contains(test_error.message, "heap.xyz: an atom would have over");
    scene_free(&scene);
}

TEST_MAIN(RUN(headers_that_promise_more_than_the_file_holds), RUN(data_that_is_used_over_and_over),
          RUN(cycles_and_nesting), RUN(gzip_bombs), RUN(images_that_claim_to_be_huge),
          RUN(too_many_texels_in_all), RUN(work_that_would_grow_as_a_square))
