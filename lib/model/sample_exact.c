/* Definition 1.2, exactly and in O(pins).
 *
 * Every set gets one chance b / C(n, m - 1), and a set inside a block gets a second, which brings
 * its total to a / C(n, m - 1). To give each set of a family the chance p, draw each a Poisson
 * number of times with mean -log(1 - p), and drop the repeats. The families are the sets that one
 * vertex leads as their lowest, so repeats meet at once and the vertices need no coordination. */
#include <string.h>

#include "model/sampler.h"

/* From here on a coin for each set is cheaper than draws, which never end at probability 1. */
static const double dense_probability = 0.5;

/* Below this a mean is 0 for all purposes, and arithmetic on it would turn slow. */
static const double negligible_mean = 1e-200;

/* Far more than two ways of adding up one lot's means can differ. */
static const double rounding_margin = 0.1;

/* The vertices that can join a leader: `size` numbers from `first` up. A negative one stands for a
 * place in the list of members, counted from its end. */
typedef struct {
    int32_t first, size;
} followers;

static bool is_dense(const hsbmi_source *source)
{
    return source->probability >= dense_probability;
}

static void prepare_source(hsbmi_source *source, double log_probability, int32_t others,
                           int32_t most)
{
    double p = source->probability = fmin(exp(log_probability), 1);
    if (is_dense(source)) {
        return;
    }
    double repeats = p > 0 ? -log1p(-p) / p : 1;
    double mean = repeats * exp(log_probability + hsbmi_log_binomial(most, others));
    for (int32_t size = most; size >= 0; size--) {
        source->means[size] = mean;
        mean = mean > negligible_mean ? mean * ((double)(size - others) / size) : 0;
    }
}

void hsbmi_exact_prepare(hsbmi_exact *exact, int32_t order, hsbmi_chances chances)
{
    prepare_source(&exact->anywhere, chances.log_base, order - 1, exact->blocks->vertex_count - 1);
    double first = exact->anywhere.probability;
    double log_second = first < 1 ? chances.log_excess - log1p(-first) : -INFINITY;
    prepare_source(&exact->inside, log_second, order - 1, exact->blocks->largest - 1);
}

static followers followers_anywhere(const hsbmi_blocks *blocks, int32_t leader)
{
    return (followers){leader + 1, blocks->vertex_count - leader - 1};
}

static followers followers_inside(const hsbmi_blocks *blocks, int32_t leader)
{
    int32_t next = blocks->places[leader] + 1;
    return (followers){next - blocks->vertex_count,
                       blocks->starts[blocks->labels[leader] + 1] - next};
}

/* C(size, others). At a dense probability the limit on pins keeps it far below 2^53. */
static int64_t count_sets(int32_t size, int32_t others)
{
    int32_t factors = others < size - others ? others : size - others;
    double count = size >= others;
    for (int32_t i = 0; i < factors; i++) {
        count = round(count * (size - i) / (i + 1));
    }
    return (int64_t)count;
}

static inline double mean_tries(const hsbmi_source *source, followers pool, int32_t order)
{
    return is_dense(source) ? (double)count_sets(pool.size, order - 1) : source->means[pool.size];
}

/* How many sets to try: all of them, or a Poisson number. */
static inline int64_t count_tries(const hsbmi_source *source, followers pool, hsbmi_lot *lot)
{
    double mean = mean_tries(source, pool, lot->order);
    return is_dense(source) ? (int64_t)mean : hsbmi_arrivals_within(&lot->arrivals, mean);
}

/* Takes in one step the walk that count_tries takes in many. */
int64_t hsbmi_exact_reserve(const hsbmi_exact *exact, hsbmi_lot *lot)
{
    double anywhere = 0;
    double inside = 0;
    for (int32_t v = lot->first_vertex; v < lot->end_vertex; v++) {
        anywhere += mean_tries(&exact->anywhere, followers_anywhere(exact->blocks, v), lot->order);
        inside += mean_tries(&exact->inside, followers_inside(exact->blocks, v), lot->order);
    }
    double sure =
        (is_dense(&exact->anywhere) ? anywhere : 0) + (is_dense(&exact->inside) ? inside : 0);
    double mean = anywhere + inside - sure;
    return (int64_t)sure + hsbmi_arrivals_within(&lot->arrivals, mean + rounding_margin);
}

/* Floyd's algorithm: a uniform subset of [0, size), with one draw a member. */
static void pick_at_random(hsbmi_lot *lot, int32_t size)
{
    int32_t others = lot->order - 1;
    for (int32_t i = 0; i < others; i++) {
        int32_t top = size - others + i;
        int32_t pick = (int32_t)hsbmi_random_below(&lot->random, (uint32_t)top + 1);
        lot->picks[i] = hsbmi_is_marked(lot->marks, pick) ? top : pick;
        hsbmi_mark(lot->marks, lot->picks[i]);
    }
    hsbmi_unmark(lot->marks, lot->picks, others);
}

