// 3MF, as its specification and as slicers have it.
#include "image/colormap.h"
#include "support/files.h"
#include "support/models.h"
#include "support/test.h"
#include "support/zip.h"

#define CORNERS                                                                                    \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='4' y='0' z='0'/><vertex x='0' y='4' "         \
    "z='0'/></vertices>"
#define FACET(attributes) "<triangle v1='0' v2='1' v3='2' " attributes "/>"
#define MESH(facets) "<mesh>" CORNERS "<triangles>" facets "</triangles></mesh>"
#define OBJECT(id, content) "<object id='" #id "'>" content "</object>"
#define COMPONENTS(list) "<components>" list "</components>"
#define ITEM(id) "<item objectid='" #id "'/>"
#define MODEL(resources, items)                                                                    \
    "<model><resources>" resources "</resources><build>" items "</build></model>"
#define ONE_OBJECT(groups, facets) MODEL(groups OBJECT(1, MESH(facets)), ITEM(1))
#define OTHER_PART "p:path='/3d/objects/W%C3%BCrfel%201.model'"

static const Vec3 red = {1, 0, 0};
static const Vec3 green = {0, 1, 0};
static const Vec3 blue = {0, 0, 1};

static const char *write_zip(Bytes zip) {
    const char *path = write_bytes("a.3mf", zip.data, zip.size);
    free(zip.data);
    return path;
}

static const char *write_3mf(const char *parts) {
    keep_as_seed("a.3mf-parts", parts, strlen(parts));
    return write_zip(zip_3mf(span_of(parts)));
}

// Of the first triangle over that point of the plane z = 0, as the nearest texel gives it.
static Vec3 color_at(const Scene *scene, double x, double y) {
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        const Mesh *mesh = &scene->meshes.items[instance->mesh];
        const Material *material = &scene->materials.items[instance->material];
        for (size_t t = 0; t < mesh->triangle_count; t++) {
            Vec3 c[3];
            instance_triangle(scene, instance, t, c);
            const double area = vec3_cross(vec3_sub(c[1], c[0]), vec3_sub(c[2], c[0])).z;
            Vec3 tint = vec3_all(0);
            double uv[2] = {0};
            bool is_inside = true;
            for (size_t k = 0; k < 3; k++) {
                const uint32_t vertex = mesh->indices[3 * t + k];
                const double weight = vec3_cross(vec3_sub(c[(k + 1) % 3], vec3(x, y, 0)),
                                                 vec3_sub(c[(k + 2) % 3], vec3(x, y, 0)))
                                          .z /
                                      area;
                is_inside &= weight >= 0;
                tint = vec3_step(tint,
                                 mesh->attributes[VERTEX_COLOR]
                                     ? mesh_vector(mesh, VERTEX_COLOR, vertex)
                                     : vec3_all(1),
                                 weight);
                for (size_t axis = 0; axis < 2; axis++)
                    uv[axis] += weight * mesh_uv(mesh, 0, vertex, axis);
            }
            const Texture *texture = material_texture(scene, material, ROLE_COLOR);
            const Bitmap *map = texture ? &scene->bitmaps.items[texture->bitmap] : NULL;
            if (is_inside && map)
                tint = color_from_srgb(
                    little_word(map->rgba + 4 * ((size_t)(uv[1] * map->height) * map->width +
                                                 (size_t)(uv[0] * map->width))));
            if (is_inside)
                return vec3_mul(tint, material->color);
        }
    }
    return vec3_all(NAN);
}

#define assert_color(scene, x, y, color)                                                           \
    assert_near(vec3_distance(color_at(scene, x, y), color), 0, 0.01)

TEST(components_come_from_other_parts_and_share_their_mesh) {
    Scene scene = load_scene(write_3mf(
        "\xEF\xBB\xBF<?xml version='1.0'?>\r\n<model unit='inch'><resources><object id='1' "
        "name='pair'>" COMPONENTS(
            "<component objectid='1' " OTHER_PART "/><component objectid='1' " OTHER_PART
            " transform='0 1 0 -1 0 0 0 0 1 0 0 2'/>") "</object></resources><build><item "
                                                       "objectid='1' transform='2 0 0 0 1 0 0 0 1 "
                                                       "10 0 0'/>"
                                                       "</build></model>|" ONE_OBJECT(
                                                           "",
                                                           FACET("")) "|||||<Relationships><"
                                                                      "Relationship "
                                                                      "Type='http://x/3dmodel' "
                                                                      "Target='/3D/3dmodel.model'/"
                                                                      "></Relationships>"));
    const Bounds bounds = scene_bounds(&scene, (double[]){0, 0});
    assert_near(vec3_distance(bounds.min, vec3(2, 0, 0)) +
                    vec3_distance(bounds.max, vec3(18, 4, 2)),
                0, 1e-9);
    assert_true(scene.meshes.count == 1 && scene.instances.count == 2);
    assert_true(scene.up_axis == 2 && scene.unit == 0.0254);
    assert_int_equal(scene.instances.items[1].id, 2);
    assert_string_equal(scene.names.items[1].name, "pair");
    scene_free(&scene);
}

