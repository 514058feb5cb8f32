/* One counting pass on the first pin leaves short stretches, which are finished by comparison. */
#include "layout/sort_rows.h"

#include <stdbool.h>
#include <string.h>

enum {
    SHORT_STRETCH = 24
};

typedef struct {
    const int32_t *pins;
    int32_t size;
} rows;

/* A key is a row's number, under as many leading bits of its first two pins as fit. */
static const int32_t *row_of(rows all, uint64_t key)
{
    return all.pins + (int64_t)(uint32_t)key * all.size;
}

static int compare(rows all, uint64_t a, uint64_t b)
{
    const int32_t *first = row_of(all, a);
    const int32_t *second = row_of(all, b);
    for (int32_t j = 0; j < all.size; j++) {
        if (first[j] != second[j]) {
            return first[j] < second[j] ? -1 : 1;
        }
    }
    return 0;
}

static inline bool precedes(rows all, uint64_t a, uint64_t b)
{
    return (a ^ b) >> 32 ? a < b : compare(all, a, b) < 0;
}

static void insertion_sort(rows all, uint64_t *keys, int64_t count)
{
    for (int64_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        int64_t j = i;
        for (; j > 0 && precedes(all, key, keys[j - 1]); j--) {
            keys[j] = keys[j - 1];
        }
        keys[j] = key;
    }
}

static void merge_sort(rows all, uint64_t *keys, uint64_t *spare, int64_t count)
{
    if (count <= SHORT_STRETCH) {
        insertion_sort(all, keys, count);
        return;
    }
    int64_t half = count / 2;
    merge_sort(all, keys, spare, half);
    merge_sort(all, keys + half, spare, count - half);
    memcpy(spare, keys, (size_t)half * sizeof *keys);
    for (int64_t left = 0, right = half, out = 0; left < half; out++) {
        bool take_right = right < count && precedes(all, keys[right], spare[left]);
        keys[out] = take_right ? keys[right] : spare[left];
        right += take_right;
        left += !take_right;
    }
}

static int bit_length(uint64_t value)
{
    return value ? 64 - __builtin_clzll(value) : 0;
}

/* Packs each row's first two pins into the top half of its key, in order and as finely as fits.
 * Gives the shift that maps keys to at most 2 * count cells. */
static int make_keys(rows all, int64_t count, uint64_t *keys)
{
    int32_t low = INT32_MAX;
    int32_t high = 0;
    int32_t second = 0;
    for (const int32_t *row = all.pins; row < all.pins + count * all.size; row += all.size) {
        low = row[0] < low ? row[0] : low;
        high = row[0] > high ? row[0] : high;
        second = row[1] > second ? row[1] : second;
    }
    uint64_t span = (uint64_t)second + 1;
    int lift = 64 - bit_length(((uint64_t)(high - low) + 1) * span);
    for (int64_t i = 0; i < count; i++) {
        const int32_t *row = all.pins + i * all.size;
        uint64_t both = ((uint64_t)(row[0] - low) * span + (uint64_t)row[1]) << lift;
        keys[i] = both >> 32 << 32 | (uint64_t)i;
    }
    return 64 - bit_length((uint64_t)count);
}

static void sort_keys(rows all, int64_t count, const hsbmi_sort_space *space)
{
    int shift = make_keys(all, count, space->spare);
    int64_t cells = (int64_t)1 << (64 - shift);
    uint32_t *next = memset(space->counts, 0, (size_t)cells * sizeof *next);
    for (int64_t i = 0; i < count; i++) {
        next[space->spare[i] >> shift]++;
    }
    uint32_t start = 0;
    uint32_t longest = 0;
    for (int64_t cell = 0; cell < cells; cell++) {
        uint32_t length = next[cell];
        longest = length > longest ? length : longest;
        next[cell] = start;
        start += length;
    }
    for (int64_t i = 0; i < count; i++) {
        space->keys[next[space->spare[i] >> shift]++] = space->spare[i];
    }
    for (int64_t cell = 0, begin = 0; longest > SHORT_STRETCH && cell < cells; cell++) {
        if (next[cell] - begin > SHORT_STRETCH) {
            merge_sort(all, space->keys + begin, space->spare, next[cell] - begin);
        }
        begin = next[cell];
    }
    insertion_sort(all, space->keys, count);
}

int64_t hsbmi_sort_rows(int32_t *pins, float *weights, int64_t count, int32_t size, int weighted,
                        const hsbmi_sort_space *space)
{
    if (count == 0) {
        return 0;
    }
    rows all = {memcpy(space->pins, pins, (size_t)(count * size) * sizeof *pins), size};
    if (weighted) {
        memcpy(space->weights, weights, (size_t)count * sizeof *weights);
    }
    sort_keys(all, count, space);
    const uint64_t *keys = space->keys;
    int64_t kept = 0;
    double total = 0;
    for (int64_t i = 0; i < count; i++) {
        if (i == 0 || (keys[i] ^ keys[i - 1]) >> 32 || compare(all, keys[i], keys[i - 1]) != 0) {
            hsbmi_copy_row(pins + kept++ * size, row_of(all, keys[i]), size);
            total = 0;
        }
        total += weighted ? space->weights[(uint32_t)keys[i]] : 1;
        weights[kept - 1] = (float)total;
    }
    return kept;
}
