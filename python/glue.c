#include "glue.h"

#include <stdbool.h>

int get_buffer(PyObject *array, int flags, size_t item_size, Py_buffer *view)
{
    if (array == Py_None) {
        return 0;
    }
    if (PyObject_GetBuffer(array, view, flags | PyBUF_C_CONTIGUOUS) != 0) {
        return -1;
    }
    if ((size_t)view->itemsize != item_size) {
        PyErr_Format(PyExc_TypeError, "the array's items must have %zu bytes", item_size);
        return -1;
    }
    return 0;
}

const char **borrow_texts(PyObject *tuple)
{
    Py_ssize_t count = PyTuple_Size(tuple);
    if (count < 0) {
        return NULL;
    }
    const char **texts = PyMem_Calloc((size_t)count + 1, sizeof *texts);
    if (!texts) {
        PyErr_NoMemory();
    }
    for (Py_ssize_t i = 0; texts && i < count; i++) {
        if (!PyArg_Parse(PyTuple_GET_ITEM(tuple, i), "s", &texts[i])) {
            PyMem_Free((void *)texts);
            return NULL;
        }
    }
    return texts;
}

PyObject *names_as_list(const hsbm_names *names)
{
    int64_t longest = 0;
    for (int32_t i = 0; i < hsbm_names_count(names); i++) {
        longest = Py_MAX(longest, hsbm_names_text(names, i, NULL, 0));
    }
    char *text = PyMem_Malloc((size_t)longest + 1);
    PyObject *list = text ? PyList_New(hsbm_names_count(names)) : PyErr_NoMemory();
    for (int32_t i = 0; list && i < hsbm_names_count(names); i++) {
        PyObject *name =
            PyUnicode_FromStringAndSize(text, hsbm_names_text(names, i, text, longest + 1));
        if (!name || PyList_SetItem(list, i, name) != 0) {
            Py_CLEAR(list);
        }
    }
    PyMem_Free(text);
    return list;
}

PyObject *output_as_bytes(const hsbm_output *output)
{
    return PyBytes_FromStringAndSize(hsbm_output_bytes(output), hsbm_output_byte_count(output));
}

/* An exception stops the library's call, and stays set until that returns. */
static int32_t leave_callback(PyObject *result, PyGILState_STATE state)
{
    Py_XDECREF(result);
    int32_t raised = PyErr_Occurred() != NULL;
    PyGILState_Release(state);
    return raised;
}

int32_t report_progress(void *listener, const char *stage, double fraction)
{
    PyGILState_STATE state = PyGILState_Ensure();
    bool silent = PyErr_Occurred() || PyErr_CheckSignals() != 0 || listener == Py_None;
    return leave_callback(silent ? NULL : PyObject_CallFunction(listener, "sd", stage, fraction),
                          state);
}

int32_t multiply_block(void *callable, int32_t transpose, int32_t width, const double *x, double *y)
{
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *result = PyErr_Occurred() ? NULL
                                        : PyObject_CallFunction(callable, "iiNN", transpose, width,
                                                                PyLong_FromVoidPtr((void *)x),
                                                                PyLong_FromVoidPtr(y));
    return leave_callback(result, state);
}
