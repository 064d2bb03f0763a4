// Carries what a reader added to a model and its scene from a forked process to its parent.
#pragma once

#include "import/assimp/rig_check.h"
#include "import/common/model.h"

// `start` and `before` are copies from before the fork. Unless `ok`, only the error is sent.
void model_send(int pipe, Model *model, Rigging *rigging, bool ok, const Model *start,
                const Scene *before);
// Free the model, the rigging and the scene even if this fails.
bool model_receive(int pipe, Model *model, Rigging *rigging, const Model *start,
                   const Scene *before);
