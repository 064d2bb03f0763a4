// Scenes that are made from numbers, for timing. Each fills an empty scene, with its camera.
#pragma once

#include "scene/scene.h"

// Uniform in the cube from -2 to 2. A million have the radius 0.008, and any other number fills the
// same share of the volume.
bool sphere_cloud_scene(Scene *scene, size_t count, Error *error);
double sphere_cloud_radius(size_t count);

// A bumpy ball, seen as the cloud is; or copies of it, turned at random and spread through the
// cube.
bool rock_scene(Scene *scene, size_t triangle_count, size_t copies, Error *error);

// From inside: textured rocks of layered materials, under a lamp and the sun through a window.
bool room_scene(Scene *scene, Error *error);

// The square from (0, 0, 0) to (1, 1, 0), with those as its texture coordinates.
bool add_square_mesh(Scene *scene, uint32_t *index, Error *error);
// Copies the texels, and makes the bitmap the last of the scene's.
bool add_bitmap(Scene *scene, uint32_t width, uint32_t height, const uint8_t *rgba, Error *error);
