#include "cli/merge.h"

#include "cli/interrupt.h"
#include "cli/message.h"
#include "cli/picture.h"

// Whatever passes the parts have are written.
static cltrace_status write_merged(Run *run, cltrace_outputs files, const cltrace_image *image,
                                   cltrace_error *error) {
    for (cltrace_pass pass = CLTRACE_PASS_DEPTH; pass < 32; pass++)
        files.passes |= (uint32_t)(cltrace_image_pixels(image, pass).values != NULL) << pass;
    interrupt_hold(true);
    return cltrace_guard_write_picture(run->guard, &files, image, NULL, error);
}

int run_merge(Run *run) {
    const Options *options = &run->options;
    Outputs outputs;
    outputs_name(options, NULL, 0, &outputs);
    const cltrace_outputs files = outputs_files(options, &outputs);
    cltrace_error error;
    cltrace_image *image = NULL;
    const bool failed = cltrace_guard_check(run->guard, &files, &error) ||
                        (options->denoise && cltrace_denoiser_open(&run->denoiser, &error)) ||
                        cltrace_image_merge(options->inputs, options->input_count,
                                            &options->settings, &image, &error) ||
                        heed_warning(cltrace_image_warning(image), options->is_strict, &error) ||
                        picture_finish(run, image, &error) ||
                        write_merged(run, files, image, &error);
    if (!failed && !options->quiet)
        say("Wrote %s (%u samples from %zu %s)", outputs.image, cltrace_image_stats(image).samples,
            options->input_count, options->input_count == 1 ? "file" : "parts");
    cltrace_image_free(image);
    return failed ? report_error(NULL, &error) : EXIT_DONE;
}
