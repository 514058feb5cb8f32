/* What hsbm cluster tells a person. */
#include <math.h>

#include "census.h"

enum {
    SHOWN_ORDERS = 8,
    NAME_WIDTH = 18
};

static void say_verdict(const invocation *call, const result *found)
{
    const hsbm_partition *partition = found->partition;
    bool k_given = found->k == integer_flag(call, FLAG_K, 1, INT32_MAX, HSBM_FIND_K);
    phrase blocks = counted(found->k, "block", "blocks");
    if (hsbm_partition_structure_found(partition)) {
        say("\nFound %s (k %s) by the %s method.\n", blocks.text, k_given ? "given" : "estimated",
            found->by_paper ? "paper's" : "auto");
    } else if (found->k > 1) {
        say("\nNo structure found: these %s explain the hypergraph no better than chance.\n",
            blocks.text);
    } else {
        say("\nNo structure found: all vertices are in one block.\n");
    }
    if (hsbm_partition_has_posterior(partition) && found->k > 1) {
        say("Expected accuracy %.3f, if the %s model holds. Score %s nats over no blocks.\n",
            hsbm_partition_expected_accuracy(partition),
            hsbm_params_urn(found->params)                ? "urn"
            : hsbm_params_degree_corrected(found->params) ? "degree-corrected"
                                                          : "paper's",
            rounded(hsbm_partition_score(partition)).text);
    }
    if (found->known_count > 0) {
        say("%s kept.\n", counted(found->known_count, "known label was", "known labels were").text);
    }
    if (!hsbm_partition_converged(partition)) {
        say("The fit stopped at its iteration limit, before it had converged.\n");
    }
}

static void say_levels(const invocation *call, const result *found)
{
    int32_t count = hsbm_partition_level_count(found->partition);
    if (count < 2) {
        return;
    }
    say("\n  %6s %11s %11s %11s\n", "level", "blocks", "score", "confidence");
    for (int32_t level = 0; level < count; level++) {
        hsbm_partition *one = open_level(call, found, level);
        say("  %6d %11s %11s %11.3f%s\n", level, grouped(hsbm_partition_k(one)).text,
            rounded(hsbm_partition_score(one)).text, hsbm_partition_expected_accuracy(one),
            level == hsbm_partition_level(found->partition) ? "  the answer" : "");
        hsbm_partition_free(one);
    }
    say("  --level L answers with another, and --levels writes them all\n");
}

static void say_orders(const result *found)
{
    const hsbm_params *params = listed_orders(found);
    int32_t count = hsbm_params_order_count(params);
    if (count == 0 || found->k < 2) {
        return;
    }
    say("\n  %6s %7s %9s %10s %10s\n", "order", "weight", "degree", "a", "b");
    for (int32_t i = 0; i < count && i < SHOWN_ORDERS; i++) {
        int32_t order = hsbm_params_order_at(params, i);
        say("  %6d %7.3f %9.3g %10.4g %10.4g%s\n", order, hsbm_params_weight(found->params, order),
            hsbm_params_degree(params, order), hsbm_params_a(params, order),
            hsbm_params_b(params, order),
            isnan(hsbm_params_b(found->params, order)) ? "  not selected" : "");
    }
    if (count > SHOWN_ORDERS) {
        say("  and %s, up to size %d; --report lists all\n",
            counted(count - SHOWN_ORDERS, "more order", "more orders").text,
            hsbm_params_order_at(params, count - 1));
    }
}

static void say_block(const result *found, const block_facts *facts, int name_width)
{
    phrase name = short_name(found->blocks, facts->block, NAME_WIDTH);
    say("  %*s%s %11s %11s %11s  ", name_width - characters_in(name.text), "", name.text,
        grouped(found->sizes[facts->block]).text, rounded(facts->inside).text,
        rounded(facts->by_chance).text);
    for (int i = 0; i < SHOWN_MEMBERS && facts->members[i] >= 0; i++) {
        say("%s%s", i > 0 ? ", " : "",
            short_name(hsbm_dataset_vertices(found->dataset), facts->members[i], NAME_WIDTH).text);
    }
    say("\n");
}

static void say_blocks(const result *found, const census *facts)
{
    int name_width = 6;
    int64_t shown = 0;
    for (int32_t i = 0; i < facts->count; i++) {
        int width =
            characters_in(short_name(found->blocks, facts->blocks[i].block, NAME_WIDTH).text);
        name_width = width > name_width ? width : name_width;
        shown += found->sizes[facts->blocks[i].block];
    }
    say("\n  %*s %11s %11s %11s  %s\n", name_width, "block", "vertices", "inside", "by chance",
        "best connected");
    for (int32_t i = 0; i < facts->count; i++) {
        say_block(found, &facts->blocks[i], name_width);
    }
    if (found->k > facts->count) {
        say("  and %s, with the other %s\n",
            counted(found->k - facts->count, "smaller block", "smaller blocks").text,
            counted(hsbm_partition_vertex_count(found->partition) - shown, "vertex", "vertices")
                .text);
    }
    say("  inside: hyperedges wholly in the block");
    if (facts->step > 1) {
        say(", estimated from 1 in %s", grouped(facts->step).text);
    }
    say("\n");
}

void say_summary(const invocation *call, const result *found, const census *facts)
{
    if (found->components != 1 || found->isolated > 0) {
        say("It has %s and %s.\n", counted(found->components, "component", "components").text,
            counted(found->isolated, "isolated vertex", "isolated vertices").text);
    }
    say_verdict(call, found);
    say_levels(call, found);
    say_orders(found);
    if (facts->count > 0) {
        say_blocks(found, facts);
    }
    say("\nTook %.3f s on %s: %.3f s to read and %.3f s to cluster.\n",
        seconds_now() - found->started, counted(call->threads, "thread", "threads").text,
        found->reading_seconds, found->clustering_seconds);
}
