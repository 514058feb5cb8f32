#include "io/overview.h"

#include "core/heap.h"

static void count_members(const hsbmi_tier *coarser, hsbmi_tier *tier)
{
    const hsbm_partition *partition = tier->partition;
    for (int32_t vertex = 0; vertex < partition->vertex_count; vertex++) {
        int32_t label = partition->labels[vertex];
        if (label != HSBM_UNASSIGNED && tier->nodes[label].size++ == 0) {
            tier->nodes[label].parent =
                coarser ? coarser->partition->labels[vertex] : HSBM_UNASSIGNED;
        }
    }
}

/* Lists the blocks by falling size or by rising start, and ties by their numbers. */
static void sort_blocks(const hsbmi_tier *tier, bool by_size, hsbmi_heap heap, int32_t *sorted)
{
    int32_t k = tier->partition->k;
    for (int32_t block = 0; block < k; block++) {
        const hsbmi_node *node = &tier->nodes[block];
        double key = by_size ? -node->size : node->size > 0 ? node->start : INT32_MAX;
        hsbmi_heap_push(&heap, (hsbmi_heap_entry){key + (double)block / k, block});
    }
    for (int32_t place = 0; place < k; place++) {
        sorted[place] = hsbmi_heap_pop(&heap).item;
    }
}

/* `taken` has a zero for each block of the coarser tier, and one for no parent. */
static void place_nodes(const hsbmi_tier *coarser, hsbmi_tier *tier, int32_t *taken)
{
    for (int32_t place = 0; place < tier->partition->k; place++) {
        hsbmi_node *node = &tier->nodes[tier->by_size[place]];
        if (node->size == 0) {
            return;
        }
        node->start = taken[node->parent + 1];
        taken[node->parent + 1] += node->size;
        if (coarser && node->parent != HSBM_UNASSIGNED) {
            node->start += coarser->nodes[node->parent].start;
            coarser->nodes[node->parent].children++;
        }
    }
}

static hsbm_status grow_tree(hsbmi_arena *arena, hsbmi_overview *view)
{
    view->tier_count = hsbm_partition_level_count(view->partition);
    view->answer = &view->tiers[view->partition->level];
    view->in_order = hsbmi_take(arena, view->partition->k, sizeof *view->in_order);
    for (int32_t level = 0; level < view->tier_count; level++) {
        hsbmi_tier *tier = &view->tiers[level];
        const hsbmi_tier *coarser = level > 0 ? tier - 1 : NULL;
        tier->partition = hsbmi_level_of(view->partition, level);
        int32_t k = tier->partition->k;
        tier->nodes = hsbmi_take_zeroed(arena, k, sizeof *tier->nodes);
        tier->by_size = hsbmi_take(arena, k, sizeof *tier->by_size);
        hsbmi_heap heap = {hsbmi_take(arena, k, sizeof *heap.entries), 0};
        int32_t *taken =
            hsbmi_take_zeroed(arena, coarser ? coarser->partition->k + 1LL : 1, sizeof *taken);
        if (arena->failed) {
            return hsbmi_fail_memory(arena->context);
        }
        count_members(coarser, tier);
        sort_blocks(tier, true, heap, tier->by_size);
        place_nodes(coarser, tier, taken);
        if (tier == view->answer) {
            sort_blocks(tier, false, heap, view->in_order);
        }
    }
    return HSBM_OK;
}

hsbm_status hsbmi_show_overview(hsbm_context *context, const hsbm_dataset *dataset,
                                const hsbm_partition *partition, const hsbm_names *blocks,
                                hsbm_output *output,
                                hsbm_status (*show)(const hsbmi_overview *view, const void *extra),
                                const void *extra)
{
    hsbm_status status = hsbmi_begin_answer(context, dataset, partition, blocks, output);
    if (status != HSBM_OK) {
        return status;
    }
    const hsbm_names numbers = {.count = partition->k};
    hsbmi_overview view = {dataset, partition, blocks ? blocks : &numbers, .output = output};
    hsbmi_arena arena = {.context = context};
    status = hsbm_describe_blocks(context, dataset->graph, partition, &view.description);
    status = status == HSBM_OK ? grow_tree(&arena, &view) : status;
    for (int32_t block = 0; block < partition->k && status == HSBM_OK; block++) {
        view.filled += hsbmi_fact_of(&view, block, HSBM_FACT_SIZE) > 0;
        view.labelled += (int32_t)hsbmi_fact_of(&view, block, HSBM_FACT_SIZE);
    }
    status = status == HSBM_OK ? show(&view, extra) : status;
    hsbmi_arena_free(&arena);
    hsbm_description_free(view.description);
    return hsbmi_output_end(output, status);
}

int32_t hsbmi_largest_in_order(const hsbmi_overview *view, int32_t most, int32_t *blocks)
{
    const hsbmi_node *nodes = view->answer->nodes;
    int32_t count = view->filled < most ? view->filled : most;
    for (int32_t i = 0; i < count; i++) {
        int32_t block = view->answer->by_size[i];
        int32_t place = i;
        for (; place > 0 && nodes[blocks[place - 1]].start > nodes[block].start; place--) {
            blocks[place] = blocks[place - 1];
        }
        blocks[place] = block;
    }
    return count;
}

void hsbmi_put_typical(const hsbmi_overview *view, int32_t block, int64_t columns, int64_t widest,
                       bool as_xml)
{
    const int32_t *typical = view->description->blocks[block].typical;
    for (int place = 0; place < HSBMI_SHOWN_MEMBERS && typical[place] >= 0; place++) {
        char digits[HSBMI_NUMBER_SIZE];
        hsbmi_text name = hsbmi_name_at(view->dataset->vertices, typical[place], digits);
        columns -= hsbmi_columns(name) + (place > 0 ? 2 : 0);
        if (place > 0 && columns < 0) {
            return;
        }
        hsbmi_put_text(view->output, place > 0 ? ", " : "");
        hsbmi_put_shown(view->output, name, widest, as_xml);
    }
}
