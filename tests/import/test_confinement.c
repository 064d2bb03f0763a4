// What a stranger's file can reach: no file outside the asset root, and nothing through its names.
#include "support/command.h"
#include "support/files.h"
#include "support/models.h"
#include "support/test.h"

#include <sys/stat.h>
#include <unistd.h>

#define TRIANGLE "v 0 0 0\nv 2 0 0\nv 0 3 0\nvt 0 0\n"
#define GLTF(buffer, rest)                                                                         \
    "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}], 'buffers': [{'uri': '" buffer           \
    "'}], 'bufferViews': [{'buffer': 0, 'byteLength': 36}],"                                       \
    "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}], "        \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}" rest "}"

// Every way in which one file names another. Each `text` has %s for the name.
static const struct {
    const char *model, *holder, *text, *target;
} references[] = {
    {"a.obj", "a.obj", "mtllib %s\n" TRIANGLE "usemtl a\nf 1 2 3\n", "far.mtl"},
    {"b.obj", "b.mtl", "newmtl a\nmap_Kd %s\n", "far.png"},
    {"a.ply", "a.ply",
     "ply\nformat ascii 1.0\ncomment TextureFile %s\nelement vertex 3\nproperty float x\nproperty "
     "float y\nproperty float z\n"
     "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 "
     "1 2\n",
     "far.png"},
    {"a.gltf", "a.gltf", GLTF("%s", "}]}]"), "far.bin"},
    {"b.gltf", "b.gltf",
     GLTF("own.bin", ", 'material': 0}]}], 'materials': [{'normalTexture': {'index': 0}}], "
                     "'textures': [{'source': 0}], 'images': [{'uri': '%s'}]"),
     "far.png"},
    {"a.ac", "a.ac",
     "AC3Db\nMATERIAL 'm' rgb 1 1 1 amb 0 0 0 emis 0 0 0 spec 0 0 0 shi 0 trans 0\nOBJECT "
     "world\nkids 1\nOBJECT poly\ntexture '%s'\nnumvert 3\n0 0 0\n1 0 0\n0 1 0\n"
     "numsurf 1\nSURF 0x20\nmat 0\nrefs 3\n0 0 0\n1 1 0\n2 0 1\nkids 0\n",
     "far.png"},
    // A LightWave scene makes assimp itself load the files that it lists.
    {"a.lws", "a.lws", "LWSC\n3\n\nLoadObject %s\n", "far.off"},
    {"a.json", "a.json", "{'objects': [{'type': 'model', 'file': '%s'}]}", "far.off"},
    {"b.json", "b.json", "{'objects': [{'type': 'particles', 'file': '%s'}]}", "far.xyz"},
    {"c.json", "c.json", "{'objects': [], 'environment': {'type': 'map', 'file': '%s'}}",
     "far.pfm"},
};

static void write_targets(const char *folder) {
    static const float corners[] = {0, 0, 0, 2, 0, 0, 0, 3, 0};
    mkdir(scratch_path(folder), 0700);
    write_text(format_text("%s/far.mtl", folder), "newmtl a\n");
    write_png(format_text("%s/far.png", folder), 1, 1, (uint8_t[]){128, 128, 255, 255});
    write_bytes(format_text("%s/far.bin", folder), corners, sizeof corners);
    write_text(format_text("%s/far.off", folder), "OFF\n3 1 0\n0 0 0\n2 0 0\n0 3 0\n3 0 1 2\n");
    write_text(format_text("%s/far.xyz", folder), "1\n\nO 0 0 0\n");
    write_pfm(format_text("%s/far.pfm", folder), &(Image){1, 1, 3, (float[]){1, 1, 1}});
    write_bytes("root/models/own.bin", corners, sizeof corners);
    write_text("root/models/b.obj", "mtllib b.mtl\n" TRIANGLE "usemtl a\nf 1 2 3\n");
}

static bool reaches(size_t index, const char *name, const char *root) {
    write_json(format_text("root/models/%s", references[index].holder),
               format_text(references[index].text, name));
    cltrace_load_options options = load_options_unset();
    options.asset_root = root;
    Scene scene = scene_empty();
    const char *model = scratch_path(format_text("root/models/%s", references[index].model));
    // Assimp puts a placeholder where it finds no model.
    const bool is_whole = import_file(model, &options, &scene, &test_error) &&
                          scene.warnings.count == 0 && scene_triangle_count(&scene) <= 1;
    assert_true(!is_whole ||
                scene.bitmaps.count == (strstr(references[index].target, ".png") != NULL));
    scene_free(&scene);
    return is_whole;
}

static void assert_confined(size_t index, const char *root) {
    const char *target = references[index].target;
    const char *const outside[] = {format_text("../../root-too/%s", target),
                                   scratch_path(format_text("root-too/%s", target)),
                                   format_text("../link/%s", target),
                                   format_text("../LINK/%s", target),
                                   format_text("link-%s", target),
                                   format_text("../textures/../../root-too/%s", target)};
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        assert_that(!reaches(index, outside[i], root), "%s reaches %s", references[index].holder,
                    outside[i]);
    assert_that(reaches(index, format_text("../textures/deep/%s", target), root), "%s: %s",
                references[index].holder, test_error.message);
    assert_true(reaches(index, outside[2], scratch_path("")));
    assert_false(
        reaches(index, format_text("../textures/deep/%s", target), scratch_path("root/models")));
    assert_false(reaches(index, format_text("pipe-%s", target), root));
}

