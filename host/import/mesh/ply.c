// PLY meshes: faces, strips and edges, with normals, colours and textures.
#include "import/common/ply_file.h"
#include "import/common/polygons.h"

#include <stdlib.h>

typedef struct {
    Model *model;
    PlyFile file;
    PlyItem item;
    Polygons polygons;
    size_t vertex_uvs, vertex_colors; // the rest are those of faces
    ARRAY(uint32_t) materials;        // of the textures; NO_INDEX until one is used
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
    ply->vertex_colors = polygons->colors.count *= is_painted;
    ply->vertex_uvs = polygons->uvs.count;
    return true;
}

typedef struct {
    int indices, uvs, texture;
    Columns ends;       // of an edge
    Columns color;      // a face's is used where the vertices have none
    uint32_t own_color; // of the item that was read last, or NO_INDEX
} FaceColumns;

static bool add_corner(Ply *ply, double number, const FaceColumns *columns) {
    Polygons *polygons = &ply->polygons;
    if (!(number >= 0 && number < (double)polygons->positions.count))
        return FAIL_IN_PLY(&ply->file, "%s uses vertex %.0f, and %zu come before it",
                           columns->ends.count ? "an edge" : "a face", number,
                           polygons->positions.count);
    const uint32_t v = (uint32_t)number;
    const Corner corner = {
        v, v < ply->vertex_uvs ? v : NO_INDEX, v < polygons->normals.count ? v : NO_INDEX,
        columns->own_color == NO_INDEX && v < ply->vertex_colors ? v : columns->own_color};
    return ARRAY_PUSH(&polygons->face, corner, ply->model->error);
}

static const double *list_of(const PlyItem *item, int property) {
    return item->lists.items + item->list_starts[property];
}

static bool add_face(Ply *ply, const FaceColumns *columns) {
    const PlyItem *item = &ply->item;
    Polygons *polygons = &ply->polygons;
    const size_t count = (size_t)item->values[columns->indices];
    if (count > MAX_POLYGON_CORNERS)
        return FAIL_IN_PLY(&ply->file, "a face has more than the limit of %d vertices",
                           MAX_POLYGON_CORNERS);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_corner(ply, list_of(item, columns->indices)[i], columns);
        if (ok && columns->uvs >= 0 && (size_t)item->values[columns->uvs] == 2 * count) {
            const double *uv = list_of(item, columns->uvs) + 2 * i;
            polygons->face.items[i].uv = (uint32_t)polygons->uvs.count;
            ok = ARRAY_PUSH(&polygons->uvs, ((Floats){{(float)uv[0], (float)(1 - uv[1])}}),
                            ply->model->error);
        }
    }
    return ok && polygons_end_face(polygons, ply->file.path, ply->model->error);
}

// -1 starts a new strip. Every other triangle of one runs clockwise.
static bool add_strips(Ply *ply, const FaceColumns *columns) {
    bool ok = true;
    for (size_t i = 0, length = 0; ok && i < (size_t)ply->item.values[columns->indices]; i++) {
        const double *last = list_of(&ply->item, columns->indices) + i;
        length = *last == -1 ? 0 : length + 1;
        if (length < 3 || last[0] == last[-1] || last[0] == last[-2] || last[-1] == last[-2])
            continue;
        ok = add_corner(ply, last[length % 2 ? -2 : -1], columns) &&
             add_corner(ply, last[length % 2 ? -1 : -2], columns) &&
             add_corner(ply, *last, columns) &&
             polygons_end_face(&ply->polygons, ply->file.path, ply->model->error);
    }
    return ok;
}

static bool add_edge(Ply *ply, const FaceColumns *columns) {
    return add_corner(ply, ply->item.values[columns->ends.properties[0]], columns) &&
           add_corner(ply, ply->item.values[columns->ends.properties[1]], columns) &&
           polygons_end_stroke(&ply->polygons, PRIMITIVE_LINE, ply->model->error);
}

