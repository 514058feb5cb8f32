/* The tables of blocks, of hyperedges and of memberships. */
#include <math.h>

#include "describe/hyperedges.h"
#include "describe/memberships.h"
#include "io/answer.h"
#include "io/text/phrase.h"
#include "io/text/write_cells.h"

enum {
    TYPICAL_COLUMNS = 5,
    DIGITS = 10
};

typedef struct {
    const hsbm_dataset *dataset;
    const hsbm_partition *partition;
    const hsbm_names *blocks;
    hsbmi_cell_style style;
    hsbm_output *output;
} table;

/* `headings` has a space between two. */
static void put_headings(const table *self, const char *headings)
{
    for (; *headings; headings++) {
        hsbmi_put_byte(self->output, *headings == ' ' ? self->style.separator : *headings);
    }
    hsbmi_put_byte(self->output, '\n');
}

/* These add a cell to a row, which is empty for a negative index or NaN. */

static void add_name(const table *self, const hsbm_names *names, int32_t index)
{
    hsbmi_put_byte(self->output, self->style.separator);
    if (index >= 0) {
        hsbmi_put_cell(self->output, &self->style, names, index);
    }
}

static void add_number(const table *self, double value)
{
    hsbmi_put_byte(self->output, self->style.separator);
    if (!isnan(value)) {
        hsbmi_put_real(self->output, hsbmi_round_to_digits(value, DIGITS));
    }
}

static void add_share(const table *self, double value)
{
    hsbmi_put_byte(self->output, self->style.separator);
    if (!isnan(value)) {
        hsbmi_put_probability(self->output, value);
    }
}

static void put_block(const table *self, int32_t block, const hsbmi_block_facts *described)
{
    const double *facts = described->facts;
    hsbmi_put_cell(self->output, &self->style, self->blocks, block);
    add_number(self, facts[HSBM_FACT_SIZE]);
    add_number(self, facts[HSBM_FACT_PARENT] < 0 ? NAN : facts[HSBM_FACT_PARENT]);
    add_number(self, facts[HSBM_FACT_WEIGHT]);
    add_number(self, facts[HSBM_FACT_INSIDE]);
    add_number(self, facts[HSBM_FACT_BY_CHANCE]);
    add_share(self, facts[HSBM_FACT_CONDUCTANCE]);
    add_number(self, facts[HSBM_FACT_ENCLOSED]);
    add_number(self, facts[HSBM_FACT_PIECES]);
    add_number(self, facts[HSBM_FACT_LARGEST_PIECE]);
    add_share(self, facts[HSBM_FACT_STABILITY]);
    for (int place = 0; place < TYPICAL_COLUMNS; place++) {
        add_name(self, self->dataset->vertices, described->typical[place]);
    }
    hsbmi_put_byte(self->output, '\n');
}

static hsbm_status put_blocks(hsbm_context *context, const table *self)
{
    hsbm_description *described = NULL;
    hsbm_status status =
        hsbm_describe_blocks(context, self->dataset->graph, self->partition, &described);
    if (status != HSBM_OK) {
        return status;
    }
    put_headings(self, "block size parent weight inside by_chance conductance enclosed pieces "
                       "largest_piece stability typical_1 typical_2 typical_3 typical_4 typical_5");
    for (int32_t block = 0; hsbmi_keep_writing(self->output, block, described->k); block++) {
        put_block(self, block, &described->blocks[block]);
    }
    hsbm_description_free(described);
    return HSBM_OK;
}

static hsbm_status put_hyperedges(hsbm_context *context, const table *self)
{
    const hsbm_hypergraph *graph = self->dataset->graph;
    hsbmi_edge_facts *facts = NULL;
    hsbm_status status = hsbmi_describe_hyperedges(context, graph, self->partition, &facts);
    if (status != HSBM_OK) {
        return status;
    }
    put_headings(self, "hyperedge size weight home probability mixing other");
    for (int32_t edge = 0; hsbmi_keep_writing(self->output, edge, graph->edge_count); edge++) {
        hsbmi_put_cell(self->output, &self->style, self->dataset->edges, edge);
        add_number(self, hsbmi_edge_size(graph, edge));
        add_number(self, hsbmi_edge_weight(graph, edge));
        add_name(self, self->blocks, facts[edge].home);
        add_share(self, facts[edge].probability);
        add_share(self, facts[edge].mixing);
        add_name(self, self->blocks, facts[edge].other);
        hsbmi_put_byte(self->output, '\n');
    }
    hsbmi_free(facts);
    return HSBM_OK;
}

static hsbm_status put_memberships(hsbm_context *context, const table *self)
{
    hsbm_memberships *found = NULL;
    hsbm_status status =
        hsbm_memberships_find(context, self->dataset->graph, self->partition, &found);
    if (status != HSBM_OK) {
        return status;
    }
    put_headings(self, "vertex block share");
    for (int64_t i = 0; hsbmi_keep_writing(self->output, i, found->count); i++) {
        hsbmi_put_cell(self->output, &self->style, self->dataset->vertices, found->rows[i].vertex);
        add_name(self, self->blocks, found->rows[i].block);
        add_share(self, found->rows[i].share);
        hsbmi_put_byte(self->output, '\n');
    }
    hsbm_memberships_free(found);
    return HSBM_OK;
}

static hsbm_status write_table(hsbm_context *context, const hsbm_dataset *dataset,
                               const hsbm_partition *partition, const hsbm_names *blocks,
                               const hsbm_io_options *options, hsbm_output *output,
                               hsbm_status (*put_rows)(hsbm_context *, const table *))
{
    hsbm_status status = hsbmi_begin_answer(context, dataset, partition, blocks, output);
    if (status != HSBM_OK) {
        return status;
    }
    const hsbm_names numbers = {.count = partition->k};
    table self = {
        dataset, partition, blocks ? blocks : &numbers,
        hsbmi_choose_cell_style(hsbmi_io_options_or_defaults(options), output, '\t', true), output};
    if (self.style.separator == ' ') {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "a table with spaces between its cells can't hold an empty one");
    }
    return hsbmi_output_end(output, put_rows(context, &self));
}

hsbm_status hsbm_blocks_write(hsbm_context *context, const hsbm_dataset *dataset,
                              const hsbm_partition *partition, const hsbm_names *blocks,
                              const hsbm_io_options *options, hsbm_output *output)
{
    return write_table(context, dataset, partition, blocks, options, output, put_blocks);
}

hsbm_status hsbm_hyperedges_write(hsbm_context *context, const hsbm_dataset *dataset,
                                  const hsbm_partition *partition, const hsbm_names *blocks,
                                  const hsbm_io_options *options, hsbm_output *output)
{
    return write_table(context, dataset, partition, blocks, options, output, put_hyperedges);
}

hsbm_status hsbm_memberships_write(hsbm_context *context, const hsbm_dataset *dataset,
                                   const hsbm_partition *partition, const hsbm_names *blocks,
                                   const hsbm_io_options *options, hsbm_output *output)
{
    return write_table(context, dataset, partition, blocks, options, output, put_memberships);
}
