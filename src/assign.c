/* hsbm assign: labels from a saved model and new hyperedges. */
#include <stdlib.h>
#include <string.h>

#include "tool.h"

/* Each vertex's number in the model. Matching makes a table of its second list, so that is the
 * file's: the model may have far more. */
static int32_t *find_in_model(const invocation *call, const hsbm_names *vertices,
                              const hsbm_names *known, int32_t *newcomers)
{
    int32_t known_count = hsbm_names_count(known);
    int32_t *places = allocate(known_count, sizeof *places);
    require(hsbm_names_match(call->context, known, vertices, places, known_count));
    *newcomers = hsbm_names_count(vertices);
    int32_t *numbers = allocate(*newcomers, sizeof *numbers);
    for (int32_t vertex = 0; vertex < *newcomers; vertex++) {
        numbers[vertex] = HSBM_NEW_VERTEX;
    }
    for (int32_t old = 0; old < known_count; old++) {
        if (places[old] >= 0) {
            numbers[places[old]] = old;
            --*newcomers;
        }
    }
    free(places);
    return numbers;
}

static hsbm_partition *assign(const invocation *call, const hsbm_model *model,
                              const hsbm_names *known, const hsbm_dataset *dataset)
{
    const hsbm_names *vertices = hsbm_dataset_vertices(dataset);
    int32_t count = hsbm_names_count(vertices);
    int32_t newcomers = 0;
    int32_t *numbers = find_in_model(call, vertices, known, &newcomers);
    if (count > 0 && newcomers == count && !call->values[FLAG_QUIET]) {
        say("Note on %s: it shares no vertex with the model, which has names like '%s', so every "
            "label is only the largest block.\n",
            short_path(call->operands[1]).text, short_name(known, 0, 28).text);
    }
    refuse_negative_weights(call->operands[1], dataset);
    hsbm_partition *found = NULL;
    require(hsbm_model_assign(call->context, model, hsbm_dataset_hypergraph(dataset), numbers,
                              count, &found));
    if (!call->values[FLAG_QUIET]) {
        say("Labelled %s, %s of them new, from a model of %s.\n",
            counted(count, "vertex", "vertices").text, grouped(newcomers).text,
            counted(hsbm_partition_k(found), "block", "blocks").text);
    }
    free(numbers);
    return found;
}

/* HIF then gets numbers, as it does from hsbm cluster. */
static bool are_just_numbers(const hsbm_names *blocks)
{
    for (int32_t block = 0; block < hsbm_names_count(blocks); block++) {
        if (name_as_number(blocks, block) != block) {
            return false;
        }
    }
    return true;
}

static int run_assign(const invocation *call)
{
    if (strcmp(call->operands[0], "-") == 0 && strcmp(call->operands[1], "-") == 0) {
        fail(EXIT_USAGE, "MODEL and FILE can't both be standard input");
    }
    const char *path = call->values[FLAG_OUTPUT] ? call->values[FLAG_OUTPUT] : "-";
    hsbm_io_options *options = writing_options(call);
    hsbm_output *output = open_output(call, path);
    hsbm_model *model = NULL;
    hsbm_names *known = NULL;
    hsbm_names *blocks = NULL;
    protect_input(call->operands[0]);
    require(hsbm_model_read(call->context, call->operands[0], &model, &known, &blocks));
    hsbm_dataset *dataset = read_dataset(call, call->operands[1]);
    if (!call->values[FLAG_QUIET]) {
        say_what_was_read(call->operands[1], dataset);
    }
    hsbm_partition *found = assign(call, model, known, dataset);
    begin_writing();
    require(hsbm_labels_write(call->context, dataset, found,
                              are_just_numbers(blocks) ? NULL : blocks, options, output));
    if (!call->values[FLAG_QUIET]) {
        say_notices(path, hsbm_output_notices(output));
    }
    commit_outputs();
    hsbm_partition_free(found);
    hsbm_dataset_free(dataset);
    hsbm_names_free(blocks);
    hsbm_names_free(known);
    hsbm_model_free(model);
    hsbm_io_options_free(options);
    return EXIT_SUCCESS;
}

const command ASSIGN = {
    .name = "assign",
    .operands = "MODEL FILE",
    .purpose = "Label new vertices from a saved model",
    .details =
        "MODEL comes from hsbm cluster --model, and FILE holds new hyperedges. Vertices are\n"
        "matched by name. Those of the model keep their labels, and new ones are inferred\n"
        "from them. Nothing is fitted again, so no block is new. The flags for reading\n"
        "apply to FILE.\n\n"
        "Example:\n"
        "  hsbm cluster monday.txt -o monday.tsv --model monday.hsbm\n"
        "  hsbm assign monday.hsbm news.txt -o news.tsv\n",
    .operand_count = 2,
    .flags = READING_FLAGS | FLAG_BIT(OUTPUT) | FLAG_BIT(TO) | FLAG_BIT(PROBABILITIES) |
             FLAG_BIT(THREADS) | FLAG_BIT(QUIET),
    .run = run_assign};
