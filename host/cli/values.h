// Reads the values of options. Each reader fails unless it uses the whole text.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool parse_count(const char *text, uint64_t least, uint64_t most, uint64_t *count);
// `count` finite numbers, with one of `separators` between each two.
bool parse_numbers(const char *text, const char *separators, size_t count, double *numbers);
// Likewise, as in 800x600.
bool parse_counts(const char *text, const char *separators, uint32_t least, size_t count,
                  uint32_t *sizes);
// A:B, where an end that is left out becomes NaN.
bool parse_range(const char *text, double range[2]);
// A:B, where either may be left out, or "all".
bool parse_frames(const char *text, uint64_t *first, uint64_t *end);

// `choices` is names separated by '|'. Returns the name's index, or -1.
int parse_choice(const char *text, size_t length, const char *choices);
// Sets bit 1 + i for each choice i in a list separated by commas.
bool parse_choice_set(const char *text, const char *choices, uint32_t *bits);
// The name at `index`, which must exist, and its length.
const char *choice_name(const char *choices, int index, int *length);

// In any letter case. `extension` has its dot.
bool ends_with(const char *path, const char *extension);
