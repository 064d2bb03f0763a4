// Keeps Ctrl-C, and Python's other signal handlers, working.
#include "core.h"

#include <signal.h>

// Not SIGFPE, whose handler is PoCL's own and serves its kernels.
static const int signals[] = {SIGINT,  SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ,
                              SIGPIPE, SIGSEGV, SIGBUS, SIGILL,  SIGABRT, SIGTRAP, SIGSYS};
enum { SIGNAL_COUNT = sizeof signals / sizeof *signals };

static void save_handlers(struct sigaction handlers[SIGNAL_COUNT]) {
    for (size_t i = 0; i < SIGNAL_COUNT; i++)
        sigaction(signals[i], NULL, &handlers[i]);
}

static cltrace_status restore_handlers(const struct sigaction handlers[SIGNAL_COUNT],
                                       cltrace_status status) {
    for (size_t i = 0; i < SIGNAL_COUNT; i++)
        sigaction(signals[i], &handlers[i], NULL);
    return status;
}

cltrace_status open_device_keeping_signals(const char *selector, cltrace_device **device,
                                           cltrace_error *error) {
    struct sigaction handlers[SIGNAL_COUNT];
    save_handlers(handlers);
    return restore_handlers(handlers, cltrace_device_open(selector, device, error));
}

cltrace_status list_devices_keeping_signals(cltrace_device_info *devices, size_t capacity,
                                            size_t *count, cltrace_error *error) {
    struct sigaction handlers[SIGNAL_COUNT];
    save_handlers(handlers);
    return restore_handlers(handlers, cltrace_list_devices(devices, capacity, count, error));
}

typedef struct {
    PyThreadState *thread;
    PyObject *report;
    double share_done;
    bool has_raised;
} Watcher;

static void note_progress(double share_done, void *context) {
    ((Watcher *)context)->share_done = share_done;
}

static bool keep_going(const cltrace_image *so_far, void *context) {
    (void)so_far;
    Watcher *watcher = context;
    if (watcher->has_raised)
        return false;
    PyEval_RestoreThread(watcher->thread);
    PyObject *result = PyErr_CheckSignals() == 0
                           ? PyObject_CallFunction(watcher->report, "d", watcher->share_done)
                           : NULL;
    watcher->has_raised = !result;
    Py_XDECREF(result);
    watcher->thread = PyEval_SaveThread();
    return !watcher->has_raised;
}

static void release_image(void *image) {
    cltrace_image_free(image);
}

PyObject *core_render(PyObject *module, PyObject *tuple) {
    (void)module;
    PyObject *renderer = NULL;
    Py_buffer view;
    Watcher watcher = {0};
    if (!PyArg_ParseTuple(tuple, "Oy*O", &renderer, &view, &watcher.report))
        return NULL;
    cltrace_settings settings = *(const cltrace_settings *)view.buf;
    PyBuffer_Release(&view);
    settings.progress = note_progress;
    settings.keep_going = keep_going;
    settings.progress_context = &watcher;
    cltrace_renderer *pointer = PyCapsule_GetPointer(renderer, NULL);
    if (!pointer)
        return NULL;
    cltrace_image *image = NULL;
    cltrace_error error;
    watcher.thread = PyEval_SaveThread();
    const cltrace_status status = cltrace_renderer_render(pointer, &settings, &image, &error);
    PyEval_RestoreThread(watcher.thread);
    if (watcher.has_raised) {
        cltrace_image_free(image);
        return NULL;
    }
    return status ? none_or_raise(status, &error) : handle_new(image, release_image, NULL);
}
