/* Finds memberships in rounds: weigh each hyperedge's homes by its members' blocks, judge each
 * vertex by its hyperedges, and learn how common it is to have two blocks. */
#include "describe/memberships.h"

#include <stdlib.h>

#include "core/batches.h"
#include "describe/norm.h"

enum {
    MOST_ROUNDS = 8,
    SETTLED = 200, /* a round that changes the count of rows by one in so many is the last */
    PANEL_CLUES = 1 << 13, /* enough to learn a norm from, and few enough to stay in the cache */
    DEGREE_CLASSES = 12,
    PRIOR_STEPS = 20
};

typedef struct {
    _Alignas(64) hsbmi_accumulator sums;
    float *leaks;
    hsbmi_clue *clues;
} bench;

typedef struct {
    hsbmi_evidence evidence;
    const hsbm_partition *partition;
    int32_t *members;      /* the labelled vertices, by block */
    int32_t *panel_starts; /* in `members` */
    int32_t panel_count;
    double *sizes;
    float *factors;                /* by vertex: two blocks against one */
    double priors[DEGREE_CLASSES]; /* of a further block, by the octave of the degree */
    bench *benches;                /* by worker */
} court;

static int degree_class(const court *self, int32_t vertex)
{
    return 31 - __builtin_clz((uint32_t)hsbmi_clue_count(&self->evidence, vertex) | 1);
}

/* Each block's members are cut into equal panels. `ends` has k zeros. */
static void form_panels(court *self, int32_t *ends)
{
    const hsbm_partition *partition = self->partition;
    int32_t count = 0;
    for (int32_t vertex = 0; vertex < partition->vertex_count; vertex++) {
        if (partition->labels[vertex] != HSBM_UNASSIGNED) {
            ends[partition->labels[vertex]]++;
        }
    }
    for (int32_t block = 0; block < partition->k; block++) {
        self->sizes[block] = (double)ends[block] / partition->vertex_count;
        count += ends[block];
        ends[block] = count - ends[block];
    }
    for (int32_t vertex = 0; vertex < partition->vertex_count; vertex++) {
        if (partition->labels[vertex] != HSBM_UNASSIGNED) {
            self->members[ends[partition->labels[vertex]]++] = vertex;
        }
    }
    for (int32_t block = 0, first = 0; block < partition->k; first = ends[block++]) {
        int64_t clues = 0;
        for (int32_t i = first; i < ends[block]; i++) {
            clues += hsbmi_clue_count(&self->evidence, self->members[i]);
        }
        int64_t each = clues / (clues / PANEL_CLUES + 1) + 1;
        int64_t filled = each;
        for (int32_t i = first; i < ends[block]; i++) {
            if (filled >= each) {
                self->panel_starts[self->panel_count++] = i;
                filled = filled > each ? filled - each : 0;
            }
            filled += hsbmi_clue_count(&self->evidence, self->members[i]);
        }
    }
    self->panel_starts[self->panel_count] = count;
}

/* A vertex's clues depend on no roles but its own, so these can change in place. */
static void judge_panel(void *argument, hsbmi_task task)
{
    const court *self = argument;
    bench *room = &self->benches[task.worker];
    const int32_t *starts = self->panel_starts + task.index;
    hsbmi_panel panel = {&self->evidence, self->members + starts[0], starts[1] - starts[0],
                         room->clues};
    hsbmi_clue *clues = room->clues;
    for (int32_t i = 0; i < panel.vertex_count; i++) {
        hsbmi_gather_clues(&self->evidence, panel.vertices[i], clues);
        clues += hsbmi_clue_count(&self->evidence, panel.vertices[i]);
    }
    hsbmi_jury jury = {{.block = self->partition->labels[panel.vertices[0]], .leaks = room->leaks},
                       self->sizes,
                       &room->sums};
    hsbmi_learn_norm(&panel, &jury);
    clues = room->clues;
    for (int32_t i = 0; i < panel.vertex_count; i++) {
        int32_t vertex = panel.vertices[i];
        int32_t count = hsbmi_clue_count(&self->evidence, vertex);
        self->factors[vertex] =
            hsbmi_judge_vertex(&jury, clues, count, self->priors[degree_class(self, vertex)],
                               &self->evidence.model.roles[vertex]);
        clues += count;
    }
    hsbmi_forget_norm(&panel, &jury.norm);
}

/* EM. A class of degrees starts with two vertices like all the others. */
static void learn_priors(court *self)
{
    for (int step = 0; step < PRIOR_STEPS; step++) {
        double doubles[DEGREE_CLASSES] = {0};
        double counts[DEGREE_CLASSES] = {0};
        double all_doubles = 1;
        double all = 2;
        for (int32_t vertex = 0; vertex < self->partition->vertex_count; vertex++) {
            if (self->partition->labels[vertex] != HSBM_UNASSIGNED) {
                int octave = degree_class(self, vertex);
                double with = self->priors[octave] * self->factors[vertex];
                double chance = with / (with + 1 - self->priors[octave]);
                doubles[octave] += chance;
                counts[octave]++;
                all_doubles += chance;
                all++;
            }
        }
        for (int octave = 0; octave < DEGREE_CLASSES; octave++) {
            self->priors[octave] = (doubles[octave] + 2 * all_doubles / all) / (counts[octave] + 2);
        }
    }
}

