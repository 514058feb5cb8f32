#include "io/text/name_order.h"

enum {
    FEW = 48,
    AHEAD = 16
};

static const uint64_t SIGN = UINT64_C(1) << 63;

typedef struct {
    uint64_t key;
    int32_t index;
} item;

/* Items whose strings agree in their first `depth` bytes. */
typedef struct {
    int32_t begin, end, depth;
} group;

static void insertion_sort(item *items, int32_t count)
{
    for (int32_t i = 1; i < count; i++) {
        item moved = items[i];
        int32_t at = i;
        for (; at > 0 && items[at - 1].key > moved.key; at--) {
            items[at] = items[at - 1];
        }
        items[at] = moved;
    }
}

static void distribute(const item *from, item *to, int32_t count, int shift)
{
    int32_t next[256] = {0};
    for (int32_t i = 0; i < count; i++) {
        next[from[i].key >> shift & 0xFF]++;
    }
    for (int32_t byte = 0, start = 0; byte < 256; byte++) {
        int32_t size = next[byte];
        next[byte] = start;
        start += size;
    }
    for (int32_t i = 0; i < count; i++) {
        to[next[from[i].key >> shift & 0xFF]++] = from[i];
    }
}

/* A radix sort on those bytes of the keys that vary. */
static hsbm_status sort_by_key(hsbm_context *context, item *items, item *spare, int32_t count,
                               double done)
{
    if (count <= FEW) {
        insertion_sort(items, count);
        return HSBM_OK;
    }
    uint64_t varying = 0;
    for (int32_t i = 0; i < count; i++) {
        varying |= items[i].key ^ items[0].key;
    }
    item *from = items;
    hsbm_status status = HSBM_OK;
    for (int shift = 0; status == HSBM_OK && shift < 64; shift += 8) {
        if (varying >> shift & 0xFF) {
            item *to = from == items ? spare : items;
            distribute(from, to, count, shift);
            from = to;
            status = hsbmi_progress(context, "ordering names", done);
        }
    }
    if (from != items) {
        memcpy(items, from, (size_t)count * sizeof *items);
    }
    return status;
}

/* Names hold no NUL, so one that has ended sorts first. */
static uint64_t key_at_depth(hsbmi_text text, int32_t depth)
{
    int64_t left = text.length - depth;
    if (left <= 0) {
        return 0;
    }
    uint64_t key = __builtin_bswap64(hsbmi_load_word(text.text + depth));
    return left >= 8 ? key : key & ~(UINT64_MAX >> 8 * left);
}

/* Sorts by eight bytes at a time. The groups that wait are disjoint, so `stack` needs count / 2. */
static hsbm_status sort_by_text(hsbm_context *context, const hsbmi_strings *strings, item *items,
                                item *spare, group *stack)
{
    hsbm_status status = HSBM_OK;
    stack[0] = (group){0, strings->count, 0};
    for (int32_t waiting = 1; status == HSBM_OK && waiting > 0;) {
        group next = stack[--waiting];
        for (int32_t i = next.begin; i < next.end; i++) {
            items[i].key = key_at_depth(hsbmi_string_at(strings, items[i].index), next.depth);
        }
        status = sort_by_key(context, items + next.begin, spare, next.end - next.begin,
                             1 - (double)next.end / strings->count);
        for (int32_t first = next.begin, i = first + 1; i <= next.end; i++) {
            if (i == next.end || items[i].key != items[first].key) {
                if (i - first > 1) {
                    stack[waiting++] = (group){first, i, next.depth + 8};
                }
                first = i;
            }
        }
    }
    return status;
}

static bool key_by_value(const hsbmi_strings *strings, bool whole, item *items)
{
    bool integers = true;
    for (int32_t i = 0; i < strings->count; i++) {
        hsbmi_text text = hsbmi_string_at(strings, i);
        int64_t value = 0;
        integers = integers && (whole ? hsbmi_parse_whole(text.text, text.length, &value)
                                      : hsbmi_parse_integer(text.text, text.length, &value));
        items[i] = (item){(uint64_t)value ^ SIGN, i};
    }
    return integers;
}

static bool keep_values(hsbm_context *context, const item *items, int32_t count, int32_t *places,
                        hsbm_names *names)
{
    names->values = hsbmi_alloc(context, count, sizeof *names->values);
    if (!names->values) {
        return false;
    }
    names->count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (i == 0 || items[i].key != items[i - 1].key) {
            names->values[names->count++] = (int64_t)(items[i].key ^ SIGN);
        }
        places[items[i].index] = names->count - 1;
    }
    return true;
}

static bool keep_texts(hsbm_context *context, const item *items, const hsbmi_strings *strings,
                       int32_t *places, hsbm_names *names)
{
    int32_t count = strings->count;
    char *bytes = hsbmi_alloc(context, strings->starts[count], 1);
    int64_t *starts = hsbmi_alloc(context, (int64_t)count + 1, sizeof *starts);
    names->strings = (hsbmi_strings){count, bytes, starts};
    if (!bytes || !starts) {
        return false;
    }
    starts[0] = 0;
    for (int32_t i = 0; i < count; i++) {
        if (i < count - 2 * AHEAD) {
            __builtin_prefetch(&strings->starts[items[i + 2 * AHEAD].index]);
            __builtin_prefetch(strings->bytes + strings->starts[items[i + AHEAD].index]);
        }
        hsbmi_text text = hsbmi_string_at(strings, items[i].index);
        memcpy(bytes + starts[i], text.text, (size_t)text.length);
        starts[i + 1] = starts[i] + text.length;
        places[items[i].index] = i;
    }
    return true;
}

hsbm_status hsbmi_order_names(hsbm_context *context, const hsbmi_strings *strings, bool whole,
                              int32_t *places, hsbm_names **names)
{
    int32_t count = strings->count;
    hsbmi_arena arena = {.context = context};
    item *items = hsbmi_take(&arena, count, sizeof *items);
    item *spare = hsbmi_take(&arena, count, sizeof *spare);
    group *stack = hsbmi_take(&arena, count / 2 + 1, sizeof *stack);
    hsbm_status status =
        arena.failed ? hsbmi_fail_memory(context) : hsbmi_names_range(context, 1, count, names);
    if (status == HSBM_OK) {
        bool integers = key_by_value(strings, whole, items);
        status = integers ? sort_by_key(context, items, spare, count, 0)
                          : sort_by_text(context, strings, items, spare, stack);
        if (status == HSBM_OK &&
            !(integers ? keep_values(context, items, count, places, *names)
                       : keep_texts(context, items, strings, places, *names))) {
            status = hsbmi_fail_memory(context);
        }
    }
    hsbmi_arena_free(&arena);
    return status;
}
