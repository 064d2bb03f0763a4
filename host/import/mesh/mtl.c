// OBJ's material libraries, with the common extensions for physically based materials.
#include "import/mesh/mtl.h"

#include "import/mesh/mtl_entry.h"
#include "import/mesh/obj_words.h"

typedef struct {
    Model *model;
    TextFile file;
    MaterialNames *by_name;
    size_t first_kept, first_own; // among the materials
    MtlEntry entry;
    bool has_entry, is_from_blender;
} Mtl;

bool mtl_find(const MaterialNames *names, Span name, uint32_t *index) {
    return name_table_find(&names->exact, name, index) ||
           name_table_find(&names->without_comment, span_trim(obj_without_comment(name)), index);
}

static bool claim_name(const Mtl *mtl, NameTable *table, Span name, uint32_t index) {
    uint32_t other = 0;
    const bool is_taken =
        name_table_find(table, name, &other) && other >= mtl->first_kept && other < mtl->first_own;
    return is_taken || name_table_set(table, name, index, mtl->model->error);
}

static bool end_entry(const Mtl *mtl) {
    const Span name = span_of(mtl->entry.name);
    uint32_t index = 0;
    return !mtl->has_entry || (mtl_entry_add_to_scene(&mtl->entry, mtl->model, &index) &&
                               claim_name(mtl, &mtl->by_name->exact, name, index) &&
                               claim_name(mtl, &mtl->by_name->without_comment,
                                          span_trim(obj_without_comment(name)), index));
}

// Takes up to three numbers from `rest`, as long as a name is left after them.
static void take_numbers(Span *rest, double *numbers, size_t most) {
    for (size_t i = 0; i < most; i++) {
        Span after = *rest;
        double number = 0;
        if (!span_to_double(span_next_word(&after), &number) || span_trim(after).length == 0)
            return;
        numbers[i] = number;
        *rest = after;
    }
}

// Options come first, and the rest of the line is the file's name, spaces and all. Returns that.
static Span read_map_options(Span rest, Span line, Texture *texture) {
    double scale[3] = {1, 1, 1};
    double offset[3] = {0};
    double ignored[3];
    while (span_starts_with(span_trim(rest), "-")) {
        Span after = rest;
        const Span option = span_next_word(&after);
        if (span_trim(after).length == 0)
            break;
        rest = after;
        if (span_is(option, "-s") || span_is(option, "-o") || span_is(option, "-t") ||
            span_is(option, "-mm")) {
            double *others = span_is(option, "-o") ? offset : ignored;
            take_numbers(&rest, span_is(option, "-s") ? scale : others, 3);
        } else if (span_is(option, "-bm")) {
            take_numbers(&rest, &texture->strength, 1);
        } else if (span_is(span_next_word(&rest), "on") && span_is(option, "-clamp")) {
            texture->wrap[0] = texture->wrap[1] = TEXTURE_CLAMPS;
        }
    }
    // OBJ's v runs upward.
    texture->transform[0][0] = scale[0];
    texture->transform[0][2] = offset[0];
    texture->transform[1][1] = scale[1];
    texture->transform[1][2] = 1 - scale[1] - offset[1];
    return obj_file_name(span_trim(rest), line);
}

static bool read_map(Mtl *mtl, int map, bool may_be_heights, Span rest, Span line) {
    static const uint32_t roles[MAP_COUNT] = {ROLE_COLOR,    ROLE_EMISSION, ROLE_ROUGHNESS,
                                              ROLE_METALLIC, ROLE_NORMAL,   ROLE_OPACITY};
    Texture texture = texture_of(0, roles[map]);
    texture.may_be_heights = may_be_heights;
    rest = read_map_options(rest, line, &texture);
    mtl->entry.has_map[map] = rest.length > 0;
    const bool ok = rest.length == 0 ||
                    model_bitmap_from_file(mtl->model, mtl->file.path, rest, &texture.bitmap);
    mtl->entry.maps[map] = texture;
    return ok;
}

