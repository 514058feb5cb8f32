/* Writing HIF: afresh, or as a copy of the input's bytes with the labels spliced in. */
#include "io/hif.h"
#include "io/text/json.h"

static void put_string(hsbm_output *output, hsbmi_text text)
{
    static const char HEX[] = "0123456789abcdef";
    hsbmi_put_byte(output, '"');
    for (int64_t i = 0; i < text.length; i++) {
        uint8_t byte = (uint8_t)text.text[i];
        char *at = hsbmi_room(output, sizeof "\\u0000");
        if (byte < ' ') {
            const char escape[] = {'\\', 'u', '0', '0', HEX[byte >> 4], HEX[byte & 15]};
            output->at = (char *)memcpy(at, escape, sizeof escape) + sizeof escape;
            continue;
        }
        *at = '\\';
        at += byte == '"' || byte == '\\';
        *at = (char)byte;
        output->at = at + 1;
    }
    hsbmi_put_byte(output, '"');
}

static void put_spelt(hsbm_output *output, const hsbm_names *names, int32_t index, bool as_string)
{
    char digits[HSBMI_NUMBER_SIZE];
    hsbmi_text text = hsbmi_name_at(names, index, digits);
    if (as_string) {
        put_string(output, text);
    } else {
        hsbmi_put_bytes(output, text.text, text.length);
    }
}

static void put_id(hsbm_output *output, const hsbm_names *names, int32_t index)
{
    if (hsbmi_names_are_integers(names)) {
        hsbmi_put_integer(output, hsbmi_name_value(names, index));
    } else {
        put_string(output, hsbmi_string_at(&names->strings, index));
    }
}

/* The members that end a node's attributes, and the closing brace. */
static void put_answer(hsbm_output *output, const hsbmi_answer *answer, int32_t vertex)
{
    const hsbm_partition *partition = answer->partition;
    int32_t label = partition->labels[vertex];
    hsbmi_put_text(output, "\"block\": ");
    if (label == HSBM_UNASSIGNED) {
        hsbmi_put_text(output, "null");
    } else {
        put_id(output, answer->blocks, label);
    }
    if (label != HSBM_UNASSIGNED && partition->probabilities) {
        hsbmi_put_text(output, ", \"confidence\": ");
        hsbmi_put_probability(output, hsbmi_confidence_of(partition, vertex));
    }
    if (answer->levels) {
        hsbmi_put_text(output, ", \"block_levels\": [");
        for (int32_t level = 0; level < hsbm_partition_level_count(partition); level++) {
            hsbmi_put_bytes(output, ",", level > 0);
            hsbmi_put_integer(output, hsbmi_level_of(partition, level)->labels[vertex]);
        }
        hsbmi_put_byte(output, ']');
    }
    if (answer->probabilities) {
        hsbmi_put_text(output, ", \"probabilities\": [");
        hsbmi_put_probabilities(output, answer, vertex, ',');
        hsbmi_put_byte(output, ']');
    }
    hsbmi_put_byte(output, '}');
}

static void put_new_attrs(hsbm_output *output, const hsbmi_answer *answer, int32_t vertex)
{
    hsbmi_put_text(output, ", \"attrs\": {");
    put_answer(output, answer, vertex);
}

static void start_record(hsbm_output *output, bool *first)
{
    if (!*first) {
        hsbmi_put_byte(output, ',');
    }
    hsbmi_put_text(output, "\n{");
    *first = false;
}

/* Those that a HIF input did not list, or else all. */
static void put_nodes(const hsbm_dataset *dataset, const hsbmi_answer *answer, hsbm_output *output)
{
    const hsbmi_hif *hif = dataset->hif;
    const hsbm_names *names = dataset->vertices;
    bool first = !hif || hif->node_count == 0;
    for (int32_t vertex = 0; hsbmi_keep_writing(output, vertex, names->count); vertex++) {
        if (hif && (hif->spellings[vertex] & HSBMI_HIF_LISTED)) {
            continue;
        }
        start_record(output, &first);
        hsbmi_put_text(output, "\"node\": ");
        put_spelt(output, names, vertex,
                  hif ? hif->spellings[vertex] & HSBMI_HIF_STRING
                      : !hsbmi_names_are_integers(names));
        if (answer) {
            put_new_attrs(output, answer, vertex);
        }
        hsbmi_put_byte(output, '}');
    }
}

