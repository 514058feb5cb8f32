/* The insides of the options for files, and what an extension means. */
#ifndef HSBMI_IO_TEXT_OPTIONS_H
#define HSBMI_IO_TEXT_OPTIONS_H

#include <stdbool.h>

#include <hsbm/io.h>

enum {
    HSBMI_HEADING_SIZE = 256
};

typedef struct {
    char text[HSBMI_HEADING_SIZE];
} hsbmi_column_name;

/* A text that is not set is "". */
struct hsbm_io_options {
    hsbm_format format;
    char separator;
    hsbm_header header;
    char vertex_column[HSBMI_HEADING_SIZE], edge_column[HSBMI_HEADING_SIZE];
    char weight_column[HSBMI_HEADING_SIZE], split[HSBMI_HEADING_SIZE];
    hsbmi_column_name *member_columns;
    int64_t member_count, member_capacity;
    bool transposed, probabilities, levels;
};

/* `options`, or the defaults if it is NULL. */
const hsbm_io_options *hsbmi_io_options_or_defaults(const hsbm_io_options *options);

/* Compares with a NUL-terminated word, in either case of the ASCII letters, in any locale. */
bool hsbmi_is_word(const char *text, int64_t length, const char *word);

bool hsbmi_is_gzip_path(const char *path);

/* Looks before any .gz. */
bool hsbmi_has_extension(const char *path, const char *extension);

/* The options' format, else the extension's, else HSBM_FORMAT_AUTO. */
hsbm_format hsbmi_choose_format(const hsbm_io_options *options, const char *path);

#endif
