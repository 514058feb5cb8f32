/* A partition in plain words. */
#include <math.h>
#include <stdio.h>

#include <hsbm/params.h>
#include <hsbm/stability.h>

#include "io/overview.h"

enum {
    SHOWN_BLOCKS = 12,
    SHOWN_SIZES = 8,
    MEMBER_COLUMNS = 60,
    ALIGNED_COLUMNS = 40, /* a longer name pushes its row out of line, and not all the others */
    INDENT = 3
};

static void say_verdict(const hsbmi_overview *view)
{
    const hsbm_partition *partition = view->partition;
    hsbm_output *output = view->output;
    hsbmi_phrase blocks = hsbmi_counted(partition->k, "block", "blocks");
    if (hsbm_partition_structure_found(partition)) {
        hsbmi_put_format(output, "Found %s.\n", blocks.text);
    } else if (partition->k > 1) {
        hsbmi_put_format(
            output, "No structure found: these %s explain the hypergraph no better than chance.\n",
            blocks.text);
    } else {
        hsbmi_put_text(output, "No structure found: all vertices are in one block.\n");
    }
    if (hsbm_partition_has_posterior(partition) && partition->k > 1) {
        hsbmi_put_format(output,
                         "Expect %s of the vertices to be in the right block, if the model holds.\n"
                         "The evidence for these blocks over none scores %s; %s.\n",
                         hsbmi_percent(hsbm_partition_expected_accuracy(partition)).text,
                         hsbmi_rounded(hsbm_partition_score(partition)).text,
                         partition->structure_found && partition->score < 0
                             ? "chance would score lower still"
                             : "chance scores 0 or less");
    }
    if (!isnan(hsbm_partition_stability(partition))) {
        hsbmi_put_format(
            output,
            "Stability is %s, where 1 means that the blocks come back whole in every rerun.\n",
            hsbmi_hundredths(hsbm_partition_stability(partition)).text);
    }
    if (view->labelled < partition->vertex_count) {
        hsbmi_put_format(
            output, "%s no block.\n",
            hsbmi_counted(partition->vertex_count - view->labelled, "vertex has", "vertices have")
                .text);
    }
    if (!hsbm_partition_converged(partition)) {
        hsbmi_put_text(output,
                       "The fit stopped at its iteration limit, before it had converged.\n");
    }
}

static void say_levels(const hsbmi_overview *view)
{
    hsbm_output *output = view->output;
    bool stability = !isnan(hsbm_partition_stability(view->partition));
    hsbmi_put_format(output, "\nThe blocks nest, from coarse to fine:\n  %5s %9s %11s %10s%s\n",
                     "level", "blocks", "score", "confidence", stability ? " stability" : "");
    for (int32_t level = 0; level < view->tier_count; level++) {
        const hsbm_partition *partition = view->tiers[level].partition;
        hsbmi_put_format(
            output, "  %5d %9s %11s %10s%*s%s\n", level, hsbmi_grouped(partition->k).text,
            hsbmi_rounded(hsbm_partition_score(partition)).text,
            hsbmi_percent(hsbm_partition_expected_accuracy(partition)).text, stability ? 10 : 0,
            stability ? hsbmi_hundredths(hsbm_partition_stability(partition)).text : "",
            level == view->partition->level ? "  the answer" : "");
    }
}

/* The largest blocks under their ancestors, and which columns their table has. */
typedef struct {
    const hsbmi_overview *view;
    int32_t count, depth;
    int32_t paths[SHOWN_BLOCKS][HSBMI_MOST_LEVELS]; /* each one's block at each level, to its own */
    int64_t name_columns;
    bool pieces, stability, parts;
} tree;

/* True if a later row has another block at this level, under the same parent. */
static bool has_sibling_below(const tree *self, int32_t row, int32_t level)
{
    for (int32_t later = row + 1; later < self->count; later++) {
        if (self->paths[later][level] != self->paths[row][level]) {
            return self->paths[later][level - 1] == self->paths[row][level - 1];
        }
    }
    return false;
}

static void put_branch(const tree *self, int32_t row, int32_t level, hsbmi_text name)
{
    hsbm_output *output = self->view->output;
    hsbmi_put_text(output, "  ");
    for (int32_t above = 1; above <= level; above++) {
        bool more = has_sibling_below(self, row, above);
        hsbmi_put_text(output, above < level ? (more ? "|  " : "   ") : (more ? "|- " : "`- "));
    }
    hsbmi_put_shown(output, name, INT64_MAX, false);
    int64_t padding = self->name_columns - INDENT * level - hsbmi_columns(name);
    hsbmi_put_format(
        output, "%*s %9s", padding > 0 ? (int)padding : 0, "",
        hsbmi_grouped(self->view->tiers[level].nodes[self->paths[row][level]].size).text);
}

