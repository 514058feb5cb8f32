/* What shares no hyperedge shares no answer: each component is searched and scored on its own. */
#include <string.h>

#include <hsbm/params.h>

#include "core/context.h"
#include "data/params.h"
#include "fit/score.h"
#include "layout/components.h"
#include "layout/parts.h"
#include "search/assemble.h"
#include "search/search.h"

typedef struct {
    hsbmi_arena arena, edges; /* the second holds the parts' hyperedges */
    const hsbmi_problem *problem;
    hsbmi_components components;
    const hsbmi_part *parts;
} whole;

static hsbm_status find_components(const hsbmi_problem *problem, const hsbm_hypergraph *graph,
                                   whole *self)
{
    *self =
        (whole){{.context = problem->context}, {.context = problem->context}, .problem = problem};
    return hsbmi_find_components(problem->context, graph, problem->layout, &self->components);
}

static hsbm_status cut_parts(whole *self)
{
    return hsbmi_parts_make(&self->arena, &self->edges, self->problem->layout,
                            self->components.labels, self->components.count, &self->parts);
}

static void free_whole(whole *self)
{
    hsbmi_free(self->components.labels);
    hsbmi_arena_free(&self->arena);
    hsbmi_arena_free(&self->edges);
}

/* A component as a problem of its own, and what a partition has of it. */
typedef struct {
    hsbmi_problem problem;
    hsbmi_layout *layout;
    hsbm_partition *partition;
} piece;

/* Keeps only the blocks that are labels there. `names` is all HSBM_UNASSIGNED between calls. */
static hsbm_status restrict_to(hsbm_context *context, const hsbmi_part *part,
                               const hsbm_partition *partition, int32_t *names,
                               hsbm_partition **restricted)
{
    int32_t n = part->graph.vertex_count;
    int32_t k = 0;
    for (int32_t i = 0; i < n; i++) {
        int32_t label = partition->labels[part->vertices[i]];
        if (label != HSBM_UNASSIGNED && names[label] == HSBM_UNASSIGNED) {
            names[label] = k++;
        }
    }
    hsbm_status status =
        k > 0 ? hsbmi_partition_rename(context, partition, part->vertices, n, names, k, restricted)
              : HSBM_OK;
    for (int32_t i = 0; i < n; i++) {
        int32_t label = partition->labels[part->vertices[i]];
        names[label != HSBM_UNASSIGNED ? label : 0] = HSBM_UNASSIGNED;
    }
    if (status == HSBM_OK && k > 1 && partition->params) {
        status = hsbmi_params_copy(context, partition->params, &(*restricted)->params);
    }
    return status;
}

static int32_t *take_names(whole *self, const hsbm_partition *partition)
{
    int32_t k = partition ? partition->k : 0;
    int32_t *names = hsbmi_take(&self->arena, k, sizeof *names);
    return names ? memset(names, 0xFF, (size_t)k * sizeof *names) : NULL;
}

static hsbm_status arrange(const whole *self, int32_t c, piece *one)
{
    hsbm_status status =
        hsbmi_layout_for_fitting(self->arena.context, &self->parts[c].graph, &one->layout);
    one->problem = *self->problem;
    one->problem.layout = one->layout;
    one->problem.whole_pins = self->parts[c].pin_count;
    return status;
}

static void free_piece(piece *one)
{
    hsbm_partition_free(one->partition);
    hsbmi_layout_free(one->layout);
}

/* Under the model that the partition was fitted with, or else the best. */
static hsbm_status score_whole(const hsbmi_problem *problem, const hsbm_partition *partition,
                               double *score)
{
    const hsbm_params *params = partition->params;
    hsbmi_model_kind last = params ? hsbmi_model_kind_of(params, partition->k) : HSBMI_MODEL_URN;
    hsbmi_problem scoring = *problem;
    scoring.learning |= !params;
    hsbm_status status = HSBM_OK;
    *score = -INFINITY;
    for (hsbmi_model_kind kind = params ? last : HSBMI_MODEL_PURE;
         kind <= last && status == HSBM_OK; kind++) {
        hsbm_partition *scored = NULL;
        status = hsbmi_partition_share(problem->context, partition, &scored);
        status = status == HSBM_OK ? hsbmi_score(&scoring, kind, scored, NULL) : status;
        *score = status == HSBM_OK ? fmax(*score, scored->score) : *score;
        hsbm_partition_free(scored);
    }
    return status;
}

static hsbm_status score_parts(whole *self, const hsbm_partition *partition, double *score)
{
    int32_t *names = take_names(self, partition);
    hsbm_status status = names ? HSBM_OK : hsbmi_fail_memory(self->arena.context);
    *score = 0;
    for (int32_t c = 0; c < self->components.count && status == HSBM_OK; c++) {
        piece one = {0};
        double own = 0;
        status =
            restrict_to(self->arena.context, &self->parts[c], partition, names, &one.partition);
        if (status == HSBM_OK && one.partition && one.partition->k > 1) {
            status = arrange(self, c, &one);
            status = status == HSBM_OK ? score_whole(&one.problem, one.partition, &own) : status;
        }
        *score += own;
        free_piece(&one);
    }
    return status;
}

hsbm_status hsbmi_score_components(const hsbmi_problem *problem, const hsbm_hypergraph *graph,
                                   const hsbm_partition *partition, bool scored, double *score)
{
    whole self;
    hsbm_status status = find_components(problem, graph, &self);
    /* Known labels tie the components together. */
    if (status == HSBM_OK && !problem->known &&
        (scored ? self.components.count > 1 : self.components.labels != NULL)) {
        status = cut_parts(&self);
        status = status == HSBM_OK ? score_parts(&self, partition, score) : status;
    } else if (status == HSBM_OK && !scored) {
        status = score_whole(problem, partition, score);
    }
    free_whole(&self);
    return status;
}

