#include "import/particles/symmetry.h"

// Files round a third to as few as four digits.
#define SAME_PLACE 1e-3

static bool next_decimal(Span *rest, double *number) {
    size_t length = 0;
    while (length < rest->length && (is_digit(rest->start[length]) || rest->start[length] == '.'))
        length++;
    const Span digits = span_slice(*rest, 0, length);
    *rest = span_trim_start(span_slice(*rest, length, SIZE_MAX));
    return span_to_double(digits, number);
}

static bool take_mark(Span *rest, const char *mark) {
    const bool is_there = span_starts_with(*rest, mark);
    *rest = span_trim_start(span_slice(*rest, is_there, SIZE_MAX));
    return is_there;
}

// The factors of x, y and z, and the constant.
static bool parse_sum(Span rest, double terms[4]) {
    bool ok = rest.length > 0;
    while (ok && rest.length > 0) {
        const double sign = !take_mark(&rest, "+") && take_mark(&rest, "-") ? -1 : 1;
        double number = 1;
        double divisor = 1;
        const bool has_number = rest.length > 0 && !is_letter(rest.start[0]);
        ok = !has_number || (next_decimal(&rest, &number) &&
                             (!take_mark(&rest, "/") || next_decimal(&rest, &divisor)));
        take_mark(&rest, "*");
        int axis = 0;
        while (axis < 3 && !take_mark(&rest, (char[]){"xyz"[axis], '\0'}))
            axis++;
        terms[axis] += sign * number / divisor;
        ok = ok && (axis < 3 || has_number) && fabs(terms[axis]) < 100;
    }
    return ok;
}

bool symmetry_parse(Span text, Transform *operation) {
    double rows[3][4] = {{0}};
    bool ok = true;
    for (int i = 0; ok && i < 3; i++)
        ok = parse_sum(span_trim(span_next_field(&text, ',')), rows[i]);
    *operation = transform_from_matrix(&rows[0][0], 4, 1);
    return ok && text.length == 0;
}

// A place a hair's breadth below 1 goes to 0, with its like.
static double within_cell(double fraction) {
    return fraction - floor(fraction + 1e-6);
}

size_t symmetry_orbit(const Transform *operations, size_t count, Vec3 site,
                      Vec3 places[MAX_OPERATIONS]) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const Vec3 image = transform_point(&operations[i], site);
        const Vec3 place = vec3(within_cell(image.x), within_cell(image.y), within_cell(image.z));
        bool is_new = true;
        for (size_t j = 0; is_new && j < found; j++) {
            const Vec3 gap = vec3_sub(place, places[j]);
            is_new = vec3_magnitude(vec3_sub(gap, vec3(rint(gap.x), rint(gap.y), rint(gap.z)))) >
                     SAME_PLACE;
        }
        if (is_new)
            places[found++] = place;
    }
    return found;
}

bool space_group_has_symmetry(Span name) {
    bool has_more = false;
    for (size_t i = 0; i < name.length; i++)
        has_more |= !strchr("Pp1 \t", name.start[i]);
    return has_more;
}
