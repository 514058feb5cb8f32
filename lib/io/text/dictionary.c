#include "io/text/dictionary.h"

#include "io/text/number.h"

enum {
    FIRST_SLOTS = 256
};

static uint64_t mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    state = (state ^ state >> 32) * UINT64_C(0xD1342543DE82EF95);
    return state ^ state >> 29;
}

/* Covers every byte of a string of under eight, and reads none outside it. */
static uint64_t short_word(hsbmi_text text)
{
    const uint8_t *bytes = (const uint8_t *)text.text;
    if (text.length >= 4) {
        uint32_t ends[2];
        memcpy(&ends[0], bytes, 4);
        memcpy(&ends[1], bytes + text.length - 4, 4);
        return (uint64_t)ends[0] << 32 | ends[1];
    }
    return text.length ? bytes[0] << 16 | bytes[text.length / 2] << 8 | bytes[text.length - 1] : 0;
}

uint32_t hsbmi_hash(const hsbmi_dictionary *dictionary, hsbmi_text text)
{
    /* Seeded by an address, so that no fixed file collides in every run. No result depends on it.
     */
    uint64_t state = (uintptr_t)dictionary ^ (uint64_t)text.length << 48;
    if (text.length < 8) {
        return (uint32_t)mix(state, short_word(text));
    }
    for (int64_t at = 0; at < text.length - 8; at += 8) {
        state = mix(state, hsbmi_load_word(text.text + at));
    }
    return (uint32_t)mix(state, hsbmi_load_word(text.text + text.length - 8));
}

int32_t hsbmi_dictionary_find(const hsbmi_dictionary *dictionary, hsbmi_text text, uint32_t hash)
{
    if (!dictionary->slots) {
        return -1;
    }
    for (uint64_t at = hash;; at++) {
        const hsbmi_slot *slot = &dictionary->slots[at & dictionary->mask];
        if (slot->number == 0 ||
            (slot->hash == hash && (int64_t)slot->length == text.length &&
             memcmp(dictionary->strings.bytes + slot->start, text.text, slot->length) == 0)) {
            return slot->number - 1;
        }
    }
}

static void place(hsbmi_slot *slots, uint64_t mask, hsbmi_slot slot)
{
    uint64_t at = slot.hash;
    while (slots[at & mask].number != 0) {
        at++;
    }
    slots[at & mask] = slot;
}

static bool make_slot_room(hsbm_context *context, hsbmi_dictionary *dictionary)
{
    uint64_t size = dictionary->slots ? dictionary->mask + 1 : 0;
    if ((uint64_t)dictionary->strings.count < size / 2) {
        return true;
    }
    uint64_t larger = size ? 2 * size : FIRST_SLOTS;
    hsbmi_slot *slots = hsbmi_alloc_zeroed(context, (int64_t)larger, sizeof *slots);
    if (!slots) {
        return false;
    }
    for (uint64_t at = 0; at < size; at++) {
        if (dictionary->slots[at].number != 0) {
            place(slots, larger - 1, dictionary->slots[at]);
        }
    }
    hsbmi_free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->mask = larger - 1;
    return true;
}

hsbm_status hsbmi_dictionary_add(hsbm_context *context, hsbmi_dictionary *dictionary,
                                 hsbmi_text text, uint32_t hash)
{
    hsbmi_strings *strings = &dictionary->strings;
    if (strings->count == INT32_MAX - 1) {
        return hsbmi_fail(context, HSBM_ERROR_LIMIT, "there are over %d names", INT32_MAX - 1);
    }
    int64_t start = strings->count ? strings->starts[strings->count] : 0;
    /* Sorting reads a whole word from any byte. */
    char *bytes =
        hsbmi_grow(context, strings->bytes, &dictionary->byte_capacity, start + text.length + 8, 1);
    strings->bytes = bytes ? bytes : strings->bytes;
    int64_t *starts = hsbmi_grow(context, strings->starts, &dictionary->start_capacity,
                                 (int64_t)strings->count + 2, sizeof *starts);
    strings->starts = starts ? starts : strings->starts;
    if (!bytes || !starts || !make_slot_room(context, dictionary)) {
        return hsbmi_fail_memory(context);
    }
    memcpy(bytes + start, text.text, (size_t)text.length);
    starts[strings->count] = start;
    starts[++strings->count] = start + text.length;
    place(dictionary->slots, dictionary->mask,
          (hsbmi_slot){hash, strings->count, (uint64_t)start, (uint64_t)text.length});
    return HSBM_OK;
}

void hsbmi_dictionary_free(hsbmi_dictionary *dictionary)
{
    hsbmi_free(dictionary->strings.bytes);
    hsbmi_free(dictionary->strings.starts);
    hsbmi_free(dictionary->slots);
    *dictionary = (hsbmi_dictionary){0};
}
