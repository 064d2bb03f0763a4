// Between Python's objects and C's values.
#include "core.h"

static bool read_argument(PyObject *object, Argument *argument) {
    Py_buffer view;
    if (PyLong_Check(object)) {
        argument->whole = PyLong_AsUnsignedLongLong(object);
    } else if (PyFloat_Check(object)) {
        argument->real = PyFloat_AsDouble(object);
    } else if (PyCapsule_CheckExact(object)) {
        argument->pointer = PyCapsule_GetPointer(object, NULL);
    } else if (object != Py_None && PyObject_GetBuffer(object, &view, PyBUF_SIMPLE) == 0) {
        argument->pointer = view.buf;
        PyBuffer_Release(&view);
    }
    return !PyErr_Occurred();
}

bool read_arguments(PyObject *tuple, Argument arguments[MOST_ARGUMENTS]) {
    bool ok = true;
    for (Py_ssize_t i = 0; i < MOST_ARGUMENTS; i++) {
        arguments[i].whole = 0;
        ok = ok &&
             (i >= PyTuple_Size(tuple) || read_argument(PyTuple_GetItem(tuple, i), &arguments[i]));
    }
    return ok;
}

PyObject *text_or_none(const char *text) {
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace")
                : Py_NewRef(Py_None);
}

PyObject *none_or_raise(cltrace_status status, const cltrace_error *error) {
    if (status == CLTRACE_OK)
        return Py_NewRef(Py_None);
    PyObject *errors = PyImport_ImportModule("cltrace._errors");
    PyObject *exception = errors
                              ? PyObject_CallMethod(errors, "exception_for", "NN",
                                                    PyBool_FromLong(status == CLTRACE_BAD_ARGUMENT),
                                                    text_or_none(error->message))
                              : NULL;
    if (exception)
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    Py_XDECREF(exception);
    Py_XDECREF(errors);
    return NULL;
}

typedef struct {
    void (*release)(void *);
    PyObject *parents;
} Ownership;

static void handle_free(PyObject *handle) {
    Ownership *ownership = PyCapsule_GetContext(handle);
    ownership->release(PyCapsule_GetPointer(handle, NULL));
    Py_XDECREF(ownership->parents);
    free(ownership);
}

PyObject *handle_new(void *pointer, void (*release)(void *), PyObject *parents) {
    Ownership *ownership = malloc(sizeof *ownership);
    PyObject *handle = ownership ? PyCapsule_New(pointer, NULL, handle_free) : PyErr_NoMemory();
    if (!ownership || !handle) {
        release(pointer);
        free(ownership);
        return NULL;
    }
    *ownership = (Ownership){release, Py_XNewRef(parents)};
    PyCapsule_SetContext(handle, ownership);
    return handle;
}