#define BASES                                                                                      \
    "<basematerials id='2'><base displaycolor='#FF0000'/><base "                                   \
    "displaycolor='#0000ff33'/></basematerials>"
#define COLORS                                                                                     \
    "<m:colorgroup id='3'><m:color color='#FF0000'/><m:color color='#00FF00'/><m:color "           \
    "color='#0000FF'/><m:color color='#00FF0080'/></m:colorgroup>"
// The texture's left half lies on the facet's x from 0 to 2.
#define TEXTURE                                                                                    \
    "<m:texture2d id='4' path='/a.tga' filter='nearest' tilestyleu='clamp'/><m:texture2dgroup "    \
    "id='5' texid='4'>"                                                                            \
    "<m:tex2coord u='0' v='0'/><m:tex2coord u='1' v='0'/><m:tex2coord u='0' "                      \
    "v='1'/></m:texture2dgroup>"
#define LAYERS(attributes, list)                                                                   \
    "<m:multiproperties id='6' " attributes ">" list "</m:multiproperties>"
#define MULTI(indices) "<m:multi pindices='" indices "'/>"
#define THREE(id) FACET("pid='" #id "' p1='0' p2='1' p3='2'")

TEST(each_kind_of_property_gives_its_colour) {
    const struct {
        const char *model;
        Vec3 at_left, at_right;
    } cases[] = {
        {MODEL(BASES "<object id='1' pid='2' pindex='1'>" MESH(FACET("")) "</object>", ITEM(1)),
         blue, blue},
        {ONE_OBJECT(BASES "<m:compositematerials id='3' matid='2' matindices='0 1'><m:composite "
                          "values='0.1 0.3'/></m:compositematerials>",
                    FACET("pid='3' p1='0'")),
         {0.25, 0, 0.75},
         {0.25, 0, 0.75}},
        {ONE_OBJECT(COLORS, THREE(3)), {0.95, 0.025, 0.025}, {0.025, 0.95, 0.025}},
        {ONE_OBJECT(TEXTURE, THREE(5)), red, green},
        {ONE_OBJECT(BASES COLORS LAYERS("pids='2 3'", MULTI("0 3")), FACET("pid='6' p1='0'")),
         {0.5, 0.5, 0},
         {0.5, 0.5, 0}},
        {ONE_OBJECT(BASES TEXTURE LAYERS("pids='2 5'", MULTI("1") MULTI("1 1") MULTI("1 2")),
                    THREE(6)),
         red, blue},
        {ONE_OBJECT(COLORS TEXTURE LAYERS("pids='3 5' blendmethods='multiply'",
                                          MULTI("1 0") MULTI("1 1") MULTI("1 2")),
                    THREE(6)),
         {0, 0, 0},
         green},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = load_scene(write_3mf(cases[i].model));
        assert_color(&scene, 0.1, 0.1, cases[i].at_left);
        assert_color(&scene, 3.8, 0.1, cases[i].at_right);
        assert_int_equal(scene.warnings.count, 0);
        scene_free(&scene);
    }
}

TEST(a_base_material_may_be_clear_and_metallic) {
    Scene scene = load_scene(write_3mf(ONE_OBJECT(
        "<m:pbmetallicdisplayproperties id='3'><m:pbmetallic metallicness='1' roughness='0.25'/>"
        "</m:pbmetallicdisplayproperties><basematerials id='2' m:displaypropertiesid='3'><base "
        "displaycolor='#FF000033'/></basematerials>",
        FACET("pid='2' p1='0'"))));
    const Material *material = &scene.materials.items[scene.instances.items[0].material];
    assert_true(material->metallic == 1 && material->roughness == 0.25 && material->has_alpha_test);
    assert_near(material->opacity, 0.2, 1e-6);
    scene_free(&scene);
}

