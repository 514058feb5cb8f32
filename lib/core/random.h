/* Counter-based random numbers: a draw depends on the seed, the stream and an index alone. */
#ifndef HSBMI_CORE_RANDOM_H
#define HSBMI_CORE_RANDOM_H

#include <stdint.h>
#include <string.h>

#define R123_USE_SSE 0
#define R123_ASSERT(condition) ((void)0)
#include <Random123/philox.h>

/* The numbers are part of what a seed means: append, never reorder. */
typedef enum {
    HSBMI_STREAM_SAMPLE_LABELS,
    HSBMI_STREAM_SAMPLE_DEGREES,
    HSBMI_STREAM_SAMPLE_COUNTS,
    HSBMI_STREAM_SAMPLE_EDGES,
    HSBMI_STREAM_COLOURS,
    HSBMI_STREAM_SIDES,
    HSBMI_STREAM_COLUMNS,
    HSBMI_STREAM_CORRECT_TIES,
    HSBMI_STREAM_MERGE_TIES,
    HSBMI_STREAM_EIGENSOLVER,
    HSBMI_STREAM_KMEANS,
    HSBMI_STREAM_NONBACKTRACKING,
    HSBMI_STREAM_COARSEN,
    HSBMI_STREAM_STARTS,
    HSBMI_STREAM_GIBBS,
    HSBMI_STREAM_ROUNDS,
    HSBMI_STREAM_SHUFFLES,
    HSBMI_STREAM_RESAMPLES
} hsbmi_stream;

typedef struct {
    philox4x32_key_t key;
    philox4x32_ctr_t counter, drawn;
    int left;
} hsbmi_random;

/* An independent sequence of 2^34 words for each seed, stream and index. */
static inline hsbmi_random hsbmi_random_start(uint64_t seed, hsbmi_stream stream, uint64_t index)
{
    return (hsbmi_random){.key = {{(uint32_t)seed, (uint32_t)(seed >> 32)}},
                          .counter = {{0, stream, (uint32_t)index, (uint32_t)(index >> 32)}}};
}

static inline uint32_t hsbmi_random_word(hsbmi_random *random)
{
    if (random->left == 0) {
        random->drawn = philox4x32(random->counter, random->key);
        random->counter.v[0]++;
        random->left = 4;
    }
    return random->drawn.v[--random->left];
}

/* Writes four words for each of `count` draws, which can overlap as single words can't. */
static inline void hsbmi_random_fill(hsbmi_random *random, uint32_t *words, int64_t count)
{
    for (int64_t i = 0; i < count; i++, random->counter.v[0]++) {
        philox4x32_ctr_t drawn = philox4x32(random->counter, random->key);
        memcpy(words + 4 * i, drawn.v, sizeof drawn.v);
    }
}

/* Uniform in (0, 1). */
static inline double hsbmi_random_uniform(hsbmi_random *random)
{
    uint64_t high = hsbmi_random_word(random);
    uint64_t bits = high << 20 | hsbmi_random_word(random) >> 12;
    return ((double)bits + 0.5) * 0x1p-52;
}

/* Exactly uniform in [0, bound), for bound >= 1. */
static inline uint32_t hsbmi_random_below(hsbmi_random *random, uint32_t bound)
{
    uint64_t scaled = (uint64_t)hsbmi_random_word(random) * bound;
    while ((uint32_t)scaled < bound && (uint32_t)scaled < -bound % bound) {
        scaled = (uint64_t)hsbmi_random_word(random) * bound;
    }
    return (uint32_t)(scaled >> 32);
}

#endif
