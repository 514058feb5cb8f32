/* Walking JSON a value at a time. Jansson undoes escapes, but a tree of a whole HIF file
 * would take hundreds of bytes a pin, and lose the spelling that a labelled copy keeps. */
#ifndef HSBMI_IO_TEXT_JSON_H
#define HSBMI_IO_TEXT_JSON_H

#include <jansson.h>

#include "io/text/dictionary.h"
#include "io/text/source.h"

/* A failure sticks in `status`, and ends every loop. */
typedef struct {
    const hsbmi_source *source;
    const char *at;
    hsbm_status status;
    bool just_opened;
    int32_t depth;
    json_t *held; /* behind the last value's text */
} hsbmi_json;

typedef enum {
    HSBMI_JSON_OTHER,
    HSBMI_JSON_STRING,
    HSBMI_JSON_INTEGER,
    HSBMI_JSON_REAL
} hsbmi_json_kind;

/* `text` is a string's decoded text, or else the value as it is spelt. It lasts until the next. */
typedef struct {
    hsbmi_json_kind kind;
    const char *begin;
    hsbmi_text text;
} hsbmi_json_value;

#define hsbmi_json_fail(json, at, ...)                                                             \
    ((json)->status =                                                                              \
         (json)->status ? (json)->status : hsbmi_fail_at((json)->source, at, __VA_ARGS__))

/* Passes blanks, and gives where the next token starts. */
static inline const char *hsbmi_json_peek(hsbmi_json *json)
{
    while (*json->at == ' ' || *json->at == '\n' || *json->at == '\t' || *json->at == '\r') {
        json->at++;
    }
    return json->at;
}

/* Enters the object or array that `bracket` opens, or fails with `what` must be one. */
void hsbmi_json_open(hsbmi_json *json, char bracket, const char *what);

/* These are true if a value comes next, and else pass the closing bracket. */
bool hsbmi_json_next_element(hsbmi_json *json);
bool hsbmi_json_next_member(hsbmi_json *json, hsbmi_json_value *key);

hsbmi_json_value hsbmi_json_take(hsbmi_json *json);

enum {
    HSBMI_JSON_MOST_DIGITS = 1024
};

/* The digits of a real that is whole, or no text. They are moved and not rounded, since a double
 * would make one id of two. */
hsbmi_text hsbmi_json_spell_whole(hsbmi_text real, char digits[HSBMI_JSON_MOST_DIGITS]);

/* Ends the walk and gives its status. */
hsbm_status hsbmi_json_close(hsbmi_json *json);

static inline bool hsbmi_json_is(hsbmi_json_value value, const char *word)
{
    return value.kind == HSBMI_JSON_STRING && value.text.length == (int64_t)strlen(word) &&
           memcmp(value.text.text, word, strlen(word)) == 0;
}

#endif
