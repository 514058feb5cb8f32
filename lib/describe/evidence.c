#include "describe/evidence.h"

#include "core/batches.h"

enum {
    SAMPLE_EDGES = 1 << 10,
    TOPIC_STEPS = 4
};

static hsbmi_edge_homes keep_homes(const hsbmi_weighing *weighing)
{
    hsbmi_edge_homes kept = {.unmet = (float)weighing->unmet};
    double aimless = weighing->background;
    for (int32_t i = 0; i < weighing->count; i++) {
        /* Blocks whose chance is too small for a float rank by their members. */
        const hsbmi_home *home = &weighing->homes[i];
        hsbmi_chance offer = {i, (float)home->chance + 0x1p-90F * home->members};
        aimless += fminf(offer.chance, kept.homes[HSBMI_MOST_ROLES - 1].chance);
        hsbmi_keep_likeliest(kept.homes, HSBMI_MOST_ROLES, offer);
    }
    for (int i = 0; i < HSBMI_MOST_ROLES && kept.homes[i].chance > 0; i++) {
        const hsbmi_home *home = &weighing->homes[kept.homes[i].block];
        kept.homes[i].block = home->block;
        kept.members[i] = home->members;
    }
    kept.aimless = (float)aimless;
    return kept;
}

static void weigh_runs(void *argument, hsbmi_task task)
{
    const hsbmi_evidence *self = argument;
    const hsbmi_layout *layout = self->model.layout;
    hsbmi_weighing *weighing = &self->model.weighings[task.worker];
    const hsbmi_run *run = &layout->runs[task.index];
    int32_t size = layout->groups[run->group].size;
    for (int64_t edge = 0; edge < run->edge_count; edge++) {
        const int32_t *pins = layout->pins + run->first_pin + edge * size;
        for (int32_t i = 0; i < size; i++) {
            __builtin_prefetch(self->model.roles + hsbmi_pin_ahead(layout, pins + i));
        }
        hsbmi_weigh_homes(&self->model, pins, size, weighing);
        self->edges[run->first_edge + edge] = keep_homes(weighing);
    }
}

/* A basket holds more than its home's goods. This is the chance that a block of `volume` is such a
 * side topic, if it has `members` of the `rest` that are not the home's. A topic's share of them
 * has a uniform prior, which is integrated by Laplace's method. */
static float side_chance(float members, float rest, float volume, float topics)
{
    float share = members / rest;
    if (members <= 1 || share <= volume) {
        return 0;
    }
    float others = rest > members ? rest - members : 0;
    float surprise = members * logf(share / volume) +
                     (others > 0 ? others * logf(others / rest / (1 - volume)) : 0);
    float width = sqrtf(1 + 2 * (float)M_PI * share * others) / (rest + 1);
    float odds = topics * volume * width * expf(surprise < 40 ? surprise : 40);
    return odds / (1 + odds);
}

static float volume_beside_home(const hsbmi_edge_homes *edge, int place, const double *volumes)
{
    return (float)(volumes[edge->homes[place].block] / (1 - volumes[edge->homes[0].block]));
}

/* One step of EM, on an even sample. */
static void improve_side_topics(hsbmi_evidence *self)
{
    const hsbmi_layout *layout = self->model.layout;
    double topics[HSBMI_SIZE_CLASSES] = {0};
    double edges[HSBMI_SIZE_CLASSES] = {0};
    for (const hsbmi_group *group = layout->groups; group < layout->groups + layout->group_count;
         group++) {
        int32_t size_class = hsbmi_size_class(group->size);
        int64_t stride = group->edge_count / SAMPLE_EDGES + 1;
        for (int64_t index = 0; index < group->edge_count; index += stride) {
            const hsbmi_edge_homes *edge = &self->edges[group->first_edge + index];
            edges[size_class] += (double)stride;
            for (int i = 1; i < HSBMI_MOST_ROLES && edge->homes[i].chance > 0; i++) {
                topics[size_class] +=
                    (double)stride * side_chance(edge->members[i],
                                                 (float)group->size - edge->members[0],
                                                 volume_beside_home(edge, i, self->model.volumes),
                                                 self->side_topics[size_class]);
            }
        }
    }
    for (int32_t size_class = 0; size_class < HSBMI_SIZE_CLASSES; size_class++) {
        self->side_topics[size_class] = (float)(topics[size_class] / (edges[size_class] + 1));
    }
}

