// FBX files as they were saved.
#include "import/assimp/fbx_records.h"
#include "import/fbx_text.h"
#include "support/models.h"

static Bytes blender_bytes(const char *name) {
    Bytes bytes;
    assert_ok(file_bytes(format_text("tests/data/fbx/%s.fbx.gz", name), &bytes, &test_error));
    return bytes;
}

// Unpacked, so that the fuzzer gets it.
static const char *blender_file(const char *name) {
    const Bytes bytes = blender_bytes(name);
    const char *path = write_bytes(format_text("%s.fbx", name), bytes.data, bytes.size);
    free(bytes.data);
    return path;
}

// NOLINTBEGIN(bugprone-macro-parentheses): their arguments become text
#define AT_X(x) VECTOR("Lcl Translation", x, 0, 0)
#define HIDDEN P("Visibility", "Visibility", "0")
// A second square, with a third as its child.
#define FAMILY(parent, child)                                                                      \
    SHEET("")                                                                                      \
    NODE(3, "sheet", AT_X(10) parent)                                                              \
    NODE(4, "sheet", AT_X(10) child), SHEET_LINKS LINK(3, 0) LINK(1, 3) LINK(4, 3) LINK(1, 4)

static void assert_shows(const char *path, uint64_t squares, double right) {
    Scene scene = load_scene(path);
    assert_int_equal(scene_triangle_count(&scene), 2 * squares);
    assert_near(bounds_of(&scene).max.x, right, 1e-5);
    scene_free(&scene);
}

TEST(hidden_nodes_are_not_drawn) {
    assert_shows(FBX(FAMILY("", "")), 3, 21);
    assert_shows(FBX(FAMILY("", HIDDEN)), 2, 11);
    assert_shows(FBX(FAMILY("", P("Show", "bool", "0"))), 2, 11);
    assert_shows(FBX(FAMILY(HIDDEN, "")), 1, 1);
    assert_shows(FBX(FAMILY(HIDDEN VECTOR("RotationPivot", 1, 2, 3), "")), 1, 1);
    assert_shows(FBX(FAMILY(HIDDEN, INTEGER("Visibility Inheritance", 0))), 2, 21);
    assert_shows(FBX(FAMILY(HIDDEN, ""), BLENDER), 2, 21);
    Scene scene = load_scene(FBX(SHEET(HIDDEN), SHEET_LINKS));
    assert_int_equal(scene_triangle_count(&scene), 2);
    assert_warns(&scene, "all its parts are hidden");
    scene_free(&scene);
}

TEST(only_the_finest_level_of_detail_is_drawn) {
    assert_shows(FBX(SHEET("") NODE(3, "coarse", AT_X(5))
                         OBJECT("Model", 4, "levels", "LodGroup", "", "Version: 232\n"),
                     LINK(4, 0) LINK(2, 4) LINK(3, 4) LINK(1, 2) LINK(1, 3)),
                 1, 1);
}

#define SKINNED(sheet, bone)                                                                       \
    SHEET(sheet)                                                                                   \
    NODE(3, "bone", AT_X(50))                                                                      \
    NODE(4, "bone", bone)                                                                          \
    SKIN(5)                                                                                        \
    CLUSTER(6, 1, HOLDS_RIGHT_EDGE),                                                               \
        SHEET_LINKS LINK(3, 0) LINK(4, 0) LINK(5, 1) LINK(6, 5) LINK(4, 6)

TEST(a_skin_has_its_saved_pose) {
    // The left edge has no bone, and the other bone of that name is not this skin's.
    Bounds bounds = bounds_of_file(FBX(SKINNED("", AT_X(4))));
    assert_vec3(bounds.min, -1, -1, 0);
    assert_vec3(bounds.max, 4, 1, 0);
    bounds = bounds_of_file(FBX(SKINNED(VECTOR("GeometricTranslation", 0, 0, 2), AT_X(4))));
    assert_vec3(bounds.min, -1, -1, 2);
    assert_vec3(bounds.max, 4, 1, 2);
    bounds = bounds_of_file(blender_file("posed-bar"));
    assert_vec3(bounds.min, -200, -10, -10);
    assert_near(bounds.max.y, 10, 1e-3);
}

