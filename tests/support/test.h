// What every test includes: cmocka, and checks that explain themselves.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/array.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define TEST_MAIN(...)                                                                             \
    int main(int argument_count, char **arguments) {                                               \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        if (argument_count > 1)                                                                    \
            cmocka_set_test_filter(arguments[1]);                                                  \
        return cmocka_run_group_tests(tests, NULL, NULL);                                          \
    }
#define RUN cmocka_unit_test

// cmocka's own failures do not say that they never return, which misleads static analysis.
#define assert_that(condition, ...)                                                                \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

// For a call that is passed &test_error.
extern Error test_error;
#define assert_ok(call) assert_that(call, "%s", test_error.message)

#define assert_near(value, expected, tolerance)                                                    \
    assert_that(fabs((double)(value) - (double)(expected)) <= (tolerance),                         \
                "%s is %.9g, not %.9g within %.3g", #value, (double)(value), (double)(expected),   \
                (double)(tolerance))

#define assert_contains(text, part)                                                                \
    assert_that(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)
