/* A file's whole text in memory, and errors that name a line of it. */
#ifndef HSBMI_IO_TEXT_SOURCE_H
#define HSBMI_IO_TEXT_SOURCE_H

#include "io/text/message.h"
#include "io/text/options.h"

enum {
    HSBMI_LONGEST_ROW = 1 << 28
};

/* The text is a private copy, since a mapped file that shrinks would kill the process. It is
 * uncompressed and starts after any byte-order mark. Its last byte is '\n', and 64 NULs follow. */
typedef struct {
    hsbm_context *context;
    const hsbm_io_options *options;
    const char *path; /* "" if there is none */
    const char *name; /* for messages */
    hsbmi_notices *notices;
    char *block;
    const char *begin, *end;
    int64_t stored_size; /* before any gzip was undone */
    bool is_model;       /* a saved model and no text: only gzip is undone */
} hsbmi_source;

/* Where text comes from: `path`, or if that is NULL, `bytes`. */
typedef struct {
    const char *path, *bytes;
    int64_t byte_count;
    /* If set, it sees the first lines of gzipped text. Only HSBM_ERROR_LIMIT stops the loading. */
    hsbm_status (*preview)(const hsbmi_source *source);
    bool is_model;
} hsbmi_origin;

/* Close the source also after a failure. */
hsbm_status hsbmi_source_open(hsbm_context *context, hsbmi_origin origin,
                              const hsbm_io_options *options, hsbmi_notices *notices,
                              hsbmi_source *source);

/* Frees the text. It may be called early, and again. */
void hsbmi_source_close(hsbmi_source *source);

/* The number, from 1, of the line that holds `at`. O(bytes). */
long long hsbmi_line_number(const hsbmi_source *source, const char *at);

/* The line from `at` on, for a message. */
hsbmi_excerpt hsbmi_show_line(const hsbmi_source *source, const char *at);

/* Names the file and, unless `at` is NULL, the line. */
void hsbmi_set_message_at(const hsbmi_source *source, const char *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define hsbmi_fail_at(source, at, ...)                                                             \
    (hsbmi_set_message_at(source, at, __VA_ARGS__), HSBM_ERROR_FORMAT)

#define hsbmi_fail_limit(source, at, ...)                                                          \
    (hsbmi_set_message_at(source, at, __VA_ARGS__), HSBM_ERROR_LIMIT)

/* Reports that the text before `at` is read. */
hsbm_status hsbmi_source_progress(const hsbmi_source *source, const char *at);

#endif