/* A block of a coarser level. The word keeps its number apart from those of the answer. */
static hsbmi_phrase name_group(int32_t group)
{
    hsbmi_phrase name;
    (void)snprintf(name.text, sizeof name.text, "group %d", group);
    return name;
}

static void say_group(const tree *self, int32_t row, int32_t level)
{
    int32_t group = self->paths[row][level];
    hsbmi_phrase name = name_group(group);
    put_branch(self, row, level, (hsbmi_text){name.text, (int64_t)strlen(name.text)});
    hsbmi_put_format(
        self->view->output, "  at level %d, made of %s\n", level,
        hsbmi_counted(self->view->tiers[level].nodes[group].children, "block", "blocks").text);
}

static void say_block(const tree *self, int32_t row)
{
    const hsbmi_overview *view = self->view;
    hsbm_output *output = view->output;
    int32_t block = self->paths[row][self->depth];
    char digits[HSBMI_NUMBER_SIZE];
    put_branch(self, row, self->depth, hsbmi_name_at(view->blocks, block, digits));
    hsbmi_put_format(output, " %7s %9s",
                     hsbmi_percent(hsbmi_part_of(view, block, HSBM_FACT_INSIDE)).text,
                     hsbmi_percent(hsbmi_part_of(view, block, HSBM_FACT_BY_CHANCE)).text);
    if (self->pieces) {
        hsbmi_put_format(output, " %7s",
                         hsbmi_rounded(hsbmi_fact_of(view, block, HSBM_FACT_PIECES)).text);
    }
    if (self->stability) {
        hsbmi_put_format(output, " %9s",
                         hsbmi_hundredths(hsbmi_fact_of(view, block, HSBM_FACT_STABILITY)).text);
    }
    if (self->parts) {
        hsbmi_put_format(output, " %6s", hsbmi_grouped(view->answer->nodes[block].children).text);
    }
    hsbmi_put_text(output, "  ");
    hsbmi_put_typical(view, block, MEMBER_COLUMNS, INT64_MAX, false);
    hsbmi_put_byte(output, '\n');
}

static void widen(tree *self, int32_t level, int64_t columns)
{
    if (columns <= ALIGNED_COLUMNS && columns + INDENT * level > self->name_columns) {
        self->name_columns = columns + INDENT * level;
    }
}

static tree plan_tree(const hsbmi_overview *view)
{
    int32_t blocks[SHOWN_BLOCKS];
    tree made = {.view = view,
                 .count = hsbmi_largest_in_order(view, SHOWN_BLOCKS, blocks),
                 .depth = view->partition->level,
                 .name_columns = sizeof "block" - 1,
                 .stability = !isnan(hsbm_partition_stability(view->partition)),
                 .parts = view->partition->level + 1 < view->tier_count};
    for (int32_t row = 0; row < made.count; row++) {
        int32_t *path = made.paths[row];
        path[made.depth] = blocks[row];
        for (int32_t level = made.depth; level > 0; level--) {
            path[level - 1] = view->tiers[level].nodes[path[level]].parent;
            widen(&made, level - 1, (int64_t)strlen(name_group(path[level - 1]).text));
        }
        char digits[HSBMI_NUMBER_SIZE];
        widen(&made, made.depth, hsbmi_columns(hsbmi_name_at(view->blocks, blocks[row], digits)));
        made.pieces |= hsbmi_fact_of(view, blocks[row], HSBM_FACT_PIECES) > 1;
    }
    return made;
}