/* The first subset of [0, size) in dictionary order, or the one after the last picked. */
static void pick_in_turn(hsbmi_lot *lot, int32_t size, bool first)
{
    int32_t others = lot->order - 1;
    int32_t i = first ? 0 : others - 1;
    while (i > 0 && lot->picks[i] == size - others + i) {
        i--;
    }
    for (int32_t next = first ? 0 : lot->picks[i] + 1; i < others; i++) {
        lot->picks[i] = next++;
    }
}

/* Writes the hyperedges that `leader` gets from one source, and gives their end. */
static inline int32_t *draw_led(const hsbmi_source *source, int32_t leader, followers pool,
                                hsbmi_lot *lot, int32_t *pins)
{
    int64_t tries = count_tries(source, pool, lot);
    for (int64_t try = 0; try < tries; try++) {
        if (is_dense(source)) {
            pick_in_turn(lot, pool.size, try == 0);
            if (hsbmi_random_uniform(&lot->random) > source->probability) {
                continue;
            }
        } else {
            pick_at_random(lot, pool.size);
        }
        *pins++ = leader;
        for (int32_t i = 0; i < lot->order - 1; i++) {
            *pins++ = pool.first + lot->picks[i];
        }
    }
    return pins;
}

/* The same for any order of the pins. */
static uint64_t hash_set(const int32_t *pins, int32_t order)
{
    uint64_t hash = 0;
    for (int32_t i = 0; i < order; i++) {
        uint64_t mixed = (uint64_t)pins[i] * UINT64_C(0x9e3779b97f4a7c15);
        hash += (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93) >> 16 ^ mixed;
    }
    return hash;
}

static bool are_same_set(hsbmi_lot *lot, const int32_t *first, const int32_t *second)
{
    for (int32_t i = 0; i < lot->order; i++) {
        hsbmi_mark(lot->marks, first[i]);
    }
    int32_t shared = 0;
    for (int32_t i = 0; i < lot->order; i++) {
        shared += hsbmi_is_marked(lot->marks, second[i]);
    }
    hsbmi_unmark(lot->marks, first, lot->order);
    return shared == lot->order;
}

/* Moves the first copy of each hyperedge in [pins, end) down to `kept`, and gives their end. */
static int32_t *copy_distinct(hsbmi_lot *lot, const int32_t *pins, const int32_t *end,
                              int32_t *kept)
{
    uint64_t count = (uint64_t)(end - pins) / (uint32_t)lot->order;
    uint64_t mask = UINT64_MAX >> __builtin_clzll(2 * count - 1);
    memset(lot->seen, 0, (mask + 1) * sizeof *lot->seen);
    for (const int32_t *edge = pins; edge < end; edge += lot->order) {
        uint64_t hash = hash_set(edge, lot->order);
        uint64_t slot = hash >> 16 & mask;
        while (lot->seen[slot].pins &&
               (lot->seen[slot].hash != hash || !are_same_set(lot, lot->seen[slot].pins, edge))) {
            slot = (slot + 1) & mask;
        }
        if (!lot->seen[slot].pins) {
            if (kept != edge) {
                memcpy(kept, edge, (size_t)lot->order * sizeof *kept);
            }
            lot->seen[slot] = (hsbmi_seen_edge){hash, kept};
            kept += lot->order;
        }
    }
    return kept;
}

/* Otherwise a hyperedge's place among its leader's would tell whether it lies inside a block. */
static void shuffle_edges(hsbmi_lot *lot, int32_t *pins, const int32_t *end)
{
    uint32_t placed = 1;
    for (int32_t *edge = pins + lot->order; edge < end; edge += lot->order) {
        int32_t *other = pins + (int64_t)hsbmi_random_below(&lot->random, ++placed) * lot->order;
        for (int32_t i = 1; i < lot->order; i++) {
            int32_t pin = edge[i];
            edge[i] = other[i];
            other[i] = pin;
        }
    }
}

/* Apart from the drawing, so that the cache misses overlap. */
static void look_up_members(const hsbmi_blocks *blocks, int32_t *pins, const int32_t *end)
{
    const int32_t *members_end = blocks->members + blocks->vertex_count;
    for (; pins < end; pins++) {
        int32_t is_place = -(*pins < 0);
        *pins = (members_end[*pins | ~is_place] & is_place) | (*pins & ~is_place);
    }
}

int64_t hsbmi_exact_fill(const hsbmi_exact *exact, hsbmi_lot *lot, int32_t *pins)
{
    int32_t *drawn = pins;
    for (int32_t v = lot->first_vertex; v < lot->end_vertex; v++) {
        drawn = draw_led(&exact->anywhere, v, followers_anywhere(exact->blocks, v), lot, drawn);
        drawn = draw_led(&exact->inside, v, followers_inside(exact->blocks, v), lot, drawn);
    }
    look_up_members(exact->blocks, pins, drawn);
    int32_t *kept = pins;
    for (const int32_t *edge = pins; edge < drawn;) {
        const int32_t *led = edge;
        while (edge < drawn && *edge == *led) {
            edge += lot->order;
        }
        int32_t *first_kept = kept;
        kept = copy_distinct(lot, led, edge, kept);
        shuffle_edges(lot, first_kept, kept);
    }
    return (kept - pins) / lot->order;
}
