#include "io/model_names.h"

#include "core/batches.h"

/* The numbers are those of the file. */
enum {
    AS_RANGE,
    AS_INTEGERS,
    AS_TEXTS
};

/* As a dictionary has, for those who read its strings a word at a time. */
enum {
    SPARE_BYTES = 8
};

void hsbmi_encode_names(hsbmi_pen *pen, const hsbm_names *names)
{
    if (!hsbmi_names_are_integers(names)) {
        hsbmi_pen_int(pen, AS_TEXTS);
        for (int32_t i = 0; i < names->count; i++) {
            hsbmi_pen_int(pen, (int32_t)hsbmi_string_at(&names->strings, i).length);
        }
        hsbmi_pen_array(pen, names->strings.bytes, names->strings.starts[names->count], 1);
        hsbmi_pen_pad(pen);
    } else if (names->values) {
        hsbmi_pen_int(pen, AS_INTEGERS);
        hsbmi_pen_array(pen, names->values, names->count, sizeof *names->values);
    } else {
        hsbmi_pen_int(pen, AS_RANGE);
        hsbmi_pen_long(pen, names->first);
    }
}

static void decode_integers(hsbmi_scanner *scanner, hsbm_names *names)
{
    names->values = hsbmi_scan_room(scanner, names->count, sizeof *names->values);
    hsbmi_scan_array(scanner, names->values, names->count, sizeof *names->values);
    int64_t previous = INT64_MIN;
    bool rising = true;
    for (int32_t i = 0; i < names->count && scanner->status == HSBM_OK; i++) {
        rising &= names->values[i] > previous;
        previous = names->values[i];
    }
    hsbmi_scan_require(scanner, rising, "the numbers that are names don't rise");
}

static bool precedes(hsbmi_text left, hsbmi_text right)
{
    int order = memcmp(left.text, right.text,
                       (size_t)(left.length < right.length ? left.length : right.length));
    return order < 0 || (order == 0 && left.length < right.length);
}

static void require_distinct(hsbmi_scanner *scanner, const hsbmi_strings *strings)
{
    hsbmi_dictionary seen = {0};
    for (int32_t i = 0; i < strings->count && scanner->status == HSBM_OK; i++) {
        hsbmi_text text = hsbmi_string_at(strings, i);
        uint32_t hash = hsbmi_hash(&seen, text);
        if (hsbmi_scan_require(scanner, hsbmi_dictionary_find(&seen, text, hash) < 0,
                               "a name is given twice") &&
            hsbmi_scan_step(scanner, hsbmi_dictionary_add(scanner->context, &seen, text, hash))) {
            scanner->status = hsbmi_progress_at(scanner->context, "reading", i, strings->count);
        }
    }
    hsbmi_dictionary_free(&seen);
}

static void decode_texts(hsbmi_scanner *scanner, int32_t count, hsbmi_strings *strings)
{
    strings->starts = hsbmi_scan_room(scanner, count + 1LL, sizeof *strings->starts);
    if (!strings->starts) {
        return;
    }
    strings->count = count;
    strings->starts[0] = 0;
    for (int32_t i = 0; i < count; i++) {
        strings->starts[i + 1] =
            strings->starts[i] + hsbmi_scan_int(scanner, 0, HSBMI_LONGEST_NAME, "a name's length");
    }
    int64_t size = strings->starts[count];
    hsbmi_scan_has(scanner, size, 1);
    strings->bytes = hsbmi_scan_room(scanner, size + SPARE_BYTES, 1);
    hsbmi_scan_array(scanner, strings->bytes, size, 1);
    hsbmi_scan_pad(scanner);
    bool rising = true;
    for (int32_t i = 0; i < count && scanner->status == HSBM_OK; i++) {
        hsbmi_text text = hsbmi_string_at(strings, i);
        hsbmi_scan_require(scanner, hsbmi_is_utf8(text), "a name is not UTF-8");
        rising &= i == 0 || precedes(hsbmi_string_at(strings, i - 1), text);
    }
    /* Readers sort their names, which shows them to be distinct with no table. */
    if (!rising) {
        require_distinct(scanner, strings);
    }
}

void hsbmi_decode_names(hsbmi_scanner *scanner, hsbm_names *names)
{
    int32_t kind = hsbmi_scan_int(scanner, AS_RANGE, AS_TEXTS, "the kind of names");
    if (kind == AS_TEXTS) {
        decode_texts(scanner, names->count, &names->strings);
    } else if (kind == AS_INTEGERS) {
        decode_integers(scanner, names);
    } else {
        names->first = hsbmi_scan_long(scanner);
        hsbmi_scan_require(
            scanner, names->first > INT64_MIN && names->first <= INT64_MAX - (names->count - 1),
            "the first name is out of range");
    }
}
