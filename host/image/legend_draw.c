#include "image/legend_draw.h"

#include "image/ticks.h"

#define LINE 1.35
#define SWATCH 0.9
#define TICK 0.3
#define GAP 0.35
#define COLUMN_GAP 1.0
#define MISSING "n/a"
// From the start of a colour bar to the far side of the swatch for missing values. It is kept free
// in any case, so that nothing moves when only some frames of a movie have them.
#define MISSING_ROOM 1.9

typedef struct {
    const Legend *legend;
    bool is_upright;
    Extent room;
    Pen pen;
    Extent used; // the next block goes under it
    bool is_cramped;
} Flow;

static double width_of(const Flow *flow, const Label *label) {
    return font_width(flow->pen.font, label);
}

static Label fit(Flow *flow, const Label *label, double width) {
    flow->is_cramped |= width_of(flow, label) > width;
    return pen_fit(&flow->pen, label, width);
}

// Returns a pen at its top left. Blocks line up on the left of an upright legend, and are centred
// in the other.
static Pen add_block(Flow *flow, Extent block) {
    const Pen pen = pen_moved(
        &flow->pen, flow->is_upright ? 0 : (flow->room.width - block.width) / 2, flow->used.height);
    flow->used =
        (Extent){flow->is_upright ? larger(flow->used.width, block.width) : flow->room.width,
                 flow->used.height + block.height};
    return pen;
}

// The last space at which the line would fit, or else its end.
static size_t line_end(const Flow *flow, const Label *label) {
    for (size_t end = label->count; end > 0; end--) {
        const Label line = label_slice(label, 0, end);
        if ((end == label->count || label->codes[end] == ' ') &&
            width_of(flow, &line) <= flow->room.width)
            return end;
    }
    return label->count;
}

static void add_title(Flow *flow) {
    Label rest = label_of(flow->legend->title);
    for (int lines_left = flow->is_upright ? 3 : 2; rest.count > 0; lines_left--) {
        const size_t end = lines_left > 1 ? line_end(flow, &rest) : rest.count;
        const Label whole = label_slice(&rest, 0, end);
        const Label line = fit(flow, &whole, flow->room.width);
        rest = label_slice(&rest, count_min(end + 1, rest.count), rest.count);
        const Pen pen =
            add_block(flow, (Extent){width_of(flow, &line), LINE + (rest.count ? 0 : GAP)});
        pen_write(&pen, &line, (Spot){0, LINE / 2}, 0);
    }
}

static double widest_text(const Flow *flow, const Ticks *ticks) {
    double widest = 0;
    for (size_t i = 0; i < ticks->count; i++) {
        const Label text = label_of(ticks->items[i].text);
        widest = larger(widest, width_of(flow, &text));
    }
    return widest;
}

// As many as have room along a bar of that length.
static Ticks choose_ticks(Flow *flow, double length) {
    for (int most = 7;; most--) {
        const Ticks ticks = ticks_of_range(flow->legend->range, flow->legend->is_logarithmic, most);
        const double needed = flow->is_upright ? LINE : widest_text(flow, &ticks) + 2 * GAP;
        double last = INFINITY;
        bool is_crowded = false;
        for (const Tick *tick = ticks.items; tick < ticks.items + ticks.count; tick++) {
            is_crowded |= tick->text[0] && fabs(tick->share - last) * length < needed;
            last = tick->text[0] ? tick->share : last;
        }
        if (!is_crowded || most == 4) {
            flow->is_cramped |= is_crowded;
            return ticks;
        }
    }
}

// A bar runs up, or to the right, from the pen's origin.
static Rect stretch_of_bar(const Flow *flow, double start, double length) {
    return flow->is_upright ? (Rect){0, -start - length, SWATCH, length}
                            : (Rect){start, 0, length, SWATCH};
}

static void write_beside_bar(const Flow *flow, const Pen *pen, double along, const char *text) {
    const Label label = label_of(text);
    const double across = SWATCH + TICK + GAP;
    pen_write(pen, &label, flow->is_upright ? (Spot){across, -along} : (Spot){along, across + 0.4},
              flow->is_upright ? 0 : 0.5);
}

static void draw_swatch(const Pen *pen, Rect rect, Vec3 color) {
    pen_fill(pen, rect, color_to_srgb(color));
    pen_frame(pen, rect);
}

static void draw_bar(const Flow *flow, const Pen *pen, double length, const Ticks *ticks,
                     double missing_room) {
    enum { SHADES = 256 };
    const Legend *legend = flow->legend;
    for (int i = 0; pen->canvas && i < SHADES; i++) {
        // Each runs on under the next, so that rounding leaves no gap.
        const double start = length * i / SHADES;
        pen_fill(pen, stretch_of_bar(flow, start, smaller(2 * length / SHADES, length - start)),
                 colormap_srgb(legend->colormap, (double)i / (SHADES - 1)));
    }
    pen_frame(pen, stretch_of_bar(flow, 0, length));
    for (const Tick *tick = ticks->items; tick < ticks->items + ticks->count; tick++) {
        const double along = tick->share * length;
        pen_rule(pen, flow->is_upright ? (Spot){SWATCH, -along} : (Spot){along, SWATCH},
                 tick->text[0] ? TICK : TICK * 0.6, !flow->is_upright);
        write_beside_bar(flow, pen, along, tick->text);
    }
    if (legend->has_missing) {
        draw_swatch(pen, stretch_of_bar(flow, -missing_room, SWATCH), missing_color());
        write_beside_bar(flow, pen, SWATCH / 2 - missing_room, MISSING);
    }
}

