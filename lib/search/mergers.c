#include "search/mergers.h"

#include "core/context.h"
#include "core/heap.h"
#include "search/block_graph.h"

typedef struct {
    hsbmi_block_graph graph;
    hsbmi_merging_order order;
    double count, volume; /* of all blocks */
    double odds;          /* that a link's ends share their block by design, before any merger */
    double dropped;       /* the volume of such blocks */
} merging;

static bool is_alive(const merging *self, int32_t t)
{
    return self->graph.parents[t] < 0 && self->graph.nodes[t].count > 0;
}

static double inside_term(double inside, double share, double odds)
{
    return inside > 0 ? inside * log1p(odds / share) : 0;
}

static double entropy_term(const merging *self, double count)
{
    return count * log(self->count / count) + 0.5 * log(self->count);
}

/* The links' log-likelihood ratio, under the odds that make two ends agree as often as they do. */
static double link_likelihood(const merging *self, double *odds, double *entropy)
{
    const hsbmi_block_node *nodes = self->graph.nodes;
    double volume = fmax(self->volume - self->dropped, 1e-30);
    double inside = 0;
    double chance = 0;
    for (int32_t t = 0; t < self->graph.k; t++) {
        inside += is_alive(self, t) ? nodes[t].inside / volume : 0;
        chance += is_alive(self, t) ? pow(nodes[t].volume / volume, 2) : 0;
    }
    *odds = fmax(inside - chance, 1e-9) / fmax(1 - inside, 1e-9);
    *entropy = -0.5 * log(self->count);
    double sum = -volume * log1p(*odds);
    for (int32_t t = 0; t < self->graph.k; t++) {
        if (is_alive(self, t)) {
            sum += inside_term(nodes[t].inside, nodes[t].volume / self->volume, *odds);
            *entropy += entropy_term(self, nodes[t].count);
        }
    }
    return sum;
}

/* A block's best partner has the most links beyond chance, for what halves of their union have. */
static hsbmi_merger find_partner(merging *self, int32_t block)
{
    hsbmi_accumulator *sums = &self->graph.sums;
    hsbmi_block_graph_gather(&self->graph, block);
    double own = self->graph.nodes[block].volume;
    hsbmi_merger best = {HSBM_UNASSIGNED, .lost = block};
    double most = -INFINITY;
    for (; sums->count > 0; sums->count--) {
        int32_t t = sums->touched[sums->count - 1];
        double volume = self->graph.nodes[t].volume;
        hsbmi_merger one = {t, block, sums->weights[t], own * volume / self->volume};
        double affinity = (one.links - one.by_chance / (1 + self->odds)) * (1 / own + 1 / volume);
        best = affinity > most ? one : best;
        most = fmax(affinity, most);
        sums->weights[t] = 0;
    }
    return best;
}

static double cost_of(const merging *self, hsbmi_merger merger)
{
    const hsbmi_block_node *lost = &self->graph.nodes[merger.lost];
    double loss = inside_term(lost->inside, lost->volume / self->volume, self->odds);
    double saved = entropy_term(self, lost->count);
    if (merger.kept == HSBM_UNASSIGNED) {
        loss -= inside_term(lost->inside, 1, self->odds);
    } else {
        const hsbmi_block_node *kept = &self->graph.nodes[merger.kept];
        loss += inside_term(kept->inside, kept->volume / self->volume, self->odds) -
                inside_term(kept->inside + lost->inside + 2 * merger.links,
                            (kept->volume + lost->volume) / self->volume, self->odds);
        saved += entropy_term(self, kept->count) - entropy_term(self, kept->count + lost->count);
    }
    return self->order == HSBMI_LEAST_LOSS ? loss : loss / saved;
}

/* A block's cost in the heap may be stale, so it is found anew before the block merges. */
static hsbmi_merger merge_next(merging *self, hsbmi_heap *heap)
{
    hsbmi_merger merger;
    for (bool stale = true; stale;) {
        hsbmi_heap_entry top = hsbmi_heap_pop(heap);
        merger = find_partner(self, top.item);
        double cost = cost_of(self, merger);
        stale = cost > top.key && cost > heap->entries[0].key;
        if (stale) {
            hsbmi_heap_push(heap, (hsbmi_heap_entry){cost, top.item});
        }
    }
    if (merger.kept == HSBM_UNASSIGNED) {
        self->dropped += self->graph.nodes[merger.lost].volume;
        self->graph.nodes[merger.lost].count = 0;
    } else {
        hsbmi_block_graph_merge(&self->graph, merger.kept, merger.lost, merger.links);
    }
    return merger;
}

