/* Comparing partitions, up to thousands of blocks and millions of vertices. */
#include <stdlib.h>

#include "bench/bench.h"
#include "core/random.h"

typedef struct {
    hsbm_context *context;
    hsbm_partition *truth, *found;
    hsbm_measure measure;
} comparison;

static void run_comparison(void *job)
{
    const comparison *self = job;
    double value = 0;
    bench_ok(self->context,
             hsbm_compare(self->context, self->truth, self->found, self->measure, &value));
}

/* Block sizes are uneven, since AMI's time grows with the number of distinct ones. */
static hsbm_partition *relabel(hsbm_context *context, int32_t *labels, int32_t count, int32_t k,
                               double share, uint64_t seed)
{
    hsbmi_random random = hsbmi_random_start(seed, HSBMI_STREAM_SAMPLE_LABELS, 0);
    for (int32_t v = 0; v < count; v++) {
        double draw = hsbmi_random_uniform(&random);
        labels[v] = hsbmi_random_uniform(&random) < share ? (int32_t)(draw * draw * k) : labels[v];
    }
    hsbm_partition *partition = NULL;
    bench_ok(context, hsbm_partition_new(context, k, labels, count, &partition));
    return partition;
}

static void print_row(hsbm_context *context, int32_t count, int32_t k, double redrawn)
{
    int32_t *labels = bench_alloc(count, sizeof *labels);
    comparison job = {.context = context, .truth = relabel(context, labels, count, k, 1, 1)};
    job.found = relabel(context, labels, count, k, redrawn, 2);
    printf("| %d | %d | %.0f%% |", count, k, 100 * redrawn);
    for (job.measure = HSBM_MEASURE_ACCURACY; job.measure <= HSBM_MEASURE_AMI; job.measure++) {
        printf(" %.1f |", 1e3 * bench_best(run_comparison, &job));
    }
    putchar('\n');
    hsbm_partition_free(job.truth);
    hsbm_partition_free(job.found);
    free(labels);
}

int main(void)
{
    hsbm_context *context = bench_context(2);
    bench_table("Comparison, milliseconds",
                "vertices | blocks | labels redrawn | accuracy | gamma | ARI | AMI");
    print_row(context, 10000, 4, 0.2);
    print_row(context, 1000000, 4, 0.2);
    print_row(context, 1000000, 5000, 0.2);
    print_row(context, 1000000, 5000, 1);
    print_row(context, 10000000, 5000, 0.2);
    print_row(context, 10000000, 5000, 1);
    hsbm_context_free(context);
    return 0;
}
