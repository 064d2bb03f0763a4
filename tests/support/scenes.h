// Scenes that several tests use.
#pragma once

#include "base/random.h"
#include "scene/scene.h"

Vec3 random_point(Random *random, double reach);

// Gives the sphere the next id and a grey material.
void add_sphere(Scene *scene, Vec3 center, Vec3 velocity, double radius);

// Every material, a moving and a hollow sphere, a plane and a lens.
Scene sampler_scene(void);

// Scales everything about the origin, the camera too, and then moves it.
void transform_scene(Scene *scene, double scale, Vec3 shift);
