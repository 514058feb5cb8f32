/* Lexicographic sorting of hyperedges of one size. */
#ifndef HSBMI_LAYOUT_SORT_ROWS_H
#define HSBMI_LAYOUT_SORT_ROWS_H

#include <stdint.h>

/* Room for the largest call: `keys` and `spare` a row each, `counts` two a row and one more, `pins`
 * and `weights` as many as are sorted. */
typedef struct {
    uint64_t *keys, *spare;
    uint32_t *counts;
    int32_t *pins;
    float *weights;
} hsbmi_sort_space;

/* Sorts `count` rows of `size` >= 2 pins in place, and merges equal rows by adding their weights.
 * Without `weighted` the weights on entry are taken as 1. Gives the number of rows left. */
int64_t hsbmi_sort_rows(int32_t *pins, float *weights, int64_t count, int32_t size, int weighted,
                        const hsbmi_sort_space *space);

/* A loop, since a call to memcpy costs more than a few pins do. */
static inline void hsbmi_copy_row(int32_t *restrict to, const int32_t *restrict from, int32_t size)
{
    int32_t j = 0;
    for (; j + 2 < size; j += 2) {
        __builtin_memcpy(to + j, from + j, 2 * sizeof *to);
        __asm__("" : "+r"(j));
    }
    __builtin_memcpy(to + size - 2, from + size - 2, 2 * sizeof *to);
}

#endif
