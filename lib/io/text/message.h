/* Words for people: notices, system errors, and users' text inside a message. */
#ifndef HSBMI_IO_TEXT_MESSAGE_H
#define HSBMI_IO_TEXT_MESSAGE_H

#include "core/context.h"

typedef struct {
    char text[2048];
} hsbmi_notices;

/* Appends a line, unless it is there already. */
void hsbmi_notice(hsbmi_notices *notices, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Appends "3 `things``rest`", or "1 `thing``rest`", or nothing for a count of 0. */
void hsbmi_notice_count(hsbmi_notices *notices, int64_t count, const char *thing,
                        const char *things, const char *rest);

/* Sets the message "cannot `verb` `path`: " and errno's text. */
void hsbmi_set_system_message(hsbm_context *context, const char *verb, const char *path);

#define hsbmi_fail_system(context, verb, path)                                                     \
    (hsbmi_set_system_message(context, verb, path), HSBM_ERROR_IO)

typedef struct {
    char text[72];
} hsbmi_excerpt;

/* The start of some text, as valid UTF-8 without control characters. */
hsbmi_excerpt hsbmi_show(const char *text, int64_t length);

typedef struct {
    char text[400];
} hsbmi_shown_path;

/* The same with room for a path. */
hsbmi_shown_path hsbmi_show_path(const char *path);

/* The length of the UTF-8 character at `text`, or 0 if it is malformed or NUL. */
int hsbmi_character_length(const char *text, int64_t available);

#endif