static bool read_values(Mtl *mtl, Span keyword, Span rest) {
    MtlEntry *entry = &mtl->entry;
    const struct {
        const char *keyword;
        Vec3 *color;
        double *number;
    } fields[] = {{"Ka", &entry->ka},         {"Kd", &entry->kd},
                  {"Ks", &entry->ks},         {"Ke", &entry->ke},
                  {"Tf", &entry->tf},         {"Ns", NULL, &entry->ns},
                  {"Ni", NULL, &entry->ni},   {"d", NULL, &entry->d},
                  {"Tr", NULL, &entry->tr},   {"Pr", NULL, &entry->pr},
                  {"Pm", NULL, &entry->pm},   {"Pc", NULL, &entry->pc},
                  {"Pcr", NULL, &entry->pcr}, {"illum", NULL, &entry->illum}};
    if (span_starts_with(rest, "spectral") || span_starts_with(rest, "xyz") ||
        (span_is(keyword, "Ka") && !entry->is_from_blender))
        return true;
    if (span_starts_with(rest, "-halo"))
        span_next_word(&rest);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        double v[3];
        size_t count = 0;
        if (!span_is(keyword, fields[i].keyword))
            continue;
        if (!obj_numbers(&mtl->file, rest, (NumberCounts){1, 3, .finite = 3}, v, &count,
                         mtl->model->error))
            return false;
        if (fields[i].color)
            *fields[i].color = count == 3 ? vec3(v[0], v[1], v[2]) : vec3_all(v[0]);
        else
            *fields[i].number = v[0];
    }
    return true;
}

static bool read_line(Mtl *mtl, Span line) {
    static const char *const maps[MAP_COUNT] = {"map_Kd", "map_Ke", "map_Pr",
                                                "map_Pm", "norm",   "map_d"};
    static const char *const blender_maps[MAP_COUNT] = {
        [MAP_PR] = "map_Ns", [MAP_PM] = "refl map_refl"};
    mtl->is_from_blender |= span_starts_with(span_trim(line), "# Blender");
    Span rest = line;
    const Span keyword = obj_keyword(&rest);
    Model *model = mtl->model;
    if ((span_starts_with(keyword, "map_") ||
         span_is_among(keyword, "bump norm disp decal refl")) &&
        !asset_note(&model->assets, mtl->file.path, read_map_options(rest, line, &(Texture){0}),
                    model->error))
        return false;
    if (model->scene->wants_only_names)
        return true;
    if (span_is(keyword, "newmtl")) {
        const bool ok = end_entry(mtl);
        mtl->has_entry = true;
        mtl->entry = mtl_entry_empty();
        mtl->entry.is_from_blender = mtl->is_from_blender;
        const Span name = obj_name(rest, line);
        text_append(mtl->entry.name, sizeof mtl->entry.name, "%.*s", (int)name.length, name.start);
        return ok;
    }
    for (int map = 0; map < MAP_COUNT; map++) {
        if (span_is(keyword, maps[map]) || (mtl->is_from_blender && blender_maps[map] &&
                                            span_is_among(keyword, blender_maps[map])))
            return read_map(mtl, map, false, rest, line);
    }
    // Blender and others write normal maps under these names.
    if (span_is(keyword, "bump") || span_is(keyword, "map_bump"))
        return mtl->entry.has_map[MAP_NORM] || read_map(mtl, MAP_NORM, true, rest, line);
    return read_values(mtl, keyword, rest);
}

bool read_mtl(Model *model, const char *path, size_t first_kept, MaterialNames *by_name,
              uint64_t *line_count) {
    Mtl mtl = {model, .by_name = by_name, first_kept, model->scene->materials.count};
    bool ok = text_file_open(&mtl.file, path, model->error);
    Span line;
    while (ok && text_file_line(&mtl.file, &line, model->error))
        ok = read_line(&mtl, line);
    ok = ok && !mtl.file.failed && end_entry(&mtl);
    *line_count += mtl.file.line_number + 1;
    text_file_close(&mtl.file);
    return ok;
}
