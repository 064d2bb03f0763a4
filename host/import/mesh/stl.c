// STL, binary or text. Its normals only repeat the winding, and are often wrong, so they are
// ignored.
#include "base/text_file.h"
#include "image/colormap.h"
#include "import/common/polygons.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 84, FACET_SIZE = 50, NORMAL_SIZE = 12 };

static uint32_t facet_attribute(Bytes bytes, size_t facet) {
    return little_word(bytes.data + HEADER_SIZE + (facet + 1) * FACET_SIZE - sizeof(uint32_t)) >>
           16;
}

// Five bits a channel, red lowest.
static Vec3 color_of_bits(uint32_t bits) {
    float linear[3];
    for (int i = 0; i < 3; i++)
        linear[i] = srgb_to_linear((float)(bits >> 5 * i & 31) / 31);
    return vec3_widen(linear);
}

// Magics writes "COLOR=" and the model's colour in the header, and clears the top bit of a facet
// that has its own. VisCAM and MeshLab set that bit instead, and put blue lowest.
static bool read_colors(Bytes bytes, Mesh *mesh, Error *error) {
    const Span header = span_after((Span){(char *)bytes.data, HEADER_SIZE}, "COLOR=");
    const bool is_magics = header.length >= 2 * sizeof(uint32_t);
    bool is_painted = false;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        // Other programs leave these two bytes blank, or fill them with one value.
        const uint32_t bits = facet_attribute(bytes, i);
        is_painted |= is_magics ? bits != 0 : bits >> 15 && bits >> 8 != (bits & 0xFF);
    }
    if (!is_magics && !is_painted)
        return true;
    if (!mesh_allocate(mesh, VERTEX_COLOR, error))
        return false;
    const Vec3 usual =
        is_magics ? color_from_srgb(little_word((const uint8_t *)header.start)) : vec3_all(0.5);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const uint32_t bits = facet_attribute(bytes, i / 3);
        const Vec3 own = color_of_bits(bits);
        const bool has_own = is_painted && (bits >> 15 == 0) == is_magics;
        mesh_set_vector(mesh, VERTEX_COLOR, i,
                        !has_own    ? usual
                        : is_magics ? own
                                    : vec3(own.z, own.y, own.x));
        mesh->attributes[VERTEX_COLOR][4 * i + 3] = 1;
    }
    return true;
}

static bool read_binary(Model *model, Bytes bytes, uint64_t count) {
    if (count > MAX_TRIANGLES)
        return FAIL(model->error, ERROR_INPUT, "%s: it has more than the limit of %d triangles",
                    model->path, MAX_TRIANGLES);
    Mesh mesh = {.indices = malloc((3 * (size_t)count + 1) * sizeof(uint32_t)),
                 .vertex_count = 3 * (uint32_t)count,
                 .triangle_count = (uint32_t)count};
    bool ok = mesh.indices ? mesh_allocate(&mesh, VERTEX_POSITION, model->error)
                           : FAIL_NO_MEMORY(model->error);
    for (size_t i = 0; ok && i < 9 * (size_t)count; i++) {
        const uint32_t bits = little_word(bytes.data + HEADER_SIZE + i / 9 * FACET_SIZE +
                                          NORMAL_SIZE + i % 9 * sizeof bits);
        memcpy(&mesh.attributes[VERTEX_POSITION][i], &bits, sizeof bits);
        mesh.indices[i / 3] = (uint32_t)(i / 3);
    }
    Instance instance = {transform_identity(), .id = 1};
    // CAD programs write their standard grey unasked, so the user's colour goes first.
    ok = ok && (is_set(model->options->color[0]) || read_colors(bytes, &mesh, model->error)) &&
         model_default_material(model, mesh.attributes[VERTEX_COLOR] != NULL, &instance.material) &&
         scene_add_mesh(model->scene, &mesh, model->path, &instance.mesh, model->error) &&
         scene_add_instance(model->scene, instance, model->path, model->error);
    mesh_free(&mesh);
    return ok;
}

typedef struct {
    TextFile file;
    Polygons polygons;
    bool is_in_solid;
} TextStl;

static bool read_vertex(TextStl *stl, Span *rest, Error *error) {
    double v[3];
    for (int axis = 0; axis < 3; axis++) {
        if (!text_file_number(&stl->file, span_next_word(rest), MAX_COORDINATE, &v[axis], error))
            return false;
    }
    const Corner corner = {(uint32_t)stl->polygons.positions.count, NO_INDEX, NO_INDEX, NO_INDEX};
    return ARRAY_PUSH(&stl->polygons.positions, vec3(v[0], v[1], v[2]), error) &&
           ARRAY_PUSH(&stl->polygons.face, corner, error);
}

