#include "fit/pointers.h"

#include "core/context.h"
#include "layout/incidence.h"

static bool is_listed(const hsbmi_pointers *pointers, int32_t v)
{
    return (v & ((1 << pointers->shift) - 1)) == 0;
}

/* A member of the leading block doesn't count itself, so it is pointed to one that ties. */
static void point(const int32_t *labels, const int32_t *pins, int32_t size, hsbmi_accumulator *sums,
                  hsbmi_pointers *made)
{
    for (int32_t j = 0; j < size; j++) {
        hsbmi_accumulate(sums, labels[pins[j]], 1);
    }
    int32_t first = labels[pins[0]];
    int32_t tied = first;
    for (float most = 0; sums->count > 0;) {
        int32_t t = sums->touched[--sums->count];
        tied = sums->weights[t] >= most ? t : tied;
        first = sums->weights[t] > most ? t : first;
        most = sums->weights[t] > most ? sums->weights[t] : most;
        sums->weights[t] = 0;
    }
    for (int32_t j = 0; j < size; j++) {
        if (is_listed(made, pins[j])) {
            made->blocks[made->starts[(pins[j] >> made->shift) + 1]++] =
                labels[pins[j]] == first ? tied : first;
        }
    }
}

static void point_run(const hsbmi_layout *layout, const hsbmi_run *run, const int32_t *labels,
                      hsbmi_accumulator *sums, hsbmi_pointers *made)
{
    int32_t size = layout->groups[run->group].size;
    const int32_t *pins = layout->pins + run->first_pin;
    for (int32_t e = 0; e < run->edge_count; e++, pins += size) {
        bool wanted = false;
        for (int32_t j = 0; j < size; j++) {
            wanted |= is_listed(made, pins[j]);
        }
        if (wanted) {
            point(labels, pins, size, sums, made);
        }
    }
}

hsbm_status hsbmi_pointers_make(hsbmi_arena *arena, const hsbmi_layout *layout,
                                const hsbm_partition *partition, int32_t shift,
                                hsbmi_pointers *pointers)
{
    int32_t count = ((layout->vertex_count - 1) >> shift) + 1;
    hsbmi_pointers made = {shift, count,
                           .starts = hsbmi_take_zeroed(arena, count + 2LL, sizeof(int64_t))};
    hsbmi_accumulator sums = hsbmi_accumulator_make(arena, partition->k);
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    hsbmi_count_edges(layout, shift, made.starts + 2);
    for (int32_t i = 0; i < count; i++) {
        made.starts[i + 2] += made.starts[i + 1];
    }
    made.blocks = hsbmi_take(arena, made.starts[count + 1], sizeof *made.blocks);
    hsbm_status status = arena->failed ? hsbmi_fail_memory(arena->context) : HSBM_OK;
    for (int64_t run = 0; run < layout->run_count && status == HSBM_OK; run++) {
        point_run(layout, &layout->runs[run], partition->labels, &sums, &made);
        status = hsbmi_progress(arena->context, "weighing confidences",
                                (double)run / (double)layout->run_count);
    }
    *pointers = made;
    return status;
}