// A short title goes over it, and a long one reads upward beside it.
static void add_upright_bar(Flow *flow) {
    const double most_height = flow->room.height / (flow->legend->count ? 1.7 : 1);
    const double length = smaller(15, most_height - 2 * MISSING_ROOM);
    const Ticks ticks = choose_ticks(flow, length);
    const Label whole = label_of(flow->legend->title);
    const Label title = fit(flow, &whole, most_height);
    const Label missing = label_of(MISSING);
    const double width =
        SWATCH + TICK + GAP + larger(widest_text(flow, &ticks), width_of(flow, &missing));
    const double title_width = width_of(flow, &title);
    const bool is_turned = title_width > width + GAP + LINE;
    const Extent block = {is_turned ? width + GAP + LINE : larger(width, title_width),
                          larger(length + 2 * MISSING_ROOM, title_width)};
    const Pen pen = add_block(flow, block);
    const Pen at_start = pen_moved(&pen, 0, (block.height + length) / 2);
    draw_bar(flow, &at_start, length, &ticks, MISSING_ROOM - GAP / 2);
    if (is_turned)
        pen_write_turned(&pen, &title, (Spot){width + GAP + LINE / 2, block.height / 2});
    else
        pen_write(&pen, &title, (Spot){larger(SWATCH - title_width, 0) / 2, 0.6}, 0);
}

static void add_level_bar(Flow *flow) {
    const Ticks finest = ticks_of_range(flow->legend->range, flow->legend->is_logarithmic, 7);
    const double missing_room = MISSING_ROOM + widest_text(flow, &finest) / 2;
    const double length = larger(smaller(20, flow->room.width - 2 * (missing_room + GAP)), 4);
    const Ticks ticks = choose_ticks(flow, length);
    const Pen pen =
        add_block(flow, (Extent){length, SWATCH + TICK + LINE + (flow->legend->count ? GAP : 0)});
    draw_bar(flow, &pen, length, &ticks, missing_room);
}

// After the categories come the entry for missing values, and a sign that there are more.
static size_t entry_count(const Legend *legend) {
    return legend->count + (legend->has_missing && !legend->is_ramp) + legend->has_more;
}

static Label entry_label(const Legend *legend, size_t index) {
    if (index < legend->count)
        return label_of(legend->entries[index].label);
    return label_of(legend->has_more && index + 1 == entry_count(legend) ? "…" : MISSING);
}

static void add_entries(Flow *flow) {
    const Legend *legend = flow->legend;
    const size_t count = entry_count(legend);
    const double indent = SWATCH + 1.4 * GAP;
    double widest = 0;
    for (size_t i = 0; i < count; i++) {
        const Label label = entry_label(legend, i);
        widest = larger(widest, width_of(flow, &label));
    }
    const double span = flow->room.width + COLUMN_GAP;
    const size_t most_rows = (size_t)larger((flow->room.height - flow->used.height) / LINE, 1);
    const size_t most_columns = (size_t)larger(span / (indent + widest + COLUMN_GAP), 1);
    const size_t wanted =
        count_max(divide_up(count, most_rows), flow->is_upright ? 1 : most_columns);
    const size_t rows = divide_up(count, wanted);
    const size_t columns = divide_up(count, rows);
    const double text_width =
        smaller(widest, larger(span / (double)columns - indent - COLUMN_GAP, 1));
    const double pitch = indent + text_width + COLUMN_GAP;
    const Pen pen =
        add_block(flow, (Extent){(double)columns * pitch - COLUMN_GAP, (double)rows * LINE});
    for (size_t i = 0; i < count; i++) {
        const size_t column = flow->is_upright ? i / rows : i % columns;
        const size_t row = flow->is_upright ? i % rows : i / columns;
        Pen cell = pen_moved(&pen, (double)column * pitch, ((double)row + 0.5) * LINE);
        // All swatches then have the same pixels.
        cell.origin = (Spot){round(cell.origin.x), round(cell.origin.y)};
        const Label whole = entry_label(legend, i);
        const Label label = fit(flow, &whole, text_width);
        if (i + legend->has_more < count)
            draw_swatch(&cell, (Rect){0, -SWATCH / 2, SWATCH, SWATCH},
                        i < legend->count ? legend->entries[i].color : missing_color());
        pen_write(&cell, &label, (Spot){indent, 0}, 0);
    }
}

static Flow flow_at_scale(const Pen *pen, const Legend *legend, bool is_upright, Extent room,
                          double scale) {
    Flow flow = {legend, is_upright, {room.width / scale, room.height / scale}, *pen};
    flow.pen.em *= scale;
    if (!legend->is_ramp || !is_upright)
        add_title(&flow);
    if (legend->is_ramp)
        (is_upright ? add_upright_bar : add_level_bar)(&flow);
    if (entry_count(legend) > 0)
        add_entries(&flow);
    flow.used = (Extent){flow.used.width * scale, flow.used.height * scale};
    return flow;
}

Extent legend_draw(const Pen *pen, const Legend *legend, bool is_upright, Extent room) {
    static const double scales[] = {1, 0.85, 0.7};
    const Pen dry = {pen->font, .em = pen->em};
    size_t i = 0;
    while (i + 1 < COUNT_OF(scales) &&
           flow_at_scale(&dry, legend, is_upright, room, scales[i]).is_cramped)
        i++;
    return flow_at_scale(pen, legend, is_upright, room, scales[i]).used;
}