TEST(a_joint_may_ignore_its_parent_s_scale) {
    const Bounds bounds = bounds_of_file(FBX(SHEET(AT_X(1) INTEGER("InheritType", 2))
                                                 NODE(3, "hip", VECTOR("Lcl Scaling", 4, 4, 4)),
                                             LINK(3, 0) LINK(2, 3) LINK(1, 2)));
    assert_vec3(bounds.max, 5, 1, 0);
}

TEST(shape_keys_have_their_saved_weights) {
    const Bounds bounds = bounds_of_file(FBX(
        SHEET("") MORPHS(3) MORPH(4, "a", 50, "") SHAPE(5, "a", 4, 0, 0) MORPH(6, "b", 0, "")
            SHAPE(7, "b", 0, 9, 0) MORPH(8, "c", 100, "") SHAPE(9, "other", 0, 0, 5),
        SHEET_LINKS LINK(3, 1) LINK(4, 3) LINK(5, 4) LINK(6, 3) LINK(7, 6) LINK(8, 3) LINK(9, 8)));
    assert_vec3(bounds.max, 3, 1, 5);
}

TEST(a_morph_goes_through_its_shapes_in_turn) {
    const Bounds bounds =
        bounds_of_file(FBX(SHEET("") MORPHS(3) MORPH(4, "a", 80, NUMBERS("FullWeights", 2, 20, 100))
                               SHAPE(5, "early", 4, 0, 0) SHAPE(6, "late", 0, 8, 0),
                           SHEET_LINKS LINK(3, 1) LINK(4, 3) LINK(5, 4) LINK(6, 4)));
    assert_vec3(bounds.max, 2, 7, 0);
}

TEST(normals_turn_with_a_shape_that_has_none) {
    Scene scene = load_scene(
        FBX(SQUARE_OF(LAYER("Normal", "ByVertice", "Direct",
                            NUMBERS("Normals", 12, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1)))
                NODE(2, "sheet", "") MORPHS(3) MORPH(4, "a", 100, "")
                    OBJECT("Geometry", 5, "a", "Shape", "",
                           NUMBERS("Indexes", 2, 1, 2) NUMBERS("Vertices", 6, 0, 0, 2, 0, 0, 2)
                               NUMBERS("Normals", 6, 0, 0, 0, 0, 0, 0)),
            SHEET_LINKS LINK(3, 1) LINK(4, 3) LINK(5, 4)));
    for (size_t v = 0; v < 4; v++)
        assert_vec3(mesh_vector(scene.meshes.items, VERTEX_NORMAL, v), -M_SQRT1_2, 0, M_SQRT1_2);
    scene_free(&scene);
}

static void assert_normals_point_outward(const char *path, size_t mesh_count, double least_cosine) {
    Scene scene = load_scene(path);
    assert_int_equal(scene.meshes.count, mesh_count);
    for (const Mesh *mesh = scene.meshes.items; mesh < scene.meshes.items + mesh_count; mesh++) {
        assert_non_null(mesh->attributes[VERTEX_NORMAL]);
        for (size_t v = 0; v < mesh->vertex_count; v++)
            assert_true(vec3_dot(vec3_unit(mesh_vector(mesh, VERTEX_NORMAL, v)),
                                 vec3_unit(mesh_vector(mesh, VERTEX_POSITION, v))) > least_cosine);
    }
    scene_free(&scene);
}

