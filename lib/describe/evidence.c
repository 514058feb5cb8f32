#include "describe/evidence.h"

#include "core/batches.h"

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
        hsbmi_edge_homes kept = {.unmet = (float)weighing->unmet};
        double aimless = weighing->background;
        for (int32_t i = 0; i < weighing->count; i++) {
            const hsbmi_home *home = &weighing->homes[i];
            hsbmi_chance offer = {home->block, (float)home->chance};
            aimless += fminf(offer.chance, kept.homes[HSBMI_MOST_ROLES - 1].chance);
            hsbmi_keep_likeliest(kept.homes, HSBMI_MOST_ROLES, offer);
        }
        kept.aimless = (float)aimless;
        self->edges[run->first_edge + edge] = kept;
    }
}

hsbm_status hsbmi_weigh_edges(hsbm_context *context, hsbmi_evidence *evidence)
{
    return hsbmi_parallel_batches(context, "weighing hyperedges", evidence->model.layout->run_count,
                                  1, weigh_runs, evidence);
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
        float own = 0;
        for (int role = 0; role < HSBMI_MOST_ROLES; role++) {
            own += roles->of[role].block == block ? roles->of[role].chance : 0;
        }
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
        clues[i].weight = model->layout->weights[numbers[i]];
        clues[i].echo = evidence->echoes[places[i]];
    }
}
