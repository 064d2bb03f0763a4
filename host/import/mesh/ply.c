// PLY meshes, with normals, colours on vertices or faces, and one texture.
#include "import/common/ply_file.h"
#include "import/common/polygons.h"

#include <stdlib.h>

typedef struct {
    Model *model;
    PlyFile file;
    PlyItem item;
    Polygons polygons;
} Ply;

typedef struct {
    int properties[4];
    size_t count; // 0 unless all are there
} Columns;

static Columns find_columns(const PlyElement *element, const char *const *names) {
    Columns columns = {0};
    for (; names[columns.count]; columns.count++) {
        columns.properties[columns.count] = ply_find(element, names[columns.count]);
        if (columns.properties[columns.count] < 0)
            return (Columns){0};
    }
    return columns;
}

#define COLUMNS(element, ...) find_columns(element, (const char *const[]){__VA_ARGS__, NULL})
#define COLOR_COLUMNS(element)                                                                     \
    COLUMNS(element, "red r diffuse_red", "green g diffuse_green", "blue b diffuse_blue")

static Floats column_values(const PlyItem *item, Columns columns) {
    Floats floats = {{0}};
    for (size_t i = 0; i < columns.count; i++)
        floats.values[i] = (float)item->values[columns.properties[i]];
    return floats;
}

// They are sRGB: whole numbers up to their type's largest, or real ones up to 1.
static Floats color_values(const PlyElement *element, const PlyItem *item, Columns columns) {
    Floats color = column_values(item, columns);
    const PlyType type = element->properties.items[columns.properties[0]].type;
    const float whole = type.size == 2 ? 65535 : 255;
    for (size_t i = 0; i < 3; i++)
        color.values[i] = srgb_to_linear(color.values[i] / (type.is_real ? 1 : whole));
    color.values[3] = 1;
    return color;
}

static bool read_vertices(Ply *ply, const PlyElement *element) {
    const Columns position = COLUMNS(element, "x", "y", "z");
    const Columns normal = COLUMNS(element, "nx", "ny", "nz");
    const Columns uv = COLUMNS(element, "s u texture_u texture_s", "t v texture_v texture_t");
    const Columns color = COLOR_COLUMNS(element);
    Polygons *polygons = &ply->polygons;
    Error *error = ply->model->error;
    if (!position.count)
        return FAIL(error, ERROR_INPUT, "%s: the vertices need the properties x, y and z",
                    ply->file.path);
    for (uint64_t i = 0; i < element->count; i++) {
        if (!ply_read_item(&ply->file, element, &ply->item))
            return false;
        const double *values = ply->item.values;
        const Vec3 point = vec3(values[position.properties[0]], values[position.properties[1]],
                                values[position.properties[2]]);
        if (!(vec3_length(point) <= MAX_COORDINATE))
            return FAIL_IN_PLY(&ply->file, "the position is not a number, or beyond %g",
                               MAX_COORDINATE);
        Floats place = column_values(&ply->item, uv);
        place.values[1] = 1 - place.values[1];
        if (!ARRAY_PUSH(&polygons->positions, point, error) ||
            (uv.count && !ARRAY_PUSH(&polygons->uvs, place, error)) ||
            (normal.count &&
             !ARRAY_PUSH(&polygons->normals, column_values(&ply->item, normal), error)) ||
            (color.count &&
             !ARRAY_PUSH(&polygons->colors, color_values(element, &ply->item, color), error)))
            return false;
    }
    // Editors write white for vertices that were never painted.
    bool is_painted = false;
    for (size_t i = 0; i < 3 * polygons->colors.count; i++)
        is_painted |= polygons->colors.items[i / 3].values[i % 3] < 1;
    polygons->colors.count *= is_painted;
    return true;
}

typedef struct {
    int indices, uvs;
    Columns color; // used where the vertices have none
    size_t vertex_uvs, vertex_colors;
} FaceColumns;

