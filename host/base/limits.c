#include "base/limits.h"

bool check_range(const char *name, double value, Range range, Error *error) {
    const bool is_high = value > range.most;
    if (value >= range.least && !is_high)
        return true;
    return range.least == 0 && range.most == 1
               ? FAIL(error, ERROR_ARGUMENT, "the %s is %.10g; it must be from 0 to 1", name, value)
               : FAIL(error, ERROR_ARGUMENT, "the %s is %.10g; it must be at %s %.10g", name, value,
                      is_high ? "most" : "least", is_high ? range.most : range.least);
}

bool check_ranges(const char *name, const double *values, int count, Range range, Error *error) {
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = check_range(name, values[i], range, error);
    return ok;
}
