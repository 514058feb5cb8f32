/* Models: an immutable fit that a host can keep, and that labels new vertices. Since 1.1. */
#ifndef HSBM_MODEL_H
#define HSBM_MODEL_H

#include <hsbm/base.h>

HSBM_BEGIN_DECLS

typedef struct hsbm_model hsbm_model;

/* In place of a model's vertex: one that it doesn't have. hsbm_names_match gives the same. */
enum {
    HSBM_NEW_VERTEX = -1
};

/* Makes a model of a partition that has parameters, such as a result of hsbm_cluster, and of the
 * hypergraph that it was fitted to. The model holds the partition with all its levels, and assigns
 * at the partition's own level. It keeps no hyperedge. O(pins). */
HSBM_API hsbm_status hsbm_model_new(hsbm_context *context, const hsbm_hypergraph *graph,
                                    const hsbm_partition *partition, hsbm_model **model);

HSBM_API void hsbm_model_free(hsbm_model *model);

/* The fit, with its levels, posterior and parameters. It belongs to the model and lasts as long.
 * hsbm_partition_at_level gives a handle that outlives it. */
HSBM_API const hsbm_partition *hsbm_model_partition(const hsbm_model *model);

/* Labels the vertices of `graph`, which holds only new hyperedges and numbers its vertices as it
 * likes. `vertices` gives for each of them the model's vertex, or HSBM_NEW_VERTEX.
 *
 * The result has the vertices of `graph`, the model's k and a posterior, but no parameters or
 * score. A vertex of the model keeps its label and confidence, unless the fit knew nothing of it. A
 * new vertex is inferred from the others, also by way of other new ones, and gets the prior if none
 * is in reach. A size of hyperedge that the model has not seen takes the rates of the nearest.
 *
 * The model doesn't change. Time and memory grow with `graph`, and not with the model's vertices or
 * its k. */
HSBM_API hsbm_status hsbm_model_assign(hsbm_context *context, const hsbm_model *model,
                                       const hsbm_hypergraph *graph, const int32_t *vertices,
                                       int64_t vertex_count, hsbm_partition **partition);

/* A model as bytes, which are the same on every platform. hsbm_model_write adds names. */
HSBM_API int64_t hsbm_model_byte_count(const hsbm_model *model);
HSBM_API hsbm_status hsbm_model_copy_bytes(hsbm_context *context, const hsbm_model *model,
                                           char *bytes, int64_t byte_count);

/* Makes a model that assigns exactly as the one that gave the bytes. It passes over any names.
 * Returns HSBM_ERROR_FORMAT if they are no model, damaged, cut short, or of a newer format.
 * O(bytes). */
HSBM_API hsbm_status hsbm_model_from_bytes(hsbm_context *context, const char *bytes,
                                           int64_t byte_count, hsbm_model **model);

HSBM_END_DECLS

#endif
