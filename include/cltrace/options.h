/* The table of the settings and the load options, for front ends. The cltrace command takes its
 * options, their help and their checks from it.
 */
#ifndef CLTRACE_OPTIONS_H
#define CLTRACE_OPTIONS_H

#include <cltrace/cltrace.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The type of a member, and its form as text. */
typedef enum {
    CLTRACE_OPTION_FLAG,           /* bool */
    CLTRACE_OPTION_TEXT,           /* const char * */
    CLTRACE_OPTION_COUNT,          /* uint32_t, from 1 */
    CLTRACE_OPTION_INDEX,          /* uint64_t, from 0 */
    CLTRACE_OPTION_NUMBER,         /* double */
    CLTRACE_OPTION_SPAN,           /* double[2], as A:B */
    CLTRACE_OPTION_RANGE,          /* the same, but an end that is left out is NaN */
    CLTRACE_OPTION_VECTOR,         /* double[3], as X,Y,Z */
    CLTRACE_OPTION_SLICE,          /* double[3][2], a range at a time, as z=A:B */
    CLTRACE_OPTION_RESOLUTION,     /* uint32_t[2], as WxH */
    CLTRACE_OPTION_COPIES,         /* uint32_t[3], as XxYxZ */
    CLTRACE_OPTION_SHARE,          /* uint32_t[2], from 0, as A:B */
    CLTRACE_OPTION_CROP,           /* uint32_t[4], as X,Y,W,H */
    CLTRACE_OPTION_CHOICE,         /* an enum, whose 0 is the first name of the form */
    CLTRACE_OPTION_CHOICE_OR_AUTO, /* an enum, whose 1 is */
    CLTRACE_OPTION_PASSES,         /* uint32_t, as names with commas between */
    CLTRACE_OPTION_COLOR,          /* double[3], as R,G,B, white or black */
    CLTRACE_OPTION_LIST /* const char *; it may be repeated, and a front end joins the texts with
                           ';' */
} cltrace_option_kind;

typedef enum {
    CLTRACE_IN_SETTINGS,
    CLTRACE_IN_LOAD_OPTIONS,
    CLTRACE_IN_CALLER /* for rows that a front end adds */
} cltrace_option_owner;

typedef enum {
    CLTRACE_TOPIC_OUTPUT,
    CLTRACE_TOPIC_CAMERA,
    CLTRACE_TOPIC_LIGHT,
    CLTRACE_TOPIC_MODELS,
    CLTRACE_TOPIC_PARTICLES,
    CLTRACE_TOPIC_LONG_RENDERS,
    CLTRACE_TOPIC_DEVICE,
    CLTRACE_TOPIC_OTHER
} cltrace_topic;

/* What an option has no effect without, besides what its topic needs. */
typedef enum {
    CLTRACE_NEEDS_INPUT = 1 << 0,
    CLTRACE_NEEDS_PICTURE = 1 << 1,
    CLTRACE_NEEDS_KERNELS = 1 << 2,
    CLTRACE_NEEDS_MODEL = 1 << 3,
    CLTRACE_NEEDS_PARTICLES = 1 << 4,
    CLTRACE_NEEDS_KEY = 1 << 5, /* to the colours of particles, which a scene may have too */
    CLTRACE_NEEDS_FILE = 1 << 6,
    CLTRACE_NEEDS_MOTION = 1 << 7,
    CLTRACE_NEEDS_LENS = 1 << 8,
    CLTRACE_NEEDS_FRAMING = 1 << 9,
    CLTRACE_NEEDS_SKY = 1 << 10,
    CLTRACE_NEEDS_8_BITS = 1 << 11,
    CLTRACE_NEEDS_COLUMN = 1 << 12,
    CLTRACE_NEEDS_CHECKPOINT = 1 << 13,
    CLTRACE_NEEDS_TURNTABLE = 1 << 14,
    CLTRACE_NEEDS_FRAMES = 1 << 15, /* a model or a particle file */
    CLTRACE_NEEDS_FLOOR = 1 << 16,
    CLTRACE_NEEDS_VIEWER = 1 << 17,
    CLTRACE_NEEDS_ALL_SAMPLES = 1 << 18 /* and not a part for merging */
} cltrace_need;

typedef struct {
    cltrace_topic topic;
    const char *name; /* as on the command line, without the first dashes */
    cltrace_option_kind kind;
    cltrace_option_owner owner;
    size_t offset;     /* of the member in its owner */
    const char *form;  /* as help shows it; names have '|' between them */
    const char *help;  /* NULL if the command has no such option */
    uint32_t needs;    /* a set of cltrace_need */
    const char *alias; /* with its dashes; may be NULL */
} cltrace_option;

/* Returns NULL after the last. */
CLTRACE_API const cltrace_option *cltrace_option_at(size_t index);
/* Sets the option's member of `owner` from text, which it keeps if the member is text. A flag takes
 * NULL. The message completes "--name ...". Limits are checked when the struct is used. */
CLTRACE_API cltrace_status cltrace_option_parse(const cltrace_option *option, const char *text,
                                                void *owner, cltrace_error *error);

#ifdef __cplusplus
}
#endif

#endif
