// The lamps that a model brings. Authors write candela and lux, or small numbers with no unit, so
// they are scaled.
#pragma once

#include "shot/sight.h"

// What they give a typical surface that faces them; 0 if they reach none.
double lamps_irradiance(Scene *scene);
// Whether, from these cameras, they leave little in the dark that the studio would light.
bool lamps_suffice(Probe *probe, const Shot *shots, size_t count, double irradiance);
// Alone, they make white come out white. Beside the studio they only ever get dimmer.
void lamps_rescale(Scene *scene, double irradiance, bool are_alone);