#define MATERIAL(id, properties)                                                                   \
    OBJECT("Material", id, "paint" #id, "", properties, "Version: 102\nShadingModel: 'phong'\n")

TEST(normals_may_have_an_index_for_each_vertex) {
    assert_normals_point_outward(blender_file("smooth-ball"), 1, 0.999);
    assert_normals_point_outward(
        FBX(OBJECT("Geometry", 1, "roof", "Mesh", "",
                   NUMBERS("Vertices", 12, 1, 0, 0, 0, 1, 0, 0, 0, 1, -1, 0, 0)
                       NUMBERS("PolygonVertexIndex", 9, 0, 1, -3, 1, 3, -3, 3, 0, -3)
                           LAYER("Normal", "ByVertice", "IndexToDirect",
                                 NUMBERS("Normals", 12, -1, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 0)
                                     NUMBERS("NormalsIndex", 4, 3, 2, 1, 0))
                               LAYER("Material", "ByPolygon", "IndexToDirect",
                                     NUMBERS("Materials", 3, 1, 0, 1))) NODE(2, "roof", "")
                MATERIAL(3, "") MATERIAL(4, ""),
            SHEET_LINKS LINK(3, 2) LINK(4, 2)),
        2, 0.99999);
}

#define ONE_MATERIAL LAYER("Material", "AllSame", "IndexToDirect", NUMBERS("Materials", 1, 0))
#define PAINTED(layers, material)                                                                  \
    SQUARE_OF(LAYER("UV", "ByPolygonVertex", "Direct", NUMBERS("UV", 8, 0, 0, 1, 0, 1, 1, 0, 1))   \
                  ONE_MATERIAL layers)                                                             \
    NODE(2, "sheet", "") MATERIAL(3, material)
#define PAINTED_LINKS SHEET_LINKS LINK(3, 2)
#define TEXTURE_WITH(properties)                                                                   \
    OBJECT("Texture", 4, "map", "", properties,                                                    \
           "FileName: 'map.png'\nRelativeFilename: 'map.png'\n")
#define TEXTURED(layers, properties)                                                               \
    PAINTED(layers, "") TEXTURE_WITH(properties), PAINTED_LINKS LINK_TO(4, 3, "DiffuseColor")

static void write_map(void) {
    write_png("map.png", 1, 1, (uint8_t[]){128, 128, 255, 255});
}

TEST(textures_are_placed_about_their_corner) {
    write_map();
    Scene scene = load_scene(
        FBX(TEXTURED("", VECTOR("Scaling", 2, 4, 1) VECTOR("Translation", 0.25, 0.5, 0))));
    assert_vec3(map_place(&scene, 0, 0), 0.25, 0.5, 0);
    assert_vec3(map_place(&scene, 1, 1), 2.25, 4.5, 0);
    assert_near(mesh_uv(scene.meshes.items, 0, 2, 0), 1, 0);
    assert_int_equal(scene.textures.items[0].wrap[1], TEXTURE_REPEATS);
    scene_free(&scene);
    scene = load_scene(FBX(TEXTURED("", VECTOR("Scaling", 0.5, 1, 1) VECTOR(
                                            "Rotation", 0, 0, -1.5707963) INTEGER("WrapModeV", 1)),
                           BLENDER));
    assert_vec3(map_place(&scene, 1, 1), -1, 2, 0);
    assert_int_equal(scene.textures.items[0].wrap[0], TEXTURE_REPEATS);
    assert_int_equal(scene.textures.items[0].wrap[1], TEXTURE_CLAMPS);
    scene_free(&scene);
}

#define COLORS(r)                                                                                  \
    LAYER("Color", "ByPolygonVertex", "Direct",                                                    \
          NUMBERS("Colors", 16, r, 0, 0, 1, r, 0, 0, 1, r, 0, 0, 1, r, 0, 0, 1))

static bool has_colors(const char *path) {
    Scene scene = load_scene(path);
    const bool does = scene.meshes.items[0].attributes[VERTEX_COLOR] != NULL;
    scene_free(&scene);
    return does;
}

TEST(vertex_colours_darken_no_texture) {
    write_map();
    assert_false(has_colors(FBX(TEXTURED(COLORS(0), ""))));
    assert_false(has_colors(FBX(TEXTURED(COLORS(1), ""))));
    assert_false(has_colors(FBX(PAINTED(COLORS(0), ""), PAINTED_LINKS)));
    assert_true(has_colors(FBX(PAINTED(COLORS(1), ""), PAINTED_LINKS)));
}

TEST(blender_s_materials_are_principled) {
    Scene scene = load_scene(blender_file("gold"));
    assert_near(first_material(&scene)->metallic, 1, 0);
    assert_near(first_material(&scene)->roughness, 0.1, 1e-5);
    assert_near(first_material(&scene)->specular, 1, 0);
    scene_free(&scene);
    write_map();
    scene = load_scene(FBX(PAINTED("", NUMBER("BumpFactor", 0.5)) TEXTURE_WITH(""),
                           PAINTED_LINKS LINK_TO(4, 3, "ShininessExponent")
                               LINK_TO(4, 3, "ReflectionFactor") LINK_TO(4, 3, "NormalMap"),
                           BLENDER));
    assert_non_null(material_texture(&scene, first_material(&scene), ROLE_ROUGHNESS));
    assert_non_null(material_texture(&scene, first_material(&scene), ROLE_METALLIC));
    assert_near(material_texture(&scene, first_material(&scene), ROLE_NORMAL)->strength, 0.5, 0);
    scene_free(&scene);
}

TEST(other_programs_say_metal_in_their_own_words) {
    static const struct {
        const char *objects;
        double metallic, roughness;
    } cases[] = {
        // Phong's reflection is a coat on a plastic.
        {PAINTED("", NUMBER("ReflectionFactor", 1) NUMBER("ShininessExponent", 30)), 0, 0.5},
        {PAINTED("", NUMBER("3dsMax|main|metalness", 1) NUMBER("3dsMax|main|roughness", 0.25)), 1,
         0.25},
        {PAINTED("", NUMBER("3dsMax|Parameters|metalness", 0.5)
                         NUMBER("3dsMax|Parameters|roughness", 0.125)),
         0.5, 0.125},
        {PAINTED("", NUMBER("Maya|metallic", 1) NUMBER("Maya|roughness", 0.75)), 1, 0.75},
        {PAINTED("", NUMBER("Maya|metalness", 1) NUMBER("Maya|specularRoughness", 0.75)), 1, 0.75}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = load_scene(FBX(cases[i].objects, PAINTED_LINKS));
        assert_near(first_material(&scene)->metallic, cases[i].metallic, 0);
        assert_near(first_material(&scene)->roughness, cases[i].roughness, 1e-9);
        scene_free(&scene);
    }
}

#define RED_AND_BLUE                                                                               \
    PAINTED("", VECTOR("DiffuseColor", 1, 0, 0))                                                   \
    NODE(4, "copy", "") MATERIAL(5, VECTOR("DiffuseColor", 0, 0, 1))
#define COPY_LINKS PAINTED_LINKS LINK(4, 0) LINK(1, 4) LINK(5, 4)

TEST(copies_of_a_mesh_have_their_own_materials) {
    Scene scene =
        load_scene(FBX(RED_AND_BLUE NODE(6, "third", "")
                           OBJECT("Geometry", 7, "corner", "Mesh", "",
                                  NUMBERS("Vertices", 9, 0, 0, 0, 1, 0, 0, 0, 1, 0)
                                      NUMBERS("PolygonVertexIndex", 3, 0, 1, -3) ONE_MATERIAL),
                       COPY_LINKS LINK(6, 0) LINK(7, 6) LINK(5, 6)));
    assert_vec3(first_material(&scene)->color, 1, 0, 0);
    assert_vec3(scene.materials.items[scene.instances.items[1].material].color, 0, 0, 1);
    assert_int_equal(scene.warnings.count, 0);
    scene_free(&scene);
    scene = load_scene(FBX(RED_AND_BLUE, COPY_LINKS));
    assert_warns(&scene, "the copy is painted like the first");
    scene_free(&scene);
}

#define FILMED(camera)                                                                             \
    SHEET("")                                                                                      \
    NODE(3, "eye", VECTOR("Lcl Translation", 0, 0, 5) VECTOR("Lcl Rotation", 0, 90, 0))            \
    OBJECT("NodeAttribute", 4, "lens", "Camera",                                                   \
           NUMBER("AspectWidth", 200) NUMBER("AspectHeight", 100) camera, "")
#define FILMED_LINKS SHEET_LINKS LINK(3, 0) LINK(4, 3)
#define FILM NUMBER("FocalLength", 25.4) NUMBER("FilmWidth", 2) NUMBER("FilmHeight", 2)

TEST(a_camera_states_its_view_in_many_ways) {
    const double half = 2 * atan(0.5) / radians(1);
    const struct {
        const char *objects;
        double fov;
    } cases[] = {{FILMED(NUMBER("FieldOfView", 90)), half},
                 {FILMED(INTEGER("ApertureMode", 0) NUMBER("FieldOfViewY", 20)), 20},
                 {FILMED(INTEGER("ApertureMode", 1) NUMBER("FieldOfView", 90)), half},
                 {FILMED(INTEGER("ApertureMode", 2) NUMBER("FieldOfView", 30)), 30},
                 {FILMED(INTEGER("ApertureMode", 3) FILM), 90},
                 {FILMED(INTEGER("ApertureMode", 3) INTEGER("GateFit", 2) FILM), half}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = load_scene(FBX(cases[i].objects, FILMED_LINKS));
        assert_int_equal(scene.cameras.count, 1);
        assert_near(scene.cameras.items[0].spec.fov, cases[i].fov, 1e-4);
        assert_vec3(scene.cameras.items[0].spec.at, 0, 0, 4);
        assert_string_equal(scene.cameras.items[0].name, "eye");
        assert_string_equal(scene.cameras.items[0].alias, "lens");
        scene_free(&scene);
    }
    Scene scene = load_scene(
        FBX(FILMED(""), FILMED_LINKS,
            .definitions = "ObjectType: 'NodeAttribute' {\nPropertyTemplate: 'FbxCamera' {\n"
                           "Properties70: {\n" NUMBER("FieldOfView", 90) "}\n}\n}\n"));
    assert_near(scene.cameras.items[0].spec.fov, half, 1e-4);
    scene_free(&scene);
}

TEST(a_camera_looks_at_its_target) {
    Scene scene = load_scene(FBX(FILMED("") NODE(5, "aim", VECTOR("Lcl Translation", 3, 0, 1)),
                                 FILMED_LINKS LINK(5, 0) LINK_TO(5, 3, "LookAtProperty")));
    assert_vec3(scene.cameras.items[0].spec.at, 0.6, 0, 4.2);
    scene_free(&scene);
}

TEST(a_camera_may_be_orthographic) {
    Scene scene = load_scene(blender_file("orthographic"));
    assert_false(is_set(scene.cameras.items[0].spec.fov));
    assert_near(scene.cameras.items[0].spec.height * scene.unit, 9, 1e-5);
    assert_near(scene.cameras.items[0].spec.clip[0] * scene.unit, 0.1, 1e-5);
    scene_free(&scene);
}

TEST(blender_s_lamps_are_in_watts) {
    Scene scene = read_model(
        FBX(SHEET("") NODE(3, "bulb", "") NODE(4, "sun", "")
                OBJECT("NodeAttribute", 5, "bulb", "Light", INTEGER("LightType", 0), "")
                    OBJECT("NodeAttribute", 6, "sun", "Light", INTEGER("LightType", 1), ""),
            SHEET_LINKS LINK(3, 0) LINK(4, 0) LINK(5, 3) LINK(6, 4), BLENDER,
            NUMBER("UnitScaleFactor", 1)));
    assert_true(scene.has_photometric_units);
    assert_near(scene.lamps.items[1].color.x, 1, 0);
    // At a metre, a watt is spread over 4 pi square metres.
    assert_near(scene.lamps.items[0].color.x / 1e4 / scene.lamps.items[1].color.x, 0.25 / M_PI,
                1e-9);
    scene_free(&scene);
}

#define LIT(properties)                                                                            \
    SHEET("")                                                                                      \
    NODE(3, "sheet", "")                                                                           \
    OBJECT("NodeAttribute", 4, "lamp", "Light", properties, ""), SHEET_LINKS LINK(3, 0) LINK(4, 3)

TEST(lamps_of_each_kind) {
    Scene scene = read_model(FBX(LIT(INTEGER("LightType", 2) NUMBER("InnerAngle", 20) NUMBER(
        "OuterAngle", 60) NUMBER("Intensity", 50) VECTOR("Color", 1, 0.5, 0))));
    assert_int_equal(scene.lamps.count, 1);
    assert_int_equal(scene.lamps.items[0].kind, LAMP_SPOT);
    assert_vec3(scene.lamps.items[0].direction, 0, -1, 0);
    assert_vec3(scene.lamps.items[0].color, 0.5, 0.25, 0);
    assert_near(scene.lamps.items[0].inner, 10, 1e-5);
    assert_near(scene.lamps.items[0].outer, 30, 1e-5);
    scene_free(&scene);
    scene = read_model(FBX(LIT(INTEGER("LightType", 3))));
    assert_near(scene.lamps.items[0].outer, 90, 0);
    scene_free(&scene);
    scene = read_model(FBX(LIT(INTEGER("CastLight", 0))));
    assert_int_equal(scene.lamps.count, 0);
    scene_free(&scene);
}

TEST(axes_and_units_are_the_file_s_own) {
    Scene scene = load_scene(FBX(SHEET(VECTOR("Lcl Translation", 0, 0, 7)), SHEET_LINKS,
                                 .settings = INTEGER("UpAxis", 2) INTEGER("FrontAxis", 1)
                                     INTEGER("FrontAxisSign", -1) NUMBER("UnitScaleFactor", 2.54)));
    assert_int_equal(scene.up_axis, 2);
    assert_near(scene.unit, 0.0254, 1e-12);
    assert_vec3(bounds_of(&scene).max, 1, 1, 7);
    scene_free(&scene);
    scene = load_scene(FBX(SHEET(VECTOR("Lcl Translation", 0, 7, 0)), SHEET_LINKS,
                           .settings = INTEGER("UpAxisSign", -1)));
    assert_near(scene.unit, 0, 0);
    assert_vec3(bounds_of(&scene).max, 1, -6, 0);
    scene_free(&scene);
}

TEST(lines_may_end_in_carriage_returns) {
    char *text = (char *)read_file(FBX(FAMILY("", HIDDEN)), NULL);
    for (char *end; (end = strchr(text, '\n'));)
        *end = '\r';
    assert_shows(write_text("a.fbx", text), 2, 11);
}

TEST(loose_edges_are_lines) {
    Scene scene = load_scene(FBX(OBJECT("Geometry", 1, "wire", "Mesh", "",
                                        NUMBERS("Vertices", 9, 0, 0, 0, 1, 0, 0, 0, 1, 0)
                                            NUMBERS("PolygonVertexIndex", 5, 0, 1, -3, 0, -3))
                                     NODE(2, "wire", AT_X(5)),
                                 SHEET_LINKS));
    assert_int_equal(scene_triangle_count(&scene), 1);
    assert_int_equal(scene.cylinders.count, 1);
    assert_vec3(scene.cylinders.items[0].start, 5, 0, 0);
    assert_vec3(scene.cylinders.items[0].axis, 0, 1, 0);
    scene_free(&scene);
}

TEST(an_old_version_is_named_and_not_called_damaged) {
    const Bytes bytes = blender_bytes("gold");
    memset(bytes.data + 23, 0, bytes.size - 23);
    bytes.data[23] = 6100 % 256;
    bytes.data[24] = 6100 / 256;
    const char *paths[] = {write_bytes("old.fbx", bytes.data, 200),
                           write_text("older.fbx", "FBXHeaderExtension: {\nFBXVersion: 6100\n}\n")};
    free(bytes.data);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_contains(refusal_of(paths[i]), "it is FBX 6.1");
        assert_contains(refusal_of(paths[i]), "bpy.ops.wm.fbx_import");
        assert_null(strstr(refusal_of(paths[i]), "damaged"));
    }
}

