/* The sampler, in pins a second. */
#include <math.h>
#include <stdlib.h>

#include "bench/bench.h"

typedef struct {
    hsbm_context *context;
    const hsbm_params *params;
    int32_t vertex_count;
    const double *activities;
    int64_t pins;
} draw;

static void run_draw(void *job)
{
    draw *self = job;
    bench_model model = {0};
    bench_ok(self->context, hsbm_sample(self->context, self->params, self->vertex_count,
                                        self->activities, self->activities ? self->vertex_count : 0,
                                        NULL, &model.graph, &model.truth));
    self->pins = hsbm_hypergraph_pin_count(model.graph);
    bench_model_free(model);
}

static void print_row(const char *name, draw job)
{
    double rates[2];
    for (int32_t threads = 1; threads <= 2; threads++) {
        bench_ok(job.context, hsbm_context_set_threads(job.context, threads));
        double seconds = bench_best(run_draw, &job);
        rates[threads - 1] = (double)job.pins / seconds / 1e6;
    }
    printf("| %s | %d | %lld | %.0f | %.0f |\n", name, job.vertex_count, (long long)job.pins,
           rates[0], rates[1]);
}

static void print_one_order(hsbm_context *context, const char *name, int32_t vertex_count,
                            int32_t order, double degree, double fidelity)
{
    hsbm_params *params = NULL;
    bench_ok(context, hsbm_params_new(context, 2, &params));
    bench_ok(context, hsbm_params_set_order_by_degree(context, params, order, degree, fidelity, 1));
    print_row(name, (draw){.context = context, .params = params, .vertex_count = vertex_count});
    hsbm_params_free(params);
}

int main(void)
{
    enum {
        MILLION = 1000000
    };
    hsbm_context *context = bench_context(1);
    hsbm_params *params = bench_params(context, 4, 1);
    bench_table("Sampler, millions of pins a second",
                "model | vertices | pins | 1 thread | 2 threads");
    for (int32_t n = 10000; n <= 10 * MILLION; n *= 10) {
        print_row("orders 2 to 4", (draw){.context = context, .params = params, .vertex_count = n});
    }
    double *activities = bench_alloc(MILLION, sizeof *activities);
    for (int32_t v = 0; v < MILLION; v++) {
        activities[v] = pow((v + 0.5) / MILLION, -1 / 2.5);
    }
    print_row("the same, Pareto degrees", (draw){context, params, MILLION, activities, 0});
    print_one_order(context, "order 100", MILLION, 100, 10, 0.5);
    print_one_order(context, "order 2, probabilities 0.9 and 0.3", 4000, 2, 2400, 0.5);
    free(activities);
    hsbm_params_free(params);
    hsbm_context_free(context);
    return 0;
}
