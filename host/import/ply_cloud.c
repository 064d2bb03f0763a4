// PLY files that have points and no faces.
#include "import/particle_file.h"
#include "import/ply_file.h"
#include "import/readers.h"

#include <stdlib.h>
#include <zlib.h>

bool ply_is_cloud(const char *path) {
    char start[1 << 14];
    size_t size = 0;
    Error ignored;
    gzFile file = input_open(path, &ignored);
    if (!file)
        return false;
    input_read(file, path, start, sizeof start, &size, &ignored);
    gzclose(file);
    const Span after = span_after((Span){start, size}, "end_header");
    for (Span rest = {start, size - after.length}; after.start && rest.length > 0;) {
        if (span_is(span_next_word(&rest), "element") && span_is(span_next_word(&rest), "face"))
            return span_is(span_next_word(&rest), "0");
    }
    return after.start != NULL;
}

static bool read_points(ParticleFile *file, PlyFile *ply, const PlyElement *element,
                        PlyItem *item) {
    const bool holds_points = span_is(element->name, "vertex");
    for (size_t i = 0; holds_points && i < element->properties.count; i++) {
        if (!table_add_column(file, element->properties.items[i].name))
            return false;
    }
    if (holds_points && !table_settle(file))
        return false;
    if (holds_points && file->roles.color[0] != NO_COLUMN) {
        const PlyType type = element->properties.items[file->roles.color[0]].type;
        if (!type.is_real)
            file->roles.color_limit = type.size == 2 ? 65535 : 255;
    }
    for (uint64_t i = 0; i < element->count; i++) {
        if (!ply_read_item(ply, element, item) ||
            (holds_points && !table_add_row(file, (Row){NULL, item->values, NO_ELEMENT})))
            return false;
    }
    return true;
}

bool read_ply_frame(ParticleFile *file, bool *found) {
    *found = file->frame_index == 0;
    if (!*found)
        return true;
    PlyFile ply;
    PlyItem item = {0};
    bool ok = ply_open(&ply, file->path, file->error);
    for (size_t i = 0; ok && i < ply.elements.count; i++)
        ok = read_points(file, &ply, &ply.elements.items[i], &item);
    ply_close(&ply);
    free(item.lists.items);
    return ok;
}
