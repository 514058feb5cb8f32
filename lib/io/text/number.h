/* Numbers to and from text, in any locale. */
#ifndef HSBMI_IO_TEXT_NUMBER_H
#define HSBMI_IO_TEXT_NUMBER_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Room for any number that is printed here, and for the stores that overrun it. */
enum {
    HSBMI_NUMBER_SIZE = 32
};

/* Integers below it have at most eight digits, which one word holds. */
enum {
    HSBMI_SHORT_LIMIT = 100000000
};

#define HSBMI_EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

/* Eight bytes at once, the first of them lowest. */
static inline uint64_t hsbmi_little_endian(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

static inline uint64_t hsbmi_load_word(const char *at)
{
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    return hsbmi_little_endian(word);
}

static inline char *hsbmi_store_word(char *at, uint64_t word, int used)
{
    word = hsbmi_little_endian(word);
    memcpy(at, &word, sizeof word);
    return at + used;
}

static inline bool hsbmi_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Sets the top bit of each of the eight bytes at `at` that is not a digit. */
static inline uint64_t hsbmi_mark_non_digits(const char *at)
{
    uint64_t values = hsbmi_load_word(at) ^ HSBMI_EVERY_BYTE('0');
    /* Only a byte outside ASCII can carry into the next, which then may be marked wrongly. */
    return ((values + HSBMI_EVERY_BYTE(0x76)) | values) & HSBMI_EVERY_BYTE(0x80);
}

/* How many of the eight bytes at `at` are leading digits. */
static inline int hsbmi_count_digits(const char *at)
{
    uint64_t others = hsbmi_mark_non_digits(at);
    return others ? __builtin_ctzll(others) >> 3 : 8;
}

/* The value of one to eight digits: neighbours are joined into pairs, then fours, then one. */
static inline int32_t hsbmi_digits_value(const char *at, int count)
{
    uint64_t lanes = hsbmi_load_word(at) << (64 - 8 * count);
    lanes = (lanes & HSBMI_EVERY_BYTE(0x0F)) * (10 << 8 | 1) >> 8;
    lanes = (lanes & 0x00FF00FF00FF00FF) * (100 << 16 | 1) >> 16;
    return (int32_t)((lanes & 0x0000FFFF0000FFFF) * (UINT64_C(10000) << 32 | 1) >> 32);
}

/* The reverse: the eight digits of a value below 10^8, a byte each, as numbers from 0 to 9. */
static inline uint64_t hsbmi_spread_digits(uint32_t value)
{
    uint64_t lanes = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (lanes * 5243 >> 19) & 0x0000007F0000007F;
    lanes = hundreds | (lanes - 100 * hundreds) << 16;
    uint64_t tens = (lanes * 103 >> 10) & 0x000F000F000F000F;
    return tens | (lanes - 10 * tens) << 8;
}

/* True only for the one spelling that prints back the same: no plus, no leading zero, no -0. */
bool hsbmi_parse_integer(const char *text, int64_t length, int64_t *value);

/* Also takes 7.0 and 1e+05, as pandas, NumPy and R write some integers. */
bool hsbmi_parse_whole(const char *text, int64_t length, int64_t *value);

/* A finite decimal number. A comma may stand for the point, unless it could mark thousands, and
 * D for the E, as in Fortran. */
bool hsbmi_parse_real(const char *text, int64_t length, double *value);

/* These give the end of what they print, and add no NUL. */
char *hsbmi_print_long_integer(char *at, int64_t value);
char *hsbmi_print_real(char *at, double value);

/* Prints what hsbmi_spread_digits gave, without its leading zeros. */
static inline char *hsbmi_print_digits(char *at, uint64_t digits)
{
    int zeros = __builtin_ctzll(digits | UINT64_C(1) << 56) >> 3;
    return hsbmi_store_word(at, (digits | HSBMI_EVERY_BYTE('0')) >> 8 * zeros, 8 - zeros);
}

static inline char *hsbmi_print_integer(char *at, int64_t value)
{
    return (uint64_t)value < HSBMI_SHORT_LIMIT
               ? hsbmi_print_digits(at, hsbmi_spread_digits((uint32_t)value))
               : hsbmi_print_long_integer(at, value);
}

/* A value in [0, 1], to six places. */
static inline char *hsbmi_print_probability(char *at, double value)
{
    double millionths = value >= 0 && value < 2 ? value * 1e6 + 0.5 : 0;
    uint64_t digits = hsbmi_spread_digits((uint32_t)millionths) | HSBMI_EVERY_BYTE('0');
    return hsbmi_store_word(at, (digits >> 16 << 16) | '.' << 8 | (digits >> 8 & 0xFF), 8);
}

#endif
