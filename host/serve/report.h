// The state as the page gets it: one line of JSON.
#pragma once

#include "serve/state.h"

// With the picture, if that has data.
void report_publish(const Viewer *viewer, Blob picture);
