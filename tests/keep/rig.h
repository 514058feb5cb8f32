/* Fits that are written down and not found, so that a test knows every number in them. */
#ifndef TESTS_KEEP_RIG_H
#define TESTS_KEEP_RIG_H

#include <stdbool.h>

#include "fit/model.h"
#include "support/edge_list.h"

enum {
    RIG_RINGS = 12,
    RIG_WEIGHT = 3
};

#define RIG_POWER 0.7

/* Vertex v is in block v % k, and else in the next. Every turn of the blocks maps the hyperedges,
 * of sizes 2, 3 and 5 and weight RIG_WEIGHT, onto themselves. So volumes and fields are equal,
 * except under the paper's model, whose shares aren't. */
typedef struct {
    hsbmi_model_kind kind;
    int32_t k;
    hsbm_context *context;
    edge_list edges;
    hsbm_model *model;
} rig;

rig rig_make(hsbmi_model_kind kind, int32_t k, int32_t stored);
void rig_free(rig *self);

/* The first ring is certain. */
double rig_confidence(const rig *self, int32_t vertex);
double rig_share(const rig *self, int32_t block);
double rig_fidelity(int32_t size);
double rig_purity(const rig *self, int32_t size);

/* Assigns, and gives k probabilities a vertex, for the caller to free(). */
double *assign_list(hsbm_context *context, const hsbm_model *model, const edge_list *news,
                    const int32_t *vertices);

/* A model's bytes, for the caller to free(). */
char *bytes_of(hsbm_context *context, const hsbm_model *model);

/* The model that comes back from its bytes. */
hsbm_model *reload(hsbm_context *context, const hsbm_model *model);

#endif
