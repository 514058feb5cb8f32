/* From the records of a HIF document to a data set, or to labels. */
#include <math.h>
#include <stdio.h>

#include "io/hif.h"

enum {
    VERTEX,
    EDGE
};

void hsbmi_hif_free(hsbmi_hif *hif)
{
    if (hif) {
        hsbmi_source_close(&hif->text);
        hsbmi_free(hif->nodes);
        hsbmi_free(hif->spellings);
        hsbmi_free(hif);
    }
}

static hsbmi_column column_of(const hsbmi_hif_records *records, int column)
{
    return (hsbmi_column){records->pairs + column, records->pair_count, 2};
}

/* Names one column's ids, and gives all the ways in which each was spelt. */
static hsbm_status name_column(const hsbmi_source *source, hsbmi_hif_records *records, int column,
                               hsbm_names **names, uint8_t **spellings)
{
    hsbmi_ids *ids = column == VERTEX ? &records->vertex_ids : &records->edge_ids;
    hsbm_status status = hsbmi_ids_finish(source->context, ids, column_of(records, column), names);
    if (status != HSBM_OK) {
        return status;
    }
    uint8_t *ways = *spellings = hsbmi_alloc_zeroed(source->context, (*names)->count, 1);
    if (!ways) {
        return hsbmi_fail_memory(source->context);
    }
    for (int64_t i = column; i < 2 * records->pair_count; i += 2) {
        if (records->pairs[i] >= 0) {
            ways[records->pairs[i]] |= records->spellings[i];
        }
    }
    for (int32_t i = 0; i < (*names)->count; i++) {
        if ((ways[i] & HSBMI_HIF_STRING) && (ways[i] & HSBMI_HIF_INTEGER)) {
            hsbmi_notice(
                source->notices,
                "%s ids that occur both as strings and as integers, such as %s, were merged",
                column == VERTEX ? "node" : "edge", hsbmi_show_name(*names, i).text);
            break;
        }
    }
    return HSBM_OK;
}

static hsbm_status find_weights(const hsbmi_source *source, const hsbmi_hif_records *records,
                                const hsbm_names *edges, double **found)
{
    bool any = false;
    for (int64_t i = 0; i < records->weight_count; i++) {
        any |= records->weights[i].weight != 1;
    }
    if (!any) {
        return HSBM_OK;
    }
    double *weights = *found = hsbmi_new_weights(source->context, edges->count);
    if (!weights) {
        return hsbmi_fail_memory(source->context);
    }
    bool agree = true;
    for (int64_t i = 0; i < records->weight_count; i++) {
        int32_t edge = records->pairs[2 * records->weights[i].pair + EDGE];
        agree &= isnan(weights[edge]) || weights[edge] == records->weights[i].weight;
        weights[edge] = records->weights[i].weight;
    }
    if (!agree) {
        hsbmi_notice(source->notices, "an edge that is listed with two weights has the last");
    }
    hsbmi_fill_weights(weights, edges->count);
    return HSBM_OK;
}

static void keep_text(hsbmi_source *source, hsbmi_hif_records *records, hsbmi_hif *hif)
{
    hif->text = (hsbmi_source){.block = source->block, .begin = source->begin, .end = source->end};
    source->block = NULL;
    hif->nodes = records->nodes;
    records->nodes = NULL;
    hif->node_count = records->node_count;
    hif->nodes_end = records->nodes_end;
    hif->members_end = records->members_end;
    for (int64_t i = 0; i < hif->node_count; i++) {
        hif->nodes[i].vertex = records->pairs[2 * hif->nodes[i].pair + VERTEX];
    }
}

hsbm_status hsbmi_read_hif(hsbmi_source *source, hsbm_dataset *dataset)
{
    (void)snprintf(dataset->description, sizeof dataset->description, "HIF");
    hsbmi_hif *hif = dataset->hif = hsbmi_alloc_zeroed(source->context, 1, sizeof *hif);
    if (!hif) {
        return hsbmi_fail_memory(source->context);
    }
    hsbmi_hif_records records;
    uint8_t *edge_spellings = NULL;
    double *weights = NULL;
    hsbm_status status = hsbmi_hif_scan(source, &records);
    if (status == HSBM_OK) {
        status = name_column(source, &records, VERTEX, &dataset->vertices, &hif->spellings);
    }
    if (status == HSBM_OK) {
        status = name_column(source, &records, EDGE, &dataset->edges, &edge_spellings);
    }
    status = status == HSBM_OK ? find_weights(source, &records, dataset->edges, &weights) : status;
    if (status == HSBM_OK) {
        keep_text(source, &records, hif);
        status = hsbmi_adopt_pairs(source->context, column_of(&records, VERTEX),
                                   column_of(&records, EDGE), weights, dataset);
    }
    hsbmi_free(edge_spellings);
    hsbmi_hif_records_free(&records);
    return status;
}

hsbm_status hsbmi_read_hif_labels(const hsbmi_source *source, hsbmi_rows *rows)
{
    hsbmi_notices of_the_hypergraph = {""};
    hsbmi_source quiet = *source;
    quiet.notices = &of_the_hypergraph;
    hsbmi_hif_records records;
    hsbm_status status = hsbmi_hif_scan(&quiet, &records);
    int32_t *codes = NULL;
    if (status == HSBM_OK) {
        codes = hsbmi_alloc(source->context, 2 * records.node_count, sizeof *codes);
        status = codes ? HSBM_OK : hsbmi_fail_memory(source->context);
    }
    if (status == HSBM_OK) {
        for (int64_t i = 0; i < records.node_count; i++) {
            codes[2 * i] = records.nodes[i].block;
            codes[2 * i + 1] = records.pairs[2 * records.nodes[i].pair + VERTEX];
        }
        *rows = (hsbmi_rows){.width = 2,
                             .ids = {records.block_ids, records.vertex_ids},
                             .count = records.node_count,
                             .codes = codes};
        records.block_ids = records.vertex_ids = (hsbmi_ids){0};
    }
    hsbmi_hif_records_free(&records);
    return status;
}
