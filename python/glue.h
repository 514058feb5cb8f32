/* The C that native.i needs beside the library. */
#ifndef HSBM_PYTHON_GLUE_H
#define HSBM_PYTHON_GLUE_H

#include <Python.h>

#include <hsbm/hsbm.h>

/* The tool's, from src/cores.c. */
int32_t usable_cores(void);

/* Gives a list of the distinct names in their order of arrival, and each name's place in it.
 * Nothing else may hold the list `names`, since comparing them can run any code. */
PyObject *number_names(PyObject *names, int32_t *numbers, int64_t count);

/* None gives a view of NULL. */
int get_buffer(PyObject *array, int flags, size_t item_size, Py_buffer *view);

/* The texts last as long as the tuple. The caller frees their array with PyMem_Free. */
const char **borrow_texts(PyObject *tuple);

/* One call in place of two a name. */
PyObject *names_as_list(const hsbm_names *names);

PyObject *output_as_bytes(const hsbm_output *output);

/* `listener` may be None. The signals' handlers run either way, which is how Ctrl-C gets through.
 */
int32_t report_progress(void *listener, const char *stage, double fraction);

/* Only the callable knows the blocks' lengths, so it gets their addresses. */
int32_t multiply_block(void *callable, int32_t transpose, int32_t width, const double *x,
                       double *y);

#endif
