#include "fit/tally.h"

#include <string.h>

#include "core/batches.h"
#include "core/context.h"
#include "fit/learn.h"

enum {
    SLICE_PINS = 1 << 13,
    MOST_SLICES = 64,
    LEAST_SAMPLED_EDGES = 64,
    LINE_DOUBLES = 16
};

hsbmi_tallier hsbmi_tallier_make(hsbmi_arena *arena, const hsbmi_model *model,
                                 const hsbm_partition *beliefs)
{
    const hsbmi_layout *layout = model->layout;
    int64_t slices = layout->pin_count / SLICE_PINS + 1;
    hsbmi_tallier made = {arena->context, model, slices < MOST_SLICES ? slices : MOST_SLICES,
                          .copy_stride = (int64_t)model->k + LINE_DOUBLES};
    int32_t workers = made.slice_count > 1 ? arena->context->threads : 1;
    int64_t homed = model->kind != HSBMI_MODEL_URN;
    made.spaces = hsbmi_take(arena, workers, sizeof *made.spaces);
    made.inverse_volumes = hsbmi_take(arena, model->k, sizeof(double));
    made.tallies = hsbmi_take(arena, made.slice_count * layout->group_count, sizeof *made.tallies);
    made.copies = hsbmi_take(arena, made.slice_count * made.copy_stride, sizeof(double));
    for (int32_t w = 0; w < workers && !arena->failed; w++) {
        hsbmi_tally_space *space = &made.spaces[w];
        *space = (hsbmi_tally_space){model, beliefs, .inverse_volumes = made.inverse_volumes};
        space->sums = hsbmi_take_zeroed(arena, model->k, sizeof *space->sums);
        space->touched = hsbmi_take(arena, model->k + 1LL, sizeof *space->touched);
        space->chances = hsbmi_take(arena, beliefs->stored + 1LL, sizeof *space->chances);
        space->members = hsbmi_take(arena, homed * layout->largest_size * (beliefs->stored + 2LL),
                                    sizeof *space->members);
        space->homes = hsbmi_take(arena, homed * model->k, sizeof *space->homes);
    }
    return made;
}

/* The first of a group's hyperedges that starts in this slice or a later one. */
static int64_t first_in_slice(const hsbmi_tallier *self, const hsbmi_group *group, int64_t slice)
{
    int64_t pins = self->model->layout->pin_count * slice / self->slice_count - group->first_pin;
    int64_t edge = pins > 0 ? hsbmi_task_count(pins, group->size) : 0;
    return edge < group->edge_count ? edge : group->edge_count;
}

static void slice_task(void *argument, hsbmi_task task)
{
    const hsbmi_tallier *self = argument;
    const hsbmi_model *model = self->model;
    hsbmi_tally_space space = self->spaces[task.worker];
    space.copies = self->copies + task.begin * self->copy_stride;
    memset(space.copies, 0, (size_t)model->k * sizeof *space.copies);
    for (int32_t g = 0; g < model->layout->group_count; g++) {
        const hsbmi_group *group = &model->layout->groups[g];
        int64_t most = group->edge_count / LEAST_SAMPLED_EDGES + 1;
        hsbmi_stride edges = {first_in_slice(self, group, task.begin),
                              first_in_slice(self, group, task.end),
                              self->step < most ? self->step : most};
        hsbmi_group_tally *sum = &self->tallies[task.begin * model->layout->group_count + g];
        *sum = (hsbmi_group_tally){0};
        if (edges.first < edges.end && model->rates[g].used) {
            hsbmi_group_tally tally = {0};
            int64_t count = edges.end - edges.first;
            (model->kind == HSBMI_MODEL_URN ? hsbmi_tally_urn : hsbmi_tally_homes)(&space, g, edges,
                                                                                   &tally);
            hsbmi_tally_add(sum, &tally,
                            (double)count / (double)hsbmi_task_count(count, edges.step));
        }
    }
}

hsbm_status hsbmi_tallier_run(hsbmi_tallier *tallier, int64_t step)
{
    tallier->step = step;
    const hsbmi_model *model = tallier->model;
    int32_t groups = model->layout->group_count;
    for (int32_t t = 0; t < model->k; t++) {
        tallier->inverse_volumes[t] = 1 / model->volumes[t];
    }
    hsbm_status status = hsbmi_parallel_batches(tallier->context, "weighing hyperedges",
                                                tallier->slice_count, 1, slice_task, tallier);
    for (int64_t slice = 1; slice < tallier->slice_count && status == HSBM_OK; slice++) {
        for (int32_t g = 0; g < groups; g++) {
            hsbmi_tally_add(&tallier->tallies[g], &tallier->tallies[slice * groups + g], 1);
        }
        for (int32_t t = 0; t < model->k; t++) {
            tallier->copies[t] += tallier->copies[slice * tallier->copy_stride + t];
        }
    }
    tallier->likelihood = 0;
    for (int32_t g = 0; g < groups && status == HSBM_OK; g++) {
        tallier->likelihood += tallier->tallies[g].likelihood;
    }
    return status;
}
