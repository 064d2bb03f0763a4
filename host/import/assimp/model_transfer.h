// Carries what a reader added to a model and its scene from a forked process to its parent.
#pragma once

#include "import/common/model.h"

// `start` and `before` are copies from before the fork. Unless `ok`, only the error is sent.
void model_send(int pipe, Model *model, bool ok, const Model *start, const Scene *before);
// Free the model and the scene even if this fails.
bool model_receive(int pipe, Model *model, const Model *start, const Scene *before);
