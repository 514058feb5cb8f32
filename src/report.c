/* The JSON report of hsbm cluster. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "result.h"

static void set(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) != 0) {
        fail(EXIT_BAD_INPUT, "out of memory");
    }
}

static void append(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0) {
        fail(EXIT_BAD_INPUT, "out of memory");
    }
}

static json_t *real_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *list_orders(const result *found)
{
    const hsbm_params *params = listed_orders(found);
    json_t *orders = json_array();
    for (int32_t i = 0; i < hsbm_params_order_count(params); i++) {
        int32_t order = hsbm_params_order_at(params, i);
        double weight = hsbm_params_weight(found->params, order);
        bool selected = found->by_paper ? !isnan(hsbm_params_b(found->params, order)) : weight > 0;
        json_t *entry = json_object();
        set(entry, "order", json_integer(order));
        set(entry, "weight", real_or_null(weight));
        set(entry, "selected", json_boolean(selected));
        set(entry, "a", real_or_null(hsbm_params_a(params, order)));
        set(entry, "b", real_or_null(hsbm_params_b(params, order)));
        set(entry, "degree", real_or_null(hsbm_params_degree(params, order)));
        set(entry, "fidelity", real_or_null(hsbm_params_fidelity(params, order)));
        set(entry, "purity", real_or_null(hsbm_params_purity(params, order)));
        append(orders, entry);
    }
    return orders;
}

/* A known label is always text. Any other name that is a number stays one. */
static json_t *block_name(const result *found, const hsbm_names *names, int32_t block)
{
    int64_t number = found->known_count > 0 ? -1 : name_as_number(names, block);
    char *name = copy_name(names, block);
    json_t *value = number >= 0 ? json_integer(number) : json_string(name);
    free(name);
    return value;
}

static json_t *list_changes(const result *found)
{
    json_t *changes = json_array();
    block_change change;
    for (int64_t cursor = 0; next_change(found, &cursor, &change);) {
        json_t *entry = json_object();
        set(entry, "block", block_name(found, change.names, change.block));
        set(entry, "change", json_string(change.word));
        if (change.link) {
            set(entry, change.link, block_name(found, change.partner_names, change.partner));
        }
        append(changes, entry);
    }
    return changes;
}

static json_t *list_blocks(const result *found)
{
    json_t *blocks = json_array();
    for (int32_t block = 0; found->partition && block < found->k; block++) {
        json_t *entry = json_object();
        set(entry, "block", block_name(found, found->blocks, block));
        set(entry, "size", json_integer(found->sizes[block]));
        set(entry, "stability",
            real_or_null(hsbm_partition_block_stability(found->partition, block)));
        append(blocks, entry);
    }
    return blocks;
}

static json_t *list_levels(const invocation *call, const result *found)
{
    json_t *levels = json_array();
    for (int32_t level = 0; level < hsbm_partition_level_count(found->partition); level++) {
        hsbm_partition *one = open_level(call, found, level);
        json_t *entry = json_object();
        set(entry, "k", json_integer(hsbm_partition_k(one)));
        set(entry, "score", real_or_null(hsbm_partition_score(one)));
        set(entry, "expected_accuracy", real_or_null(hsbm_partition_expected_accuracy(one)));
        set(entry, "stability", real_or_null(hsbm_partition_stability(one)));
        append(levels, entry);
        hsbm_partition_free(one);
    }
    return levels;
}

static json_t *list_notices(const char *notices)
{
    json_t *lines = json_array();
    for (const char *end = NULL; (end = strchr(notices, '\n')); notices = end + 1) {
        append(lines, json_stringn(notices, (size_t)(end - notices)));
    }
    return lines;
}

void write_report(const invocation *call, const result *found, hsbm_output *output)
{
    const hsbm_hypergraph *graph = hsbm_dataset_hypergraph(found->dataset);
    const hsbm_partition *partition = found->partition;
    json_t *report = json_object();
    set(report, "k", found->k > 0 ? json_integer(found->k) : json_null());
    set(report, "structure_found", json_boolean(hsbm_partition_structure_found(partition)));
    set(report, "converged", json_boolean(hsbm_partition_converged(partition)));
    set(report, "partition_found", json_boolean(partition != NULL));
    set(report, "score", real_or_null(hsbm_partition_score(partition)));
    set(report, "expected_accuracy", real_or_null(hsbm_partition_expected_accuracy(partition)));
    set(report, "seconds", json_real(seconds_now() - found->started));
    set(report, "seconds_reading", json_real(found->reading_seconds));
    set(report, "seconds_clustering", json_real(found->clustering_seconds));
    set(report, "method", json_string(found->by_paper ? "paper" : "auto"));
    set(report, "degree_corrected", json_boolean(hsbm_params_degree_corrected(found->params)));
    set(report, "urn", json_boolean(hsbm_params_urn(found->params)));
    set(report, "weight_power",
        real_or_null(found->by_paper ? NAN : hsbm_params_weight_power(found->params)));
    set(report, "version", json_string(hsbm_version()));
    set(report, "vertices", json_integer(hsbm_hypergraph_vertex_count(graph)));
    set(report, "hyperedges", json_integer(hsbm_hypergraph_edge_count(graph)));
    set(report, "pins", json_integer(hsbm_hypergraph_pin_count(graph)));
    set(report, "components", json_integer(found->components));
    set(report, "isolated_vertices", json_integer(found->isolated));
    set(report, "known_labels", json_integer(found->known_count));
    set(report, "notices", list_notices(hsbm_dataset_notices(found->dataset)));
    set(report, "orders", list_orders(found));
    set(report, "level", json_integer(hsbm_partition_level(partition)));
    set(report, "levels", list_levels(call, found));
    set(report, "blocks", list_blocks(found));
    set(report, "changes", found->past ? list_changes(found) : json_null());
    char *text = json_dumps(report, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    if (!text) {
        fail(EXIT_BAD_INPUT, "out of memory");
    }
    require(hsbm_output_write(call->context, output, text, (int64_t)strlen(text)));
    require(hsbm_output_write(call->context, output, "\n", 1));
    free(text);
    json_decref(report);
}
