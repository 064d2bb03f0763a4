// The cameras of a set of views, as NeRF's transforms.json or COLMAP's text model.
#pragma once

#include "output/guard.h"

#include <cltrace/command.h>

// The files go beside the pictures.
bool dataset_write(Guard *guard, cltrace_dataset format, const Scene *scene,
                   const cltrace_dataset_view *views, size_t count, Error *error);
