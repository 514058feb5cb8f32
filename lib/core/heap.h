/* A binary heap with the least key on top, in an array that the caller makes large enough. */
#ifndef HSBMI_CORE_HEAP_H
#define HSBMI_CORE_HEAP_H

#include <stdint.h>

typedef struct {
    double key;
    int32_t item;
} hsbmi_heap_entry;

typedef struct {
    hsbmi_heap_entry *entries;
    int32_t size;
} hsbmi_heap;

static inline void hsbmi_heap_push(hsbmi_heap *self, hsbmi_heap_entry entry)
{
    int32_t place = self->size++;
    for (; place > 0 && self->entries[(place - 1) / 2].key > entry.key; place = (place - 1) / 2) {
        self->entries[place] = self->entries[(place - 1) / 2];
    }
    self->entries[place] = entry;
}

static inline hsbmi_heap_entry hsbmi_heap_pop(hsbmi_heap *self)
{
    hsbmi_heap_entry top = self->entries[0];
    hsbmi_heap_entry last = self->entries[--self->size];
    int64_t place = 0;
    for (int64_t child = 1; child < self->size; child = 2 * place + 1) {
        child += child + 1 < self->size && self->entries[child + 1].key < self->entries[child].key;
        if (self->entries[child].key >= last.key) {
            break;
        }
        self->entries[place] = self->entries[child];
        place = child;
    }
    self->entries[place] = last;
    return top;
}

#endif
