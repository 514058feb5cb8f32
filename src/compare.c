#include <stdlib.h>

#include "tool.h"

static const choice MEASURES[] = {{"accuracy", HSBM_MEASURE_ACCURACY},
                                  {"gamma", HSBM_MEASURE_GAMMA},
                                  {"ARI", HSBM_MEASURE_ARI},
                                  {"AMI", HSBM_MEASURE_AMI},
                                  {NULL, 0}};

static hsbm_partition *make_partition(const invocation *call, const hsbm_labels *source,
                                      const int32_t *labels, int32_t count)
{
    hsbm_partition *partition = NULL;
    require(hsbm_partition_new(call->context, hsbm_names_count(hsbm_labels_blocks(source)), labels,
                               count, &partition));
    return partition;
}

static void say_difference(const invocation *call, const hsbm_labels *truth,
                           const hsbm_labels *found, int32_t shared)
{
    int32_t only_truth = hsbm_names_count(hsbm_labels_vertices(truth)) - shared;
    int32_t only_found = hsbm_names_count(hsbm_labels_vertices(found)) - shared;
    if (only_truth > 0 || only_found > 0) {
        say("Note: the sets of vertices differ: %s only in %s, and %s only in %s. The %s in both "
            "were compared.\n",
            grouped(only_truth).text, short_path(call->operands[0]).text, grouped(only_found).text,
            short_path(call->operands[1]).text, grouped(shared).text);
    }
}

static void print_measures(const invocation *call, const hsbm_partition *truth,
                           const hsbm_partition *found)
{
    double values[sizeof MEASURES / sizeof *MEASURES] = {0};
    for (int i = 0; MEASURES[i].word; i++) {
        require(hsbm_compare(call->context, truth, found, MEASURES[i].meaning, &values[i]));
    }
    erase_bar();
    printf("vertices\t%d\n", hsbm_partition_vertex_count(truth));
    for (int i = 0; MEASURES[i].word; i++) {
        printf("%s\t%.6f\n", MEASURES[i].word, values[i]);
    }
}

static int run_compare(const invocation *call)
{
    hsbm_labels *truth = read_labels(call, call->operands[0], true);
    hsbm_labels *found = read_labels(call, call->operands[1], true);
    align_labels(call, call->operands[0], hsbm_labels_vertices(found), &truth);
    align_labels(call, call->operands[1], hsbm_labels_vertices(truth), &found);
    const hsbm_names *vertices = hsbm_labels_vertices(truth);
    int32_t shared = 0;
    int32_t *true_labels = copy_labels(call, hsbm_labels_partition(truth));
    int32_t *found_labels = match_labels(call, found, vertices, &shared);
    int32_t count = 0;
    for (int32_t vertex = 0; vertex < hsbm_names_count(vertices); vertex++) {
        if (found_labels[vertex] != NOT_LISTED && true_labels[vertex] != HSBM_UNASSIGNED) {
            true_labels[count] = true_labels[vertex];
            found_labels[count++] = found_labels[vertex];
        }
    }
    if (count == 0) {
        fail(EXIT_BAD_INPUT,
             "the files share no labelled vertex: the first has names like '%s', "
             "and the second like '%s'",
             short_name(vertices, 0, 28).text, short_name(hsbm_labels_vertices(found), 0, 28).text);
    }
    say_difference(call, truth, found, shared);
    hsbm_partition *first = make_partition(call, truth, true_labels, count);
    hsbm_partition *second = make_partition(call, found, found_labels, count);
    print_measures(call, first, second);
    hsbm_partition_free(first);
    hsbm_partition_free(second);
    free(true_labels);
    free(found_labels);
    hsbm_labels_free(truth);
    hsbm_labels_free(found);
    return EXIT_SUCCESS;
}

const command COMPARE = {
    .name = "compare",
    .operands = "TRUTH FOUND",
    .purpose = "Measure how well two files of labels agree",
    .details = "Vertices are matched by name. It prints the accuracy and the paper's gamma under\n"
               "the best renaming of the blocks, the adjusted Rand index and the adjusted mutual\n"
               "information. A file is a table with the columns vertex and block, one label a\n"
               "line for vertices numbered from 0 or 1, or HIF as hsbm cluster writes it.\n\n"
               "Example:\n"
               "  hsbm compare truth.tsv found.tsv\n",
    .operand_count = 2,
    .flags = FLAG_BIT(SEPARATOR) | FLAG_BIT(HEADER) | FLAG_BIT(THREADS) | FLAG_BIT(QUIET),
    .run = run_compare};
