#include "io/text/phrase.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    LONGEST_FORMAT = 1024
};

double hsbmi_round_to_digits(double value, int digits)
{
    if (value == floor(value)) {
        return value;
    }
    double scale = pow(10, fmax(digits - 1 - floor(log10(fabs(value))), 0));
    return isfinite(scale) ? round(value * scale) / scale : value;
}

hsbmi_phrase hsbmi_grouped(int64_t number)
{
    char digits[HSBMI_NUMBER_SIZE];
    const char *end = hsbmi_print_integer(digits, number);
    hsbmi_phrase made = {""};
    char *at = made.text;
    for (const char *digit = digits; digit < end; digit++) {
        *at++ = *digit;
        if (*digit != '-' && end - digit > 1 && (end - digit) % 3 == 1) {
            *at++ = ',';
        }
    }
    return made;
}

hsbmi_phrase hsbmi_counted(int64_t number, const char *one, const char *many)
{
    hsbmi_phrase made = hsbmi_grouped(number);
    size_t used = strlen(made.text);
    (void)snprintf(made.text + used, sizeof made.text - used, " %s", number == 1 ? one : many);
    return made;
}

hsbmi_phrase hsbmi_rounded(double number)
{
    hsbmi_phrase made = {"-"};
    double size = fabs(number);
    if (isinf(number)) {
        made = (hsbmi_phrase){"huge"};
    } else if (size >= 1e9 || (size > 0 && size < 1e-4)) {
        int power = (int)floor(log10(size));
        char *end = hsbmi_print_real(made.text, hsbmi_round_to_digits(number / pow(10, power), 3));
        *end = 'e';
        *hsbmi_print_integer(end + 1, power) = '\0';
    } else if (size >= 100) {
        made = hsbmi_grouped(llround(number));
    } else if (!isnan(number)) {
        *hsbmi_print_real(made.text, hsbmi_round_to_digits(number, 3)) = '\0';
    }
    return made;
}

hsbmi_phrase hsbmi_hundredths(double share)
{
    hsbmi_phrase made = {"-"};
    if (!isnan(share)) {
        long hundredths = lround(100 * share);
        (void)snprintf(made.text, sizeof made.text, "%ld.%02ld", hundredths / 100,
                       hundredths % 100);
    }
    return made;
}

hsbmi_phrase hsbmi_percent(double share)
{
    if (isnan(share)) {
        return (hsbmi_phrase){"-"};
    }
    hsbmi_phrase made;
    long tenths = lround(1000 * share);
    if ((tenths == 0 || tenths == 1000) && fabs(share - (double)tenths / 1000) > 1e-9) {
        made = tenths == 0 ? (hsbmi_phrase){"<0.1%"} : (hsbmi_phrase){">99.9%"};
    } else if (tenths % 1000 != 0 && (tenths < 10 || tenths > 990)) {
        (void)snprintf(made.text, sizeof made.text, "%ld.%ld%%", tenths / 10, tenths % 10);
    } else {
        (void)snprintf(made.text, sizeof made.text, "%ld%%", lround(100 * share));
    }
    return made;
}

void hsbmi_put_format(hsbm_output *output, const char *format, ...)
{
    char text[LONGEST_FORMAT];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    hsbmi_put_text(output, text);
}

typedef struct {
    int length, columns;
    uint32_t point; /* '?' for a stray byte, a control, and what XML has no place for */
} character;

static character read_character(const char *text, int64_t available)
{
    int length = hsbmi_character_length(text, available);
    uint32_t point = (uint8_t)text[0] & (length > 1 ? 0x7FU >> length : 0x7FU);
    for (int i = 1; i < length; i++) {
        point = point << 6 | ((uint8_t)text[i] & 0x3F);
    }
    if (length == 0 || point < ' ' || (point >= 0x7F && point < 0xA0) || (point | 1) == 0xFFFF) {
        return (character){length > 0 ? length : 1, 1, '?'};
    }
    bool accent = point >= 0x300 && point < 0x370;
    /* The scripts of East Asia, and emoji. */
    bool wide = (point >= 0x2E80 && point < 0xD7A4) || (point >= 0xFF01 && point < 0xFF61) ||
                point >= 0x1F300;
    return (character){length, 1 + wide - accent, point};
}

int64_t hsbmi_columns(hsbmi_text text)
{
    int64_t columns = 0;
    for (int64_t at = 0; at < text.length;) {
        character next = read_character(text.text + at, text.length - at);
        columns += next.columns;
        at += next.length;
    }
    return columns;
}

void hsbmi_put_shown(hsbm_output *output, hsbmi_text text, int64_t columns, bool as_xml)
{
    int64_t left = columns - (hsbmi_columns(text) > columns);
    for (int64_t at = 0; at < text.length;) {
        character next = read_character(text.text + at, text.length - at);
        left -= next.columns;
        if (left < 0) {
            hsbmi_put_text(output, "\xE2\x80\xA6");
            return;
        }
        if (as_xml && (next.point == '&' || next.point == '<' || next.point == '>')) {
            hsbmi_put_format(output, "&#%u;", next.point);
        } else {
            hsbmi_put_bytes(output, next.point == '?' ? "?" : text.text + at,
                            next.point == '?' ? 1 : next.length);
        }
        at += next.length;
    }
}
