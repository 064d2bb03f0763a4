// cltrace._core: the C API, call for call. It trusts its caller, the package, to pass the right
// handles and structs.
#pragma once

#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include <cltrace/command.h>
#include <cltrace/legend.h>
#include <cltrace/options.h>
#include <cltrace/table.h>
#include <cltrace/views.h>

#include <stdlib.h>
#include <string.h>

// A handle, a buffer or None is a pointer.
typedef union {
    void *pointer;
    uint64_t whole;
    double real;
} Argument;

enum { MOST_ARGUMENTS = 5 };

// The pointers last as long as the tuple.
bool read_arguments(PyObject *tuple, Argument arguments[MOST_ARGUMENTS]);

// Each returns a new reference, or NULL with an exception set.
PyObject *none_or_raise(cltrace_status status, const cltrace_error *error);
PyObject *text_or_none(const char *text);
// `release` is called with the pointer once nothing refers to the handle. `parents` may be NULL;
// they outlive it.
PyObject *handle_new(void *pointer, void (*release)(void *), PyObject *parents);

// For each struct, its size and its members' names, offsets, sizes and types.
PyObject *core_layouts(PyObject *module, PyObject *tuple);
PyObject *core_options(PyObject *module, PyObject *tuple);
// Takes a renderer, settings, and a function that is told the share done.
PyObject *core_render(PyObject *module, PyObject *tuple);

// A driver's compiler takes over signals as it starts, which would leave Python without Ctrl-C.
cltrace_status open_device_keeping_signals(const char *selector, cltrace_device **device,
                                           cltrace_error *error);
cltrace_status list_devices_keeping_signals(cltrace_device_info *devices, size_t capacity,
                                            size_t *count, cltrace_error *error);
