// Wavefront OBJ: polygons, groups and materials. Curves, lines and points are passed over.
#include "import/common/polygons.h"
#include "import/mesh/mtl.h"
#include "import/mesh/obj_words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Model *model;
    TextFile file;
    Polygons polygons;
    NameTable materials, material_slots, parts, libraries;
    char last_library[PATH_MAX];
    uint64_t repeated_lines; // of libraries
    char part[256];
    bool part_is_new;
    uint32_t smoothing; // as a corner's normal
} Obj;

static bool read_position(Obj *obj, Span rest) {
    Error *error = obj->model->error;
    Polygons *polygons = &obj->polygons;
    double v[6];
    size_t count = 0;
    if (!obj_numbers(&obj->file, rest, 3, 6, v, &count, error) ||
        !ARRAY_PUSH(&polygons->positions, vec3(v[0], v[1], v[2]), error))
        return false;
    // A common extension puts an sRGB colour after the position, from 0 to 1 or to 255.
    while (count == 6 && polygons->colors.count < polygons->positions.count) {
        Floats color = {{1, 1, 1, 1}};
        const double full = larger(v[3], larger(v[4], v[5])) > 1.5 ? 255 : 1;
        for (int i = 0; i < 3 && polygons->colors.count + 1 == polygons->positions.count; i++)
            color.values[i] = srgb_to_linear((float)(v[3 + i] / full));
        if (!ARRAY_PUSH(&polygons->colors, color, error))
            return false;
    }
    return true;
}

static bool read_uv(Obj *obj, Span rest) {
    double v[2] = {0, 0};
    size_t count = 0;
    return obj_numbers(&obj->file, rest, 1, 2, v, &count, obj->model->error) &&
           ARRAY_PUSH(&obj->polygons.uvs, ((Floats){{(float)v[0], (float)(1 - v[1])}}),
                      obj->model->error);
}

// Exporters write "nan" for the normal of a face with no area, so a bad one counts as none.
static bool read_normal(Obj *obj, Span rest) {
    double v[3];
    size_t count = 0;
    Floats normal = {{0}};
    if (obj_numbers(&obj->file, rest, 3, 3, v, &count, obj->model->error))
        vec3_store(normal.values, vec3(v[0], v[1], v[2]));
    else if (!span_after(rest, "nan").start && !span_after(rest, "#IND").start)
        return false;
    return ARRAY_PUSH(&obj->polygons.normals, normal, obj->model->error);
}

// Reads "v", "v/vt", "v//vn" or "v/vt/vn" from the start of `rest`. Indices count from 1, or back
// from the last with a minus.
static bool read_corner(const Obj *obj, Span *rest, uint32_t indices[3]) {
    static const char *const names[] = {"vertex", "texture vertex", "normal"};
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
        if ((!is_valid && (c > start || i == 0)) || (!is_last && (*c != '/' || i == 2))) {
            Span word = {start, (size_t)(end - start)};
            word = span_next_word(&word);
            return FAIL_AT_LINE(&obj->file, obj->model->error,
                                "the face has the %s \"%.*s\", and %zu are defined before it",
                                names[i], SPAN_ARGS(word), defined[i]);
        }
        if (is_valid)
            indices[i] = (uint32_t)(*start == '-' ? defined[i] - number : number - 1);
        if (is_last)
            break;
        c++;
    }
    *rest = span_trim_start((Span){c, (size_t)(end - c)});
    return true;
}

static bool read_face(Obj *obj, Span rest) {
    Error *error = obj->model->error;
    Polygons *polygons = &obj->polygons;
    // Only groups that have faces are counted as parts.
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
        if (polygons->face.count == MAX_POLYGON_CORNERS)
            return FAIL_AT_LINE(&obj->file, error, "a face needs 3 to %d vertices",
                                MAX_POLYGON_CORNERS);
        if (corner.position < polygons->colors.count)
            corner.color = corner.position;
        if (!ARRAY_PUSH(&polygons->face, corner, error))
            return false;
    }
    if (polygons->face.count < 3)
        return FAIL_AT_LINE(&obj->file, error, "a face needs 3 to %d vertices",
                            MAX_POLYGON_CORNERS);
    return polygons_end_face(polygons, obj->file.path, error);
}

// Joined files name a library again to bring its names back, and some exporters do for each object.
static bool read_library(Obj *obj, const char *path, size_t first_material) {
    enum { CHEAP_LINES = 100000, MOST_LINES = 500000 };
    Model *model = obj->model;
    const bool is_repeat = name_table_find(&obj->libraries, span_of(path), &(uint32_t){0});
    if (obj->repeated_lines > CHEAP_LINES && strcmp(path, obj->last_library) == 0)
        return true;
    if (obj->repeated_lines > MOST_LINES)
        return FAIL_AT_LINE(
            &obj->file, model->error,
            "libraries are named again and again, past the limit of %d lines in all", MOST_LINES);
    snprintf(obj->last_library, sizeof obj->last_library, "%s", path);
    return name_table_set(&obj->libraries, span_of(path), 0, model->error) &&
           read_mtl(model, path, first_material, &obj->materials,
                    is_repeat ? &obj->repeated_lines : &(uint64_t){0});
}

