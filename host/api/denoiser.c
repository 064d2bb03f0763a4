#include "api/handles.h"

#include "image/denoise.h"

cltrace_status cltrace_denoiser_open(cltrace_denoiser **denoiser, cltrace_error *error) {
    if (!denoiser)
        return api_null_argument(__func__, error);
    Denoiser *opened = NULL;
    Error cause;
    const bool ok = denoiser_open(&opened, &cause);
    *denoiser = (cltrace_denoiser *)opened;
    return api_result(ok, &cause, error);
}

void cltrace_denoiser_close(cltrace_denoiser *denoiser) {
    denoiser_close((Denoiser *)denoiser);
}

cltrace_status cltrace_denoise(cltrace_denoiser *denoiser, cltrace_image *image,
                               cltrace_error *error) {
    if (!denoiser || !image)
        return api_null_argument(__func__, error);
    const uint32_t aovs = 1U << CLTRACE_PASS_NORMAL | 1U << CLTRACE_PASS_ALBEDO;
    Rendering *film = &image->rendering;
    Error cause;
    const bool ok =
        ((image->passes & aovs) == aovs ||
         FAIL(&cause, ERROR_ARGUMENT,
              "denoising needs an image that was rendered with the normal and albedo passes")) &&
        denoise((Denoiser *)denoiser, &film->color, &film->albedo, &film->normal, &cause);
    // Its pixels are no longer means that could be added to.
    image->is_partial &= !ok;
    return api_result(ok, &cause, error);
}
