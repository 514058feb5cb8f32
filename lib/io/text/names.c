#include "io/text/names.h"

enum {
    PROGRESS_MASK = 0xFFFF
};

hsbm_status hsbmi_names_range(hsbm_context *context, int64_t first, int64_t count,
                              hsbm_names **names)
{
    if (count > INT32_MAX) {
        return hsbmi_fail(context, HSBM_ERROR_LIMIT,
                          "a file holds at most %d vertices and as many hyperedges", INT32_MAX);
    }
    hsbm_names *made = hsbmi_alloc(context, 1, sizeof *made);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    *made = (hsbm_names){.count = (int32_t)count, .first = first};
    *names = made;
    return HSBM_OK;
}

bool hsbmi_is_utf8(hsbmi_text text)
{
    for (int64_t at = 0; at < text.length;) {
        int size = (int8_t)text.text[at] > 0
                       ? 1
                       : hsbmi_character_length(text.text + at, text.length - at);
        if (size == 0) {
            return false;
        }
        at += size;
    }
    return true;
}

static hsbm_status add_given(hsbm_context *context, hsbmi_dictionary *seen, const char *given)
{
    int32_t index = seen->strings.count;
    hsbmi_text text = {given, given ? (int64_t)strlen(given) : 0};
    if (!given || text.length > HSBMI_LONGEST_NAME || !hsbmi_is_utf8(text)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "name %d must be UTF-8 of at most %d bytes",
                          index, HSBMI_LONGEST_NAME);
    }
    uint32_t hash = hsbmi_hash(seen, text);
    int32_t earlier = hsbmi_dictionary_find(seen, text, hash);
    if (earlier >= 0) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "names %d and %d are both '%s'", earlier,
                          index, hsbmi_show(text.text, text.length).text);
    }
    return hsbmi_dictionary_add(context, seen, text, hash);
}

hsbm_status hsbm_names_new(hsbm_context *context, const char *const *texts, int64_t text_count,
                           hsbm_names **names)
{
    if (!context || !names || (!texts && text_count != 0)) {
        return hsbmi_fail_null(context, "context, texts and names");
    }
    if (text_count < 0 || text_count >= INT32_MAX) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "text_count must be from 0 to %d",
                          INT32_MAX - 1);
    }
    hsbmi_dictionary seen = {0};
    hsbm_status status = HSBM_OK;
    for (int64_t i = 0; status == HSBM_OK && i < text_count; i++) {
        status = add_given(context, &seen, texts[i]);
    }
    status = status == HSBM_OK ? hsbmi_names_range(context, 1, text_count, names) : status;
    if (status == HSBM_OK) {
        (*names)->strings = seen.strings;
        seen.strings = (hsbmi_strings){0};
    }
    hsbmi_dictionary_free(&seen);
    return status;
}

void hsbm_names_free(hsbm_names *names)
{
    if (hsbmi_drop(names)) {
        hsbmi_free(names->strings.bytes);
        hsbmi_free(names->strings.starts);
        hsbmi_free(names->values);
        hsbmi_free(names);
    }
}

int32_t hsbm_names_count(const hsbm_names *names)
{
    return names ? names->count : 0;
}

int64_t hsbm_names_text(const hsbm_names *names, int32_t index, char *text, int64_t capacity)
{
    char digits[HSBMI_NUMBER_SIZE];
    hsbmi_text name = {"", 0};
    if (names && index >= 0 && index < names->count) {
        name = hsbmi_name_at(names, index, digits);
    }
    if (text && capacity > 0) {
        int64_t kept = name.length < capacity ? name.length : capacity - 1;
        memcpy(text, name.text, (size_t)kept);
        text[kept] = '\0';
    }
    return name.length;
}

hsbmi_excerpt hsbmi_show_name(const hsbm_names *names, int32_t index)
{
    char digits[HSBMI_NUMBER_SIZE];
    hsbmi_text name = hsbmi_name_at(names, index, digits);
    return hsbmi_show(name.text, name.length);
}

static void match_integers(const hsbm_names *names, const hsbm_names *others, int32_t *indices)
{
    int32_t other = 0;
    for (int32_t i = 0; i < names->count; i++) {
        int64_t value = hsbmi_name_value(names, i);
        while (other < others->count && hsbmi_name_value(others, other) < value) {
            other++;
        }
        indices[i] = other < others->count && hsbmi_name_value(others, other) == value ? other : -1;
    }
}

static hsbm_status match_texts(hsbm_context *context, const hsbm_names *names,
                               const hsbm_names *others, int32_t *indices)
{
    char digits[HSBMI_NUMBER_SIZE];
    hsbmi_dictionary known = {0};
    hsbm_status status = HSBM_OK;
    for (int32_t i = 0; status == HSBM_OK && i < others->count; i++) {
        hsbmi_text text = hsbmi_name_at(others, i, digits);
        status = hsbmi_dictionary_add(context, &known, text, hsbmi_hash(&known, text));
        if (status == HSBM_OK && (i & PROGRESS_MASK) == 0) {
            status = hsbmi_progress(context, "matching names", (double)i / others->count);
        }
    }
    for (int32_t i = 0; status == HSBM_OK && i < names->count; i++) {
        hsbmi_text text = hsbmi_name_at(names, i, digits);
        indices[i] = hsbmi_dictionary_find(&known, text, hsbmi_hash(&known, text));
    }
    hsbmi_dictionary_free(&known);
    return status;
}

hsbm_status hsbm_names_match(hsbm_context *context, const hsbm_names *names,
                             const hsbm_names *others, int32_t *indices, int64_t index_count)
{
    if (!context || !names || !others) {
        return hsbmi_fail_null(context, "context, names and others");
    }
    hsbm_status status = hsbmi_check_array(context, "indices", indices, index_count, names->count);
    if (status != HSBM_OK) {
        return status;
    }
    if (hsbmi_names_are_integers(names) && hsbmi_names_are_integers(others)) {
        match_integers(names, others, indices);
        return HSBM_OK;
    }
    return match_texts(context, names, others, indices);
}
