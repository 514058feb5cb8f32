#include "paper/rank.h"

static hsbmi_rank_key median(hsbmi_rank_key a, hsbmi_rank_key b, hsbmi_rank_key c)
{
    hsbmi_rank_key low = a < b ? a : b;
    hsbmi_rank_key high = a < b ? b : a;
    hsbmi_rank_key capped = c < high ? c : high;
    return capped < low ? low : capped;
}

/* Moves the keys below `pivot` to the front, with no branch on them, and gives their number. */
static int32_t split_below(hsbmi_rank_key *keys, int32_t count, hsbmi_rank_key pivot)
{
    int32_t below = 0;
    for (int32_t i = 0; i < count; i++) {
        hsbmi_rank_key key = keys[i];
        keys[i] = keys[below];
        keys[below] = key;
        below += key < pivot;
    }
    return below;
}

void hsbmi_select_rank(hsbmi_rank_key *keys, int32_t count, int32_t rank)
{
    /* Scattered places, since sorted and periodic vectors are common. */
    uint32_t scatter = 0;
    while (count > 1 && rank < count) {
        hsbmi_rank_key picks[3];
        for (int32_t i = 0; i < 3; i++) {
            scatter = scatter * 1664525U + 1013904223U;
            picks[i] = keys[(uint64_t)scatter * (uint32_t)count >> 32];
        }
        int32_t below = split_below(keys, count, median(picks[0], picks[1], picks[2]));
        if (rank < below) {
            count = below;
        } else {
            keys += below;
            count -= below;
            rank -= below;
        }
    }
}
