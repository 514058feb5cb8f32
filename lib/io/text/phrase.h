/* Numbers and names as people read them, in any locale. */
#ifndef HSBMI_IO_TEXT_PHRASE_H
#define HSBMI_IO_TEXT_PHRASE_H

#include "io/text/output.h"

typedef struct {
    char text[96];
} hsbmi_phrase;

/* Whole numbers stay as they are. */
double hsbmi_round_to_digits(double value, int digits);

/* With commas between the thousands. */
hsbmi_phrase hsbmi_grouped(int64_t number);

/* Such as "1 vertex" or "2,000 vertices". */
hsbmi_phrase hsbmi_counted(int64_t number, const char *one, const char *many);

/* These three give "-" for NaN. The first keeps three digits, or all before the point. */
hsbmi_phrase hsbmi_rounded(double number);
hsbmi_phrase hsbmi_hundredths(double share);

/* Never 0% or 100% for a share that is between. */
hsbmi_phrase hsbmi_percent(double share);

/* Formats up to a few hundred bytes, of strings and integers: reals would follow the locale. */
void hsbmi_put_format(hsbm_output *output, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* About how many columns of a terminal the text takes. */
int64_t hsbmi_columns(hsbmi_text text);

/* Writes any bytes as UTF-8 that can't steer a terminal nor, with `as_xml`, a parser. Text wider
 * than `columns` is cut to that, with an ellipsis. */
void hsbmi_put_shown(hsbm_output *output, hsbmi_text text, int64_t columns, bool as_xml);

#endif
