/* A weight is a fact about a hyperedge, as its size is, and the model learns what it tells. So
 * hyperedges whose weights differ by an octave go into different groups. */
#include <string.h>

#include "core/context.h"
#include "core/tuning.h"
#include "layout/layout.h"

enum {
    OCTAVES = 2 * HSBMI_WEIGHT_OCTAVES + 1
};

typedef struct {
    int64_t counts[OCTAVES];
    double weights[OCTAVES];
    int32_t commonest;
} census;

/* Runs of equal weights, which are the rule, share a logarithm. */
static int64_t end_of_run(const float *weights, int64_t first, int64_t end)
{
    int64_t next = first + 1;
    while (next < end && weights[next] == weights[first]) {
        next++;
    }
    return next;
}

/* Of the geometric mean, in base 2. */
static double typical_log(const hsbmi_layout *layout)
{
    double sum = 0;
    for (int64_t e = 0, next = 0; e < layout->edge_count; e = next) {
        next = end_of_run(layout->weights, e, layout->edge_count);
        sum += (double)(next - e) * log2f(layout->weights[e]);
    }
    return sum / fmax((double)layout->edge_count, 1);
}

static void take_census(const hsbmi_layout *layout, const hsbmi_group *group, double typical,
                        uint8_t *octaves, census *found)
{
    int64_t end = group->first_edge + group->edge_count;
    for (int64_t e = group->first_edge, next = 0; e < end; e = next) {
        next = end_of_run(layout->weights, e, end);
        double place = log2f(layout->weights[e]) - typical + HSBMI_WEIGHT_OCTAVES + 0.5;
        int32_t octave = (int32_t)fmin(fmax(place, 0), OCTAVES - 1);
        memset(octaves + e, octave, (size_t)(next - e));
        found->counts[octave] += next - e;
        found->weights[octave] += (double)(next - e) * layout->weights[e];
    }
    for (int32_t octave = 0; octave < OCTAVES; octave++) {
        found->commonest =
            found->counts[octave] > found->counts[found->commonest] ? octave : found->commonest;
    }
}

/* The commonest octave closes ranks in place, and the others follow it, by way of the spares. */
static void reorder(const hsbmi_layout *layout, const hsbmi_group *group, const uint8_t *octaves,
                    const census *found, int32_t *spare_pins, float *spare_weights)
{
    int64_t size = group->size;
    int32_t *pins = layout->pins + group->first_pin;
    float *weights = layout->weights + group->first_edge;
    int64_t next[OCTAVES];
    int64_t others = 0;
    for (int32_t octave = 0; octave < OCTAVES; octave++) {
        next[octave] = octave == found->commonest ? 0 : others;
        others += octave == found->commonest ? 0 : found->counts[octave];
    }
    for (int64_t e = 0, end = 0; e < group->edge_count && others > 0; e = end) {
        int32_t octave = octaves[e];
        do {
            end++;
        } while (end < group->edge_count && octaves[end] == octave);
        bool stays = octave == found->commonest;
        memmove((stays ? pins : spare_pins) + next[octave] * size, pins + e * size,
                (size_t)((end - e) * size) * sizeof *pins);
        memmove((stays ? weights : spare_weights) + next[octave], weights + e,
                (size_t)(end - e) * sizeof *weights);
        next[octave] += end - e;
    }
    int64_t kept = group->edge_count - others;
    memcpy(pins + kept * size, spare_pins, (size_t)(others * size) * sizeof *pins);
    memcpy(weights + kept, spare_weights, (size_t)others * sizeof *weights);
}

/* Gives how many groups it lists. */
static int32_t list_groups(hsbmi_group next, const census *found, hsbmi_group *groups)
{
    int32_t count = 0;
    for (int32_t turn = -1; turn < OCTAVES; turn++) {
        int32_t octave = turn < 0 ? found->commonest : turn;
        if (turn != found->commonest && found->counts[octave] > 0) {
            next.octave = octave - HSBMI_WEIGHT_OCTAVES;
            next.edge_count = found->counts[octave];
            next.weight = found->weights[octave];
            groups[count++] = next;
            next.first_edge += next.edge_count;
            next.first_pin += next.edge_count * next.size;
        }
    }
    return count;
}

hsbm_status hsbmi_layout_group_by_weight(hsbm_context *context, hsbmi_layout *layout)
{
    hsbmi_arena arena = {.context = context};
    uint8_t *octaves = hsbmi_take(&arena, layout->edge_count, sizeof *octaves);
    census *found = hsbmi_take_zeroed(&arena, layout->group_count, sizeof *found);
    double typical = typical_log(layout);
    int64_t moved_edges = 0;
    int64_t moved_pins = 0;
    for (int32_t g = 0; g < layout->group_count && !arena.failed; g++) {
        const hsbmi_group *group = &layout->groups[g];
        take_census(layout, group, typical, octaves, &found[g]);
        int64_t others = group->edge_count - found[g].counts[found[g].commonest];
        moved_edges = others > moved_edges ? others : moved_edges;
        moved_pins = others * group->size > moved_pins ? others * group->size : moved_pins;
    }
    int32_t *spare_pins = hsbmi_take(&arena, moved_pins, sizeof *spare_pins);
    float *spare_weights = hsbmi_take(&arena, moved_edges, sizeof *spare_weights);
    hsbmi_group *groups =
        arena.failed ? NULL : hsbmi_alloc(context, layout->group_count, OCTAVES * sizeof *groups);
    if (groups) {
        int32_t count = 0;
        for (int32_t g = 0; g < layout->group_count; g++) {
            const hsbmi_group *group = &layout->groups[g];
            reorder(layout, group, octaves + group->first_edge, &found[g], spare_pins,
                    spare_weights);
            count += list_groups(*group, &found[g], groups + count);
        }
        hsbmi_free(layout->groups);
        layout->groups = groups;
        layout->group_count = count;
    }
    hsbmi_arena_free(&arena);
    return groups ? HSBM_OK : hsbmi_fail_memory(context);
}