TEST(no_reader_opens_a_file_outside_the_asset_root) {
    mkdir(scratch_path("root"), 0700);
    mkdir(scratch_path("root/models"), 0700);
    // Not in that folder itself, where a file that is not found is looked for by its name.
    mkdir(scratch_path("root/textures"), 0700);
    write_targets("root/textures/deep");
    write_targets("root-too");
    assert_succeeds("ln -s ../root-too root/link && cd root-too && for f in *; do "
                    "ln -s $PWD/$f ../root/models/link-$f && mkfifo ../root/models/pipe-$f; done");
    for (size_t i = 0; i < COUNT_OF(references); i++) {
        assert_confined(i, scratch_path("root"));
        // A scene file is confined only when the user asks.
        if (!strstr(references[i].model, ".json"))
            assert_confined(i, NULL);
        else
            assert_false(reaches(i, format_text("pipe-%s", references[i].target), NULL));
    }
}

TEST(by_default_a_model_reaches_only_its_own_and_the_usual_folders) {
    assert_succeeds("mkdir -p root/models root/Private root/textures-too");
    write_targets("root/MATERIALS");
    write_targets("root/Private");
    write_targets("root/textures-too");
    write_targets("root/models/maps");
    for (size_t i = 0; i < COUNT_OF(references) && !strstr(references[i].model, ".json"); i++) {
        const char *target = references[i].target;
        assert_true(reaches(i, format_text("maps/%s", target), NULL));
        assert_true(reaches(i, format_text("../MATERIALS/%s", target), NULL));
        assert_false(reaches(i, format_text("../textures-too/%s", target), NULL));
        assert_false(reaches(i, format_text("../Private/%s", target), NULL));
    }
    write_text("root/models/b.mtl", "newmtl a\nmap_Kd ../Private/far.png\n");
    const char *advice = format_text("--asset-root %s", scratch_path("root"));
    assert_contains(assert_succeeds("cltrace root/models/b.obj --info").messages, advice);
    assert_succeeds(format_text("cltrace root/models/b.obj --info --strict %s", advice));
}

// An escape, a bell, the one-character form of an escape, quotes and a backslash.
#define NAME                                                                                       \
    "a\x1B]0;\a\xC2\x9B"                                                                           \
    "2J\"\\}"

static void assert_harmless(const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        assert_that((*c >= ' ' || *c == '\n') && *c != 0x7F && *c != 0x9B,
                    "this could steer a terminal: %s", text);
    assert_null(strstr(text, "\nforged"));
}

TEST(names_stay_text_on_a_terminal) {
    mkdir(scratch_path("in"), 0700);
    write_text("in/" NAME "\nforged.obj", "mtllib " NAME "\n" TRIANGLE "f 1 2 3\n");
    write_text("in/" NAME "\nforged.xyz", "1\n\nO 0 0 " NAME "\n");
    write_text("in/key.json", "{\"objects\": [], \"\\u001b[2J\\nforged\": 1}");
    static const char *const commands[] = {"in/*.obj in/*.json -o {name}.png",
                                           "in/*.xyz in/*.json --info",
                                           "in/* -o {name}.png",
                                           "in/*.obj -o missing/{name}.png",
                                           "--spp in/*.obj",
                                           "in/*.obj --animation walk"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const Outcome outcome = run_shell("$CLTRACE --resolution 8x8 %s", commands[i]);
        assert_int_not_equal(outcome.status, 0);
        assert_contains(outcome.messages, "?forged");
        assert_harmless(outcome.messages);
    }
}

static void assert_json_holds(const char *text, const char *member, const char *key,
                              const char *value) {
    assert_harmless(text);
    json_t *document = parse_json(text);
    const json_t *found = json_object_get(json_object_get(document, member), key);
    assert_that(found, "%s lacks its key", text);
    if (value)
        assert_string_equal(json_string_value(found), value);
    json_decref(document);
}

TEST(names_stay_text_in_json_and_out_of_exr_headers) {
    write_text("a.obj", TRIANGLE "o " NAME "\nf 1 2 3\no caf\xE9\nf 3 2 1\n");
    write_text("a.csv", "x;y;z;b\x1B\xC2\x9B\\;caf\xE9\n0;0;0;1;2\n");
    const char *info = assert_succeeds("cltrace a.csv --info").output;
    assert_json_holds(info, "columns", "b\x1B\xC2\x9B\\", NULL);
    assert_json_holds(info, "columns", "caf?", NULL);
    assert_succeeds("$CLTRACE a.obj --resolution 8x8 --passes id --sample-range 0:1 --write-camera "
                    "-o a.exr && ! grep -a -e 2J -e caf a.exr");
    const char *camera = read_file(scratch_path("a.camera.json"), NULL);
    assert_json_holds(camera, "ids", "1", NAME);
    assert_json_holds(camera, "ids", "2", "caf?");
}

TEST_MAIN(RUN(no_reader_opens_a_file_outside_the_asset_root),
          RUN(by_default_a_model_reaches_only_its_own_and_the_usual_folders),
          RUN(names_stay_text_on_a_terminal), RUN(names_stay_text_in_json_and_out_of_exr_headers))