TEST(what_is_lacking_is_named_and_the_rest_is_drawn) {
    static const char *const cases[][2] = {
        {ONE_OBJECT(COLORS, FACET("pid='3' p1='4'")), "colour or texture that the file lacks"},
        {ONE_OBJECT("<m:texture2d id='4' path='/b.png'/>", FACET("")), "/b.png is missing"},
        {ONE_OBJECT("", FACET("") "<b:beamlattice/>"), "beam lattices are left out"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = load_scene(write_3mf(cases[i][0]));
        assert_near(total_area(&scene), 8, 1e-9);
        assert_warns(&scene, cases[i][1]);
        scene_free(&scene);
    }
}

#define SETTING(key, value) "<metadata key='" key "' value='" value "'/>"
#define BAMBU_FILAMENTS                                                                            \
    "{\"filament_colour\": [\"#FF0000\", \"#00FF00FF\", \"#0000FF\", \"#FFFFFF\"]}"

TEST(a_bambu_project_has_filaments_and_modifiers) {
    Scene scene = load_scene(write_3mf(MODEL(
        OBJECT(9, COMPONENTS(
                      "<component objectid='1' " OTHER_PART "/><component objectid='2' " OTHER_PART
                      " transform='1 0 0 0 1 0 0 0 1 10 0 0'/><component objectid='3' " OTHER_PART
                      "/>")),
        ITEM(
            9)) "|" MODEL(OBJECT(1, MESH(FACET(""))) OBJECT(2, MESH(FACET("")))
                              OBJECT(3, MESH(FACET(""))),
                          "") "|<config><object id='9'>" SETTING("extruder",
                                                                 "2") "<part id='1' "
                                                                      "subtype='normal_part'"
                                                                      ">" SETTING(
                                                                          "name",
                                                                          "Lid") "</"
                                                                                 "part><"
                                                                                 "part "
                                                                                 "id='2' "
                                                                                 "subtype='"
                                                                                 "normal_"
                                                                                 "part'"
                                                                                 ">" SETTING(
                                                                                     "extruder",
                                                                                     "3") "</"
                                                                                          "part><"
                                                                                          "part "
                                                                                          "id='3' "
                                                                                          "subtype="
                                                                                          "'negativ"
                                                                                          "e_part'/"
                                                                                          "></"
                                                                                          "object><"
                                                                                          "plate"
                                                                                          ">" SETTING(
                                                                                              "extr"
                                                                                              "ude"
                                                                                              "r",
                                                                                              "1") "</plate></config>|" BAMBU_FILAMENTS));
    assert_int_equal(scene.instances.count, 2);
    assert_color(&scene, 1, 1, green);
    assert_color(&scene, 11, 1, blue);
    assert_string_equal(scene.names.items[0].name, "Lid");
    assert_warns(&scene, "negative volumes");
    scene_free(&scene);
}

TEST(a_prusa_project_has_its_volumes_in_one_mesh) {
    Scene scene = load_scene(write_3mf(ONE_OBJECT(
        "", FACET("") FACET("") FACET("") FACET(
                "")) "||||<config><object id='1'>"
                     "<volume firstid='0' lastid='0'>" SETTING("volume_type", "ModelPart") SETTING(
                         "extruder",
                         "2") "</volume><volume firstid='1' "
                              "lastid='2'>" SETTING("volume_type",
                                                    "SupportBlocker") "</volume><volume "
                                                                      "firstid='3' "
                                                                      "lastid='3'"
                                                                      ">" SETTING("extrude"
                                                                                  "r",
                                                                                  "0") "</"
                                                                                       "vo"
                                                                                       "lu"
                                                                                       "me"
                                                                                       "><"
                                                                                       "/o"
                                                                                       "bj"
                                                                                       "ec"
                                                                                       "t>"
                                                                                       "</"
                                                                                       "co"
                                                                                       "nf"
                                                                                       "ig"
                                                                                       ">|"
                                                                                       "; "
                                                                                       "ex"
                                                                                       "tr"
                                                                                       "ud"
                                                                                       "er"
                                                                                       "_c"
                                                                                       "ol"
                                                                                       "ou"
                                                                                       "r "
                                                                                       "= "
                                                                                       "\""
                                                                                       "\""
                                                                                       ";#"
                                                                                       "00"
                                                                                       "00"
                                                                                       "FF"
                                                                                       "\r"
                                                                                       "\n"
                                                                                       "; "
                                                                                       "fi"
                                                                                       "la"
                                                                                       "me"
                                                                                       "nt"
                                                                                       "_c"
                                                                                       "ol"
                                                                                       "ou"
                                                                                       "r "
                                                                                       "= "
                                                                                       "#F"
                                                                                       "F0"
                                                                                       "00"
                                                                                       "0;"
                                                                                       "#0"
                                                                                       "0F"
                                                                                       "F0"
                                                                                       "0"
                                                                                       "\r"
                                                                                       "\n"));
    assert_int_equal(scene_triangle_count(&scene), 2);
    assert_near(vec3_distance(scene.materials.items[scene.instances.items[0].material].color, blue),
                0, 1e-6);
    assert_near(vec3_distance(scene.materials.items[scene.instances.items[1].material].color, red),
                0, 1e-6);
    scene_free(&scene);
}

TEST(curas_support_blockers_are_not_drawn) {
    Scene scene = load_scene(write_3mf(MODEL(
        OBJECT(1, "<metadatagroup><metadata "
                  "name='cura:infill_mesh'>False</metadata></metadatagroup>" MESH(FACET("")))
            OBJECT(2,
                   "<metadatagroup><metadata "
                   "name='cura:anti_overhang_mesh'>True</metadata></metadatagroup>" MESH(FACET("")))
                OBJECT(3, MESH(FACET("")) "<cura:settings><cura:setting "
                                          "key='cutting_mesh'>True</cura:setting></cura:settings>"),
        ITEM(1) ITEM(2) ITEM(3))));
    assert_int_equal(scene_triangle_count(&scene), 1);
    scene_free(&scene);
}

// The colours are those near the three corners. A code is read from its end.
TEST(paint_divides_a_triangle_among_filaments) {
    const Vec3 white = vec3_all(1);
    const struct {
        const char *attribute;
        Vec3 colors[3];
    } cases[] = {{"paint_color='1C'", {white, white, white}},
                 {"paint_color='80C1C03'", {green, blue, white}},
                 {"slic3rpe:mmu_segmentation='0C85'", {green, green, blue}},
                 {"paint_color='0C842'", {blue, green, red}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = load_scene(write_3mf(
            format_text(ONE_OBJECT("", FACET("%s")) "|||" BAMBU_FILAMENTS, cases[i].attribute)));
        assert_near(total_area(&scene), 8, 1e-9);
        assert_color(&scene, 0.1, 0.1, cases[i].colors[0]);
        assert_color(&scene, 3.7, 0.01, cases[i].colors[1]);
        assert_color(&scene, 0.01, 3.7, cases[i].colors[2]);
        scene_free(&scene);
    }
}

TEST(a_broken_model_is_refused_with_its_place) {
    static const char *const cases[][2] = {
        {"<model>\n<resources></model>", "a.3mf: 3D/3dmodel.model:2: bad XML"},
        {ONE_OBJECT("", "\n\n<triangle v1='0' v2='1' v3='3'/>"),
         ":3: the triangle has the vertex 3"},
        {MODEL(OBJECT(1, "<vertex x='1,5'/>"), ""), "with a decimal point"},
        {MODEL("", ITEM(7)), "the object 7 is used, but not defined"},
        {MODEL("", "<item objectid='1' p:path='/gone.model'/>"), "/gone.model is missing"},
        {MODEL(OBJECT(1, COMPONENTS("<component objectid='1'/>")), ITEM(1)), "contains itself"},
        {MODEL(OBJECT(1, "<mesh><b:beamlattice/></mesh>"), ITEM(1)), "does not read 3MF's beam"},
        {ONE_OBJECT("", FACET("paint_color='43'")) "|||" BAMBU_FILAMENTS,
         "paint on a triangle is cut"},
        {"<!DOCTYPE model [<!ENTITY a 'aaaa'>]><model>&a;</model>", "such as entities"},
        {"", "holds no 3MF model"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal_of(write_3mf(cases[i][0])), cases[i][1]);
    Bytes cut = zip_3mf(span_of(ONE_OBJECT("", FACET(""))));
    cut.size /= 2;
    const char *path = write_zip(cut);
    assert_contains(refusal_of(path), "it is cut off");
}

static const char *write_chain(int length, int branches) {
    static char text[100000];
    text[0] = '\0';
    for (int id = 1; id <= length; id++) {
        text_append(text, sizeof text, "<object id='%d'>", id + 1);
        for (int i = 0; i < branches; i++)
            text_append(text, sizeof text, "<component objectid='%d'/>", id);
        text_append(text, sizeof text, "</object>");
    }
    return write_3mf(format_text(MODEL(OBJECT(1, MESH(FACET(""))) "%s", "<item objectid='%d'/>"),
                                 text, length + 1));
}

TEST(a_small_package_cannot_ask_for_much) {
    assert_contains(refusal_of(write_chain(80, 2)), "limit of 20000000 instances");
    assert_contains(refusal_of(write_chain(1000, 1)), "nested deeper");
    ZipEntry entry = {"3D/3dmodel.model", span_of(ONE_OBJECT("", FACET(""))), 1 << 30};
    assert_contains(refusal_of(write_zip(zip_entries(&entry, 1))), "200 times its size");
    entry.stated_size = 10;
    assert_contains(refusal_of(write_zip(zip_entries(&entry, 1))), "it is cut off");
}

TEST_MAIN(RUN(components_come_from_other_parts_and_share_their_mesh),
          RUN(each_kind_of_property_gives_its_colour),
          RUN(a_base_material_may_be_clear_and_metallic),
          RUN(what_is_lacking_is_named_and_the_rest_is_drawn),
          RUN(a_bambu_project_has_filaments_and_modifiers),
          RUN(a_prusa_project_has_its_volumes_in_one_mesh),
          RUN(curas_support_blockers_are_not_drawn), RUN(paint_divides_a_triangle_among_filaments),
          RUN(a_broken_model_is_refused_with_its_place), RUN(a_small_package_cannot_ask_for_much))
