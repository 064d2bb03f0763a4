// What a shot's annotation says, and where it leaves the subject.
#pragma once

#include "shot/shot.h"

Annotation shot_annotation(const Scene *scene, const Shot *shot);

// Chooses the legend's side for a view that is still to be framed. `room` gets the part of the
// picture that the subject may fill, in shares of its sides. Its width is 0 with no annotation.
bool make_room_for_annotation(const Scene *scene, Shot *shot, Rect *room, Error *error);
// Chooses it for a camera that is placed: the usual side if the subject is clear of it, or else
// that into which the subject reaches least.
bool find_side_for_legend(const Scene *scene, Shot *shot, const CameraSpec *camera, Error *error);
