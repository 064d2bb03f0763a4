/* The colour scale of a scene's particles, for a caller that draws its own legend. */
#ifndef CLTRACE_LEGEND_H
#define CLTRACE_LEGEND_H

#include <cltrace/cltrace.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Colours are sRGB. Text is as the file has it: mostly UTF-8, but it may hold any bytes. */
typedef struct cltrace_legend {
    char title[128];
    bool has_ramp, is_logarithmic;
    bool has_more;    /* categories than are listed */
    bool has_missing; /* values, which have `missing_color` */
    uint32_t category_count;
    double range[2]; /* the values at the two ends of the ramp */
    uint8_t ramp[256][3];
    char labels[48][48];
    uint8_t colors[48][3];
    uint8_t missing_color[3];
    uint64_t reserved[16];
} cltrace_legend;

/* It has no ramp and no categories if there is nothing to key. */
CLTRACE_API cltrace_legend cltrace_scene_legend(const cltrace_scene *scene);

#ifdef __cplusplus
}
#endif

#endif