hsbm_status hsbmi_weigh_edges(hsbm_context *context, hsbmi_evidence *evidence)
{
    hsbm_status status = hsbmi_parallel_batches(
        context, "weighing hyperedges", evidence->model.layout->run_count, 1, weigh_runs, evidence);
    for (int32_t size_class = 0; size_class < HSBMI_SIZE_CLASSES; size_class++) {
        evidence->side_topics[size_class] = 1;
    }
    for (int step = 0; step < TOPIC_STEPS && status == HSBM_OK; step++) {
        improve_side_topics(evidence);
    }
    return status;
}

static float share_of(const hsbmi_roles *roles, int32_t block)
{
    float share = 0;
    for (int role = 0; role < HSBMI_MOST_ROLES; role++) {
        share += roles->of[role].block == block ? roles->of[role].chance : 0;
    }
    return share;
}

/* Gives side topics their part of the members that the clue takes to come from anywhere. */
static void add_side_topics(const hsbmi_edge_homes *edge, const hsbmi_roles *roles, int32_t size,
                            float topics, const double *volumes, hsbmi_clue *clue)
{
    float rest = (float)(size - 1) - edge->members[0] + share_of(roles, edge->homes[0].block);
    float strays = clue->base;
    for (int i = 1; i < HSBMI_MOST_ROLES && edge->homes[i].chance > 0; i++) {
        float members = edge->members[i] - share_of(roles, edge->homes[i].block);
        float volume = volume_beside_home(edge, i, volumes);
        float part = strays * side_chance(members, rest, volume, topics) *
                     (members - rest * volume) / (rest + 2);
        clue->base -= part;
        clue->lifts[i].chance += part / (float)volumes[edge->homes[i].block];
    }
}

/* Divides the vertex's own factor out of each home's chance. */
static hsbmi_clue leave_out(const hsbmi_edge_homes *edge, const hsbmi_roles *roles, float purity,
                            const double *volumes)
{
    hsbmi_clue clue = {0};
    float stray = 1 - purity;
    float unmet = edge->unmet / stray;
    float homed = 0;
    for (int i = 0; i < HSBMI_MOST_ROLES && edge->homes[i].chance > 0; i++) {
        int32_t block = edge->homes[i].block;
        float volume = (float)volumes[block];
        float own = share_of(roles, block);
        float raised = edge->homes[i].chance / (stray + purity * own / volume) - unmet * volume;
        raised = raised > 0 ? raised : 0;
        homed += raised;
        clue.lifts[i] = (hsbmi_chance){block, purity * raised / volume};
    }
    float scale = 1 / (edge->aimless + unmet + homed);
    clue.base = (edge->aimless + unmet + stray * homed) * scale;
    for (int i = 0; i < HSBMI_MOST_ROLES; i++) {
        clue.lifts[i].chance *= scale;
    }
    return clue;
}

void hsbmi_gather_clues(const hsbmi_evidence *evidence, int32_t vertex, hsbmi_clue *clues)
{
    const hsbmi_home_model *model = &evidence->model;
    const int64_t *offsets = evidence->incidence.offsets + vertex;
    int32_t count = hsbmi_clue_count(evidence, vertex);
    int64_t places[HSBMI_MOST_CLUES];
    int64_t numbers[HSBMI_MOST_CLUES];
    for (int32_t i = 0; i < count; i++) {
        places[i] =
            offsets[0] +
            (count < HSBMI_MOST_CLUES ? i : i * (offsets[1] - offsets[0]) / HSBMI_MOST_CLUES);
        numbers[i] = hsbmi_edge_number(model->layout, evidence->incidence.edges[places[i]]);
        __builtin_prefetch(evidence->edges + numbers[i]);
        __builtin_prefetch(model->layout->weights + numbers[i]);
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t size = model->layout->groups[evidence->incidence.edges[places[i]].group].size;
        clues[i] = leave_out(&evidence->edges[numbers[i]], &model->roles[vertex],
                             (float)model->rates[hsbmi_size_class(size)].purity, model->volumes);
        add_side_topics(&evidence->edges[numbers[i]], &model->roles[vertex], size,
                        evidence->side_topics[hsbmi_size_class(size)], model->volumes, &clues[i]);
        clues[i].weight = model->layout->weights[numbers[i]];
        clues[i].echo = evidence->echoes[places[i]];
    }
}