static hsbm_status open_court(hsbmi_arena *arena, court *self)
{
    hsbm_context *context = arena->context;
    hsbmi_evidence *evidence = &self->evidence;
    const hsbmi_layout *layout = evidence->model.layout;
    int32_t k = self->partition->k;
    evidence->edges = hsbmi_take(arena, layout->edge_count, sizeof *evidence->edges);
    evidence->echoes = hsbmi_take_zeroed(arena, layout->pin_count, sizeof *evidence->echoes);
    self->members = hsbmi_take(arena, layout->vertex_count, sizeof *self->members);
    self->panel_starts = hsbmi_take(arena, layout->vertex_count + 1LL, sizeof(int32_t));
    self->factors = hsbmi_take(arena, layout->vertex_count, sizeof *self->factors);
    self->sizes = hsbmi_take(arena, k, sizeof *self->sizes);
    int32_t *ends = hsbmi_take_zeroed(arena, k, sizeof *ends);
    self->benches = hsbmi_take(arena, context->threads, sizeof *self->benches);
    for (int32_t worker = 0; worker < context->threads && !arena->failed; worker++) {
        bench *room = &self->benches[worker];
        room->sums = hsbmi_accumulator_make(arena, k);
        room->leaks = hsbmi_take_zeroed(arena, k, sizeof *room->leaks);
        room->clues = hsbmi_take(arena, PANEL_CLUES + HSBMI_MOST_CLUES, sizeof *room->clues);
    }
    hsbm_status status = hsbmi_incidence_make(arena, layout, &evidence->incidence);
    if (status != HSBM_OK) {
        return status;
    }
    form_panels(self, ends);
    for (int octave = 0; octave < DEGREE_CLASSES; octave++) {
        self->priors[octave] = 0.25;
    }
    return hsbmi_mark_echoes(context, self->partition->labels, evidence);
}

static hsbm_status hold_round(hsbm_context *context, court *self, bool first)
{
    hsbm_status status = HSBM_OK;
    if (!first) {
        learn_priors(self);
        status = hsbmi_home_model_fit(context, &self->evidence.model);
    }
    status = status == HSBM_OK ? hsbmi_weigh_edges(context, &self->evidence) : status;
    return status == HSBM_OK ? hsbmi_parallel_batches(context, "memberships", self->panel_count, 1,
                                                      judge_panel, self)
                             : status;
}

static int64_t count_rows(const hsbmi_roles *roles, int32_t vertex_count)
{
    int64_t count = 0;
    for (int32_t vertex = 0; vertex < vertex_count; vertex++) {
        for (int role = 0; role < HSBMI_MOST_ROLES; role++) {
            count += roles[vertex].of[role].chance > 0;
        }
    }
    return count;
}

static hsbm_status list_rows(hsbm_context *context, const hsbmi_roles *roles, int32_t vertex_count,
                             int64_t count, hsbm_memberships **memberships)
{
    hsbm_memberships *made = hsbmi_alloc(context, count + 1, sizeof *made->rows);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    made->count = 0;
    for (int32_t vertex = 0; vertex < vertex_count; vertex++) {
        const hsbmi_chance *of = roles[vertex].of;
        double total = 0;
        for (int role = 0; role < HSBMI_MOST_ROLES; role++) {
            total += of[role].chance;
        }
        for (int role = 0; role < HSBMI_MOST_ROLES && of[role].chance > 0; role++) {
            made->rows[made->count++] =
                (hsbmi_membership){vertex, of[role].block, of[role].chance / total};
        }
    }
    *memberships = made;
    return HSBM_OK;
}

hsbm_status hsbm_memberships_find(hsbm_context *context, const hsbm_hypergraph *graph,
                                  const hsbm_partition *partition, hsbm_memberships **memberships)
{
    if (!context || !graph || !partition || !memberships) {
        return hsbmi_fail_null(context, "context, graph, partition and memberships");
    }
    hsbmi_arena arena = {.context = context};
    court self = {.partition = partition};
    hsbmi_home_model *model = &self.evidence.model;
    hsbmi_enter(context);
    hsbm_status status = hsbmi_home_model_make(&arena, graph, partition, false, model);
    status = status == HSBM_OK ? open_court(&arena, &self) : status;
    int64_t rows = 0;
    for (int round = 0; round < MOST_ROUNDS && status == HSBM_OK; round++) {
        int64_t before = rows;
        status = hold_round(context, &self, round == 0);
        rows = count_rows(model->roles, graph->vertex_count);
        if (llabs(rows - before) * SETTLED <= rows) {
            break;
        }
    }
    hsbmi_leave(context);
    if (status == HSBM_OK) {
        status = list_rows(context, model->roles, graph->vertex_count, rows, memberships);
    }
    hsbmi_layout_free(model->layout);
    hsbmi_arena_free(&arena);
    return status;
}

void hsbm_memberships_free(hsbm_memberships *memberships)
{
    hsbmi_free(memberships);
}

int64_t hsbm_memberships_count(const hsbm_memberships *memberships)
{
    return memberships ? memberships->count : 0;
}

hsbm_status hsbm_memberships_copy(hsbm_context *context, const hsbm_memberships *memberships,
                                  int32_t *vertices, int64_t vertex_count, int32_t *blocks,
                                  int64_t block_count, double *shares, int64_t share_count)
{
    if (!context || !memberships) {
        return hsbmi_fail_null(context, "context and memberships");
    }
    int64_t count = memberships->count;
    if (hsbmi_check_array(context, "vertices", vertices, vertex_count, count) ||
        hsbmi_check_array(context, "blocks", blocks, block_count, count) ||
        hsbmi_check_array(context, "shares", shares, share_count, count)) {
        return HSBM_ERROR_ARGUMENT;
    }
    for (int64_t row = 0; row < count; row++) {
        vertices[row] = memberships->rows[row].vertex;
        blocks[row] = memberships->rows[row].block;
        shares[row] = memberships->rows[row].share;
    }
    return HSBM_OK;
}
