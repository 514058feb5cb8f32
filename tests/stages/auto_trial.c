#include "stages/auto_trial.h"

#include <math.h>
#include <stdlib.h>

#include "support/invariants.h"

static trial without_graph(trial_model model, uint64_t seed)
{
    trial self = {model.n, .context = fixture_context(1)};
    hsbm_context *context = self.context;
    self.options = fixture_options(context, HSBM_RECIPE_AUTO, seed);
    assert_ok(context, hsbm_params_new(context, model.k, &self.params));
    if (model.shares) {
        assert_ok(context, hsbm_params_set_shares(context, self.params, model.shares, model.k));
    }
    for (int i = 0; i < COUNT_OF(model.orders) && model.orders[i].size > 0; i++) {
        trial_order order = model.orders[i];
        assert_ok(context, hsbm_params_set_order_by_degree(context, self.params, order.size,
                                                           order.degree, order.fidelity,
                                                           order.purity > 0 ? order.purity : 1));
    }
    self.confidences = fixture_array(model.n, sizeof *self.confidences);
    return self;
}

trial trial_new(trial_model model, uint64_t seed)
{
    trial self = without_graph(model, seed);
    double *activities = model.tail > 0 ? fixture_array(model.n, sizeof *activities) : NULL;
    for (int32_t v = 0; activities && v < model.n; v++) {
        activities[v] = pow((v + 0.5) / model.n, -1 / model.tail);
    }
    assert_ok(self.context,
              hsbm_sample(self.context, self.params, model.n, activities, activities ? model.n : 0,
                          self.options, &self.graph, &self.truth));
    free(activities);
    return self;
}

trial trial_of_text(trial_model model, const char *edges)
{
    trial self = without_graph(model, 1);
    self.graph = fixture_graph(self.context, model.n, edges);
    return self;
}

static void drop_result(trial *self)
{
    hsbm_partition_free(self->found);
    hsbm_params_free(self->fitted);
    free(self->labels);
    self->fitted = NULL;
}

void trial_free(trial *self)
{
    drop_result(self);
    free(self->confidences);
    hsbm_partition_free(self->truth);
    hsbm_hypergraph_free(self->graph);
    hsbm_params_free(self->params);
    hsbm_options_free(self->options);
    hsbm_context_free(self->context);
}

void trial_set_edges(trial *self, edge_list *list)
{
    hsbm_hypergraph_free(self->graph);
    self->graph = edge_list_graph(self->context, list);
    edge_list_free(list);
}

double trial_keep(trial *self, hsbm_partition *found)
{
    hsbm_context *context = self->context;
    drop_result(self);
    self->found = found;
    self->labels = fixture_labels(context, found);
    if (hsbm_partition_has_posterior(found)) {
        assert_ok(context, hsbm_partition_copy_params(context, found, &self->fitted));
        assert_ok(context,
                  hsbm_partition_copy_confidences(context, found, self->confidences, self->n));
    }
    double accuracy = NAN;
    if (self->truth) {
        assert_ok(context,
                  hsbm_compare(context, self->truth, found, HSBM_MEASURE_ACCURACY, &accuracy));
    }
    return accuracy;
}

double trial_cluster(trial *self, int32_t k)
{
    hsbm_partition *found = NULL;
    assert_ok(self->context,
              hsbm_cluster(self->context, self->graph, k, NULL, self->options, &found));
    const char *broken = broken_invariant(self->context, self->graph, k, HSBM_RECIPE_AUTO, found);
    ck_assert_msg(!broken, "%s", broken);
    return trial_keep(self, found);
}

double trial_correct(trial *self, const hsbm_partition *start)
{
    hsbm_partition *found = NULL;
    assert_ok(self->context, hsbm_correct(self->context, self->graph, self->params, NULL, start,
                                          self->options, &found));
    return trial_keep(self, found);
}

hsbm_partition *trial_partition(const trial *self, int32_t k, const int32_t *labels)
{
    hsbm_partition *partition = NULL;
    assert_ok(self->context, hsbm_partition_new(self->context, k, labels, self->n, &partition));
    return partition;
}

hsbm_partition *trial_reveal(const trial *self, int32_t step)
{
    int32_t *labels = fixture_labels(self->context, self->truth);
    for (int32_t v = 0; v < self->n; v++) {
        labels[v] = v % step == 0 ? labels[v] : HSBM_UNASSIGNED;
    }
    hsbm_partition *partition = trial_partition(self, hsbm_partition_k(self->truth), labels);
    free(labels);
    return partition;
}
