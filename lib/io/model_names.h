/* A list of names in a saved model. */
#ifndef HSBMI_IO_MODEL_NAMES_H
#define HSBMI_IO_MODEL_NAMES_H

#include "io/text/names.h"
#include "keep/bytes.h"

void hsbmi_encode_names(hsbmi_pen *pen, const hsbm_names *names);

/* Reads them into `names`, which come as a range of the right count. */
void hsbmi_decode_names(hsbmi_scanner *scanner, hsbm_names *names);

#endif
