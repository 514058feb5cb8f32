#include "core/jobs.h"

#include "core/batches.h"
#include "core/context.h"
#include "core/heap.h"

enum {
    SPARE_BYTES = 1 << 20,
    /* Larger jobs would leave too long between reports. */
    MOST_BYTES = 1 << 24,
    ALIGNMENT = 16
};

/* Stands before each live block of a region. They are chained by rising address. */
typedef struct piece {
    struct piece *next;
    char *end;
} piece;

typedef struct {
    piece first; /* an empty one, at the region's start */
    char *end;
    hsbm_context context;
} region;

static void *take_first_fit(void *user, size_t size)
{
    region *self = user;
    size = (size + sizeof(piece) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    for (piece *before = &self->first; before; before = before->next) {
        if ((size_t)((before->next ? (char *)before->next : self->end) - before->end) >= size) {
            piece *made = (piece *)before->end;
            *made = (piece){before->next, before->end + size};
            before->next = made;
            return made + 1;
        }
    }
    return NULL;
}

static void give_back(void *user, void *block)
{
    piece *before = &((region *)user)->first;
    while (before->next + 1 != block) {
        before = before->next;
    }
    before->next = before->next->next;
}

typedef struct {
    hsbmi_job_fn run;
    void *jobs;
    region *regions;
    int32_t *order;
    bool *done;
} shop;

static void job_task(void *argument, hsbmi_task task)
{
    const shop *self = argument;
    int32_t index = self->order[task.begin];
    self->done[index] =
        self->run(&self->regions[task.worker].context, self->jobs, index) == HSBM_OK;
}

/* Lists the small jobs by falling size, so that those that run together take about as long. */
static int32_t list_small(const int64_t *sizes, int32_t count, int32_t threads, hsbmi_heap heap,
                          int32_t *order)
{
    int64_t total = 0;
    for (int32_t i = 0; i < count; i++) {
        total += sizes[i];
    }
    for (int32_t i = 0; i < count && threads > 1; i++) {
        if (sizes[i] > 0 && sizes[i] <= MOST_BYTES && 4 * sizes[i] <= 3 * total) {
            hsbmi_heap_push(&heap, (hsbmi_heap_entry){-(double)sizes[i], i});
        }
    }
    int32_t listed = heap.size;
    for (int32_t i = 0; i < listed; i++) {
        order[i] = hsbmi_heap_pop(&heap).item;
    }
    return listed;
}

hsbm_status hsbmi_run_jobs(hsbm_context *context, const char *stage, const int64_t *sizes,
                           int32_t count, hsbmi_job_fn run, void *jobs)
{
    hsbmi_arena arena = {.context = context};
    shop self = {run, jobs, .regions = hsbmi_take(&arena, context->threads, sizeof *self.regions)};
    self.order = hsbmi_take(&arena, count, sizeof *self.order);
    self.done = hsbmi_take_zeroed(&arena, count, sizeof *self.done);
    hsbmi_heap heap = {.entries = hsbmi_take(&arena, count, sizeof *heap.entries)};
    int32_t small = arena.failed ? 0 : list_small(sizes, count, context->threads, heap, self.order);
    for (int32_t w = 0; w < context->threads && small > 0 && !arena.failed; w++) {
        int64_t room = sizes[self.order[0]] + SPARE_BYTES;
        char *start = hsbmi_take(&arena, room, 1);
        hsbmi_allocator allocator = {take_first_fit, give_back, &self.regions[w]};
        self.regions[w] =
            (region){{NULL, start}, start ? start + room : NULL, {allocator, .threads = 1}};
    }
    hsbm_status status = arena.failed
                             ? hsbmi_fail_memory(context)
                             : hsbmi_parallel_batches(context, stage, small, 1, job_task, &self);
    for (int32_t i = 0; i < count && status == HSBM_OK; i++) {
        status = sizes[i] > 0 && !self.done[i] ? run(context, jobs, i) : HSBM_OK;
    }
    hsbmi_arena_free(&arena);
    return status;
}
