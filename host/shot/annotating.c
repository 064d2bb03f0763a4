#include "shot/annotating.h"

#include "base/text.h"

// All that its layout needs, which is nothing of the camera.
static Annotation bare_annotation(const Scene *scene, const Shot *shot) {
    const cltrace_settings *settings = &shot->settings;
    const bool has_key = scene->legend.is_ramp || scene->legend.count > 0;
    const Window crop = shot_window(shot);
    Annotation annotation = {{(settings->legend || settings->legend_title) && has_key,
                              settings->axes, settings->scale_bar},
                             settings->width,
                             settings->height,
                             crop.x,
                             crop.y,
                             {shot->legend_side},
                             scene->legend,
                             .unit = scene->unit};
    if (settings->legend_title) {
        char *title = annotation.legend.title;
        title[0] = '\0';
        text_append(title, LEGEND_TITLE_SIZE, "%s", settings->legend_title);
        if (strlen(settings->legend_title) >= LEGEND_TITLE_SIZE) {
            size_t end = LEGEND_TITLE_SIZE - sizeof "…";
            while (end > 0 && (title[end] & 0xC0) == 0x80)
                end--;
            memcpy(title + end, "…", sizeof "…");
        }
    }
    return annotation;
}

Annotation shot_annotation(const Scene *scene, const Shot *shot) {
    const CameraSpec *camera = &shot->camera;
    const CameraAxes axes = camera_axes(vec3_sub(camera->at, camera->from), camera->up);
    Annotation annotation = bare_annotation(scene, shot);
    for (int axis = 0; axis < 3; axis++)
        annotation.axes[axis] = vec3(vec3_axis(axes.right, axis), vec3_axis(axes.up, axis),
                                     -vec3_axis(axes.forward, axis));
    annotation.pixel_length =
        view_height(camera) / shot->settings.height * shot->settings.pixel_aspect;
    return annotation;
}

static Side usual_side(const Shot *shot) {
    return shot->settings.width >= shot->settings.height ? SIDE_RIGHT : SIDE_BOTTOM;
}

bool make_room_for_annotation(const Scene *scene, Shot *shot, Rect *room, Error *error) {
    shot->legend_side = usual_side(shot);
    const Annotation annotation = bare_annotation(scene, shot);
    AnnotationLayout layout;
    *room = (Rect){0};
    if (annotation_is_empty(&annotation))
        return true;
    if (!annotation_lay_out(&annotation, &layout, error))
        return false;
    double shares[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++)
        shares[side] = larger(shot->settings.margin,
                              layout.insets[side] /
                                  (side <= SIDE_LEFT ? annotation.width : annotation.height));
    *room = (Rect){shares[SIDE_LEFT], shares[SIDE_TOP],
                   larger(1 - shares[SIDE_LEFT] - shares[SIDE_RIGHT], 0.01),
                   larger(1 - shares[SIDE_TOP] - shares[SIDE_BOTTOM], 0.01)};
    return true;
}

// The share of a strip along that side, `inset` pixels deep, that the subject reaches across.
static double share_covered(const Scene *scene, const Shot *shot, const CameraSpec *camera,
                            Side side, double inset) {
    const cltrace_settings *settings = &shot->settings;
    const CameraAxes axes = camera_axes(vec3_sub(camera->at, camera->from), camera->up);
    const double to_edges[] = {settings->width - shot_middle(shot, 0), shot_middle(shot, 0),
                               settings->height - shot_middle(shot, 1), shot_middle(shot, 1)};
    const Vec3 outward = vec3_scale(side <= SIDE_LEFT ? axes.right : axes.up,
                                    side == SIDE_RIGHT || side == SIDE_TOP ? 1 : -1);
    const double pixel =
        view_height(camera) / settings->height * (side <= SIDE_LEFT ? settings->pixel_aspect : 1);
    const double offset = (to_edges[side] - inset) * pixel;
    const double slope =
        is_set(camera->height) ? 0 : offset / vec3_distance(camera->from, camera->at);
    const double reach =
        framed_reach(scene, camera->shutter, vec3_step(camera->at, outward, offset),
                     vec3_unit(vec3_step(outward, axes.forward, -slope)));
    return smaller(reach * hypot(1, slope) / (inset * pixel), 1);
}

bool find_side_for_legend(const Scene *scene, Shot *shot, const CameraSpec *camera, Error *error) {
    shot->legend_side = usual_side(shot);
    Annotation annotation = bare_annotation(scene, shot);
    if (annotation_is_empty(&annotation))
        return true;
    annotation.has[NOTE_AXES] = annotation.has[NOTE_SCALE_BAR] = false;
    double least = INFINITY;
    for (unsigned i = 0; i < SIDE_COUNT && least > 0; i++) {
        const Side side = annotation.style.legend_side = (usual_side(shot) + i) % SIDE_COUNT;
        AnnotationLayout layout;
        if (!annotation_lay_out(&annotation, &layout, error))
            return false;
        // A view that was framed, and is given again as a camera, just touches its inset.
        const double covered =
            annotation.has[NOTE_LEGEND]
                ? share_covered(scene, shot, camera, side, 0.95 * layout.insets[side])
                : 0;
        if (covered < least)
            shot->legend_side = side;
        least = smaller(least, covered);
    }
    return true;
}
