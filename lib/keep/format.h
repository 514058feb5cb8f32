/* A model's bytes: a frame about the fit and, if lib/io wrote them, the names. */
#ifndef HSBMI_KEEP_FORMAT_H
#define HSBMI_KEEP_FORMAT_H

#include "keep/bytes.h"
#include "keep/model.h"

/* As in PNG, it shows a file that has been through a channel for text. */
#define HSBMI_MODEL_MAGIC "\x89HSBM\r\n\x1A"

#define HSBMI_NO_MODEL "this is not a saved model"

enum {
    HSBMI_MAGIC_SIZE = sizeof HSBMI_MODEL_MAGIC - 1,
    HSBMI_MODEL_VERSION = 1
};

/* A level's flags. */
enum {
    HSBMI_SAVED_STRUCTURE = 1,
    HSBMI_SAVED_CONVERGED = 2,
    HSBMI_SAVED_COMPLETE = 4,
    HSBMI_SAVED_PROPAGATED = 8,
    HSBMI_SAVED_DEGREE_CORRECTED = 16,
    HSBMI_SAVED_URN = 32,
    HSBMI_SAVED_STABILITIES = 64,
    HSBMI_SAVED_ALL = 127
};

/* Writing is: open the frame, the fit, any names, close it. */
void hsbmi_frame_open(hsbmi_pen *pen);
void hsbmi_encode_fit(hsbmi_pen *pen, const hsbm_model *model);
void hsbmi_frame_close(hsbmi_pen *pen);

/* Checks the magic, the version, the length and the checksum, and gives a scanner of what lies in
 * the frame. */
hsbmi_scanner hsbmi_frame_enter(hsbm_context *context, const char *name, const char *bytes,
                                int64_t byte_count);

/* Leaves the scanner at the names, or at its end if there are none. Gives its status. */
hsbm_status hsbmi_decode_fit(hsbmi_scanner *scanner, hsbm_model **model);

#endif
