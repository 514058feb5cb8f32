/* The insides of an output, and what writers put into it.
 *
 * A failure sticks: later bytes are dropped, so a writer checks only in its loops and at its end.
 */
#ifndef HSBMI_IO_TEXT_OUTPUT_H
#define HSBMI_IO_TEXT_OUTPUT_H

#include "io/text/destination.h"
#include "io/text/gzip.h"
#include "io/text/names.h"

enum {
    HSBMI_OUTPUT_BUFFER = 1 << 18
};

struct hsbm_output {
    hsbm_context *context; /* of the current call */
    hsbmi_allocator allocator;
    hsbm_status status;
    bool committed;
    char last_shown; /* to a terminal */
    double fraction;
    char *buffer, *at;
    hsbmi_destination destination;
    z_stream gzip;
    char *packed;           /* NULL unless it compresses */
    hsbm_output *companion; /* a file beside it, committed with it */
    hsbmi_notices notices;
};

/* Starts a public call that writes. */
hsbm_status hsbmi_output_begin(hsbm_context *context, hsbm_output *output);

/* Ends one: a failure spoils the output. */
hsbm_status hsbmi_output_end(hsbm_output *output, hsbm_status status);

void hsbmi_output_flush(hsbm_output *output);

/* The condition of a writer's loop. */
static inline bool hsbmi_keep_writing(hsbm_output *output, int64_t done, int64_t count)
{
    if ((done & 0x3FF) == 0 && count > 0) {
        output->fraction = (double)done / (double)count;
    }
    return done < count && output->status == HSBM_OK;
}

/* Where up to `size` bytes, at most the buffer's, may go. The caller then moves `at`. */
static inline char *hsbmi_room(hsbm_output *output, int64_t size)
{
    if (output->buffer + HSBMI_OUTPUT_BUFFER - output->at < size) {
        hsbmi_output_flush(output);
    }
    return output->at;
}

void hsbmi_put_bytes(hsbm_output *output, const char *bytes, int64_t count);

static inline void hsbmi_put_text(hsbm_output *output, const char *text)
{
    size_t length = strlen(text);
    output->at = (char *)memcpy(hsbmi_room(output, (int64_t)length), text, length) + length;
}

static inline void hsbmi_put_byte(hsbm_output *output, char byte)
{
    char *at = hsbmi_room(output, 1);
    *at = byte;
    output->at = at + 1;
}

static inline void hsbmi_put_integer(hsbm_output *output, int64_t value)
{
    output->at = hsbmi_print_integer(hsbmi_room(output, HSBMI_NUMBER_SIZE), value);
}

static inline void hsbmi_put_real(hsbm_output *output, double value)
{
    output->at = hsbmi_print_real(hsbmi_room(output, HSBMI_NUMBER_SIZE), value);
}

static inline void hsbmi_put_probability(hsbm_output *output, double value)
{
    output->at = hsbmi_print_probability(hsbmi_room(output, HSBMI_NUMBER_SIZE), value);
}

#endif