static bool add_face(Ply *ply, const PlyElement *element, const FaceColumns *columns) {
    const PlyItem *item = &ply->item;
    Polygons *polygons = &ply->polygons;
    Error *error = ply->model->error;
    const size_t count = (size_t)item->values[columns->indices];
    if (count > MAX_POLYGON_CORNERS)
        return FAIL_IN_PLY(&ply->file, "a face has more than the limit of %d vertices",
                           MAX_POLYGON_CORNERS);
    const bool has_color = columns->color.count && !columns->vertex_colors;
    const uint32_t face_color = has_color ? (uint32_t)polygons->colors.count : NO_INDEX;
    bool ok = !has_color ||
              ARRAY_PUSH(&polygons->colors, color_values(element, item, columns->color), error);
    for (size_t i = 0; ok && i < count; i++) {
        const double number = item->lists.items[item->list_starts[columns->indices] + i];
        if (!(number >= 0 && number < (double)polygons->positions.count))
            return FAIL_IN_PLY(&ply->file, "a face uses vertex %.0f, and %zu come before it",
                               number, polygons->positions.count);
        const uint32_t v = (uint32_t)number;
        Corner corner = {v, v < columns->vertex_uvs ? v : NO_INDEX,
                         v < polygons->normals.count ? v : NO_INDEX,
                         v < columns->vertex_colors ? v : face_color};
        if (columns->uvs >= 0 && (size_t)item->values[columns->uvs] == 2 * count) {
            const double *uv = item->lists.items + item->list_starts[columns->uvs] + 2 * i;
            corner.uv = (uint32_t)polygons->uvs.count;
            ok = ARRAY_PUSH(&polygons->uvs, ((Floats){{(float)uv[0], (float)(1 - uv[1])}}), error);
        }
        ok = ok && ARRAY_PUSH(&polygons->face, corner, error);
    }
    return ok && polygons_end_face(polygons, ply->file.path, error);
}

static int find_list(const PlyElement *element, const char *names) {
    const int index = ply_find(element, names);
    return index >= 0 && element->properties.items[index].count_type.size ? index : -1;
}

static bool read_element(Ply *ply, const PlyElement *element) {
    if (span_is(element->name, "vertex"))
        return read_vertices(ply, element);
    const bool is_face = span_is(element->name, "face") && element->count > 0;
    const FaceColumns columns = {find_list(element, "vertex_indices vertex_index"),
                                 find_list(element, "texcoord"), COLOR_COLUMNS(element),
                                 ply->polygons.uvs.count, ply->polygons.colors.count};
    if (is_face && columns.indices < 0)
        return FAIL(ply->model->error, ERROR_INPUT, "%s: the faces need the list vertex_indices",
                    ply->file.path);
    for (uint64_t i = 0; i < element->count; i++) {
        if (!ply_read_item(&ply->file, element, &ply->item) ||
            (is_face && !add_face(ply, element, &columns)))
            return false;
    }
    return true;
}

static bool use_texture(Ply *ply) {
    Material material = material_from_phong((Phong){vec3_all(1), vec3_all(0.2), 10});
    Texture texture = texture_of(0, ROLE_COLOR);
    return model_bitmap_from_file(ply->model, ply->file.path, ply->file.textures.items[0],
                                  &texture.bitmap) &&
           model_add_texture(ply->model, &material, texture) &&
           scene_add_material(ply->model->scene, material, &ply->polygons.material,
                              ply->model->error);
}

static bool read_mesh(Ply *ply) {
    bool ok = ply->file.textures.count == 0 || ply->file.textures.items[0].length == 0 ||
              use_texture(ply);
    for (size_t i = 0; ok && i < ply->file.elements.count; i++)
        ok = read_element(ply, &ply->file.elements.items[i]);
    return ok;
}

bool read_ply(Model *model) {
    Ply ply = {model, .polygons = polygons_empty()};
    const bool is_open = ply_open(&ply.file, model->path, model->error);
    bool ok = true;
    for (size_t i = 0; ok && i < ply.file.textures.count; i++)
        ok = asset_note(&model->assets, model->path, ply.file.textures.items[i], model->error);
    ok = ok && is_open && (model->scene->wants_only_names || read_mesh(&ply));
    ply_close(&ply.file);
    ok = ok && (model->scene->wants_only_names || polygons_add_to_scene(&ply.polygons, model));
    polygons_free(&ply.polygons);
    free(ply.item.lists.items);
    return ok;
}
