#include "io/text/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_REAL = 400
};

bool hsbmi_parse_integer(const char *text, int64_t length, int64_t *value)
{
    int64_t first = length > 0 && text[0] == '-';
    if (length == first || length - first > 19 || (text[first] == '0' && length > 1)) {
        return false;
    }
    uint64_t size = 0;
    for (int64_t i = first; i < length; i++) {
        if (!hsbmi_is_digit(text[i])) {
            return false;
        }
        size = 10 * size + (uint64_t)(text[i] - '0');
    }
    if (size > INT64_MAX) {
        return false;
    }
    *value = first ? -(int64_t)size : (int64_t)size;
    return true;
}

bool hsbmi_parse_whole(const char *text, int64_t length, int64_t *value)
{
    if (hsbmi_parse_integer(text, length, value)) {
        return true;
    }
    if (length < 3 || !(hsbmi_is_digit(text[0]) || text[0] == '-')) {
        return false;
    }
    if (text[length - 2] == '.' && text[length - 1] == '0') {
        return hsbmi_parse_integer(text, length - 2, value);
    }
    /* From twelve digits on, a spreadsheet's exponent form has lost some of them. */
    double real = 0;
    if (length < 5 || text[length - 3] != '+' || !hsbmi_parse_real(text, length, &real) ||
        fabs(real) >= 1e11 || real != floor(real)) {
        return false;
    }
    *value = (int64_t)real;
    return true;
}

/* Gives the host's locale, for leave_c_locale. */
static locale_t enter_c_locale(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : (locale_t)0;
}

static void leave_c_locale(locale_t host)
{
    if (host) {
        freelocale(uselocale(host));
    }
}

bool hsbmi_parse_real(const char *text, int64_t length, double *value)
{
    char copy[LONGEST_REAL + 1];
    if (length < 1 || length > LONGEST_REAL || text[0] > '9') {
        return false;
    }
    memcpy(copy, text, (size_t)length);
    copy[length] = '\0';
    char *comma = strchr(copy, ',');
    if (comma && (strlen(comma) != strlen(",000") || copy[copy[0] == '-'] == '0')) {
        *comma = '.';
    }
    char *fortran = strpbrk(copy, "dD");
    if (fortran && (strchr(copy, '.') || fortran[1] == '+' || fortran[1] == '-')) {
        *fortran = 'e';
    }
    if (copy[strspn(copy, "0123456789+-.eE")]) {
        return false;
    }
    char *end = NULL;
    locale_t host = enter_c_locale();
    *value = strtod(copy, &end);
    leave_c_locale(host);
    return end == copy + length && isfinite(*value);
}

char *hsbmi_print_long_integer(char *at, int64_t value)
{
    char digits[HSBMI_NUMBER_SIZE];
    char *first = digits + sizeof digits;
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        *--first = (char)('0' + size % 10);
        size /= 10;
    } while (size > 0);
    if (value < 0) {
        *--first = '-';
    }
    size_t length = (size_t)(digits + sizeof digits - first);
    return (char *)memcpy(at, first, length) + length;
}

char *hsbmi_print_real(char *at, double value)
{
    if (fabs(value) < 0x1p53 && value == (double)(int64_t)value) {
        return hsbmi_print_integer(at, (int64_t)value);
    }
    locale_t host = enter_c_locale();
    int length = snprintf(at, HSBMI_NUMBER_SIZE, "%.15g", value);
    if (strtod(at, NULL) != value) {
        length = snprintf(at, HSBMI_NUMBER_SIZE, "%.17g", value);
    }
    leave_c_locale(host);
    return at + length;
}
