#include "image/triad.h"

#define ARROW_LENGTH 1.6
#define HEAD_LENGTH 0.55
#define RING_RADIUS 0.36
// An axis that is foreshortened to less than this is drawn as seen from its end.
#define END_ON 0.2

// `shape` has x along the unit vector `way`.
static void draw_turned(const Pen *pen, const Spot *shape, size_t count, Spot way, uint32_t srgb) {
    Spot corners[MOST_CORNERS];
    for (size_t i = 0; i < count; i++)
        corners[i] = (Spot){shape[i].x * way.x - shape[i].y * way.y,
                            shape[i].x * way.y + shape[i].y * way.x};
    pen_polygon(pen, corners, count, srgb);
}

static void draw_arrow(const Pen *pen, Spot way, double length, uint32_t srgb) {
    const double shaft = 0.065;
    const double barb = 0.23;
    const double neck = length - smaller(HEAD_LENGTH, 0.6 * length);
    const Spot shape[] = {{-shaft, shaft}, {neck, shaft},  {neck, barb},    {length, 0},
                          {neck, -barb},   {neck, -shaft}, {-shaft, -shaft}};
    draw_turned(pen, shape, COUNT_OF(shape), way, srgb);
}

static void draw_disc(const Pen *pen, double radius, uint32_t srgb) {
    Spot corners[MOST_CORNERS];
    for (int i = 0; i < MOST_CORNERS; i++)
        corners[i] = (Spot){radius * cos(2 * M_PI * i / MOST_CORNERS),
                            radius * sin(2 * M_PI * i / MOST_CORNERS)};
    pen_polygon(pen, corners, MOST_CORNERS, srgb);
}

// A ring with a dot points at the viewer, and one with a cross away.
static void draw_end(const Pen *pen, bool is_toward, uint32_t srgb) {
    const Spot stroke[] = {{-0.3, -0.045}, {0.3, -0.045}, {0.3, 0.045}, {-0.3, 0.045}};
    draw_disc(pen, RING_RADIUS, srgb);
    draw_disc(pen, RING_RADIUS - 0.09, 0xFFFFFF);
    if (is_toward)
        draw_disc(pen, 0.12, srgb);
    for (int sign = -1; !is_toward && sign <= 1; sign += 2)
        draw_turned(pen, stroke, COUNT_OF(stroke), (Spot){M_SQRT1_2, sign * M_SQRT1_2}, srgb);
}

static double shown_share(Vec3 direction) {
    return hypot(direction.x, direction.y);
}

// On the page, where y runs down. For an axis seen from its end, it is away from the other two.
static Spot way_of(const Vec3 directions[3], int axis) {
    Vec3 way = directions[axis];
    if (shown_share(way) < END_ON)
        way = vec3_scale(vec3_add(directions[(axis + 1) % 3], directions[(axis + 2) % 3]), -1);
    return (Spot){way.x / shown_share(way), -way.y / shown_share(way)};
}

// Two arrows can lie on one another. Their letters then part to either side.
static void part_letters(Spot letters[3]) {
    for (int i = 0; i < 3; i++) {
        Spot *pair[] = {&letters[i], &letters[(i + 1) % 3]};
        const double distance = hypot(pair[0]->x - pair[1]->x, pair[0]->y - pair[1]->y);
        const double reach = hypot(pair[0]->x, pair[0]->y);
        const double side = copysign(1, pair[0]->x * pair[1]->y - pair[0]->y * pair[1]->x);
        const double push = side * 0.55 * smaller(larger(2 * (1.2 - distance), 0), 1) / reach;
        const Spot across = {-pair[0]->y * push, pair[0]->x * push};
        *pair[0] = (Spot){pair[0]->x - across.x, pair[0]->y - across.y};
        *pair[1] = (Spot){pair[1]->x + across.x, pair[1]->y + across.y};
    }
}

void triad_draw(const Pen *pen, const Vec3 directions[3]) {
    static const uint32_t colors[] = {0x2B33D9, 0x3C9E2A, 0xE6702B};
    static const char *const names[] = {"x", "y", "z"};
    Spot letters[3];
    double depths[3];
    for (int axis = 0; axis < 3; axis++) {
        const double share = shown_share(directions[axis]);
        const double reach = larger(ARROW_LENGTH * share, RING_RADIUS) + 0.55;
        const Spot way = way_of(directions, axis);
        letters[axis] = (Spot){way.x * reach, way.y * reach};
        depths[axis] = share < END_ON ? 2 : directions[axis].z;
    }
    // From the back to the front, with a ring last.
    for (int drawn = 0; drawn < 3; drawn++) {
        int axis = depths[1] < depths[0];
        axis = depths[2] < depths[axis] ? 2 : axis;
        depths[axis] = INFINITY;
        const double share = shown_share(directions[axis]);
        if (share < END_ON)
            draw_end(pen, directions[axis].z > 0, colors[axis]);
        else
            draw_arrow(pen, way_of(directions, axis), ARROW_LENGTH * share, colors[axis]);
    }
    part_letters(letters);
    for (int axis = 0; axis < 3; axis++) {
        const Label name = label_of(names[axis]);
        // Small letters sit lower than digits.
        pen_write(pen, &name, (Spot){letters[axis].x, letters[axis].y - (axis == 1 ? 0.2 : 0.1)},
                  0.5);
    }
}
