#include <stdlib.h>

#include "tool.h"

static int run_convert(const invocation *call)
{
    hsbm_io_options *options = writing_options(call);
    hsbm_output *output = open_output(call, call->operands[1]);
    hsbm_dataset *dataset = read_dataset(call, call->operands[0]);
    if (!call->values[FLAG_QUIET]) {
        say_what_was_read(call->operands[0], dataset);
    }
    write_dataset(call, dataset, options, output, call->operands[1]);
    hsbm_dataset_free(dataset);
    hsbm_io_options_free(options);
    return EXIT_SUCCESS;
}

const command CONVERT = {
    .name = "convert",
    .operands = "IN OUT",
    .purpose = "Write a hypergraph in another format",
    .details =
        "OUT's extension chooses: .hif or .json, .hgr, .mtx, .gmt, or else a hyperedge list.\n"
        "Add .gz to compress. --to takes list, csv, tsv, incidence, gmt, hif, hgr and mtx.\n\n"
        "Examples:\n"
        "  hsbm convert edges.txt edges.hif\n"
        "  hsbm convert orders.csv orders.hgr --vertex-column product --edge-column order\n"
        "  hsbm convert papers.csv papers.hif --member-column Authors --split ';'\n"
        "  hsbm convert edges.hif table.csv --to incidence\n",
    .operand_count = 2,
    .flags = READING_FLAGS | FLAG_BIT(TO) | FLAG_BIT(THREADS) | FLAG_BIT(QUIET),
    .run = run_convert};
