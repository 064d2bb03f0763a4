// The JSON that describes a scene or a render.
#include "api/handles.h"
#include "base/json_output.h"

cltrace_scene_info cltrace_scene_describe(const cltrace_scene *scene) {
    cltrace_scene_info info = {.bounds = {{NAN, NAN, NAN}, {NAN, NAN, NAN}}};
    if (!scene)
        return info;
    info.spheres = scene_sphere_count(scene);
    info.triangles = scene_triangle_count(scene);
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        if (instance_is_collapsed(instance))
            info.triangles -= scene->meshes.items[instance->mesh].triangle_count;
    }
    info.cylinders = scene_cylinder_count(scene);
    info.planes = scene->planes.count;
    info.frames = scene->frame_count;
    info.only_file_lights = scene->only_file_lights;
    for (size_t i = 0; i < scene->materials.count; i++)
        info.materials += !scene->materials.items[i].is_removed;
    for (size_t i = 0; i < scene->lamps.count; i++)
        info.lights += !scene->lamps.items[i].is_removed;
    double shutter[2];
    scene_shutter(scene, shutter);
    const Bounds bounds = scene_bounds(scene, shutter);
    if (!bounds_is_empty(bounds)) {
        vec3_save(info.bounds[0], bounds.min);
        vec3_save(info.bounds[1], bounds.max);
    }
    return info;
}

const char *cltrace_scene_object_name(const cltrace_scene *scene, uint32_t id) {
    const char *name = NULL;
    for (size_t i = 0; scene && i < scene->names.count; i++)
        name = scene->names.items[i].id == id ? scene->names.items[i].name : name;
    return name;
}

const char *cltrace_scene_next_file(const cltrace_scene *scene, const char *path) {
    return scene ? name_table_next(&scene->named_files, path) : NULL;
}

static json_t *bounds_json(const double *least, const double *most) {
    if (isnan(*least))
        return json_null();
    return json_pack("{s:[fff], s:[fff]}", "min", least[0], least[1], least[2], "max", most[0],
                     most[1], most[2]);
}

static json_t *columns_json(const Scene *scene) {
    json_t *columns = json_object();
    for (size_t i = 0; i < scene->columns.count; i++) {
        const ColumnRange *column = &scene->columns.items[i];
        json_add_member(&columns, column->name, json_pack("[ff]", column->min, column->max));
    }
    return columns;
}

static const ParticleNotes *first_notes(const Scene *scene) {
    for (size_t i = 0; scene && i < scene->particle_sets.count; i++) {
        if (scene->particle_sets.items[i].notes)
            return scene->particle_sets.items[i].notes;
    }
    return NULL;
}

const char *cltrace_scene_column(const cltrace_scene *scene, size_t index) {
    const ParticleNotes *notes = first_notes(scene);
    return notes && index < notes->columns.count ? notes->columns.items[index].text : NULL;
}

cltrace_status cltrace_scene_describe_particle(const cltrace_scene *scene, uint32_t id,
                                               cltrace_particle_info *info, cltrace_error *error) {
    if (!scene || !info)
        return api_null_argument(__func__, error);
    const Particles *set = scene->particle_sets.count ? scene->particle_sets.items : NULL;
    Error cause = {0};
    if (!set || !set->notes || set->id || id == 0 || id > set->count)
        return api_result(FAIL(&cause, ERROR_ARGUMENT, "%u is the id of no particle of a file", id),
                          &cause, error);
    const KindNames *names = &set->notes->kinds.items[set->kind_of[id - 1]];
    const Sphere sphere = particle_sphere(set, id - 1);
    *info = (cltrace_particle_info){names->element, names->type, names->category,
                                    .radius = sphere.radius};
    vec3_save(info->center, sphere.center);
    return api_result(true, &cause, error);
}

static void add_counts(json_t **counts, const NameCounts *list) {
    for (size_t i = 0; i < list->count; i++) {
        const NameCount *entry = &list->items[i];
        const json_int_t before = json_integer_value(json_object_get(*counts, entry->name));
        json_add_member(counts, entry->name, json_integer(before + (json_int_t)entry->count));
    }
}

static json_t *cell_json(const ParticleNotes *notes) {
    if (!notes || !notes->has_cell)
        return json_null();
    const Transform *t = &notes->cell;
    return json_pack("{s:[[fff][fff][fff]], s:[fff], s:[bbb]}", "vectors", t->x.x, t->x.y, t->x.z,
                     t->y.x, t->y.y, t->y.z, t->z.x, t->z.y, t->z.z, "origin", t->shift.x,
                     t->shift.y, t->shift.z, "periodic", notes->is_periodic[0],
                     notes->is_periodic[1], notes->is_periodic[2]);
}

static void add_particle_info(const Scene *scene, json_t **info) {
    json_t *elements = json_object();
    json_t *types = json_object();
    uint64_t bonds = 0;
    for (size_t i = 0; i < scene->particle_sets.count; i++) {
        const ParticleNotes *notes = scene->particle_sets.items[i].notes;
        if (!notes)
            continue;
        add_counts(&elements, &notes->elements);
        add_counts(&types, &notes->types);
        bonds += notes->bond_count;
    }
    json_add_member(info, "elements", elements);
    json_add_member(info, "types", types);
    json_add_member(info, "cell", cell_json(first_notes(scene)));
    json_add_member(info, "bonds", json_integer((json_int_t)bonds));
}

