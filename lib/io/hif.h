/* HIF, the Hypergraph Interchange Format: what its reader keeps for its writer. */
#ifndef HSBMI_IO_HIF_H
#define HSBMI_IO_HIF_H

#include "io/labels.h"

/* How an id was spelt, and whether the array "nodes" lists it. */
enum {
    HSBMI_HIF_STRING = 1,
    HSBMI_HIF_INTEGER = 2,
    HSBMI_HIF_LISTED = 4
};

typedef struct {
    int64_t pair;
    int32_t vertex;
    int32_t block;     /* the code of its attribute `block`, or HSBMI_NO_ID */
    const char *attrs; /* the opening brace of its attributes, or NULL */
    const char *end;   /* the end of its last value */
} hsbmi_hif_node;

typedef struct {
    int64_t pair;
    double weight;
} hsbmi_hif_weight;

/* A document that meets the schema. Each record gives a pair of codes, a vertex and a hyperedge. */
typedef struct {
    hsbmi_ids vertex_ids, edge_ids, block_ids;
    int32_t *pairs;
    uint8_t *spellings; /* one a code */
    hsbmi_hif_node *nodes;
    hsbmi_hif_weight *weights;
    int64_t pair_count, node_count, weight_count;
    int64_t pair_capacity, spelling_capacity, node_capacity, weight_capacity;
    /* The ends of the last value in "nodes", or NULL without that array, and in the document. */
    const char *nodes_end, *members_end;
} hsbmi_hif_records;

hsbm_status hsbmi_hif_scan(const hsbmi_source *source, hsbmi_hif_records *records);
void hsbmi_hif_records_free(hsbmi_hif_records *records);

/* Adds to the message of a refusal what to do, if the JSON is of a kind that is taken for HIF. */
void hsbmi_hif_name_relative(const hsbmi_source *source);

typedef struct hsbmi_hif {
    hsbmi_source text; /* only its block, begin and end are set */
    hsbmi_hif_node *nodes;
    int64_t node_count;
    uint8_t *spellings; /* one a vertex */
    const char *nodes_end, *members_end;
} hsbmi_hif;

void hsbmi_hif_free(hsbmi_hif *hif);

hsbm_status hsbmi_read_hif(hsbmi_source *source, hsbm_dataset *dataset);

/* Gives a row a listed node: the codes of its block and of itself. */
hsbm_status hsbmi_read_hif_labels(const hsbmi_source *source, hsbmi_rows *rows);

/* `answer` may be NULL. */
hsbm_status hsbmi_write_hif(const hsbm_dataset *dataset, const hsbmi_answer *answer,
                            hsbm_output *output);

#endif
