// The code is a tree in hexadecimal digits, read from its end. A digit's two low bits count the
// sides that are halved. Its high bits are then the corner to start from, and the pieces follow,
// last first. With no halved side they are the filament, and 3 means that further digits add to it.
#include "import/3mf/paint.h"

#include "import/3mf/values.h"

enum { MOST_DEPTH = 64 };

typedef struct {
    Polygons *polygons;
    const Slicer *slicer;
    const Model *model;
    uint32_t bare_material;
    Span code; // what is left of it
} Painting;

static bool next_digit(Painting *job, uint32_t *digit) {
    const int value = job->code.length > 0 ? hex_digit(job->code.start[--job->code.length]) : -1;
    *digit = (uint32_t)value;
    return value >= 0 ||
           FAIL(job->model->error, ERROR_INPUT,
                "%s: the paint on a triangle is cut off, or not hexadecimal", job->model->path);
}

static bool add_piece(Painting *job, const uint32_t vertices[3], uint32_t filament) {
    for (uint32_t more = filament == 3 ? 15 : 0; more == 15; filament += more) {
        if (!next_digit(job, &more))
            return false;
    }
    Polygons *polygons = job->polygons;
    polygons->material = filament_material(job->slicer, filament, job->bare_material);
    for (size_t i = 0; i < 3; i++) {
        const Corner corner = {vertices[i], NO_INDEX, NO_INDEX, NO_INDEX};
        if (!ARRAY_PUSH(&polygons->face, corner, job->model->error))
            return false;
    }
    return polygons_end_face(polygons, job->model->path, job->model->error);
}

// NOLINTNEXTLINE(misc-no-recursion): its depth is limited
static bool paint(Painting *job, const uint32_t vertices[3], int depth) {
    // Points 0, 1 and 2 are the corners; 3, 4 and 5 are the middles of the sides that follow them.
    static const uint8_t pieces[3][4][3] = {{{0, 1, 4}, {4, 2, 0}},
                                            {{0, 3, 5}, {3, 1, 5}, {1, 2, 5}},
                                            {{0, 3, 5}, {3, 1, 4}, {4, 2, 5}, {3, 4, 5}}};
    uint32_t digit = 0;
    if (!next_digit(job, &digit))
        return false;
    const uint32_t halved = digit % 4;
    if (halved == 0)
        return add_piece(job, vertices, digit / 4);
    if (depth == MOST_DEPTH)
        return FAIL(job->model->error, ERROR_INPUT,
                    "%s: paint divides a triangle more than the limit of %d times",
                    job->model->path, MOST_DEPTH);
    Polygons *polygons = job->polygons;
    uint32_t points[6];
    for (size_t i = 0; i < 3; i++)
        points[i] = vertices[(digit / 4 + i) % 3];
    for (size_t i = 0; i < 3; i++) {
        const Vec3 sum = vec3_add(polygons->positions.items[points[i]],
                                  polygons->positions.items[points[(i + 1) % 3]]);
        points[3 + i] = (uint32_t)polygons->positions.count;
        if (!ARRAY_PUSH(&polygons->positions, vec3_scale(sum, 0.5), job->model->error))
            return false;
    }
    for (size_t i = halved + 1; i-- > 0;) {
        const uint8_t *piece = pieces[halved - 1][i];
        if (!paint(job, (uint32_t[]){points[piece[0]], points[piece[1]], points[piece[2]]},
                   depth + 1))
            return false;
    }
    return true;
}

bool add_painted_triangle(Polygons *polygons, const uint32_t vertices[3], const char *code,
                          const Slicer *slicer, const Model *model) {
    return paint(&(Painting){polygons, slicer, model, polygons->material, span_of(code)}, vertices,
                 0);
}
