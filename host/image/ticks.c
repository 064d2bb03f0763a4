#include "image/ticks.h"

#include "base/text.h"
#include "base/vec3.h"

#include <inttypes.h>
#include <stdlib.h>

// Typeset: the minus is U+2212, and not a hyphen.
#define MINUS "−"
// What a value may miss a round one by, since files hold floats.
#define SLACK 1e-6

// digits times 10 to the exponent. Whole numbers keep the text exact, and free of the locale.
typedef struct {
    int64_t digits;
    int exponent;
} Decimal;

static double value_of(Decimal number) {
    return (double)number.digits * pow(10, number.exponent);
}

// Counts through 1, 2, 5, 10, 20 and so on, from 1 at 0.
static Decimal round_number(int index) {
    const int exponent = (int)floor(index / 3.0);
    return (Decimal){(const int[]){1, 2, 5}[index - 3 * exponent], exponent};
}

static int decade_of(double value) {
    return (int)floor(log10(value) + SLACK);
}

static void append_plain(char *text, Decimal number) {
    const int decimals = number.exponent < 0 ? -number.exponent : 0;
    char digits[NUMBER_TEXT_SIZE] = "";
    text_append(digits, sizeof digits, "%0*" PRId64 "%.*s", decimals + 1, imaxabs(number.digits),
                number.digits ? number.exponent + decimals : 0, "000000000");
    const int whole = (int)strlen(digits) - decimals;
    text_append(text, NUMBER_TEXT_SIZE, "%s%.*s%s%s", number.digits < 0 ? MINUS : "", whole, digits,
                decimals ? "." : "", digits + whole);
}

static void append_power(char *text, int exponent) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    char digits[16] = "";
    text_append(digits, sizeof digits, "%d", exponent);
    text_append(text, NUMBER_TEXT_SIZE, "10");
    for (const char *digit = digits; *digit; digit++)
        text_append(text, NUMBER_TEXT_SIZE, "%s", *digit == '-' ? "⁻" : raised[*digit - '0']);
}

// With a `power` other than 0, as a multiple of 10 to that.
static void append_number(char *text, Decimal number, int power) {
    append_plain(text,
                 (Decimal){number.digits, number.digits || !power ? number.exponent - power : 0});
    if (power && number.digits) {
        text_append(text, NUMBER_TEXT_SIZE, "×");
        append_power(text, power);
    }
}

static int power_for(int decade) {
    return decade < -3 || decade > 4 ? decade : 0;
}

typedef struct {
    const double *range;
    double low, high;
    bool is_logarithmic;
    Ticks ticks;
} Scale;

// Returns its text, which is empty.
static char *add_tick(Scale *scale, double value) {
    double places[3] = {scale->range[0], scale->range[1], value};
    for (int i = 0; i < 3; i++)
        places[i] = scale->is_logarithmic ? log(places[i]) : places[i] / 2;
    Tick *tick = &scale->ticks.items[scale->ticks.count++];
    *tick = (Tick){smaller(larger((places[2] - places[0]) / (places[1] - places[0]), 0), 1)};
    return tick->text;
}

static void add_even_ticks(Scale *scale, int most) {
    const double half_span = scale->high / 2 - scale->low / 2;
    for (int index = 3 * (decade_of(half_span) - 1);; index++) {
        const Decimal step = round_number(index);
        const int64_t first = (int64_t)ceil(scale->low / value_of(step) - SLACK);
        const int64_t last = (int64_t)floor(scale->high / value_of(step) + SLACK);
        if (last - first >= most)
            continue;
        const int64_t largest = (llabs(first) > llabs(last) ? llabs(first) : llabs(last));
        const int power =
            largest ? power_for(step.exponent + decade_of((double)(largest * step.digits))) : 0;
        for (int64_t i = first; i <= last; i++) {
            const Decimal number = {i * step.digits, step.exponent};
            append_number(add_tick(scale, value_of(number)), number, power);
        }
        return;
    }
}

