// The options --where, --style and --bond-cutoff, parsed.
#pragma once

#include "import/particles/particle_types.h"

#include <cltrace/cltrace.h>

enum { MAX_STYLES = 64, MAX_CUTOFFS = 32, MAX_NESTING = 30 };

typedef enum {
    OP_ALL,
    OP_GROUP,
    OP_IN, // which == is too
    OP_LESS,
    OP_AT_MOST,
    OP_MORE,
    OP_AT_LEAST,
    OP_NOT,
    OP_AND,
    OP_OR
} Operation;

typedef enum { FROM_COLUMN, FROM_VECTOR, FROM_AXIS, FROM_ELEMENT, FROM_TYPE } Source;

// What a column is compared with.
typedef struct {
    Span text;
    double number; // or NaN
    uint32_t word; // the file's own, once bound; or 0
} Literal;

// A text that an error can point into.
typedef struct {
    const char *option;
    const char *start; // of the expression or the style
} Origin;

typedef struct {
    Operation operation;
    Span name; // of the column or the group
    Origin origin;
    ResidueGroup group;
    size_t first_literal, literal_count;
    // Once bound:
    Source source;
    int places[3]; // among the kept columns, or an axis
} Step;

// Its steps are in postfix order.
typedef struct {
    size_t first, end;
    Span text;
} Expression;

typedef enum { BONDS_UNSET, BONDS_OFF, BONDS_ON } BondChoice;

// What it leaves alone is NaN or 0.
typedef struct {
    Expression condition;
    Vec3 color;
    bool has_element_color;
    double radius, scale, opacity;
    int element;
    BondChoice bonds;
} Style;

typedef struct {
    Span names[2]; // elements or types; empty for all
    double distance;
} Cutoff;

// It points into the options' strings.
typedef struct {
    ARRAY(Step) steps;
    ARRAY(Literal) literals;
    Expression where; // has no steps if there is none
    ARRAY(Style) styles;
    ARRAY(Cutoff) cutoffs;
    bool is_parsed;
} Query;

// Free it even if this fails.
bool query_parse(const cltrace_load_options *options, Query *query, Error *error);
void query_free(Query *query);
// Says what is wrong at `place`, which lies in the origin's text.
void query_error(Origin origin, const char *place, Error *error, const char *format, ...)
    PRINTF_LIKE(4);
#define FAIL_IN_QUERY(...) (query_error(__VA_ARGS__), false)

// Those whose bits are set, each laid over the ones before. The condition is that of the colour.
Style query_combine_styles(const Query *query, uint64_t styles);
