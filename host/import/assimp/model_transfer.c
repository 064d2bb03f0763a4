// Both ends go through the same steps, one writing where the other reads.
#include "import/assimp/model_transfer.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    int pipe;
    bool receives;
    bool is_broken, is_out_of_memory;
} Channel;

static void pass(Channel *channel, void *bytes, size_t size) {
    for (size_t done = 0; done < size && !channel->is_broken;) {
        const ssize_t moved = channel->receives
                                  ? read(channel->pipe, (char *)bytes + done, size - done)
                                  : write(channel->pipe, (char *)bytes + done, size - done);
        channel->is_broken = moved == 0 || (moved < 0 && errno != EINTR);
        done += moved > 0 ? (size_t)moved : 0;
    }
}

static void *resized(Channel *channel, void *block, size_t size) {
    void *result = channel->is_broken ? NULL : realloc(block, size + 1);
    channel->is_out_of_memory |= !result && !channel->is_broken;
    channel->is_broken |= !result;
    return result;
}

// A pointer that has just arrived tells only whether there is a block. Returns the one to keep.
static void *pass_block(Channel *channel, void *block, size_t size) {
    if (block && channel->receives)
        block = resized(channel, NULL, size);
    if (block)
        pass(channel, block, size);
    return block;
}

static char *pass_text(Channel *channel, char *text) {
    size_t size = channel->receives ? 0 : strlen(text) + 1;
    pass(channel, &size, sizeof size);
    return pass_block(channel, text, size);
}

// The items from `first` on. They count only once all have arrived.
static void *pass_items(Channel *channel, void *items, size_t *count, size_t *capacity,
                        size_t first, size_t item_size) {
    size_t total = *count;
    pass(channel, &total, sizeof total);
    channel->is_broken |= total >= SIZE_MAX / item_size;
    if (channel->is_broken || total <= first)
        return items;
    void *grown = channel->receives ? resized(channel, items, total * item_size) : items;
    if (!grown)
        return items;
    *capacity = total;
    pass(channel, (char *)grown + first * item_size, (total - first) * item_size);
    *count = channel->is_broken ? *count : total;
    return grown;
}

#define PASS_ADDED(channel, now, before, array)                                                    \
    ((now)->array.items =                                                                          \
         pass_items(channel, (now)->array.items, &(now)->array.count, &(now)->array.capacity,      \
                    (before)->array.count, sizeof *(now)->array.items))

static void pass_mesh(Channel *channel, Mesh *mesh) {
    mesh->indices =
        pass_block(channel, mesh->indices, 3 * sizeof *mesh->indices * mesh->triangle_count);
    for (VertexAttribute a = 0; a < VERTEX_ATTRIBUTE_COUNT; a++)
        mesh->attributes[a] = pass_block(channel, mesh->attributes[a],
                                         attribute_size(a) * sizeof(float) * mesh->vertex_count);
}

static void pass_additions(Channel *channel, Model *model, const Model *start,
                           const Scene *before) {
    Scene *scene = model->scene;
    pass(channel, &scene->up_axis, sizeof scene->up_axis);
    pass(channel, &scene->unit, sizeof scene->unit);
    pass(channel, &scene->has_photometric_units, sizeof scene->has_photometric_units);
    PASS_ADDED(channel, scene, before, materials);
    PASS_ADDED(channel, scene, before, textures);
    PASS_ADDED(channel, scene, before, bitmaps); // still empty
    PASS_ADDED(channel, scene, before, instances);
    PASS_ADDED(channel, scene, before, lamps);
    PASS_ADDED(channel, scene, before, cameras);
    PASS_ADDED(channel, scene, before, meshes);
    for (size_t i = before->meshes.count; i < scene->meshes.count; i++)
        pass_mesh(channel, &scene->meshes.items[i]);
    PASS_ADDED(channel, scene, before, names);
    for (size_t i = before->names.count; i < scene->names.count; i++)
        scene->names.items[i].name = pass_text(channel, scene->names.items[i].name);
    PASS_ADDED(channel, scene, before, warnings);
    for (size_t i = before->warnings.count; i < scene->warnings.count; i++)
        scene->warnings.items[i] = pass_text(channel, scene->warnings.items[i]);
    PASS_ADDED(channel, model, start, images);
    for (size_t i = start->images.count; i < model->images.count; i++) {
        EncodedImage *image = &model->images.items[i];
        image->bytes.data = pass_block(channel, image->bytes.data, image->bytes.size);
        image->name = pass_text(channel, image->name);
    }
}

static void pass_rigging(Channel *channel, Rigging *rigging) {
    const Rigging none = {0};
    PASS_ADDED(channel, rigging, &none, strokes);
    PASS_ADDED(channel, rigging, &none, part_nodes);
#define PASS_OF_RIG(array) PASS_ADDED(channel, rigging, &none, rig.array);
    RIG_ARRAYS(PASS_OF_RIG)
}

static void pass_paths(Channel *channel, NameTable *paths) {
    size_t count = name_table_count(paths);
    pass(channel, &count, sizeof count);
    const char *own = NULL;
    for (size_t i = 0; i < count && !channel->is_broken; i++) {
        if (!channel->receives) {
            own = name_table_next(paths, own);
            pass_text(channel, (char *)own);
            continue;
        }
        char *path = pass_text(channel, (char *)"");
        Error ignored;
        if (!channel->is_broken && !name_table_set(paths, span_of(path), 0, &ignored))
            channel->is_broken = channel->is_out_of_memory = true;
        free(path); // NOLINT(clang-analyzer-unix.Malloc): what is received is a copy
    }
}

void model_send(int pipe, Model *model, Rigging *rigging, bool ok, const Model *start,
                const Scene *before) {
    Channel channel = {pipe};
    pass_paths(&channel, &model->scene->named_files);
    pass(&channel, ok ? &(Error){ERROR_NONE} : model->error, sizeof(Error));
    if (!ok)
        return;
    pass_additions(&channel, model, start, before);
    pass_rigging(&channel, rigging);
}

bool model_receive(int pipe, Model *model, Rigging *rigging, const Model *start,
                   const Scene *before) {
    Channel channel = {pipe, .receives = true};
    Error outcome = {ERROR_NONE};
    pass_paths(&channel, &model->scene->named_files);
    pass(&channel, &outcome, sizeof outcome);
    if (!channel.is_broken && outcome.kind) {
        *model->error = outcome;
        return false;
    }
    pass_additions(&channel, model, start, before);
    pass_rigging(&channel, rigging);
    if (channel.is_out_of_memory)
        return FAIL_NO_MEMORY(model->error);
    return !channel.is_broken || FAIL(model->error, ERROR_INPUT,
                                      "%s: its reader crashed or passed its limit of time or "
                                      "memory; the file is damaged, or refers to itself",
                                      model->path);
}
