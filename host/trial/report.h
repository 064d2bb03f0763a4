// What a trial of a device has found, in words for a bug report.
#pragma once

#include "base/text.h"
#include "render/tuning.h"

typedef struct {
    char *text;
    size_t size;
    bool agrees;
} Report;

#define REPORT(report, ...) text_append((report)->text, (report)->size, __VA_ARGS__)

void report_device(Report *report, const DeviceInfo *info);
// As the command's options. The layout is one that layout_for_device gave.
void report_layout(Report *report, const Layout *layout);
