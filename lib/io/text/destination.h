/* Where bytes end up: in memory, in a stream, or in a file that appears whole. */
#ifndef HSBMI_IO_TEXT_DESTINATION_H
#define HSBMI_IO_TEXT_DESTINATION_H

#include <limits.h>

#include "core/context.h"

typedef enum {
    HSBMI_TO_MEMORY,
    HSBMI_TO_STREAM,
    HSBMI_TO_FILE
} hsbmi_destination_kind;

/* All zero is memory. */
typedef struct {
    hsbmi_destination_kind kind;
    char *bytes;
    int64_t size, capacity;
    int descriptor;
    bool is_open, is_terminal;
    bool is_new;              /* no file had its name when it was published */
    char path[PATH_MAX];      /* as given */
    char target[PATH_MAX];    /* with links followed */
    char temporary[PATH_MAX]; /* "" until the first write, so that a killed process leaves none */
    char backup[PATH_MAX];    /* a second name of the file that it replaced, or "" */
} hsbmi_destination;

hsbm_status hsbmi_destination_open(hsbm_context *context, hsbmi_destination *destination,
                                   const char *path);

hsbm_status hsbmi_destination_write(hsbm_context *context, hsbmi_destination *destination,
                                    const char *bytes, int64_t count);

/* Ends the writing. All that can run out of space happens here or before. */
hsbm_status hsbmi_destination_close(hsbm_context *context, hsbmi_destination *destination);

/* Gives a closed file its name. If `revocably`, the old file lasts until the next two. */
hsbm_status hsbmi_destination_publish(hsbm_context *context, hsbmi_destination *destination,
                                      bool revocably);

/* These undo a revocable publishing, or make it final. Both accept any destination. */
void hsbmi_destination_revoke(hsbmi_destination *destination);
void hsbmi_destination_settle(hsbmi_destination *destination);

void hsbmi_destination_free(hsbmi_destination *destination);

#endif
