#include "layout/incidence.h"

#include "core/batches.h"

enum {
    PINS_AT_ONCE = 128,
    /* Fewer are not worth another thread, and more threads would only read all pins again. */
    PINS_A_SHARE = 1 << 16,
    MOST_SHARES = 8,
    RUNS_A_REPORT = 512
};

typedef struct {
    const hsbmi_layout *layout;
    hsbmi_incidence made;
    const hsbmi_run *first, *end;
} turning;

typedef struct {
    int64_t place; /* at first, its vertex */
    hsbmi_edge_ref edge;
} waiting_pin;

/* In passes, each of which fetches for the next. */
static void place_pins(hsbmi_incidence made, waiting_pin *pins, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        pins[i].place = made.offsets[pins[i].place + 1]++;
        __builtin_prefetch(made.edges + pins[i].place, 1);
    }
    for (int32_t i = 0; i < count; i++) {
        made.edges[pins[i].place] = pins[i].edge;
    }
}

/* Lists the hyperedges of the task's vertices. */
static void turn_task(void *argument, hsbmi_task task)
{
    const turning self = *(turning *)argument;
    const hsbmi_layout *layout = self.layout;
    waiting_pin waiting[PINS_AT_ONCE];
    int32_t count = 0;
    for (const hsbmi_run *run = self.first; run < self.end; run++) {
        const int32_t *pin = layout->pins + run->first_pin;
        int32_t size = layout->groups[run->group].size;
        for (int32_t e = 0; e < run->edge_count; e++) {
            hsbmi_edge_ref edge = {(uint64_t)(pin - layout->pins), (uint64_t)run->group};
            for (const int32_t *end = pin + size; pin < end; pin++) {
                waiting[count] = (waiting_pin){*pin, edge};
                count += (*pin >= task.begin) & (*pin < task.end);
                if (count == PINS_AT_ONCE) {
                    place_pins(self.made, waiting, count);
                    count = 0;
                }
            }
        }
    }
    place_pins(self.made, waiting, count);
}

/* The degrees serve, unless one is too large for a float to count. */
void hsbmi_count_edges(const hsbmi_layout *layout, int32_t shift, int64_t *counts)
{
    bool exact = layout->largest_degree < 0x1p24F;
    for (int64_t i = 0; i << shift < layout->vertex_count; i++) {
        counts[i] = exact ? (int64_t)layout->degrees[i << shift] : 0;
    }
    for (int64_t pin = 0; !exact && pin < layout->pin_count; pin++) {
        counts[layout->pins[pin] >> shift] += layout->pins[pin] % (1 << shift) == 0;
    }
}

hsbm_status hsbmi_incidence_make(hsbmi_arena *arena, const hsbmi_layout *layout,
                                 hsbmi_incidence *incidence)
{
    hsbm_context *context = arena->context;
    int64_t n = layout->vertex_count;
    int64_t *offsets = incidence->offsets = hsbmi_take(arena, n + 2, sizeof *offsets);
    incidence->edges = hsbmi_take(arena, layout->pin_count, sizeof *incidence->edges);
    if (arena->failed) {
        return hsbmi_fail_memory(context);
    }
    offsets[0] = offsets[1] = 0;
    hsbmi_count_edges(layout, 0, offsets + 2);
    for (int64_t v = 0; v < n; v++) {
        offsets[v + 2] += offsets[v + 1];
    }
    int64_t shares = layout->pin_count / PINS_A_SHARE + 1;
    shares = shares < MOST_SHARES ? shares : MOST_SHARES;
    shares = shares < context->threads ? shares : context->threads;
    turning self = {layout, *incidence, .end = layout->runs};
    hsbm_status status = HSBM_OK;
    for (int64_t left = layout->run_count; left > 0 && status == HSBM_OK; left -= RUNS_A_REPORT) {
        self.first = self.end;
        self.end += left < RUNS_A_REPORT ? left : RUNS_A_REPORT;
        hsbmi_parallel(context, n, n / shares + 1, turn_task, &self);
        status = hsbmi_progress(context, "arranging", 1 - (double)left / (double)layout->run_count);
    }
    return status;
}