// The line is one name with spaces in it, or several names.
static bool read_libraries(Obj *obj, Span rest) {
    Model *model = obj->model;
    const size_t first_material = model->scene->materials.count;
    char path[PATH_MAX];
    Error cause;
    Error word_cause;
    if (asset_find(&model->assets, model->path, span_unquote(rest), path, &cause))
        return read_library(obj, path, first_material);
    bool found_all = true;
    while (rest.length > 0 && cause.kind != ERROR_MEMORY) {
        const bool is_found =
            asset_find(&model->assets, model->path, span_next_word(&rest), path, &word_cause);
        if (is_found && !read_library(obj, path, first_material))
            return false;
        found_all &= is_found;
        cause.kind = !is_found && word_cause.kind == ERROR_MEMORY ? ERROR_MEMORY : cause.kind;
    }
    if (cause.kind == ERROR_MEMORY)
        return FAIL_NO_MEMORY(model->error);
    return found_all || model_warn(model, "materials are left out: %s", cause.message);
}

// A library may come after the faces, so until the end a material is a number for its name.
static bool use_material(Obj *obj, Span name) {
    uint32_t *slot = &obj->polygons.material;
    *slot = (uint32_t)name_table_count(&obj->material_slots);
    return name_table_find(&obj->material_slots, name, slot) ||
           name_table_set(&obj->material_slots, name, *slot, obj->model->error);
}

static bool resolve_materials(Obj *obj) {
    const NameTable *slots = &obj->material_slots;
    uint32_t *materials = calloc(name_table_count(slots) + 1, sizeof *materials);
    bool ok = materials || FAIL_NO_MEMORY(obj->model->error);
    const char *name = NULL;
    for (size_t slot = 0; ok && slot < name_table_count(slots); slot++) {
        name = name_table_next(slots, name);
        materials[slot] = NO_INDEX;
        if (!name_table_find(&obj->materials, span_of(name), &materials[slot]) &&
            name_table_count(&obj->materials) > 0)
            ok = model_warn(obj->model, "no library has the material \"%.60s\"", name);
    }
    for (size_t i = 0; ok && i < obj->polygons.runs.count; i++) {
        uint32_t *material = &obj->polygons.runs.items[i].material;
        *material = *material == NO_INDEX ? NO_INDEX : materials[*material];
    }
    free(materials);
    return ok;
}

static bool read_line(Obj *obj, Span rest) {
    const Span keyword = obj_keyword(&rest);
    uint64_t group = 0;
    if (obj->model->scene->wants_only_names && keyword.length <= 2)
        return true;
    if (span_is(keyword, "v"))
        return read_position(obj, rest);
    if (span_is(keyword, "f"))
        return read_face(obj, rest);
    if (span_is(keyword, "vt"))
        return read_uv(obj, rest);
    if (span_is(keyword, "vn"))
        return read_normal(obj, rest);
    if (span_is(keyword, "mtllib"))
        return read_libraries(obj, rest);
    if (span_is_among(keyword, "maplib shadow_obj trace_obj call"))
        return asset_note(&obj->model->assets, obj->file.path, span_unquote(rest),
                          obj->model->error);
    if (span_is(keyword, "usemtl"))
        return use_material(obj, rest);
    if (span_is(keyword, "s")) {
        const bool is_on = span_is(rest, "on") || (span_to_count(rest, &group) && group > 0);
        obj->smoothing = is_on ? SMOOTHING_GROUP((uint32_t)group) : NO_INDEX;
    } else if (span_is(keyword, "o") || span_is(keyword, "g")) {
        snprintf(obj->part, sizeof obj->part, "%.*s", (int)rest.length, rest.start);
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

bool read_obj(Model *model) {
    Obj obj = {model, .polygons = polygons_empty(), .part_is_new = true, .smoothing = NO_INDEX};
    const bool ok = text_file_open(&obj.file, model->path, model->error) && read_lines(&obj) &&
                    (model->scene->wants_only_names ||
                     (resolve_materials(&obj) && polygons_add_to_scene(&obj.polygons, model)));
    text_file_close(&obj.file);
    polygons_free(&obj.polygons);
    name_table_free(&obj.materials);
    name_table_free(&obj.material_slots);
    name_table_free(&obj.parts);
    name_table_free(&obj.libraries);
    return ok;
}
