#include "paper/candidates.h"

#include <math.h>

#include "core/context.h"

/* A bracket of so many standard deviations each way misses about one cut in 400. */
static const double bracket_width = 3;

/* Vertices with no red hyperedge all have the value 0. A falling trace of their place parts them,
 * so that a bracket can cut among them, and is too faint to change any other value. */
static const float trace_of_place = -0x1p-100F;

/* A group can take tens of milliseconds, so each thread gets one between reports. */
static hsbm_status for_each_group(hsbm_context *context, const char *stage, hsbmi_task_fn kernel,
                                  hsbmi_group_job *job)
{
    int32_t groups = hsbmi_group_count(job->sets);
    hsbm_status status = HSBM_OK;
    for (job->first_group = 0; job->first_group < groups && status == HSBM_OK;
         job->first_group += context->threads) {
        int32_t left = groups - job->first_group;
        hsbmi_parallel(context, left < context->threads ? left : context->threads, 1, kernel, job);
        status = hsbmi_progress(context, stage, (double)job->first_group / groups);
    }
    return status;
}

/* The sample's size balances ranking it against ranking what its bracket leaves. */
static void plan_brackets(hsbmi_group_job *job)
{
    double z_count = job->sets->z_count;
    double share = job->sets->set_size / z_count;
    double spread = bracket_width * sqrt(share * (1 - share));
    double size = fmin(z_count, ceil(pow(1.5 * (spread * z_count + 1), 2.0 / 3)));
    double margin = spread * sqrt(size) + 1;
    job->sample_size = (int32_t)size;
    job->high_rank = (int32_t)floor(share * size - margin);
    job->low_rank = (int32_t)fmin(size, ceil(share * size + margin));
    job->bracket_room = (int64_t)fmin(z_count, 3 * (margin + 1) * z_count / size);
    job->keys_a_worker = (int64_t)fmax(z_count, (double)(HSBMI_GROUP * job->bracket_room));
}

static void lay_tiles(const hsbmi_candidates *sets, hsbmi_basis basis)
{
    for (int64_t place = 0; place < hsbmi_group_words(sets); place++) {
        bool is_padding = place >= sets->z_count;
        float *column = hsbmi_tile_of(sets, (uint32_t)place) + place % HSBMI_GROUP;
        column[0] = is_padding ? -INFINITY : (float)place * trace_of_place;
        for (int64_t j = 0; j < sets->k; j++) {
            column[(j + 1) * HSBMI_GROUP] =
                is_padding ? 0 : basis.vectors[(int64_t)sets->z[place] * basis.stride + j];
        }
    }
}

hsbm_status hsbmi_candidates_fill(hsbmi_arena *arena, hsbmi_basis basis, hsbmi_candidates *sets)
{
    hsbmi_group_job job = {.sets = sets};
    plan_brackets(&job);
    int64_t places = hsbmi_group_words(sets);
    sets->tiles = hsbmi_take(arena, places * ((int64_t)sets->k + 1), sizeof *sets->tiles);
    sets->members = hsbmi_take(arena, places * hsbmi_group_count(sets), sizeof *sets->members);
    job.keys = hsbmi_take(arena, arena->context->threads * job.keys_a_worker, sizeof *job.keys);
    job.sample = hsbmi_take(arena, job.sample_size, sizeof *job.sample);
    if (arena->failed) {
        return hsbmi_fail_memory(arena->context);
    }
    /* Runs of neighbours, which share cache lines, spread evenly over Z. */
    for (int64_t i = 0; i < job.sample_size; i++) {
        job.sample[i] = (int32_t)(i / HSBMI_LANES * HSBMI_LANES * sets->z_count / job.sample_size +
                                  i % HSBMI_LANES);
    }
    lay_tiles(sets, basis);
    return for_each_group(arena->context, "ranking candidates", HSBMI_KERNEL(hsbmi_fill_group),
                          &job);
}

hsbm_status hsbmi_candidates_weigh(hsbm_context *context, const hsbmi_candidates *sets,
                                   const hsbm_hypergraph *edges, double *densities)
{
    hsbmi_group_job job = {.sets = sets, .edges = edges};
    job.sums = densities;
    return for_each_group(context, "weighing candidates", HSBMI_KERNEL(hsbmi_weigh_group), &job);
}

hsbm_status hsbmi_candidates_overlap(hsbm_context *context, const hsbmi_candidates *sets,
                                     const int32_t *places, double *overlaps)
{
    hsbmi_group_job job = {.sets = sets, .places = places};
    job.sums = overlaps;
    return for_each_group(context, "scanning candidates", HSBMI_KERNEL(hsbmi_overlap_group), &job);
}
