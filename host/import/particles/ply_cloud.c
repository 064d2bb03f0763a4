#include "import/particles/ply_cloud.h"

#include "import/common/assets.h"
#include "import/common/ply_file.h"

#include <stdlib.h>

static bool scan_header(const char *path, Assets *assets, bool *is_cloud, Error *error) {
    // Far more than any real header. A longer one is left to the reader of meshes.
    enum { HEADER_SIZE = 1 << 18 };
    char *start = malloc(HEADER_SIZE);
    InputStream *file = start ? input_open(path, error) : NULL;
    size_t size = 0;
    bool ok =
        start ? file && input_read(file, start, HEADER_SIZE, &size, error) : FAIL_NO_MEMORY(error);
    *is_cloud = false;
    for (size_t at = 0, end = 0; ok && at < size; at = ++end) {
        while (end < size && start[end] != '\n' && start[end] != '\r')
            end++;
        Span line = {start + at, end - at};
        const Span keyword = span_next_word(&line);
        if (assets && span_is(keyword, "comment") && span_is(span_next_word(&line), "TextureFile"))
            ok = asset_note(assets, path, span_trim(line), error);
        uint64_t faces = 0;
        *is_cloud = span_is(keyword, "end_header");
        if (*is_cloud || (span_is(keyword, "element") &&
                          span_is_among(span_next_word(&line), "face tristrips edge") &&
                          span_to_count(span_next_word(&line), &faces) && faces > 0))
            break;
    }
    input_close(file);
    free(start);
    return ok;
}

bool ply_is_cloud(const char *path, bool *is_cloud, Error *error) {
    return scan_header(path, NULL, is_cloud, error);
}

bool ply_note_textures(const char *path, NameTable *named, Error *error) {
    Assets assets;
    const bool ok = assets_for(path, NULL, named, &assets, error) &&
                    scan_header(path, &assets, &(bool){false}, error);
    assets_free(&assets);
    return ok;
}

// A Gaussian splat has no colour, but the constant terms of its spherical harmonics. Their columns
// are NO_COLUMN in other clouds.
static bool add_columns(ParticleFile *file, const PlyElement *element, int terms[3]) {
    for (size_t i = 0; i < element->properties.count; i++) {
        if (!table_add_column(file, element->properties.items[i].name))
            return false;
    }
    if (!table_settle(file))
        return false;
    if (file->roles.color[0] != NO_COLUMN) {
        const PlyType type = element->properties.items[file->roles.color[0]].type;
        if (!type.is_real)
            file->roles.color_limit = type.size == 2 ? 65535 : 255;
        return true;
    }
    const int found[] = {table_find(file, "f_dc_0"), table_find(file, "f_dc_1"),
                         table_find(file, "f_dc_2")};
    if (found[0] == NO_COLUMN || found[1] == NO_COLUMN || found[2] == NO_COLUMN)
        return true;
    memcpy(terms, found, sizeof found);
    return table_add_column(file, span_of("red")) && table_add_column(file, span_of("green")) &&
           table_add_column(file, span_of("blue")) && table_settle(file);
}

static bool add_splat(ParticleFile *file, const double *values, const int terms[3]) {
    double numbers[MAX_COLUMNS];
    const size_t own = (size_t)file->column_count - 3;
    memcpy(numbers, values, own * sizeof *numbers);
    for (size_t i = 0; i < 3; i++)
        numbers[own + i] = smaller(larger(0.5 + values[terms[i]] / (2 * sqrt(M_PI)), 0), 1);
    return table_add_row(file, (Row){.numbers = numbers});
}

static bool read_points(ParticleFile *file, PlyFile *ply, const PlyElement *element,
                        PlyItem *item) {
    const bool holds_points = span_is(element->name, "vertex") && file->column_count == 0;
    int terms[3] = {NO_COLUMN, NO_COLUMN, NO_COLUMN};
    bool ok = !holds_points || add_columns(file, element, terms);
    for (uint64_t i = 0; ok && i < element->count; i++)
        ok = ply_read_item(ply, element, item) &&
             (!holds_points ||
              (terms[0] == NO_COLUMN ? table_add_row(file, (Row){.numbers = item->values})
                                     : add_splat(file, item->values, terms)));
    return ok;
}

bool read_ply_frame(ParticleFile *file, bool *found) {
    *found = file->frame_index == 0;
    if (!*found)
        return true;
    file->is_y_up = true;
    PlyFile ply;
    PlyItem item = {0};
    bool ok = ply_open(&ply, file->path, file->error);
    for (size_t i = 0; ok && i < ply.elements.count; i++)
        ok = read_points(file, &ply, &ply.elements.items[i], &item);
    ply_close(&ply);
    free(item.lists.items);
    return ok;
}