static bool holds(const Scale *scale, Decimal number) {
    return value_of(number) / scale->low >= 1 - SLACK &&
           value_of(number) / scale->high <= 1 + SLACK;
}

// Names every `stride`th power of ten, or with 0 all of 1, 2 and 5. Returns how many it named.
static int add_decades(Scale *scale, int stride) {
    const int first = decade_of(scale->low);
    const int last = decade_of(scale->high);
    const bool is_plain = !power_for(first) && !power_for(last);
    int named = 0;
    scale->ticks.count = 0;
    for (int i = 0; i < 9 * (last - first + 1) && scale->ticks.count < TICK_CAPACITY; i++) {
        const Decimal number = {i % 9 + 1, first + i / 9};
        const bool is_named =
            stride ? number.digits == 1 && number.exponent % stride == 0 : 10 % number.digits == 0;
        if (!holds(scale, number) || (!is_named && stride > 1))
            continue;
        char *text = add_tick(scale, value_of(number));
        named += is_named;
        if (is_named && stride && !is_plain)
            append_power(text, number.exponent);
        else if (is_named)
            append_number(text, number, is_plain ? 0 : number.exponent);
    }
    return named;
}

static void add_logarithmic_ticks(Scale *scale, int most) {
    const int named = add_decades(scale, 0);
    if (named < 3) {
        scale->ticks.count = 0;
        add_even_ticks(scale, most);
    }
    for (int index = 0;
         named > most && add_decades(scale, (int)value_of(round_number(index))) > most;)
        index++;
}

// For a range with no width, to five figures.
static Ticks lone_tick(double value) {
    const int decade = fabs(value) > 1e-290 ? decade_of(fabs(value)) : 0;
    Decimal number = {llrint(value / pow(10, decade - 4)), decade - 4};
    while (number.digits % 10 == 0 && number.exponent < decade)
        number = (Decimal){number.digits / 10, number.exponent + 1};
    Ticks ticks = {{{0.5}}, 1};
    append_number(ticks.items[0].text, number, power_for(decade));
    return ticks;
}

Ticks ticks_of_range(const double range[2], bool is_logarithmic, int most) {
    if (!isfinite(range[0]) || !isfinite(range[1]))
        return (Ticks){0};
    Scale scale = {range, smaller(range[0], range[1]), larger(range[0], range[1])};
    if (scale.high - scale.low <= larger(1e-12 * fabs(scale.high), 1e-290))
        return lone_tick(scale.high);
    scale.is_logarithmic = is_logarithmic && scale.low > 0;
    (scale.is_logarithmic ? add_logarithmic_ticks : add_even_ticks)(&scale, most);
    return scale.ticks;
}

RoundLength round_length(double limit, double unit) {
    static const struct {
        const char *name;
        int exponent;
    } units[] = {{"fm", -15}, {"pm", -12}, {"nm", -9}, {"µm", -6},
                 {"mm", -3},  {"cm", -2},  {"m", 0},   {"km", 3}};
    const double factor = unit > 0 ? unit : 1;
    RoundLength round = {0};
    if (!(limit * factor > 1e-290 && limit * factor < 1e290))
        return round;
    int index = 3 * decade_of(limit * factor) + 2;
    while (value_of(round_number(index)) > limit * factor * (1 + SLACK))
        index--;
    Decimal number = round_number(index);
    round.length = value_of(number) / factor;
    size_t chosen = 0;
    while (chosen + 1 < COUNT_OF(units) && units[chosen + 1].exponent <= number.exponent)
        chosen++;
    const char *name = number.digits == 1 && number.exponent == 0 ? "unit" : "units";
    // A file in angstroms keeps them at the size of molecules.
    if (fabs(unit / 1e-10 - 1) < SLACK && number.exponent >= -11 && number.exponent <= -9) {
        name = "Å";
        number.exponent += 10;
    } else if (unit > 0) {
        name = units[chosen].name;
        number.exponent -= units[chosen].exponent;
    }
    append_number(round.text, number, power_for(number.exponent));
    text_append(round.text, sizeof round.text, " %s", name);
    return round;
}