/* With k fixed, a component has as many blocks as its start, or all if it is alone. */
static int32_t count_for(const whole *self, int32_t k, int32_t vertex_count,
                         const hsbm_partition *start)
{
    if (k == HSBM_FIND_K || self->components.count == 1) {
        return k < vertex_count ? k : vertex_count;
    }
    return start ? start->k : 0;
}

/* The largest part goes last, when the hyperedges of all can make room for its search. */
static hsbm_status search_parts(whole *self, int32_t k, const hsbm_partition *start,
                                hsbmi_found_part *found)
{
    int32_t *names = take_names(self, start);
    hsbm_status status = names ? HSBM_OK : hsbmi_fail_memory(self->arena.context);
    int32_t count = self->components.count;
    int32_t largest = hsbmi_largest_part(self->parts, count);
    for (int64_t turn = 1; turn <= count && status == HSBM_OK; turn++) {
        int32_t c = (int32_t)((largest + turn) % count);
        const hsbmi_part *part = &self->parts[c];
        int32_t n = part->graph.vertex_count;
        piece one = {0};
        if (start) {
            status = restrict_to(self->arena.context, part, start, names, &one.partition);
        }
        int32_t own = count_for(self, k, n, one.partition);
        found[c].has_blocks = own != 0;
        bool tree = part->pin_count - part->graph.edge_count < n;
        if (status == HSBM_OK && (own > 1 || (own == HSBM_FIND_K && !tree))) {
            status = arrange(self, c, &one);
            if (c == largest) {
                hsbmi_arena_free(&self->edges);
            }
            status = status == HSBM_OK ? hsbmi_refine_component(&one.problem, own, one.partition,
                                                                &found[c].levels)
                                       : status;
        }
        free_piece(&one);
    }
    return status;
}

/* A block for what each block of the start has of each component. */
static hsbm_status cut_start(whole *self, const hsbm_partition *start, hsbm_partition **pieces)
{
    int32_t *names = take_names(self, start);
    int32_t n = self->problem->layout->vertex_count;
    hsbm_status status = names ? hsbmi_partition_alloc(self->arena.context, n, 0, pieces)
                               : hsbmi_fail_memory(self->arena.context);
    if (status == HSBM_OK) {
        memset((*pieces)->labels, 0xFF, (size_t)n * sizeof(int32_t));
    }
    for (int32_t c = 0; c < self->components.count && status == HSBM_OK; c++) {
        const hsbmi_part *part = &self->parts[c];
        hsbm_partition *own = NULL;
        status = start ? restrict_to(self->arena.context, part, start, names, &own) : HSBM_OK;
        for (int32_t i = 0; i < part->graph.vertex_count; i++) {
            (*pieces)->labels[part->vertices[i]] =
                (*pieces)->k + (own && own->labels[i] > 0 ? own->labels[i] : 0);
        }
        (*pieces)->k += own ? own->k : 1;
        hsbm_partition_free(own);
    }
    return status;
}

/* Blocks go where they gain most: of all that the components have, the cheapest are merged away. */
static hsbm_status share_blocks(whole *self, int32_t k, const hsbm_partition *start,
                                hsbm_partition **shared)
{
    hsbm_partition *pieces = NULL;
    hsbm_partition *finer = NULL;
    hsbm_status status = cut_start(self, start, &pieces);
    if (status == HSBM_OK) {
        status = hsbmi_split_blocks(self->problem, pieces, &finer);
    }
    if (status == HSBM_OK) {
        status = hsbmi_merge_labels(self->problem, finer ? finer : pieces, k, shared);
    }
    hsbm_partition_free(finer);
    hsbm_partition_free(pieces);
    return status;
}

static hsbm_status refine_parts(whole *self, int32_t k, const hsbm_partition *start,
                                hsbmi_levels *levels)
{
    int32_t count = self->components.count;
    hsbmi_found_part *found = hsbmi_take_zeroed(&self->arena, count, sizeof *found);
    hsbm_status status = cut_parts(self);
    hsbm_partition *shared = NULL;
    if (status == HSBM_OK && count > 1 && k != HSBM_FIND_K) {
        status = share_blocks(self, k, start, &shared);
    }
    if (status == HSBM_OK) {
        status = search_parts(self, k, shared ? shared : start, found);
    }
    hsbm_partition_free(shared);
    if (status == HSBM_OK) {
        status = hsbmi_assemble_levels(self->problem, self->parts, found, count, k, levels);
    }
    for (int32_t c = 0; found && c < count; c++) {
        hsbmi_levels_clear(&found[c].levels);
    }
    return status;
}

hsbm_status hsbmi_refine(const hsbmi_problem *problem, const hsbm_hypergraph *graph, int32_t k,
                         const hsbm_partition *start, hsbm_partition **refined)
{
    whole self;
    hsbmi_levels levels = {0};
    hsbm_status status = find_components(problem, graph, &self);
    bool connected = !self.components.labels;
    if (status == HSBM_OK && !connected) {
        status = refine_parts(&self, k, start, &levels);
    }
    free_whole(&self);
    if (status == HSBM_OK && connected) {
        status = hsbmi_refine_component(problem, k, start, &levels);
    }
    if (status != HSBM_OK) {
        hsbmi_levels_clear(&levels);
        return status;
    }
    return hsbmi_levels_deliver(problem->context, &levels, refined);
}
