// What stands behind the public header's opaque types.
#pragma once

#include "render/layout.h"
#include "scene/shot.h"

#include <cltrace/cltrace.h>

struct cltrace_scene {
    Scene scene;
    double load_seconds;
};

struct cltrace_device {
    Device *opencl; // NULL for the reference
};

struct cltrace_image {
    Rendering rendering;
    Look look;
    Legend legend;
    bool has_legend;
    cltrace_stats stats;
};

// Turns the outcome of an internal call into a status, and hands over its message.
cltrace_status api_result(bool ok, const Error *cause, cltrace_error *error);
cltrace_status api_null_argument(const char *function, cltrace_error *error);

// The settings in the terms of the layers below.
typedef struct {
    ShotRequest shot;
    Environment environment; // `shot` may point here
    Layout layout;
} Request;

bool request_from_settings(const cltrace_settings *settings, Request *request, Error *error);