TEST(damage_is_given_its_place) {
    assert_contains(refusal_of(write_text("a.fbx", "; FBX\n\nObjects: {\nModel: 1 {\n}\n")),
                    "a.fbx:3: a record is cut off");
    const Bytes bytes = blender_bytes("smooth-ball");
    assert_contains(refusal_of(write_bytes("a.fbx", bytes.data, bytes.size / 2)), "at byte ");
    size_t refused = 0;
    for (size_t i = 0; i < bytes.size; i += 7) {
        FbxExtras extras;
        bytes.data[i] ^= 0xA5;
        if (!fbx_scan(bytes, "a.fbx", &extras, &test_error)) {
            assert_contains(test_error.message, "a.fbx:");
            refused++;
        }
        fbx_extras_free(&extras);
        bytes.data[i] ^= 0xA5;
    }
    assert_true(refused > 0);
    free(bytes.data);
}
// NOLINTEND(bugprone-macro-parentheses)

TEST_MAIN(RUN(hidden_nodes_are_not_drawn), RUN(only_the_finest_level_of_detail_is_drawn),
          RUN(a_skin_has_its_saved_pose), RUN(a_joint_may_ignore_its_parent_s_scale),
          RUN(shape_keys_have_their_saved_weights), RUN(a_morph_goes_through_its_shapes_in_turn),
          RUN(normals_turn_with_a_shape_that_has_none),
          RUN(normals_may_have_an_index_for_each_vertex),
          RUN(textures_are_placed_about_their_corner), RUN(vertex_colours_darken_no_texture),
          RUN(blender_s_materials_are_principled), RUN(other_programs_say_metal_in_their_own_words),
          RUN(copies_of_a_mesh_have_their_own_materials),
          RUN(a_camera_states_its_view_in_many_ways), RUN(a_camera_looks_at_its_target),
          RUN(a_camera_may_be_orthographic), RUN(blender_s_lamps_are_in_watts),
          RUN(lamps_of_each_kind), RUN(axes_and_units_are_the_file_s_own),
          RUN(lines_may_end_in_carriage_returns), RUN(loose_edges_are_lines),
          RUN(an_old_version_is_named_and_not_called_damaged), RUN(damage_is_given_its_place))
