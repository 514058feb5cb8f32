/* Disjoint sets in one array. A root holds minus its set's size, so all start at -1. */
#ifndef HSBMI_CORE_UNION_FIND_H
#define HSBMI_CORE_UNION_FIND_H

#include <stdint.h>

static inline int32_t hsbmi_find_root(int32_t *parents, int32_t item)
{
    while (parents[item] >= 0) {
        int32_t parent = parents[item];
        if (parents[parent] < 0) {
            return parent;
        }
        item = parents[item] = parents[parent];
    }
    return item;
}

/* Both must be roots, and differ. */
static inline void hsbmi_attach_root(int32_t *parents, int32_t kept, int32_t lost)
{
    parents[kept] += parents[lost];
    parents[lost] = kept;
}

#endif
