// What the user should know about the way a frame is drawn.
#include "import/particles/draw/styling.h"

#include "base/random.h"

static bool warn_of_unknown_element(const Styling *job) {
    const ParticleFile *file = job->file;
    for (size_t i = 0; i < file->frame.types.count; i++) {
        if (file->catalog.looks.items[file->frame.looks.items[i]].element != 0)
            continue;
        const ParticleType *type = &file->catalog.types.items[file->frame.types.items[i]];
        Error warning;
        text_file_error(&(TextFile){file->path, type->line_number}, &warning,
                        "\"%s\" names no element; such atoms are drawn pink", type_label(type));
        return scene_warn(job->scene, warning.message, file->error);
    }
    return true;
}

static bool warn_of_idle_styles(const Styling *job) {
    const ParticleFile *file = job->file;
    uint64_t used = 0;
    for (size_t i = 0; i < file->catalog.looks.count; i++)
        used |= file->catalog.looks.items[i].styles;
    bool ok = true;
    for (size_t i = 0; ok && i < file->query.styles.count; i++) {
        char problem[160] = "";
        text_append(problem, sizeof problem,
                    "the style for \"%.*s\" applies to no particle that is drawn",
                    SPAN_ARGS(file->query.styles.items[i].condition.text));
        ok = used >> i & 1 || scene_warn_of(job->scene, file->path, problem, file->error);
    }
    return ok;
}

static bool warn_of_idle_cutoffs(const Styling *job) {
    const ParticleFile *file = job->file;
    uint64_t used = 0;
    for (size_t i = 0; i < file->catalog.looks.count; i++)
        used |= file->catalog.looks.items[i].sides;
    bool ok = true;
    for (size_t side = 0; ok && side < 2 * file->query.cutoffs.count; side++) {
        const Span name = file->query.cutoffs.items[side / 2].names[side % 2];
        char problem[160] = "";
        text_append(problem, sizeof problem,
                    "a bond cutoff names \"%.*s\", and no such particle is drawn", SPAN_ARGS(name));
        ok = used >> side & 1 || name.length == 0 ||
             scene_warn_of(job->scene, file->path, problem, file->error);
    }
    return ok;
}

static bool warn_of_gaps(const Styling *job) {
    const ParticleFile *file = job->file;
    const char *problem = file->options->color_scale == CLTRACE_SCALE_LOG
                              ? "particles with no value above 0 to colour them by are grey"
                              : "particles with no value to colour them by are grey";
    return !job->has_gaps || scene_warn_of(job->scene, file->path, problem, file->error);
}

static bool warn_of_lost_points(const Styling *job) {
    const ParticleFile *file = job->file;
    return file->frame.lost_count == 0 ||
           scene_warn_of(job->scene, file->path, "points that are not finite are left out",
                         file->error);
}

// In a sequence only the first frame with a fault says so, however often that frame is read.
bool warn_of_frame(const Styling *job) {
    bool (*const warners[WARNING_KINDS])(const Styling *) = {
        warn_of_gaps, warn_of_lost_points, warn_of_unknown_element, warn_of_idle_styles,
        warn_of_idle_cutoffs};
    const uint64_t frame =
        hash_bytes(job->file->frame_index, job->file->path, strlen(job->file->path));
    bool ok = true;
    for (int i = 0; ok && i < WARNING_KINDS; i++) {
        uint64_t *warned = &job->scale->warned[i];
        const size_t before = job->scene->warnings.count;
        ok = (*warned && *warned != frame) || warners[i](job);
        *warned = job->scene->warnings.count > before ? frame : *warned;
    }
    return ok;
}
