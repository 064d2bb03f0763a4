// Wavefront OBJ: polygons, lines, points and groups.
#include "import/mesh/obj_materials.h"
#include "import/mesh/obj_words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Model *model;
    TextFile file;
    Polygons polygons;
    ObjMaterials materials;
    NameTable parts;
    char part[256];
    bool part_is_new, has_free_form;
    bool lacks[3];      // what some corner names
    uint32_t smoothing; // as a corner's normal
} Obj;

static const char *const index_names[] = {"vertex", "texture vertex", "normal"};

// A common extension puts an sRGB colour after the position, from 0 to 1 or to 255. One that is not
// a number repeats the one before it, which is most often a neighbour.
static bool add_color(Polygons *polygons, const double srgb[3], Error *error) {
    const size_t known = polygons->colors.count;
    Floats color = known ? polygons->colors.items[known - 1] : (Floats){{0.5F, 0.5F, 0.5F, 1}};
    const double full = larger(srgb[0], larger(srgb[1], srgb[2])) > 1.5 ? 255 : 1;
    for (int i = 0; i < 3 && !isnan(srgb[0] + srgb[1] + srgb[2]); i++)
        color.values[i] = srgb_to_linear((float)(srgb[i] / full));
    while (polygons->colors.count + 1 < polygons->positions.count) {
        if (!ARRAY_PUSH(&polygons->colors, ((Floats){{1, 1, 1, 1}}), error))
            return false;
    }
    return ARRAY_PUSH(&polygons->colors, color, error);
}

static bool read_position(Obj *obj, Span rest) {
    Error *error = obj->model->error;
    double v[6];
    size_t count = 0;
    return obj_numbers(&obj->file, rest, (NumberCounts){3, 6, .finite = 3}, v, &count, error) &&
           ARRAY_PUSH(&obj->polygons.positions, vec3(v[0], v[1], v[2]), error) &&
           (count < 6 || add_color(&obj->polygons, v + 3, error));
}

static bool read_uv(Obj *obj, Span rest) {
    double v[2] = {0, 0};
    size_t count = 0;
    return obj_numbers(&obj->file, rest, (NumberCounts){1, 2}, v, &count, obj->model->error) &&
           ARRAY_PUSH(&obj->polygons.uvs, ((Floats){{(float)v[0], (float)(1 - v[1])}}),
                      obj->model->error);
}

// Exporters write "nan" for the normal of a face with no area, so a bad one counts as none.
static bool read_normal(Obj *obj, Span rest) {
    double v[3];
    size_t count = 0;
    Floats normal = {{0}};
    if (!obj_numbers(&obj->file, rest, (NumberCounts){3, 3}, v, &count, obj->model->error))
        return false;
    if (!isnan(v[0] + v[1] + v[2]))
        vec3_store(normal.values, vec3(v[0], v[1], v[2]));
    return ARRAY_PUSH(&obj->polygons.normals, normal, obj->model->error);
}

// Reads "v", "v/vt", "v//vn" or "v/vt/vn" from the start of `rest`. Indices count from 1, or back
// from the last with a minus. For "none", exporters also write 0, or index a list that is empty.
static bool read_corner(Obj *obj, Span *rest, uint32_t indices[3]) {
    const size_t defined[] = {obj->polygons.positions.count, obj->polygons.uvs.count,
                              obj->polygons.normals.count};
    const char *end = rest->start + rest->length;
    const char *c = rest->start;
    for (int i = 0; i < 3; i++) {
        const char *start = c;
        uint64_t number = 0;
        for (c += c < end && *c == '-'; c < end && is_digit(*c); c++)
            number = number * 10 + (uint64_t)(*c - '0');
        const bool is_last = c == end || is_space(*c);
        const bool is_valid = number - 1 < defined[i] && c - start < 12;
        const bool is_none = i > 0 && (number == 0 || defined[i] == 0);
        if ((!is_valid && !is_none) || (!is_last && (*c != '/' || i == 2))) {
            Span word = {start, (size_t)(end - start)};
            word = span_next_word(&word);
            return FAIL_AT_LINE(&obj->file, obj->model->error,
                                "the face has the %s \"%.*s\", and %zu are defined before it",
                                index_names[i], SPAN_ARGS(word), defined[i]);
        }
        if (is_valid)
            indices[i] = (uint32_t)(*start == '-' ? defined[i] - number : number - 1);
        obj->lacks[i] |= is_none && c > start;
        if (is_last)
            break;
        c++;
    }
    *rest = span_trim_start((Span){c, (size_t)(end - c)});
    return true;
}

static bool read_primitive(Obj *obj, Primitive primitive, Span rest) {
    Error *error = obj->model->error;
    Polygons *polygons = &obj->polygons;
    // Only groups that have something to show are counted as parts.
    if (obj->part_is_new && !name_table_find(&obj->parts, span_of(obj->part), &polygons->id)) {
        polygons->id = (uint32_t)name_table_count(&obj->parts) + 1;
        if (!name_table_set(&obj->parts, span_of(obj->part), polygons->id, error) ||
            !scene_name_object(obj->model->scene, polygons->id, obj->part, error))
            return false;
    }
    obj->part_is_new = false;
    while (rest.length > 0) {
        uint32_t indices[3] = {NO_INDEX, NO_INDEX, obj->smoothing};
        if (!read_corner(obj, &rest, indices))
            return false;
        Corner corner = {indices[0], indices[1], indices[2], NO_INDEX};
        if (corner.position < polygons->colors.count)
            corner.color = corner.position;
        if (!ARRAY_PUSH(&polygons->face, corner, error))
            return false;
    }
    if (primitive != PRIMITIVE_TRIANGLE)
        return polygons_end_stroke(polygons, primitive, error);
    if (polygons->face.count < 3 || polygons->face.count > MAX_POLYGON_CORNERS)
        return FAIL_AT_LINE(&obj->file, error, "a face needs 3 to %d vertices",
                            MAX_POLYGON_CORNERS);
    return polygons_end_face(polygons, obj->file.path, error);
}