// A number that no TextureFile has means none.
static bool use_texture(Ply *ply, double number) {
    ply->polygons.material = NO_INDEX;
    if (!(number >= 0 && number < (double)ply->materials.count))
        return true;
    const Span name = ply->file.textures.items[(size_t)number];
    uint32_t *known = &ply->materials.items[(size_t)number];
    if (*known == NO_INDEX && name.length > 0) {
        Material material = material_from_phong((Phong){vec3_all(1), vec3_all(0.2), 10});
        Texture texture = texture_of(0, ROLE_COLOR);
        if (!model_bitmap_from_file(ply->model, ply->file.path, name, &texture.bitmap) ||
            !model_add_texture(ply->model, &material, texture) ||
            !scene_add_material(ply->model->scene, material, known, ply->model->error))
            return false;
    }
    ply->polygons.material = *known;
    return true;
}

static bool style_item(Ply *ply, const PlyElement *element, FaceColumns *columns) {
    Polygons *polygons = &ply->polygons;
    const bool has_color = columns->color.count && (!ply->vertex_colors || columns->ends.count);
    columns->own_color = has_color ? (uint32_t)polygons->colors.count : NO_INDEX;
    return use_texture(ply, columns->texture >= 0 ? ply->item.values[columns->texture] : 0) &&
           (!has_color ||
            ARRAY_PUSH(&polygons->colors, color_values(element, &ply->item, columns->color),
                       ply->model->error));
}

static int find_list(const PlyElement *element, const char *names) {
    const int index = ply_find(element, names);
    return index >= 0 && element->properties.items[index].count_type.size ? index : -1;
}

static bool read_element(Ply *ply, const PlyElement *element) {
    if (span_is(element->name, "vertex"))
        return read_vertices(ply, element);
    FaceColumns columns = {find_list(element, "vertex_indices vertex_index"),
                           find_list(element, "texcoord"), ply_find(element, "texnumber"),
                           .color = COLOR_COLUMNS(element)};
    bool (*add)(Ply *, const FaceColumns *) = span_is(element->name, "face")        ? add_face
                                              : span_is(element->name, "tristrips") ? add_strips
                                                                                    : NULL;
    if (add && element->count > 0 && columns.indices < 0)
        return FAIL(ply->model->error, ERROR_INPUT, "%s: the faces need the list vertex_indices",
                    ply->file.path);
    if (span_is(element->name, "edge")) {
        columns.ends = COLUMNS(element, "vertex1 vertex_1 v1", "vertex2 vertex_2 v2");
        add = columns.ends.count ? add_edge : NULL;
    }
    for (uint64_t i = 0; i < element->count; i++) {
        if (!ply_read_item(&ply->file, element, &ply->item) ||
            (add && !(style_item(ply, element, &columns) && add(ply, &columns))))
            return false;
    }
    return true;
}

// With no faces it is a cloud that has some lines in it.
static bool read_mesh(Ply *ply) {
    bool ok = true;
    for (size_t i = 0; ok && i < ply->file.elements.count; i++)
        ok = read_element(ply, &ply->file.elements.items[i]);
    bool has_faces = false;
    for (size_t i = 0; i < ply->polygons.runs.count; i++)
        has_faces |= ply->polygons.runs.items[i].primitive == PRIMITIVE_TRIANGLE;
    return ok && (has_faces ||
                  polygons_add_loose_points(&ply->polygons, ply->vertex_colors, ply->model->error));
}

bool read_ply(Model *model) {
    Ply ply = {model, .polygons = polygons_empty()};
    const bool is_open = ply_open(&ply.file, model->path, model->error);
    bool ok = true;
    for (size_t i = 0; ok && i < ply.file.textures.count; i++)
        ok = asset_note(&model->assets, model->path, ply.file.textures.items[i], model->error) &&
             ARRAY_PUSH(&ply.materials, NO_INDEX, model->error);
    ok = ok && is_open && (model->scene->wants_only_names || read_mesh(&ply));
    ply_close(&ply.file);
    ok = ok && (model->scene->wants_only_names || polygons_add_to_scene(&ply.polygons, model));
    polygons_free(&ply.polygons);
    free(ply.item.lists.items);
    free(ply.materials.items);
    return ok;
}
