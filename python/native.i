/* The extension hsbm._native. SWIG reads the public headers, so it has every function under its C
 * name. This file only says how the API's kinds of argument cross over:
 * - A handle is a pointer object, or any object that holds one as `this`.
 * - An array is a contiguous buffer, or None.
 * - New handles follow the status in the result.
 * Each call releases the GIL. */
%module(threads="1") native

%begin %{
#define PY_SSIZE_T_CLEAN
%}

%{
#include <hsbm/hsbm.h>

#include "glue.h"
%}

/* SWIG's stdint.i would guess the types behind these names. */
%apply int {int32_t};
%apply long long {int64_t};
%apply unsigned long long {uint64_t};

%define BUFFER(type, flags)
%typemap(in) type * (Py_buffer view = {0}) {
    if (get_buffer($input, flags, sizeof(type), &view) != 0) {
        SWIG_fail;
    }
    $1 = view.buf;
}
%typemap(freearg) type * "PyBuffer_Release(&view$argnum);"
%enddef

%define ARRAYS_OF(type)
BUFFER(type, PyBUF_WRITABLE)
BUFFER(const type, 0)
%enddef

ARRAYS_OF(uint8_t)
ARRAYS_OF(int32_t)
ARRAYS_OF(int64_t)
ARRAYS_OF(double)

/* Unlike other strings, these may hold any byte. */
%apply uint8_t * {char *bytes, char *text};
%apply const uint8_t * {const char *bytes};

/* As os.fsencode, so that a path may be any bytes. */
%typemap(in) const char * (PyObject *encoded = NULL) {
    if ($input != Py_None && !PyUnicode_FSConverter($input, &encoded)) {
        SWIG_fail;
    }
    $1 = encoded ? PyBytes_AS_STRING(encoded) : NULL;
}
%typemap(freearg) const char * "Py_XDECREF(encoded$argnum);"

%typemap(in) (const char *const *texts, int64_t text_count) {
    $1 = (char **)borrow_texts($input);
    if (!$1) {
        SWIG_fail;
    }
    $2 = PyTuple_GET_SIZE($input);
}
%typemap(freearg) (const char *const *texts, int64_t text_count) "PyMem_Free($1);"
%typemap(argout) (const char *const *texts, int64_t text_count) ""

%typemap(in, numinputs=0) SWIGTYPE ** ($*1_ltype made = NULL) "$1 = &made;"
%typemap(argout) SWIGTYPE ** {
    %append_output(SWIG_NewPointerObj(*$1, $*1_descriptor, 0));
}
%ignore hsbm_output_commit_all;

/* The caller keeps the callable alive. */
%typemap(in) (hsbm_progress_fn progress, void *user) "$1 = report_progress; $2 = $input;"
%typemap(in) (hsbm_multiply_fn multiply, void *user) "$1 = multiply_block; $2 = $input;"

/* What a callback raised is still set when the call returns. */
%typemap(out) hsbm_status {
    if (PyErr_Occurred()) {
        SWIG_fail;
    }
    $result = PyLong_FromLong($1);
}

%include <hsbm/hsbm.h>

%nothread;
PyObject *number_names(PyObject *names, int32_t *numbers, int64_t count);
PyObject *names_as_list(const hsbm_names *names);
PyObject *output_as_bytes(const hsbm_output *output);
int32_t usable_cores(void);
