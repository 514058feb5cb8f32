/* Writing names as the cells of separated text, so that they read back the same. */
#ifndef HSBMI_IO_TEXT_WRITE_CELLS_H
#define HSBMI_IO_TEXT_WRITE_CELLS_H

#include "io/text/options.h"
#include "io/text/output.h"

typedef struct {
    char separator;
    bool needs_quotes[256], has_empty_name;
} hsbmi_cell_style;

/* The separator is the options', else the extension's, else `usual`. A file with no header shows
 * its separator only by its rows, so there the other separators are quoted too. */
hsbmi_cell_style hsbmi_choose_cell_style(const hsbm_io_options *options, const hsbm_output *output,
                                         char usual, bool has_header);

void hsbmi_put_text_cell(hsbm_output *output, const hsbmi_cell_style *style, hsbmi_text text);

static inline void hsbmi_put_cell(hsbm_output *output, const hsbmi_cell_style *style,
                                  const hsbm_names *names, int32_t index)
{
    if (hsbmi_names_are_integers(names)) {
        hsbmi_put_integer(output, hsbmi_name_value(names, index));
    } else {
        hsbmi_put_text_cell(output, style, hsbmi_string_at(&names->strings, index));
    }
}

#endif
