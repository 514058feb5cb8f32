/* Putting a file's ids in order: by value if all are integers, and else by their bytes. */
#ifndef HSBMI_IO_TEXT_NAME_ORDER_H
#define HSBMI_IO_TEXT_NAME_ORDER_H

#include "io/text/names.h"

/* Makes the ordered names of one or more distinct `strings`, and gives each string's place among
 * them. With `whole`, 7.0 is the integer 7, so that two strings may share a place. */
hsbm_status hsbmi_order_names(hsbm_context *context, const hsbmi_strings *strings, bool whole,
                              int32_t *places, hsbm_names **names);

#endif
