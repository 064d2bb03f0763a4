// The functions of cltrace._core, each named as in C but for "cltrace_".
#include "core.h"

#define P(i) arguments[i].pointer
#define N(i) arguments[i].whole
#define U(i) (uint32_t) arguments[i].whole

#define FUNCTION(name, ...)                                                                        \
    static PyObject *core_##name(PyObject *module, PyObject *tuple) {                              \
        (void)module;                                                                              \
        Argument arguments[MOST_ARGUMENTS];                                                        \
        if (!read_arguments(tuple, arguments))                                                     \
            return NULL;                                                                           \
        __VA_ARGS__                                                                                \
    }

#define CALL_UNLOCKED(function, ...)                                                               \
    cltrace_error error;                                                                           \
    PyThreadState *thread = PyEval_SaveThread();                                                   \
    const cltrace_status status = function(__VA_ARGS__, &error);                                   \
    PyEval_RestoreThread(thread);

// clang-format off
// By what they give: nothing, a new handle, a struct as a bytearray, or anything else.
#define ACTION(name, ...)                                                                          \
    FUNCTION(name, CALL_UNLOCKED(cltrace_##name, __VA_ARGS__) return none_or_raise(status, &error);)
#define HANDLE(name, function, type, release, parents, ...)                                        \
    static void release_##name(void *pointer) {                                                    \
        cltrace_##release(pointer);                                                                \
    }                                                                                              \
    FUNCTION(name,                                                                                 \
        cltrace_##type *made = NULL;                                                               \
        CALL_UNLOCKED(function, __VA_ARGS__)                                                       \
        return status ? none_or_raise(status, &error) : handle_new(made, release_##name, parents);)
#define STRUCT(name, type, arguments)                                                              \
    FUNCTION(name, const cltrace_##type value = cltrace_##name arguments;                          \
             return PyByteArray_FromStringAndSize((const char *)&value, sizeof value);)
#define VALUE(name, convert, arguments) FUNCTION(name, return convert(cltrace_##name arguments);)

#define FUNCTIONS                                                                                  \
    VALUE(version, text_or_none, ())                                                               \
    STRUCT(default_settings, settings, ())                                                         \
    STRUCT(default_load_options, load_options, ())                                                 \
    STRUCT(default_material, material, (U(0)))                                                     \
    ACTION(option_parse, cltrace_option_at(N(0)), P(1), P(2))                                      \
    ACTION(check_settings, P(0))                                                                   \
    HANDLE(scene_create, cltrace_scene_create, scene, scene_free, NULL, &made)                     \
    HANDLE(scene_load, cltrace_scene_load, scene, scene_free, NULL, P(0), P(1), &made)             \
    HANDLE(scene_load_table, cltrace_scene_load_table, scene, scene_free, NULL, P(0), P(1), &made) \
    HANDLE(sequence_open, cltrace_sequence_open, sequence, sequence_close, tuple,                  \
           P(0), P(1), N(2), &made)                                                                \
    HANDLE(sequence_next, cltrace_sequence_next, scene, scene_free, NULL, P(0), &made)             \
    VALUE(sequence_end, PyLong_FromUnsignedLongLong, (P(0)))                                       \
    VALUE(scene_warning, text_or_none, (P(0), N(1)))                                               \
    VALUE(scene_last_object, PyLong_FromUnsignedLong, (P(0)))                                      \
    VALUE(scene_last_light, PyLong_FromUnsignedLong, (P(0)))                                       \
    STRUCT(scene_describe, scene_info, (P(0)))                                                     \
    STRUCT(scene_legend, legend, (P(0)))                                                           \
    ACTION(scene_write_info, P(0), P(1))                                                           \
    ACTION(scene_set_time, P(0), arguments[1].real)                                                \
    ACTION(scene_load_environment, P(0), P(1))                                                     \
    ACTION(scene_share_environment, P(0), P(1)) \
    ACTION(scene_set_environment_map, P(0), *(const cltrace_array *)P(1), U(2), U(3))              \
    ACTION(scene_set_sky, P(0), P(1), P(2))                                                        \
    ACTION(scene_add_material, P(0), P(1), P(2))                                                   \
    ACTION(scene_get_material, P(0), U(1), P(2))                                                   \
    ACTION(scene_set_material, P(0), U(1), P(2))                                                   \
    ACTION(scene_remove_material, P(0), U(1))                                                      \
    ACTION(scene_set_texture, P(0), U(1), P(2), P(3))                                              \
    ACTION(scene_add_light, P(0), P(1))                                                            \
    ACTION(scene_get_light, P(0), U(1), P(2))                                                      \
    ACTION(scene_set_light, P(0), U(1), P(2))                                                      \
    ACTION(scene_remove_light, P(0), U(1))                                                         \
    ACTION(scene_add_spheres, P(0), P(1))                                                          \
    ACTION(scene_set_spheres, P(0), U(1), P(2))                                                    \
    ACTION(scene_color_spheres, P(0), U(1), P(2), N(3), P(4))                                      \
    ACTION(scene_add_cylinders, P(0), P(1))                                                        \
    ACTION(scene_set_cylinders, P(0), U(1), P(2))                                                  \
    ACTION(scene_add_quads, P(0), P(1))                                                            \
    ACTION(scene_set_quads, P(0), U(1), P(2))                                                      \
    ACTION(scene_add_mesh, P(0), P(1))                                                             \
    ACTION(scene_set_mesh, P(0), U(1), P(2))                                                       \
    ACTION(scene_add_plane, P(0), P(1), P(2), U(3))                                                \
    ACTION(scene_add_file, P(0), P(1), P(2), P(3))                                                 \
    ACTION(scene_move_object, P(0), U(1), P(2))                                                    \
    ACTION(scene_set_object_material, P(0), U(1), U(2))                                            \
    ACTION(scene_name_object, P(0), U(1), P(2))                                                    \
    ACTION(scene_remove_object, P(0), U(1))                                                        \
    HANDLE(device_open, open_device_keeping_signals, device, device_close, NULL, P(0), &made)      \
    HANDLE(renderer_create, cltrace_renderer_create, renderer, renderer_free, tuple,               \
           P(0), P(1), &made)                                                                      \
    ACTION(renderer_trace_arrays, P(0), P(1), U(2), P(3))                                          \
    HANDLE(denoiser_open, cltrace_denoiser_open, denoiser, denoiser_close, NULL, &made)            \
    ACTION(denoise, P(0), P(1))                                                                    \
    VALUE(image_warning, text_or_none, (P(0)))                                                     \
    STRUCT(image_pixels, pixels, (P(0), U(1)))                                                     \
    STRUCT(image_stats, stats, (P(0)))                                                             \
    ACTION(image_bytes, P(0), P(1), N(2))                                                          \
    ACTION(image_write, P(0), U(1), P(2))                                                          \
    ACTION(image_write_camera, P(0), P(1), P(2))

FUNCTIONS

FUNCTION(settings_spread_view,
    cltrace_settings_spread_view(P(0), N(1), N(2));
    return Py_NewRef(Py_None);)

FUNCTION(image_drop_pass,
    cltrace_image_drop_pass(P(0), U(1));
    return Py_NewRef(Py_None);)

FUNCTION(list_devices,
    cltrace_device_info devices[64];
    size_t count = 0;
    CALL_UNLOCKED(list_devices_keeping_signals, devices, sizeof devices / sizeof *devices, &count)
    return status ? none_or_raise(status, &error)
                  : PyByteArray_FromStringAndSize((char *)devices, (Py_ssize_t)(count * sizeof *devices));)

FUNCTION(settings_read_cameras,
    cltrace_settings *list = NULL;
    size_t count = 0;
    CALL_UNLOCKED(cltrace_settings_read_cameras, P(0), P(1), &list, &count)
    if (status)
        return none_or_raise(status, &error);
    PyObject *result = PyByteArray_FromStringAndSize((char *)list, (Py_ssize_t)(count * sizeof *list));
    free(list);
    return result;)

#undef FUNCTION
#undef HANDLE
#define FUNCTION(name, ...) {#name, core_##name, METH_VARARGS},
#define HANDLE FUNCTION
static PyMethodDef methods[] = {
    FUNCTIONS
    FUNCTION(settings_spread_view,) FUNCTION(image_drop_pass,) FUNCTION(list_devices,)
    FUNCTION(settings_read_cameras,) FUNCTION(layouts,) FUNCTION(options,) FUNCTION(render,)
    {0}};
// clang-format on

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): Python's choice
PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "cltrace._core", .m_methods = methods};
    return PyModuleDef_Init(&definition);
}
