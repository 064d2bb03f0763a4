// OBJ's material libraries, with the common extensions for physically based materials.
#include "import/mesh/mtl.h"

#include "import/mesh/obj_words.h"

enum { MAP_KD, MAP_KE, MAP_PR, MAP_PM, MAP_NORM, MAP_D, MAP_COUNT };

// NaN where the file says nothing.
typedef struct {
    char name[256];
    Vec3 kd, ks, ke, tf;
    double ns, ni, d, tr, illum, pr, pm, pc, pcr;
    Texture maps[MAP_COUNT];
    bool has_map[MAP_COUNT];
} Entry;

typedef struct {
    Model *model;
    TextFile file;
    NameTable *by_name;
    size_t first_kept, first_own; // among the materials
    Entry entry;
    bool has_entry;
} Mtl;

static double share(double value) {
    return smaller(larger(value, 0), 1);
}

static void apply_transparency(const Entry *entry, Material *material) {
    // Exporters disagree on what Tr means, so d wins, and Tr alone may not hide a material.
    material->opacity = share(value_or(entry->d, entry->tr < 1 ? 1 - entry->tr : 1));
    if (entry->illum == 7 || (entry->illum == 6 && entry->ni > 1)) {
        material->color = is_set(entry->tf.x) && vec3_magnitude(entry->tf) > 0.2
                              ? vec3_min(entry->tf, vec3_all(1))
                              : vec3_all(1);
        material->metallic = 0;
        material->specular = material->transmission = material->thickness = material->opacity = 1;
        material->ior = entry->ni > 1 ? smaller(entry->ni, 10) : material->ior;
    }
}

static bool end_entry(Mtl *mtl) {
    if (!mtl->has_entry)
        return true;
    const Entry *entry = &mtl->entry;
    const bool is_mirror = entry->illum == 5 && vec3_magnitude(entry->ks) > 0.5;
    const Vec3 diffuse = entry->has_map[MAP_KD] ? vec3_all(1) : entry->kd;
    Material material =
        material_from_phong((Phong){is_mirror ? vec3_all(0) : diffuse, entry->ks, entry->ns});
    material.roughness = share(value_or(entry->pr, material.roughness));
    material.metallic = share(value_or(entry->pm, material.metallic));
    if (is_set(entry->pr))
        material.specular = 1;
    material.clearcoat = share(entry->pc);
    material.clearcoat_roughness = share(entry->pcr);
    material.emission = vec3_min(vec3_max(entry->ke, vec3_all(0)), vec3_all(MAX_RADIANCE));
    apply_transparency(entry, &material);
    bool ok = is_set(entry->d) || !(entry->tr >= 1) ||
              model_warn(mtl->model,
                         "\"%s\" has Tr 1 and no d, which could mean invisible; it is drawn opaque",
                         entry->name);
    for (int map = 0; ok && map < MAP_COUNT; map++)
        ok = !entry->has_map[map] || model_add_texture(mtl->model, &material, entry->maps[map]);
    if (ok)
        model_let_textures_decide(mtl->model, &material);
    uint32_t index = 0;
    uint32_t other = 0;
    const bool is_taken = name_table_find(mtl->by_name, span_of(entry->name), &other) &&
                          other >= mtl->first_kept && other < mtl->first_own;
    return ok && scene_add_material(mtl->model->scene, material, &index, mtl->model->error) &&
           (is_taken ||
            name_table_set(mtl->by_name, span_of(entry->name), index, mtl->model->error));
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
static Span read_map_options(Span rest, Texture *texture) {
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
    return span_unquote(span_trim(rest));
}

static bool read_map(Mtl *mtl, int map, bool may_be_heights, Span rest) {
    static const uint32_t roles[MAP_COUNT] = {ROLE_COLOR,    ROLE_EMISSION, ROLE_ROUGHNESS,
                                              ROLE_METALLIC, ROLE_NORMAL,   ROLE_OPACITY};
    Texture texture = texture_of(0, roles[map]);
    texture.may_be_heights = may_be_heights;
    rest = read_map_options(rest, &texture);
    mtl->entry.has_map[map] = rest.length > 0;
    const bool ok = rest.length == 0 ||
                    model_bitmap_from_file(mtl->model, mtl->file.path, rest, &texture.bitmap);
    mtl->entry.maps[map] = texture;
    return ok;
}

static bool read_values(Mtl *mtl, Span keyword, Span rest) {
    Entry *entry = &mtl->entry;
    const struct {
        const char *keyword;
        Vec3 *color;
        double *number;
    } fields[] = {{"Kd", &entry->kd},
                  {"Ks", &entry->ks},
                  {"Ke", &entry->ke},
                  {"Tf", &entry->tf},
                  {"Ns", NULL, &entry->ns},
                  {"Ni", NULL, &entry->ni},
                  {"d", NULL, &entry->d},
                  {"Tr", NULL, &entry->tr},
                  {"Pr", NULL, &entry->pr},
                  {"Pm", NULL, &entry->pm},
                  {"Pc", NULL, &entry->pc},
                  {"Pcr", NULL, &entry->pcr},
                  {"illum", NULL, &entry->illum}};
    if (span_starts_with(rest, "spectral") || span_starts_with(rest, "xyz"))
        return true;
    if (span_starts_with(rest, "-halo"))
        span_next_word(&rest);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        double v[3];
        size_t count = 0;
        if (!span_is(keyword, fields[i].keyword))
            continue;
        if (!obj_numbers(&mtl->file, rest, 1, 3, v, &count, mtl->model->error))
            return false;
        if (fields[i].color)
            *fields[i].color = count == 3 ? vec3(v[0], v[1], v[2]) : vec3_all(v[0]);
        else
            *fields[i].number = v[0];
    }
    return true;
}

static bool read_line(Mtl *mtl, Span rest) {
    static const char *const maps[MAP_COUNT] = {"map_Kd", "map_Ke", "map_Pr",
                                                "map_Pm", "norm",   "map_d"};
    const Span keyword = obj_keyword(&rest);
    const Model *model = mtl->model;
    if ((span_starts_with(keyword, "map_") ||
         span_is_among(keyword, "bump norm disp decal refl")) &&
        !asset_note(&model->assets, mtl->file.path, read_map_options(rest, &(Texture){0}),
                    model->error))
        return false;
    if (model->scene->wants_only_names)
        return true;
    if (span_is(keyword, "newmtl")) {
        const bool ok = end_entry(mtl);
        mtl->has_entry = true;
        mtl->entry = (Entry){.kd = vec3_all(0.5),
                             .tf = vec3_all(NAN),
                             .ni = NAN,
                             .d = NAN,
                             .tr = NAN,
                             .pr = NAN,
                             .pm = NAN};
        text_append(mtl->entry.name, sizeof mtl->entry.name, "%.*s", (int)rest.length, rest.start);
        return ok;
    }
    for (int map = 0; map < MAP_COUNT; map++) {
        if (span_is(keyword, maps[map]))
            return read_map(mtl, map, false, rest);
    }
    // Blender and others write normal maps under these names.
    if (span_is(keyword, "bump") || span_is(keyword, "map_bump"))
        return mtl->entry.has_map[MAP_NORM] || read_map(mtl, MAP_NORM, true, rest);
    return read_values(mtl, keyword, rest);
}

bool read_mtl(Model *model, const char *path, size_t first_kept, NameTable *by_name,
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
