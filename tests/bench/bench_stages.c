/* Each stage of both recipes, by vertex count, by k and by thread count. */
#include <math.h>
#include <stdbool.h>

#include "bench/bench.h"

enum {
    SELECT,
    SPLIT,
    REGULARIZE,
    SPECTRAL,
    CORRECT,
    MERGE,
    STAGES
};

/* The paper's scan needs a high SNR, so it gets denser samples: SNR 21.7. */
static const double paper_density = 6;

typedef struct {
    hsbm_context *context;
    const bench_model *model;
    const hsbm_options *options;
    bool is_paper;
    double seconds[STAGES]; /* the least so far */
    double accuracy;
} timing;

static void lap(timing *self, int stage, hsbm_status status, double *since)
{
    bench_require(self->context, status, "a stage");
    double now = bench_now();
    self->seconds[stage] = fmin(self->seconds[stage], now - *since);
    *since = now;
}

static void run_stages(void *job)
{
    timing *self = job;
    hsbm_context *context = self->context;
    const hsbm_hypergraph *graph = self->model->graph;
    const hsbm_options *options = self->options;
    int32_t k = hsbm_params_k(self->model->params);
    hsbm_params *selected = NULL;
    hsbm_split *split = NULL;
    hsbm_matrix *matrix = NULL;
    hsbm_partition *steps[3] = {NULL};
    double since = bench_now();
    lap(self, SELECT,
        hsbm_select(context, graph, k, self->is_paper ? self->model->params : NULL, options,
                    &selected),
        &since);
    lap(self, SPLIT, self->is_paper ? hsbm_split_draw(context, graph, options, &split) : HSBM_OK,
        &since);
    lap(self, REGULARIZE, hsbm_regularize(context, graph, selected, split, options, &matrix),
        &since);
    lap(self, SPECTRAL, hsbm_spectral(context, graph, selected, split, matrix, options, &steps[0]),
        &since);
    lap(self, CORRECT, hsbm_correct(context, graph, selected, split, steps[0], options, &steps[1]),
        &since);
    lap(self, MERGE, hsbm_merge(context, graph, selected, split, steps[1], options, &steps[2]),
        &since);
    self->accuracy = bench_accuracy(context, self->model->truth, steps[2]);
    for (int i = 0; i < 3; i++) {
        hsbm_partition_free(steps[i]);
    }
    hsbm_matrix_free(matrix);
    hsbm_split_free(split);
    hsbm_params_free(selected);
}

static void print_rows(hsbm_recipe recipe, int32_t vertex_count, int32_t k, double density)
{
    hsbm_context *context = bench_context(2);
    hsbm_options *options = NULL;
    bench_ok(context, hsbm_options_new(context, &options));
    bench_ok(context, hsbm_options_set_recipe(context, options, recipe));
    bench_ok(context, hsbm_options_set_effort(context, options, 1));
    bench_model model = bench_planted(context, vertex_count, k, density);
    double pins = (double)hsbm_hypergraph_pin_count(model.graph);
    for (int32_t threads = 1; threads <= 2; threads++) {
        timing job = {context, &model, options, recipe == HSBM_RECIPE_PAPER, {0}, 0};
        for (int stage = 0; stage < STAGES; stage++) {
            job.seconds[stage] = INFINITY;
        }
        bench_ok(context, hsbm_context_set_threads(context, threads));
        bench_best(run_stages, &job);
        printf("| %d | %d | %.0f | %d |", vertex_count, k, pins / vertex_count, threads);
        double total = 0;
        for (int stage = 0; stage < STAGES; stage++) {
            printf(" %.1f |", 1e9 * job.seconds[stage] / pins);
            total += job.seconds[stage];
        }
        printf(" %.1f | %.3f |\n", 1e9 * total / pins, job.accuracy);
        fflush(stdout);
    }
    bench_model_free(model);
    hsbm_options_free(options);
    hsbm_context_free(context);
}

static void print_recipe(const char *title, hsbm_recipe recipe)
{
    bool is_paper = recipe == HSBM_RECIPE_PAPER;
    bench_table(title, "vertices | k | pins a vertex | threads | select | split | regularize | "
                       "spectral | correct | merge | all | accuracy");
    for (int32_t k = 2; k <= 4; k += 2) {
        for (int32_t n = 10000; n <= 1000000; n *= 10) {
            print_rows(recipe, n, k, is_paper ? paper_density : 1);
        }
    }
    const int32_t block_counts[] = {2, 3, 5, 10, 40};
    for (int i = 0; i < 5; i++) {
        print_rows(recipe, 50000, block_counts[i], 2 * (is_paper ? paper_density : 1));
    }
}

int main(void)
{
    print_recipe("Stages of the recipe paper, told the parameters, in nanoseconds a pin",
                 HSBM_RECIPE_PAPER);
    print_recipe("Stages of the recipe auto at effort 1, each called alone, in nanoseconds a pin",
                 HSBM_RECIPE_AUTO);
    return 0;
}
