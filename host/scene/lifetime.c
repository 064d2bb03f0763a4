// Making and freeing a scene, and taking back what a failed edit has added.
#include "scene/shapes.h"

#include "options/settings.h"
#include "scene/environment_map.h"
#include "scene/rig/rig.h"

#include <stdlib.h>

Scene scene_empty(void) {
    return (Scene){.camera = camera_spec_unset(),
                   .settings = settings_unset(),
                   .environment = environment_studio(),
                   .up_axis = 1,
                   .frame_count = 1};
}

#define DROP_ADDED(array, release)                                                                 \
    for (; scene->array.count > before->array.count; scene->array.count--)                         \
    release

#define LAST(array) scene->array.items[scene->array.count - 1]

void scene_roll_back(Scene *scene, const Scene *before) {
    for (const ShapeList *list = shape_lists; list < shape_lists + SHAPE_LIST_COUNT; list++) {
        Shapes shapes = shapes_get(scene, list);
        shapes.count = shapes_get(before, list).count;
        shapes_put(scene, list, shapes);
    }
    DROP_ADDED(particle_sets, particles_free(&LAST(particle_sets)));
    DROP_ADDED(meshes, mesh_free(&LAST(meshes)));
    DROP_ADDED(bitmaps, scene_clear_bitmap(scene, scene->bitmaps.count - 1));
    DROP_ADDED(warnings, free(LAST(warnings)));
    scene_forget_names(scene, before->names.count);
    scene->materials.count = before->materials.count;
    scene->textures.count = before->textures.count;
    scene->texels.count = before->texels.count;
    scene->instances.count = before->instances.count;
    scene->objects.count = before->objects.count;
    scene->particle_count = before->particle_count;
    scene->stick_count = before->stick_count;
    scene->legend = before->legend;
}

void scene_free(Scene *scene) {
    const Scene empty = scene_empty();
    scene_roll_back(scene, &empty);
    for (const ShapeList *list = shape_lists; list < shape_lists + SHAPE_LIST_COUNT; list++)
        free(shapes_get(scene, list).items);
    void *const arrays[] = {scene->materials.items,
                            scene->lamps.items,
                            scene->particle_sets.items,
                            scene->meshes.items,
                            scene->instances.items,
                            scene->textures.items,
                            scene->bitmaps.items,
                            scene->cameras.items,
                            scene->stand_ins.items,
                            scene->columns.items,
                            scene->warnings.items,
                            scene->names.items,
                            scene->objects.items,
                            scene->variants.items,
                            scene->animations.items,
                            scene->texels.items,
                            scene->rig};
    if (scene->rig)
        rig_free(scene->rig);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    environment_map_release(scene->environment.map);
    name_table_free(&scene->named_files);
    *scene = empty;
}