static void put_edges(const hsbm_dataset *dataset, hsbm_output *output)
{
    const hsbm_hypergraph *graph = dataset->graph;
    bool first = true;
    for (int32_t edge = 0; hsbmi_keep_writing(output, edge, graph->edge_count); edge++) {
        start_record(output, &first);
        hsbmi_put_text(output, "\"edge\": ");
        put_id(output, dataset->edges, edge);
        if (graph->weights) {
            hsbmi_put_text(output, ", \"weight\": ");
            hsbmi_put_real(output, graph->weights[edge]);
            /* XGI looks for it only here. */
            hsbmi_put_text(output, ", \"attrs\": {\"weight\": ");
            hsbmi_put_real(output, graph->weights[edge]);
            hsbmi_put_byte(output, '}');
        }
        hsbmi_put_byte(output, '}');
    }
}

static void put_incidences(const hsbm_dataset *dataset, hsbm_output *output)
{
    const hsbm_hypergraph *graph = dataset->graph;
    int64_t pin_count = hsbm_hypergraph_pin_count(graph);
    bool first = true;
    for (int32_t edge = 0; hsbmi_keep_writing(output, edge, graph->edge_count); edge++) {
        for (int64_t pin = graph->offsets[edge]; pin < graph->offsets[edge + 1]; pin++) {
            hsbmi_prefetch_names(dataset->vertices, graph->pins + pin, pin_count - pin);
            start_record(output, &first);
            hsbmi_put_text(output, "\"edge\": ");
            put_id(output, dataset->edges, edge);
            hsbmi_put_text(output, ", \"node\": ");
            put_id(output, dataset->vertices, graph->pins[pin]);
            hsbmi_put_byte(output, '}');
        }
    }
}

static void copy_up_to(hsbm_output *output, const char **copied, const char *end)
{
    hsbmi_put_bytes(output, *copied, end - *copied);
    *copied = end;
}

/* Copies a node's attributes, with the answer in place of an earlier one. Gives their end. */
static const char *merge_attrs(const hsbmi_source *text, const hsbmi_hif_node *node,
                               const hsbmi_answer *answer, hsbm_output *output)
{
    hsbmi_json json = {.source = text, .at = node->attrs};
    hsbmi_json_open(&json, '{', "\"attrs\"");
    hsbmi_put_byte(output, '{');
    for (hsbmi_json_value key; hsbmi_json_next_member(&json, &key);) {
        bool replaced = hsbmi_json_is(key, "block") || hsbmi_json_is(key, "confidence") ||
                        hsbmi_json_is(key, "probabilities") ||
                        (answer->levels && hsbmi_json_is(key, "block_levels"));
        hsbmi_json_take(&json);
        if (replaced) {
            hsbmi_notice(&output->notices, "the input's node attributes named block, confidence, "
                                           "probabilities or block_levels were replaced");
        } else {
            hsbmi_put_bytes(output, key.begin, json.at - key.begin);
            hsbmi_put_text(output, ", ");
        }
    }
    hsbmi_output_end(output, hsbmi_json_close(&json));
    put_answer(output, answer, node->vertex);
    return json.at;
}

static void put_labelled_copy(const hsbm_dataset *dataset, const hsbmi_answer *answer,
                              hsbm_output *output)
{
    const hsbmi_hif *hif = dataset->hif;
    hsbmi_source text = hif->text;
    text.context = output->context;
    text.name = "the input";
    const char *copied = text.begin;
    for (int64_t i = 0; hsbmi_keep_writing(output, i, hif->node_count); i++) {
        const hsbmi_hif_node *node = &hif->nodes[i];
        copy_up_to(output, &copied, node->attrs ? node->attrs : node->end);
        if (node->attrs) {
            copied = merge_attrs(&text, node, answer, output);
        } else {
            put_new_attrs(output, answer, node->vertex);
        }
    }
    copy_up_to(output, &copied, hif->nodes_end ? hif->nodes_end : hif->members_end);
    hsbmi_put_text(output, hif->nodes_end ? "" : ",\n\"nodes\": [");
    put_nodes(dataset, answer, output);
    hsbmi_put_text(output, hif->nodes_end ? "" : "]");
    copy_up_to(output, &copied, text.end);
}

hsbm_status hsbmi_write_hif(const hsbm_dataset *dataset, const hsbmi_answer *answer,
                            hsbm_output *output)
{
    const hsbmi_hif *hif = dataset->hif;
    if (hif && answer) {
        put_labelled_copy(dataset, answer, output);
    } else if (hif) {
        hsbmi_put_bytes(output, hif->text.begin, hif->text.end - hif->text.begin);
    } else {
        hsbmi_put_text(output,
                       "{\"network-type\": \"undirected\",\n\"metadata\": {},\n\"nodes\": [");
        put_nodes(dataset, answer, output);
        hsbmi_put_text(output, "],\n\"edges\": [");
        put_edges(dataset, output);
        hsbmi_put_text(output, "],\n\"incidences\": [");
        put_incidences(dataset, output);
        hsbmi_put_text(output, "]}\n");
    }
    return output->status;
}