static void say_blocks(const hsbmi_overview *view)
{
    hsbm_output *output = view->output;
    tree self = plan_tree(view);
    hsbmi_put_format(output, "\n  %-*s %9s %7s %9s%s%s%s  typical members\n",
                     (int)self.name_columns, "block", "vertices", "inside", "by chance",
                     self.pieces ? "  pieces" : "", self.stability ? " stability" : "",
                     self.parts ? "  parts" : "");
    int64_t others = view->labelled;
    for (int32_t row = 0; row < self.count; row++) {
        for (int32_t level = 0; level < self.depth; level++) {
            if (row == 0 || self.paths[row - 1][level] != self.paths[row][level]) {
                say_group(&self, row, level);
            }
        }
        say_block(&self, row);
        others -= view->answer->nodes[self.paths[row][self.depth]].size;
    }
    if (view->partition->k > self.count) {
        hsbmi_put_format(
            output, "  and %s, with the other %s\n",
            hsbmi_counted(view->partition->k - self.count, "smaller block", "smaller blocks").text,
            hsbmi_counted(others, "vertex", "vertices").text);
    }
    hsbmi_put_text(output,
                   "  inside: the share of its members' ties, by weight, that stay in the block\n");
    if (self.parts) {
        hsbmi_put_text(output, "  parts: the blocks that it splits into at the next level\n");
    }
}

/* Names the block that has the most vertices apart from its main body. */
static void say_pieces(const hsbmi_overview *view)
{
    int32_t broken = 0;
    int32_t worst = 0;
    double most_apart = 0;
    for (int32_t block = 0; block < view->partition->k; block++) {
        double apart = hsbmi_fact_of(view, block, HSBM_FACT_SIZE) -
                       hsbmi_fact_of(view, block, HSBM_FACT_LARGEST_PIECE);
        broken += apart > 0;
        worst = apart > most_apart ? block : worst;
        most_apart = fmax(most_apart, apart);
    }
    if (broken > 0) {
        char digits[HSBMI_NUMBER_SIZE];
        hsbmi_put_format(view->output, "\n%s of pieces that share no hyperedge.\nBlock ",
                         hsbmi_counted(broken, "block consists", "blocks consist").text);
        hsbmi_put_shown(view->output, hsbmi_name_at(view->blocks, worst, digits), INT64_MAX, false);
        hsbmi_put_format(view->output, " has %s of its %s outside its largest piece%s.\n",
                         hsbmi_rounded(most_apart).text,
                         hsbmi_counted(view->answer->nodes[worst].size, "vertex", "vertices").text,
                         broken > 1 ? ", and no other has more" : "");
    }
}

/* a and b are the paper's, and mean little where the degrees don't follow its model. */
static void say_sizes(hsbm_output *output, const hsbm_params *params)
{
    int32_t count = hsbm_params_order_count(params);
    bool rates = !hsbm_params_degree_corrected(params);
    hsbmi_put_format(output, "\n  %14s %10s %7s%s\n", "hyperedge size", "per vertex", "signal",
                     rates ? "          a          b" : "");
    for (int32_t i = 0; i < count && i < SHOWN_SIZES; i++) {
        int32_t size = hsbm_params_order_at(params, i);
        hsbmi_put_format(output, "  %14d %10s %7s", size,
                         hsbmi_rounded(hsbm_params_degree(params, size)).text,
                         hsbmi_hundredths(hsbm_params_weight(params, size)).text);
        if (rates) {
            hsbmi_put_format(output, " %10s %10s", hsbmi_rounded(hsbm_params_a(params, size)).text,
                             hsbmi_rounded(hsbm_params_b(params, size)).text);
        }
        hsbmi_put_byte(output, '\n');
    }
    if (count > SHOWN_SIZES) {
        hsbmi_put_format(output, "  and %s, up to %d\n",
                         hsbmi_counted(count - SHOWN_SIZES, "more size", "more sizes").text,
                         hsbm_params_order_at(params, count - 1));
    }
    hsbmi_put_text(output, "  signal: how far one member's block tells another's, from 0 to 1\n");
    if (rates) {
        hsbmi_put_text(output, "  a, b: the rate at which vertices form a hyperedge if all are in "
                               "one block, and if not\n");
    }
}

static hsbm_status say_all(const hsbmi_overview *view, const void *unused)
{
    (void)unused;
    const hsbm_partition *partition = view->partition;
    say_verdict(view);
    if (view->tier_count > 1) {
        say_levels(view);
    }
    if (partition->k > 1) {
        say_blocks(view);
    }
    say_pieces(view);
    if (partition->k > 1 && hsbm_params_order_count(partition->params) > 0) {
        say_sizes(view->output, partition->params);
    }
    return HSBM_OK;
}

hsbm_status hsbm_summary_write(hsbm_context *context, const hsbm_dataset *dataset,
                               const hsbm_partition *partition, const hsbm_names *blocks,
                               hsbm_output *output)
{
    return hsbmi_show_overview(context, dataset, partition, blocks, output, say_all, NULL);
}
