/* Numbers and names as people read them. */
#include <string.h>

#include "tool.h"

enum {
    PATH_BYTES = 100
};

phrase grouped(int64_t number)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%lld", (long long)number);
    phrase result = {""};
    for (int from = 0, to = 0; from < length; from++) {
        if (from > (number < 0) && (length - from) % 3 == 0) {
            result.text[to++] = ',';
        }
        result.text[to++] = digits[from];
    }
    return result;
}

phrase counted(int64_t number, const char *one, const char *many)
{
    phrase result;
    (void)snprintf(result.text, sizeof result.text, "%.30s %s", grouped(number).text,
                   number == 1 ? one : many);
    return result;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

void mask_controls(char *text)
{
    for (unsigned char *at = (unsigned char *)text; *at;) {
        int length = 1 + (*at >= 0xC2) + (*at >= 0xE0) + (*at >= 0xF0);
        int whole = 1;
        while (whole < length && continues_character((char)at[whole])) {
            whole++;
        }
        bool stray = whole < length || (*at >= 0x80 && *at < 0xC2) || *at > 0xF4;
        if (stray || *at < ' ' || *at == 0x7F || (at[0] == 0xC2 && at[1] < 0xA0) ||
            (at[0] == 0xEF && at[1] == 0xBF && at[2] >= 0xBE)) {
            memset(at, '?', (size_t)whole);
        }
        at += whole;
    }
}

phrase short_name(const hsbm_names *names, int32_t index, int width)
{
    phrase name;
    hsbm_names_text(names, index, name.text, sizeof name.text);
    int characters = 0;
    char *cut = name.text;
    for (char *at = name.text; *at; at++) {
        characters += !continues_character(*at);
        cut = characters <= width - 2 ? at + 1 : cut;
    }
    if (characters > width) {
        memcpy(cut, "..", sizeof "..");
    }
    mask_controls(name.text);
    return name;
}

phrase short_path(const char *path)
{
    size_t length = strlen(path);
    const char *tail = length > PATH_BYTES ? path + length - PATH_BYTES : path;
    while (continues_character(*tail)) {
        tail++;
    }
    phrase result;
    (void)snprintf(result.text, sizeof result.text, "%s%.*s", tail > path ? ".." : "", PATH_BYTES,
                   tail);
    mask_controls(result.text);
    return result;
}
