#include "io/text/message.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void hsbmi_notice(hsbmi_notices *notices, const char *format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    size_t used = strlen(notices->text);
    if (!strstr(notices->text, line) && used + strlen(line) + 1 < sizeof notices->text) {
        (void)snprintf(notices->text + used, sizeof notices->text - used, "%s\n", line);
    }
}

void hsbmi_notice_count(hsbmi_notices *notices, int64_t count, const char *thing,
                        const char *things, const char *rest)
{
    if (count > 0) {
        hsbmi_notice(notices, "%lld %s%s", (long long)count, count == 1 ? thing : things, rest);
    }
}

void hsbmi_set_system_message(hsbm_context *context, const char *verb, const char *path)
{
    char cause[128] = "unknown error";
    int number = errno;
    (void)strerror_r(number, cause, sizeof cause);
    hsbmi_set_message(context, "cannot %s %s: %s", verb, hsbmi_show_path(path).text, cause);
    errno = number;
}

int hsbmi_character_length(const char *text, int64_t available)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)text[0];
    if (lead < 0x80) {
        return lead != 0;
    }
    int length = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0) + 1;
    if (length == 1 || length > available || lead >= 0xF8) {
        return 0;
    }
    uint32_t point = lead & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if (((uint8_t)text[i] & 0xC0) != 0x80) {
            return 0;
        }
        point = point << 6 | ((uint8_t)text[i] & 0x3F);
    }
    bool surrogate = point >= 0xD800 && point < 0xE000;
    return point < least[length] || point > 0x10FFFF || surrogate ? 0 : length;
}

/* Copies up to about `room` bytes, and gives how many. */
static int64_t copy_masked(char *copy, int64_t room, const char *text, int64_t length)
{
    int64_t at = 0;
    while (at < length && at < room) {
        int size = hsbmi_character_length(text + at, length - at);
        uint8_t lead = (uint8_t)text[at];
        if (size == 0 || lead < ' ' || lead == 0x7F ||
            (lead == 0xC2 && (uint8_t)text[at + 1] < 0xA0)) {
            copy[at++] = lead == '\t' ? ' ' : '?';
        } else {
            memcpy(copy + at, text + at, (size_t)size);
            at += size;
        }
    }
    return at;
}

hsbmi_excerpt hsbmi_show(const char *text, int64_t length)
{
    hsbmi_excerpt shown = {{0}};
    int64_t at = copy_masked(shown.text, sizeof shown.text - 8, text, length);
    if (at < length) {
        memcpy(shown.text + at, "...", sizeof "...");
    }
    return shown;
}

hsbmi_shown_path hsbmi_show_path(const char *path)
{
    hsbmi_shown_path shown = {{0}};
    copy_masked(shown.text, sizeof shown.text - 4, path, (int64_t)strlen(path));
    return shown;
}
