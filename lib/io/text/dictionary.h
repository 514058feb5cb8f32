/* A set of strings, numbered in the order in which they were added. */
#ifndef HSBMI_IO_TEXT_DICTIONARY_H
#define HSBMI_IO_TEXT_DICTIONARY_H

#include <string.h>

#include "core/context.h"

enum {
    HSBMI_LONGEST_NAME = 65535
};

typedef struct {
    const char *text;
    int64_t length;
} hsbmi_text;

/* Strings end to end: string i is bytes[starts[i]] to bytes[starts[i + 1] - 1]. */
typedef struct {
    int32_t count;
    char *bytes;
    int64_t *starts;
} hsbmi_strings;

static inline hsbmi_text hsbmi_string_at(const hsbmi_strings *strings, int32_t index)
{
    int64_t start = strings->starts[index];
    return (hsbmi_text){strings->bytes + start, strings->starts[index + 1] - start};
}

/* A slot repeats where its string is, which saves each look-up a cache miss. */
typedef struct {
    uint32_t hash;
    int32_t number; /* the index plus one, or 0 if the slot is free */
    uint64_t start : 48, length : 16;
} hsbmi_slot;

/* All zero is an empty dictionary. Threads may search it while none adds to it. */
typedef struct {
    hsbmi_strings strings;
    int64_t byte_capacity, start_capacity;
    hsbmi_slot *slots;
    uint64_t mask;
} hsbmi_dictionary;

uint32_t hsbmi_hash(const hsbmi_dictionary *dictionary, hsbmi_text text);

/* The string's index, or -1. */
int32_t hsbmi_dictionary_find(const hsbmi_dictionary *dictionary, hsbmi_text text, uint32_t hash);

/* Adds a string of at most HSBMI_LONGEST_NAME bytes that is not there yet. */
hsbm_status hsbmi_dictionary_add(hsbm_context *context, hsbmi_dictionary *dictionary,
                                 hsbmi_text text, uint32_t hash);

void hsbmi_dictionary_free(hsbmi_dictionary *dictionary);

/* GCC drops a call to a function that only prefetches, unless it is inlined first. */
#define HSBMI_PREFETCHER static inline __attribute__((always_inline)) void

/* A search misses the cache twice. Call these in turn, each some searches ahead. */
HSBMI_PREFETCHER hsbmi_prefetch_slot(const hsbmi_dictionary *dictionary, uint32_t hash)
{
    if (dictionary->slots) {
        __builtin_prefetch(&dictionary->slots[hash & dictionary->mask]);
    }
}

HSBMI_PREFETCHER hsbmi_prefetch_string(const hsbmi_dictionary *dictionary, uint32_t hash)
{
    if (dictionary->slots) {
        const hsbmi_slot *slot = &dictionary->slots[hash & dictionary->mask];
        const hsbmi_slot *next = &dictionary->slots[(hash + 1) & dictionary->mask];
        const hsbmi_slot *likely = slot->hash == hash ? slot : next;
        __builtin_prefetch(dictionary->strings.bytes + likely->start);
        __builtin_prefetch(dictionary->strings.bytes + likely->start + likely->length);
    }
}

#endif
