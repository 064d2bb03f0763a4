#include "serve/denoising.h"

cltrace_status denoising_open(Denoising *denoising, cltrace_error *error) {
    return denoising->denoiser ? CLTRACE_OK : cltrace_denoiser_open(&denoising->denoiser, error);
}

static void denoise(void *context) {
    Denoising *denoising = context;
    if (denoising->image)
        cltrace_denoise(denoising->denoiser, denoising->image, &denoising->error);
    denoising->is_busy = false;
    exchange_wake(denoising->exchange);
}

void denoising_start(Denoising *denoising, const cltrace_image *image, Exchange *exchange) {
    helper_wait(&denoising->helper);
    cltrace_image_free(denoising->image);
    cltrace_image_copy(image, NULL, &denoising->image, &denoising->error);
    denoising->exchange = exchange;
    denoising->is_busy = denoising->is_wanted = true;
    helper_start(&denoising->helper, denoise, denoising);
}

void denoising_forget(Denoising *denoising) {
    denoising->is_wanted = false;
}
