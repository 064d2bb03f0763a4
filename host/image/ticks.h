// Round numbers, and their text in UTF-8, for a colour bar and a scale bar.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TICK_CAPACITY = 96, NUMBER_TEXT_SIZE = 48 };

typedef struct {
    double share;                // of the way from the range's first end to its second
    char text[NUMBER_TEXT_SIZE]; // empty for a minor tick
} Tick;

typedef struct {
    Tick items[TICK_CAPACITY];
    size_t count;
} Ticks;

// In rising order of value. At most `most` have text, which must be from 3 to 9.
Ticks ticks_of_range(const double range[2], bool is_logarithmic, int most);

typedef struct {
    double length; // in the scene's units; 0 if there is none
    char text[NUMBER_TEXT_SIZE];
} RoundLength;

// The longest that is at most `limit`. `unit` is in metres, or 0 if it is not known.
RoundLength round_length(double limit, double unit);