static bool name_solid(Scene *scene, uint32_t id, Span name, Error *error) {
    char text[256] = "";
    text_append(text, sizeof text, "%.*s", (int)count_min(name.length, sizeof text), name.start);
    return scene_name_object(scene, id, text, error);
}

// Each solid is a part.
static bool read_text_line(TextStl *stl, Span rest, Scene *scene, Error *error) {
    Polygons *polygons = &stl->polygons;
    const char *vertex = rest.start; // just past the next "vertex", once that was looked for
    Span previous = {0};
    for (Span word = span_next_word(&rest); word.length > 0; word = span_next_word(&rest)) {
        const bool follows_end = span_is(previous, "end");
        previous = word;
        if (span_is(word, "solid") || span_is(word, "endsolid")) {
            stl->is_in_solid = span_is(word, "solid") && !follows_end;
            polygons->id += !stl->is_in_solid;
            // The name may be anything, unless the whole file is on this line.
            vertex = vertex > rest.start ? vertex : span_after(rest, "vertex").start;
            if (!vertex)
                return !stl->is_in_solid || name_solid(scene, polygons->id, span_trim(rest), error);
        } else if (span_is(word, "vertex") && !read_vertex(stl, &rest, error)) {
            return false;
        } else if (span_is(word, "endloop") ||
                   (span_is(word, "loop") && polygons->face.count > 0)) {
            if (polygons->face.count < 3 || polygons->face.count > MAX_POLYGON_CORNERS)
                return FAIL_AT_LINE(&stl->file, error, "the facet has %zu vertices, not 3",
                                    polygons->face.count);
            if (!polygons_end_face(polygons, stl->file.path, error))
                return false;
        }
    }
    return true;
}

static bool read_text(Model *model) {
    TextStl stl = {.polygons = polygons_empty()};
    bool ok = text_file_open(&stl.file, model->path, model->error);
    Span line;
    while (ok && text_file_line(&stl.file, &line, model->error))
        ok = read_text_line(&stl, line, model->scene, model->error);
    ok = ok && !stl.file.failed &&
         ((!stl.is_in_solid && stl.polygons.face.count == 0) ||
          FAIL_AT_LINE(&stl.file, model->error,
                       "the file is cut off: it ends before \"endsolid\"")) &&
         polygons_add_to_scene(&stl.polygons, model);
    text_file_close(&stl.file);
    polygons_free(&stl.polygons);
    return ok;
}

// A program that writes to a pipe cannot go back to put the count right.
static bool read_counted(Model *model, Bytes bytes, uint32_t stated) {
    const uint64_t held = (bytes.size - HEADER_SIZE) / FACET_SIZE;
    if (held == stated || (stated > 0 && (bytes.size - HEADER_SIZE) % FACET_SIZE))
        return read_binary(model, bytes, stated);
    return model_warn(model,
                      "its header counts %u triangles, but it holds %" PRIu64 "; all are drawn",
                      stated, held) &&
           read_binary(model, bytes, held);
}

// A binary file may start with "solid" too, so the size decides.
bool read_stl(Model *model) {
    if (model->scene->wants_only_names)
        return true;
    model->scene->up_axis = 2;
    Bytes bytes;
    if (!file_bytes(model->path, &bytes, model->error))
        return false;
    const uint32_t count =
        bytes.size >= HEADER_SIZE ? little_word(bytes.data + HEADER_SIZE - sizeof count) : 0;
    const uint64_t size = HEADER_SIZE + (uint64_t)count * FACET_SIZE;
    const bool is_text = bytes.size != size &&
                         (!memchr(bytes.data, 0, bytes.size) ||
                          span_starts_with((Span){(char *)bytes.data, bytes.size}, "\xFF\xFE"));
    bool ok = true;
    if (!is_text) {
        ok = bytes.size >= size
                 ? read_counted(model, bytes, count)
                 : FAIL(model->error, ERROR_INPUT,
                        "%s: the file is cut off at byte %zu; its %u triangles need %" PRIu64,
                        model->path, bytes.size, count, size);
    }
    free(bytes.data);
    return is_text ? read_text(model) : ok;
}