/* The links stand for the hyperedges, scaled to explain as much as those do. */
static hsbm_status merge_all(hsbm_context *context, merging *self, hsbmi_heap *heap,
                             double likelihood, hsbmi_dendrogram *made)
{
    double entropy = 0;
    made->likelihood = link_likelihood(self, &self->odds, &entropy);
    double scale = fmax(likelihood, 0) / fmax(made->likelihood, 1e-9);
    double best = scale * made->likelihood - entropy;
    hsbm_status status = HSBM_OK;
    for (int32_t weighed = heap->size; heap->size > 1 && status == HSBM_OK;) {
        made->mergers[made->count++] = merge_next(self, heap);
        /* Weighing takes O(k), so with many blocks it waits for a share of them to merge. */
        if (!isnan(likelihood) && weighed - heap->size > weighed / 32) {
            double score = scale * link_likelihood(self, &(double){0}, &entropy);
            made->gainful = score - entropy > best ? made->count : made->gainful;
            best = fmax(best, score - entropy);
            weighed = heap->size;
        }
        status = hsbmi_progress(context, "merging blocks", (double)made->count / made->k);
    }
    return status;
}

hsbm_status hsbmi_dendrogram_make(hsbmi_arena *arena, const hsbmi_problem *problem,
                                  const hsbm_partition *partition, hsbmi_merging_order order,
                                  double likelihood, hsbmi_dendrogram *dendrogram)
{
    const hsbmi_layout *layout = problem->layout;
    int32_t k = partition->k;
    *dendrogram = (hsbmi_dendrogram){.mergers = hsbmi_take(arena, k, sizeof(hsbmi_merger))};
    hsbmi_arena work = {.context = arena->context, .failed = arena->failed};
    hsbmi_model model = hsbmi_model_make(&work, layout, partition->params, k, HSBMI_MODEL_URN);
    merging self = {.order = order, .volume = 1e-30};
    hsbmi_heap heap = {.entries = hsbmi_take(&work, k, sizeof *heap.entries)};
    int64_t spare = hsbmi_spare_links(problem);
    hsbm_status status =
        hsbmi_block_graph_make(&work, &model, partition->labels, spare, &self.graph);
    for (int32_t t = 0; t < k && status == HSBM_OK; t++) {
        self.count += self.graph.nodes[t].count;
        self.volume += self.graph.nodes[t].volume;
        if (is_alive(&self, t)) {
            hsbmi_heap_push(&heap, (hsbmi_heap_entry){-INFINITY, t});
        }
    }
    dendrogram->k = heap.size;
    if (status == HSBM_OK && heap.size > 1) {
        status = merge_all(work.context, &self, &heap, likelihood, dendrogram);
    }
    hsbmi_arena_free(&work);
    return status;
}

hsbm_status hsbmi_dendrogram_cut(const hsbmi_problem *problem, const hsbmi_dendrogram *dendrogram,
                                 const hsbm_partition *partition, int32_t count,
                                 hsbm_partition **merged)
{
    int32_t *names = hsbmi_alloc(problem->context, partition->k, sizeof *names);
    if (!names) {
        return hsbmi_fail_memory(problem->context);
    }
    hsbmi_name_used_blocks(partition, problem->layout->degrees, names);
    for (int32_t i = 0; i < count; i++) {
        names[dendrogram->mergers[i].lost] = HSBM_UNASSIGNED;
    }
    int32_t k = 0;
    for (int32_t t = 0; t < partition->k; t++) {
        names[t] = names[t] != HSBM_UNASSIGNED ? k++ : HSBM_UNASSIGNED;
    }
    for (int32_t i = count - 1; i >= 0; i--) {
        hsbmi_merger one = dendrogram->mergers[i];
        names[one.lost] = one.kept != HSBM_UNASSIGNED ? names[one.kept] : HSBM_UNASSIGNED;
    }
    hsbm_status status = hsbmi_partition_rename(problem->context, partition, NULL,
                                                partition->vertex_count, names, k + !k, merged);
    hsbmi_free(names);
    return status;
}
