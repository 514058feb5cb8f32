#include "infer/habits.h"

#include <math.h>

#include "infer/degrees.h"

enum {
    TABLE_BITS = 13,
    WANTED_PAIRS = 1 << (TABLE_BITS - 2),
    MOST_PAIRS = 1 << (TABLE_BITS - 1),
    PAIRS_AN_EDGE = 8,
    MOST_SIZES = 48,
    WIDE_SIZE = 12
};

static const double RARE_OVERLAP = 0.006;
static const double COMMON_OVERLAP = 0.05;

/* A vertex with this many times the mean degree meets others again by chance. */
static const double HUB_DEGREES = 200;

/* A set of pairs by their hashes, which are odd. */
typedef struct {
    uint32_t table[1 << TABLE_BITS];
    int32_t count, repeats;
} pair_set;

static void add_pair(pair_set *set, int32_t first, int32_t second)
{
    uint64_t hash = ((uint64_t)first << 32 | (uint64_t)second) * 0x9E3779B97F4A7C15U;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93U;
    uint32_t key = (uint32_t)(hash >> 16) | 1;
    uint32_t place = (uint32_t)(hash >> (64 - TABLE_BITS));
    while (set->table[place] != 0 && set->table[place] != key) {
        place = (place + 1) % (1 << TABLE_BITS);
    }
    set->repeats += set->table[place] == key;
    set->table[place] = key;
    set->count++;
}

/* The share of the pairs that occur again in another hyperedge, from a sample of first members. */
static double overlap_share(const hsbmi_layout *layout)
{
    pair_set set = {0};
    const float *degrees = layout->distinct.degrees;
    double hub = HUB_DEGREES * layout->distinct.volume / (layout->active_count + 1.0);
    uint64_t cut =
        ((uint64_t)WANTED_PAIRS << 32) / (uint64_t)(layout->pin_count - layout->edge_count + 1);
    for (const hsbmi_group *group = layout->groups; group < layout->groups + layout->group_count;
         group++) {
        const int32_t *pins = hsbmi_group_pins(layout, group, 0);
        for (int64_t e = 0; e < group->edge_count; e++, pins += group->size) {
            if (((uint32_t)pins[0] + 1) * 0x9E3779B9U >= cut) {
                continue;
            }
            for (int32_t j = 1; j < group->size && j <= PAIRS_AN_EDGE && set.count < MOST_PAIRS;
                 j++) {
                if (degrees[pins[0]] < hub && degrees[pins[j]] < hub) {
                    add_pair(&set, pins[0], pins[j]);
                }
            }
        }
    }
    return set.repeats / (set.count + 1.0);
}

hsbmi_habits hsbmi_find_habits(const hsbmi_layout *layout)
{
    double swaying = 0;
    double ordered_pairs = 0;
    double log_sizes = 0;
    for (const hsbmi_group *group = layout->groups; group < layout->groups + layout->group_count;
         group++) {
        double pins = (double)group->edge_count * group->size;
        log_sizes += pins * log(group->size);
        swaying += hsbmi_is_swaying(layout, group->size) ? pins : 0;
        ordered_pairs += hsbmi_is_swaying(layout, group->size) ? 0 : pins * (group->size - 1);
    }
    double n = layout->active_count + 1.0;
    double by_chance = ordered_pairs / (n * n) / 2;
    double overlap = overlap_share(layout) - 3 * by_chance;
    hsbmi_habits habits = {0};
    habits.swayed = 2 * swaying > (double)layout->pin_count;
    habits.clustered = habits.swayed || overlap > COMMON_OVERLAP;
    bool rare = !habits.clustered && overlap <= RARE_OVERLAP && layout->group_count <= MOST_SIZES;
    habits.plain = rare && hsbmi_degrees_are_even(layout);
    /* Where most pairs meet again anyway, overlaps can't show; uneven degrees are then the sign. */
    habits.tree_like = habits.plain || (rare && by_chance < 1);
    habits.wide = (!habits.tree_like || by_chance > COMMON_OVERLAP) &&
                  log_sizes > log(WIDE_SIZE) * (double)layout->pin_count;
    return habits;
}
