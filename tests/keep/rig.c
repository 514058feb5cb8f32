#include "keep/rig.h"

#include <stdlib.h>

#include "data/params.h"
#include "data/partition.h"

static const int32_t SIZES[] = {2, 3, 5};

double rig_confidence(const rig *self, int32_t vertex)
{
    int32_t ring = vertex / self->k;
    return 1 - ring / 64.0;
}

double rig_share(const rig *self, int32_t block)
{
    double k = self->k;
    return self->kind == HSBMI_MODEL_PAPER ? (k + block) / (k * k + k * (k - 1) / 2) : 1 / k;
}

double rig_fidelity(int32_t size)
{
    return 0.9 / size;
}

double rig_purity(const rig *self, int32_t size)
{
    return self->kind == HSBMI_MODEL_MIXED && size > 2 ? 0.75 : 1;
}

static edge_list turning_edges(int32_t k)
{
    edge_list edges = edge_list_new(RIG_RINGS * k);
    for (int32_t v = 0; v < edges.vertex_count; v++) {
        for (int s = 0; s < COUNT_OF(SIZES); s++) {
            int32_t pins[5];
            for (int32_t j = 0; j < SIZES[s]; j++) {
                pins[j] = (v / k + j) % RIG_RINGS * k + (v + (j == 2)) % k;
            }
            edge_list_add(&edges, (listed_edge){pins, SIZES[s], RIG_WEIGHT});
        }
    }
    return edges;
}

static hsbm_params *params_of(const rig *self)
{
    hsbm_context *context = self->context;
    hsbm_params *params = NULL;
    assert_ok(context, hsbm_params_new(context, self->k, &params));
    double *shares = fixture_array(self->k, sizeof *shares);
    for (int32_t t = 0; t < self->k; t++) {
        shares[t] = rig_share(self, t);
    }
    assert_ok(context, hsbm_params_set_shares(context, params, shares, self->k));
    free(shares);
    for (int s = 0; s < COUNT_OF(SIZES); s++) {
        assert_ok(context, hsbm_params_set_order_by_degree(context, params, SIZES[s], SIZES[s],
                                                           rig_fidelity(SIZES[s]),
                                                           rig_purity(self, SIZES[s])));
    }
    params->degree_corrected = self->kind != HSBMI_MODEL_PAPER;
    params->urn = self->kind == HSBMI_MODEL_URN;
    params->weight_power = RIG_POWER;
    return params;
}

rig rig_make(hsbmi_model_kind kind, int32_t k, int32_t stored)
{
    rig made = {kind, k, fixture_context(1), turning_edges(k), NULL};
    hsbm_context *context = made.context;
    hsbm_partition *fit = NULL;
    assert_ok(context, hsbmi_partition_alloc_posterior(context, RIG_RINGS * k, k, stored, &fit));
    for (int32_t v = 0; v < RIG_RINGS * k; v++) {
        float sure = (float)rig_confidence(&made, v);
        hsbmi_store_chances(fit, v, v % k, (hsbmi_chance[]){{v % k, sure}, {(v + 1) % k, 1 - sure}},
                            2);
    }
    fit->params = params_of(&made);
    hsbm_hypergraph *graph = edge_list_graph(context, &made.edges);
    assert_ok(context, hsbm_model_new(context, graph, fit, &made.model));
    hsbm_hypergraph_free(graph);
    hsbm_partition_free(fit);
    return made;
}

void rig_free(rig *self)
{
    hsbm_model_free(self->model);
    edge_list_free(&self->edges);
    hsbm_context_free(self->context);
}

double *assign_list(hsbm_context *context, const hsbm_model *model, const edge_list *news,
                    const int32_t *vertices)
{
    hsbm_hypergraph *graph = edge_list_graph(context, news);
    hsbm_partition *found = NULL;
    int32_t n = news->vertex_count;
    assert_ok(context, hsbm_model_assign(context, model, graph, vertices, n, &found));
    int64_t count = (int64_t)n * hsbm_partition_k(found);
    double *chances = fixture_array(count, sizeof *chances);
    assert_ok(context, hsbm_partition_copy_probabilities(context, found, 0, n, chances, count));
    hsbm_partition_free(found);
    hsbm_hypergraph_free(graph);
    return chances;
}

char *bytes_of(hsbm_context *context, const hsbm_model *model)
{
    char *bytes = fixture_array(hsbm_model_byte_count(model), 1);
    assert_ok(context, hsbm_model_copy_bytes(context, model, bytes, hsbm_model_byte_count(model)));
    return bytes;
}

hsbm_model *reload(hsbm_context *context, const hsbm_model *model)
{
    char *bytes = bytes_of(context, model);
    hsbm_model *again = NULL;
    assert_ok(context, hsbm_model_from_bytes(context, bytes, hsbm_model_byte_count(model), &again));
    free(bytes);
    return again;
}
