#include "cli/idle_options.h"

#include "cli/message.h"
#include "cli/option_table.h"

#include <math.h>
#include <string.h>

// `kinds` has a bit for each. An input of unknown kind gets the benefit of the doubt.
static bool has_input(const Options *options, uint32_t kinds) {
    bool has = options->input_count == 0 && kinds >> CLTRACE_SCENE_INPUT & 1;
    kinds |= 1U << CLTRACE_UNKNOWN_INPUT;
    for (size_t i = 0; !has && i < options->input_count; i++)
        has = kinds >> cltrace_input_kind_of(options->inputs[i], options->load.format) & 1;
    return has;
}

#define SCENES (1U << CLTRACE_SCENE_INPUT)
#define MODELS (1U << CLTRACE_MODEL_INPUT)
#define PARTICLES (1U << CLTRACE_PARTICLE_INPUT)

// Completes "it has no effect ...", or is NULL if the need is met.
// NOLINTNEXTLINE(readability-function-cognitive-complexity): the cases are a flat list.
static const char *lack(const Options *options, cltrace_need need) {
    const cltrace_settings *settings = &options->settings;
    const bool is_trial = options->self_test || options->tunes || options->precompiles;
    const bool reads = !is_trial && !options->list_devices;
    const bool is_placed =
        !settings->view && (!isnan(settings->from[0]) || settings->camera || options->camera_file);
    switch (need) {
    case CLTRACE_NEEDS_INPUT:
        return reads ? NULL : "where no input is read";
    case CLTRACE_NEEDS_PICTURE:
        // The passes decide which kernels are compiled.
        return (reads && !options->info) || options->precompiles ? NULL
                                                                 : "where no picture is rendered";
    case CLTRACE_NEEDS_KERNELS:
        return !options->list_devices && !options->info &&
                       !(options->device && strcasecmp(options->device, "reference") == 0)
                   ? NULL
                   : "where no kernel runs";
    case CLTRACE_NEEDS_MODEL:
        return has_input(options, MODELS) ? NULL : "without a model file";
    case CLTRACE_NEEDS_PARTICLES:
        return has_input(options, PARTICLES) ? NULL : "without a particle file";
    case CLTRACE_NEEDS_KEY:
        return options->input_count && has_input(options, PARTICLES | SCENES) ? NULL
                                                                              : "without particles";
    case CLTRACE_NEEDS_FILE:
        return options->input_count ? NULL : "on the demo";
    case CLTRACE_NEEDS_MOTION:
        return has_input(options, SCENES) ? NULL : "without a scene file, since nothing moves";
    case CLTRACE_NEEDS_LENS:
        return settings->aperture > 0 || options->camera_file ||
                       (isnan(settings->aperture) && has_input(options, SCENES))
                   ? NULL
                   : "without --aperture";
    case CLTRACE_NEEDS_FRAMING:
        return is_placed ? "on a camera that is placed" : NULL;
    case CLTRACE_NEEDS_SKY:
        return settings->env == CLTRACE_ENV_NONE ? "with --env none" : NULL;
    case CLTRACE_NEEDS_8_BITS:
        return !has_use_for_look(options) ? "on .exr and .pfm, which stay linear" : NULL;
    case CLTRACE_NEEDS_COLUMN:
        return options->load.color_by ? NULL : "without --color-by";
    case CLTRACE_NEEDS_TURNTABLE:
        return options->turntable ? NULL : "without --turntable";
    case CLTRACE_NEEDS_FRAMES:
        return has_input(options, MODELS | PARTICLES) ? NULL : "without a model or a particle file";
    case CLTRACE_NEEDS_FLOOR:
        return options->views || has_input(options, MODELS) ? NULL : "without a model file";
    case CLTRACE_NEEDS_CHECKPOINT:
        return settings->checkpoint ? NULL : "without --checkpoint";
    case CLTRACE_NEEDS_VIEWER:
        return options->serves ? NULL : "without serve";
    case CLTRACE_NEEDS_ALL_SAMPLES:
        return settings->sample_range[1] ? "on a part for merging" : NULL;
    }
    return NULL;
}

const char *option_lack(const Options *options, const cltrace_option *option) {
    const uint32_t needs = topics[option->topic].needs | option->needs;
    const char *lacking = NULL;
    for (uint32_t need = 1; !lacking && need <= needs; need *= 2)
        lacking = needs & need ? lack(options, (cltrace_need)need) : NULL;
    return lacking;
}

bool report_idle_options(const Options *options) {
    bool ok = true;
    const cltrace_option *option = NULL;
    for (size_t i = 0; (option = command_option(i)); i++) {
        const char *lacking = options->is_given[i] ? option_lack(options, option) : NULL;
        if (lacking)
            say("cltrace: %s--%s has no effect %s",
                options->is_strict ? "" : "warning: ", option->name, lacking);
        ok &= !lacking || !options->is_strict;
    }
    return ok;
}