static void add_model_info(const Scene *scene, json_t **info) {
    json_t *cameras = json_array();
    for (size_t i = 0; i < scene->cameras.count; i++)
        json_add_element(&cameras, json_of_name(scene->cameras.items[i].name));
    json_add_member(info, "cameras", cameras);
    json_t *animations = json_array();
    for (size_t i = 0; i < scene->animations.count; i++) {
        const Animation *own = &scene->animations.items[i];
        json_add_element(&animations, json_pack("{s:o, s:f}", "name", json_of_name(own->name),
                                                "seconds", own->seconds));
    }
    json_add_member(info, "animations", animations);
    json_t *variants = json_array();
    for (size_t i = 0; i < scene->variants.count; i++)
        json_add_element(&variants, json_of_name(scene->variants.items[i].name));
    json_add_member(info, "variants", variants);
    if (scene->unit > 0)
        json_add_member(info, "unit", json_real(scene->unit));
}

static json_t *warnings_json(const Scene *scene) {
    json_t *warnings = json_array();
    for (size_t i = 0; i < scene->warnings.count; i++)
        json_add_element(&warnings, json_of_name(scene->warnings.items[i]));
    return warnings;
}

static cltrace_status write_info(const Scene *scene, Output output, cltrace_error *error) {
    const cltrace_scene_info own = cltrace_scene_describe(scene);
    json_int_t textures = 0;
    for (size_t i = 0; i < scene->bitmaps.count; i++)
        textures += scene->bitmaps.items[i].rgba != NULL;
    json_t *info = json_pack(
        "{s:I, s:I, s:I, s:I, s:o, s:o, s:o, s:I, s:I, s:I}", "spheres", (json_int_t)own.spheres,
        "triangles", (json_int_t)own.triangles, "cylinders", (json_int_t)own.cylinders, "planes",
        (json_int_t)own.planes, "frames",
        own.frames ? json_integer((json_int_t)own.frames) : json_null(), "columns",
        columns_json(scene), "bounds", bounds_json(own.bounds[0], own.bounds[1]), "materials",
        (json_int_t)own.materials, "textures", textures, "lights", (json_int_t)own.lights);
    add_particle_info(scene, &info);
    add_model_info(scene, &info);
    json_add_member(&info, "warnings", warnings_json(scene));
    Error cause;
    return api_result(json_write_file(info, TIDY_DIGITS, output, &cause), &cause, error);
}

cltrace_status cltrace_scene_write_info(const cltrace_scene *scene, const char *path,
                                        cltrace_error *error) {
    return scene && path ? write_info(scene, (Output){path}, error)
                         : api_null_argument(__func__, error);
}

cltrace_status cltrace_scene_print_info(const cltrace_scene *scene, FILE *stream,
                                        cltrace_error *error) {
    return scene && stream ? write_info(scene, (Output){"the description", .stream = stream}, error)
                           : api_null_argument(__func__, error);
}

static json_t *seconds_json(const cltrace_stats *stats) {
    return json_pack("{s:f, s:f, s:f, s:f, s:f, s:f}", "load", stats->seconds.load, "build",
                     stats->seconds.build, "compile", stats->seconds.compile, "render",
                     stats->seconds.render, "write", stats->seconds.write, "total",
                     stats->seconds.total);
}

static json_t *record_json(const cltrace_picture_record *picture) {
    const cltrace_stats *stats = &picture->stats;
    return json_pack("{s:o, s:o, s:I, s:I, s:I, s:b, s:o}", "input",
                     picture->input ? json_of_name(picture->input) : json_null(), "output",
                     json_of_name(picture->output ? picture->output : ""), "number",
                     (json_int_t)picture->number, "rays", (json_int_t)stats->rays, "samples",
                     (json_int_t)stats->samples, "blank", picture->is_blank, "seconds",
                     seconds_json(stats));
}

bool api_write_stats(const cltrace_stats *stats, const cltrace_picture_record *pictures,
                     size_t count, Output output, Error *error) {
    json_t *records = json_array();
    for (size_t i = 0; i < count; i++)
        json_add_element(&records, record_json(&pictures[i]));
    return json_write_file(
        json_pack("{s:o, s:I, s:I, s:I, s:I, s:i, s:i, s:i, s:o, s:o}", "device",
                  json_of_name(stats->device), "rays", (json_int_t)stats->rays, "samples",
                  (json_int_t)stats->samples, "dropped_samples", (json_int_t)stats->dropped_samples,
                  "device_bytes", (json_int_t)stats->device_bytes, "node_width",
                  (int)stats->node_width, "leaf_width", (int)stats->leaf_width, "group_size",
                  (int)stats->group_size, "seconds", seconds_json(stats), "pictures", records),
        TIDY_DIGITS, output, error);
}

cltrace_status cltrace_stats_write(const cltrace_stats *stats, const char *path,
                                   cltrace_error *error) {
    if (!stats || !path)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(api_write_stats(stats, NULL, 0, (Output){path}, &cause), &cause, error);
}
