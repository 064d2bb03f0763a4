#include "import/mesh/obj_materials.h"

#include <stdio.h>
#include <stdlib.h>

// Joined files name a library again to bring its names back, and some exporters do for each object.
static bool read_library(ObjMaterials *all, const char *path, size_t first_material) {
    enum { CHEAP_LINES = 100000, MOST_LINES = 500000 };
    Model *model = all->model;
    const bool is_repeat = name_table_find(&all->libraries, span_of(path), &(uint32_t){0});
    if (all->repeated_lines > CHEAP_LINES && strcmp(path, all->last_library) == 0)
        return true;
    if (all->repeated_lines > MOST_LINES)
        return FAIL_AT_LINE(
            all->file, model->error,
            "libraries are named again and again, past the limit of %d lines in all", MOST_LINES);
    snprintf(all->last_library, sizeof all->last_library, "%s", path);
    return name_table_set(&all->libraries, span_of(path), 0, model->error) &&
           read_mtl(model, path, first_material, &all->by_name,
                    is_repeat ? &all->repeated_lines : &(uint64_t){0});
}

bool obj_read_libraries(ObjMaterials *all, Span rest) {
    Model *model = all->model;
    const size_t first_material = model->scene->materials.count;
    char path[PATH_MAX];
    Error cause;
    Error word_cause;
    if (asset_find(&model->assets, model->path, rest, path, &cause))
        return read_library(all, path, first_material);
    bool found_all = true;
    while (rest.length > 0 && cause.kind != ERROR_MEMORY) {
        const bool is_found =
            asset_find(&model->assets, model->path, span_next_word(&rest), path, &word_cause);
        if (is_found && !read_library(all, path, first_material))
            return false;
        found_all &= is_found;
        cause.kind = !is_found && word_cause.kind == ERROR_MEMORY ? ERROR_MEMORY : cause.kind;
    }
    if (cause.kind == ERROR_MEMORY)
        return FAIL_NO_MEMORY(model->error);
    return found_all || model_warn(model, "materials are left out: %s", cause.message);
}

bool obj_use_material(ObjMaterials *all, Span name, uint32_t *slot) {
    *slot = (uint32_t)name_table_count(&all->slots);
    return name_table_find(&all->slots, name, slot) ||
           name_table_set(&all->slots, name, *slot, all->model->error);
}

bool obj_resolve_materials(const ObjMaterials *all, Polygons *polygons) {
    const NameTable *slots = &all->slots;
    uint32_t *materials = calloc(name_table_count(slots) + 1, sizeof *materials);
    bool ok = materials || FAIL_NO_MEMORY(all->model->error);
    const char *name = NULL;
    for (size_t slot = 0; ok && slot < name_table_count(slots); slot++) {
        name = name_table_next(slots, name);
        materials[slot] = NO_INDEX;
        if (!mtl_find(&all->by_name, span_of(name), &materials[slot]) &&
            name_table_count(&all->by_name.exact) > 0)
            ok = model_warn(all->model, "no library has the material \"%.60s\"", name);
    }
    for (size_t i = 0; ok && i < polygons->runs.count; i++) {
        uint32_t *material = &polygons->runs.items[i].material;
        *material = *material == NO_INDEX ? NO_INDEX : materials[*material];
    }
    free(materials);
    return ok;
}

void obj_materials_free(ObjMaterials *all) {
    name_table_free(&all->by_name.exact);
    name_table_free(&all->by_name.without_comment);
    name_table_free(&all->slots);
    name_table_free(&all->libraries);
}
