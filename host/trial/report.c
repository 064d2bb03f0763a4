#include "trial/report.h"

void report_device(Report *report, const DeviceInfo *info) {
    REPORT(report,
           "Device:  %s, with %u compute units and %lu MiB, %lu MiB a buffer\nDriver:  %s %s; %s\n",
           info->name, info->compute_units, (unsigned long)(info->memory_bytes >> 20),
           (unsigned long)(info->max_buffer_bytes >> 20), info->platform, info->driver,
           info->version);
}

void report_layout(Report *report, const Layout *layout) {
    static const char *const schedules[] = {[SCHEDULE_QUEUE] = "queue",
                                            [SCHEDULE_PIXEL] = "pixel",
                                            [SCHEDULE_FIXED] = "fixed",
                                            [SCHEDULE_STAGED] = "staged"};
    REPORT(report, "--profile %s --schedule %s --node-width %u --leaf-width %u --group-size %u%s%s",
           layout->profile == PROFILE_CPU ? "cpu" : "gpu", schedules[layout->schedule],
           layout->node_width, layout->leaf_width, layout->group_size,
           layout->compresses_nodes ? " --compressed-nodes" : "",
           layout->builder == BUILDER_MEDIAN ? " --bvh median" : "");
}
