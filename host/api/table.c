#include "api/handles.h"

#include "edit/tables.h"

#include <stdlib.h>

cltrace_status cltrace_scene_load_table(const cltrace_table *table,
                                        const cltrace_load_options *options, cltrace_scene **scene,
                                        cltrace_error *error) {
    if (!table || !scene || !table->positions.values || (table->column_count && !table->columns) ||
        (table->bond_count && !table->bonds))
        return api_null_argument(__func__, error);
    const cltrace_load_options defaults = cltrace_default_load_options();
    Error cause;
    *scene = malloc(sizeof **scene);
    if (*scene)
        **scene = scene_empty();
    const bool ok = *scene ? edit_load_table(*scene, table, options ? options : &defaults, &cause)
                           : FAIL_NO_MEMORY(&cause);
    if (!ok) {
        cltrace_scene_free(*scene);
        *scene = NULL;
    }
    return api_result(ok, &cause, error);
}

cltrace_status cltrace_scene_color_spheres(cltrace_scene *scene, uint32_t object,
                                           const cltrace_column *values, size_t count,
                                           const cltrace_load_options *options,
                                           cltrace_error *error) {
    if (!scene || !object || !values || !values->name)
        return api_null_argument(__func__, error);
    const cltrace_load_options defaults = cltrace_default_load_options();
    Error cause;
    return api_result(
        edit_color_spheres(scene, object, values, count, options ? options : &defaults, &cause),
        &cause, error);
}
