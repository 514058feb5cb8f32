/* Cutting separated text into rows and fields. */
#ifndef HSBMI_IO_TEXT_FIELDS_H
#define HSBMI_IO_TEXT_FIELDS_H

#include "io/text/source.h"

typedef struct {
    char separator;  /* a space stands for any run of blanks, and '\n' for none */
    bool hash_names; /* #word is a name, and only "# " starts a comment */
    bool verbatim;   /* as in what we write, quotes keep all they hold: blanks, or the .0 of 7.0 */
    bool has_empty_name; /* "" is a name, and not an empty cell */
    int64_t columns;     /* below a header, its width: a row that fills it is no comment */
} hsbmi_dialect;

/* Heads a list that is to be read as it stands. */
#define HSBMI_LIST_DECLARATION "# hyperedge list"

bool hsbmi_is_declared_list(const hsbmi_source *source);

/* Without its quotes, or the blanks around it. If `escaped`, its own quotes are still doubled, or
 * it is the empty name. */
typedef struct {
    const char *text;
    int64_t length;
    bool escaped;
} hsbmi_field;

static inline bool hsbmi_is_filled(hsbmi_field field)
{
    return field.length > 0 || field.escaped;
}

/* For a whole field. */
static inline bool hsbmi_is_quoted(hsbmi_field field)
{
    return field.text[field.length] == '"';
}

/* Takes the trimmed text before the first `between` off `cell`. False if none is left. */
bool hsbmi_next_part(hsbmi_field *cell, const char *between, hsbmi_field *part);

typedef enum {
    HSBMI_FAULT_NONE,
    HSBMI_FAULT_OPEN_QUOTE,
    HSBMI_FAULT_AFTER_QUOTE,
    HSBMI_FAULT_LONG_NAME,
    HSBMI_FAULT_EXTRA_FIELD
} hsbmi_fault;

/* `end` follows a '\n'. After a fault the cursor yields nothing, and `row` is where it was. */
typedef struct {
    const char *at, *end, *row;
    hsbmi_dialect dialect;
    bool in_row;
    hsbmi_fault fault;
    int64_t comments;
} hsbmi_cursor;

/* Starts below a first line such as sep=; with which spreadsheets state the separator. */
hsbmi_cursor hsbmi_cursor_over(const hsbmi_source *source, hsbmi_dialect dialect);

/* Passes one line if it is a comment or holds only blanks and separators, else starts its row. */
bool hsbmi_start_row(hsbmi_cursor *cursor);

/* Passes the rest of the current row, and starts the next if there is one. */
bool hsbmi_next_row(hsbmi_cursor *cursor);

bool hsbmi_next_field(hsbmi_cursor *cursor, hsbmi_field *field);

/* Passes the rest of the current row. */
void hsbmi_end_row(hsbmi_cursor *cursor);

/* Says what the cursor's fault is, and where. */
hsbm_status hsbmi_fail_fault(const hsbmi_source *source, const hsbmi_cursor *cursor);

/* True if a spreadsheet would run the text, once any leading apostrophes are gone. Writers put one
 * more apostrophe before such a name, and readers take it off. */
bool hsbmi_looks_like_formula(const char *text, int64_t length);

/* Tells the dialect from the first rows, but for a separator that the options give. */
hsbmi_dialect hsbmi_detect_dialect(const hsbmi_source *source);

/* Such as "commas". */
const char *hsbmi_separator_name(char separator);

#endif