static bool read_line(Obj *obj, Span line) {
    Span rest = line;
    const Span keyword = obj_keyword(&rest);
    uint64_t group = 0;
    if (obj->model->scene->wants_only_names && keyword.length <= 2)
        return true;
    if (span_is(keyword, "v"))
        return read_position(obj, rest);
    if (span_is(keyword, "f"))
        return read_primitive(obj, PRIMITIVE_TRIANGLE, rest);
    if (span_is(keyword, "vt"))
        return read_uv(obj, rest);
    if (span_is(keyword, "vn"))
        return read_normal(obj, rest);
    if (span_is(keyword, "l") || span_is(keyword, "p"))
        return read_primitive(obj, span_is(keyword, "l") ? PRIMITIVE_LINE : PRIMITIVE_POINT, rest);
    if (span_is(keyword, "mtllib"))
        return obj_read_libraries(&obj->materials, obj_file_name(rest, line));
    if (span_is_among(keyword, "maplib shadow_obj trace_obj call"))
        return asset_note(&obj->model->assets, obj->file.path, span_unquote(rest),
                          obj->model->error);
    if (span_is(keyword, "usemtl"))
        return obj_use_material(&obj->materials, obj_name(rest, line), &obj->polygons.material);
    obj->has_free_form |= span_is_among(keyword, "curv surf");
    if (span_is(keyword, "s")) {
        const bool is_on = span_is(rest, "on") || (span_to_count(rest, &group) && group > 0);
        obj->smoothing = is_on ? SMOOTHING_GROUP((uint32_t)group) : NO_INDEX;
    } else if (span_is(keyword, "o") || span_is(keyword, "g")) {
        const Span name = obj_name(rest, line);
        snprintf(obj->part, sizeof obj->part, "%.*s", (int)name.length, name.start);
        obj->part_is_new = true;
    } else if (keyword.length > 0 && !is_letter(keyword.start[0]) &&
               obj->polygons.positions.count > 0) {
        // It may be a damaged vertex, which would shift every later index.
        return FAIL_AT_LINE(&obj->file, obj->model->error, "\"%.*s\" is no OBJ keyword",
                            SPAN_ARGS(keyword));
    }
    return true;
}

// A line that ends in a backslash goes on in the next.
static bool read_lines(Obj *obj) {
    Error *error = obj->model->error;
    ARRAY(char) joined = {0};
    bool ok = true;
    Span line;
    while (ok && text_file_line(&obj->file, &line, error)) {
        line = span_trim(line);
        const bool goes_on =
            line.length > 0 && line.start[line.length - 1] == '\\' && line.start[0] != '#';
        if (goes_on || joined.count > 0) {
            for (size_t i = 0; ok && i < line.length - goes_on; i++)
                ok = ARRAY_PUSH(&joined, line.start[i], error);
            ok = ok && ARRAY_PUSH(&joined, ' ', error);
            line = (Span){joined.items, joined.count};
        }
        if (ok && !goes_on) {
            ok = read_line(obj, line);
            joined.count = 0;
        }
    }
    ok = ok && !obj->file.failed &&
         (joined.count == 0 || read_line(obj, (Span){joined.items, joined.count}));
    free(joined.items);
    return ok;
}

static bool add_to_scene(Obj *obj) {
    static const char free_form[] = "its free-form curves and surfaces (NURBS) are not read; "
                                    "export the model as polygons";
    Model *model = obj->model;
    Polygons *polygons = &obj->polygons;
    const bool is_cloud = polygons->corners.count == 0 && polygons->positions.count > 0;
    if (obj->has_free_form && is_cloud)
        return FAIL(model->error, ERROR_INPUT, "%s: %s", model->path, free_form);
    bool ok = !obj->has_free_form || model_warn(model, "%s", free_form);
    for (size_t i = 0; ok && i < COUNT_OF(obj->lacks); i++)
        ok = !obj->lacks[i] ||
             model_warn(model, "faces name a %s that the file lacks, and are drawn without it",
                        index_names[i]);
    if (ok && is_cloud)
        ok = model_warn(model, "it has no faces, so its vertices are drawn as points") &&
             polygons_add_loose_points(polygons, polygons->colors.count, model->error);
    return ok && obj_resolve_materials(&obj->materials, polygons) &&
           polygons_add_to_scene(polygons, model);
}

bool read_obj(Model *model) {
    Obj obj = {model, .polygons = polygons_empty(), .materials = {model, &obj.file},
               .part_is_new = true, .smoothing = NO_INDEX};
    const bool ok = text_file_open(&obj.file, model->path, model->error) && read_lines(&obj) &&
                    (model->scene->wants_only_names || add_to_scene(&obj));
    text_file_close(&obj.file);
    polygons_free(&obj.polygons);
    obj_materials_free(&obj.materials);
    name_table_free(&obj.parts);
    return ok;
}
