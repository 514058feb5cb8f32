/* hsbm score: how well given labels explain a hypergraph. */
#include <stdlib.h>

#include "tool.h"

static int run_score(const invocation *call)
{
    hsbm_dataset *dataset = read_dataset(call, call->operands[0]);
    hsbm_labels *file = read_labels(call, call->operands[1], false);
    const hsbm_names *vertices = hsbm_dataset_vertices(dataset);
    align_labels(call, call->operands[1], vertices, &file);
    int32_t count = hsbm_names_count(vertices);
    int32_t *labels = NULL;
    hsbm_names *blocks = label_vertices(call, call->operands[1], file, vertices, &labels);
    int32_t labelled = 0;
    for (int32_t vertex = 0; vertex < count; vertex++) {
        labelled += labels[vertex] != HSBM_UNASSIGNED;
    }
    hsbm_partition *partition = NULL;
    double score = 0;
    require(hsbm_partition_new(call->context, hsbm_names_count(blocks), labels, count, &partition));
    require(hsbm_score(call->context, hsbm_dataset_hypergraph(dataset), partition, NULL, &score));
    erase_bar();
    printf("vertices\t%d\nlabelled\t%d\nblocks\t%d\nscore\t%.6f\n", count, labelled,
           hsbm_partition_k(partition), score);
    hsbm_partition_free(partition);
    hsbm_names_free(blocks);
    free(labels);
    hsbm_labels_free(file);
    hsbm_dataset_free(dataset);
    return EXIT_SUCCESS;
}

const command SCORE = {
    .name = "score",
    .operands = "FILE LABELS",
    .purpose = "Measure how well labels explain a hypergraph",
    .details = "It prints the nats that the labels gain over having no blocks. They are taken as\n"
               "certain, so they score less than the fit that hsbm cluster reports, which allows\n"
               "for doubt. Vertices are matched by name, and some may have no label. The flags\n"
               "for reading apply to FILE.\n\n"
               "Example:\n"
               "  hsbm score edges.txt departments.tsv\n",
    .operand_count = 2,
    .flags = READING_FLAGS | FLAG_BIT(THREADS) | FLAG_BIT(QUIET),
    .run = run_score};
