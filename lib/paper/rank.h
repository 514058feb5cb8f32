/* Finding the top coordinates of a vector without sorting it. */
#ifndef HSBMI_PAPER_RANK_H
#define HSBMI_PAPER_RANK_H

#include <stdint.h>
#include <string.h>

/* A coordinate and its index in one number. Keys rise as values fall, and ties go by index. */
typedef uint64_t hsbmi_rank_key;

/* Its own inverse. */
static inline uint32_t hsbmi_reverse_float_order(uint32_t bits)
{
    return bits ^ ((bits >> 31) - 1) >> 1;
}

static inline hsbmi_rank_key hsbmi_key_of(float value, int32_t index)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (uint64_t)hsbmi_reverse_float_order(bits) << 32 | (uint32_t)index;
}

static inline int32_t hsbmi_key_index(hsbmi_rank_key key)
{
    return (int32_t)(uint32_t)key;
}

static inline float hsbmi_key_value(hsbmi_rank_key key)
{
    uint32_t bits = hsbmi_reverse_float_order((uint32_t)(key >> 32));
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Reorders distinct keys so that the `rank` lowest come first, and the next lowest, if there is
 * one, right after them. O(count). */
void hsbmi_select_rank(hsbmi_rank_key *keys, int32_t count, int32_t rank);

#endif
