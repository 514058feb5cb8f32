#include "describe/homes.h"

#include "core/batches.h"

enum {
    SAMPLE_PINS = 1 << 14, /* of each class of sizes: enough for two rates to about 0.01 */
    MOST_STEPS = 40
};

static const double SETTLED = 1e-3;
/* Pairs can't tell purity from fidelity, so theirs is held here. Below 1 it keeps odds finite. */
static const double HIGHEST_PURITY = 1 - 0x1p-12;

/* Lists the blocks that the members act for, each with the logarithm of how much they raise its
 * odds. Gives the logarithm of the members' likelihood under a home that none acts for. */
static double meet_members(const hsbmi_home_model *model, const int32_t *pins, int32_t size,
                           double purity, hsbmi_weighing *weighing)
{
    double log_unmet = 0;
    weighing->count = 0;
    for (int32_t i = 0; i < size; i++) {
        const hsbmi_chance *roles = model->roles[pins[i]].of;
        double stray = 1;
        for (int role = 0; role < HSBMI_MOST_ROLES; role++) {
            stray -= purity * roles[role].chance;
        }
        log_unmet += logf((float)stray);
        for (int role = 0; role < HSBMI_MOST_ROLES && roles[role].chance > 0; role++) {
            int32_t block = roles[role].block;
            if (weighing->places[block] == 0) {
                weighing->homes[weighing->count++] = (hsbmi_home){.block = block};
                weighing->places[block] = weighing->count;
            }
            hsbmi_home *home = &weighing->homes[weighing->places[block] - 1];
            double odds = purity * roles[role].chance / (stray * model->volumes[block]);
            home->chance += logf((float)(1 + odds));
            home->members += roles[role].chance;
            home->drawn += odds / (1 + odds);
        }
    }
    return log_unmet;
}

void hsbmi_weigh_homes(const hsbmi_home_model *model, const int32_t *pins, int32_t size,
                       hsbmi_weighing *weighing)
{
    hsbmi_home_rates rates = model->rates[hsbmi_size_class(size)];
    double log_unmet = meet_members(model, pins, size, rates.purity, weighing);
    hsbmi_home *homes = weighing->homes;
    /* A wide hyperedge's likelihoods would overflow. */
    double top = 0;
    for (int32_t i = 0; i < weighing->count; i++) {
        homes[i].chance += log_unmet;
        top = homes[i].chance > top ? homes[i].chance : top;
    }
    double background = (1 - rates.fidelity) * exp(-top);
    double unmet = rates.fidelity * exp(log_unmet - top);
    double total = background + unmet;
    for (int32_t i = 0; i < weighing->count; i++) {
        double volume = model->volumes[homes[i].block];
        homes[i].chance = rates.fidelity * volume * exp(homes[i].chance - top);
        total += homes[i].chance - unmet * volume;
        weighing->places[homes[i].block] = 0;
    }
    for (int32_t i = 0; i < weighing->count; i++) {
        homes[i].chance /= total;
    }
    weighing->background = background / total;
    weighing->unmet = unmet / total;
}

/* One step of EM on every `stride`th hyperedge of a class, with Laplace's prior. */
static hsbmi_home_rates improve_rates(const hsbmi_home_model *model, int64_t size_class,
                                      int64_t stride, hsbmi_weighing *weighing)
{
    const hsbmi_layout *layout = model->layout;
    double edges = 2;
    double homed = 1;
    double members = 2;
    double drawn = 1;
    int64_t next = 0;
    for (const hsbmi_group *group = layout->groups; group < layout->groups + layout->group_count;
         group++) {
        if (hsbmi_size_class(group->size) != size_class) {
            continue;
        }
        for (; next < group->edge_count; next += stride) {
            hsbmi_weigh_homes(model, hsbmi_group_pins(layout, group, next), group->size, weighing);
            edges++;
            homed += 1 - weighing->background;
            for (int32_t i = 0; i < weighing->count; i++) {
                drawn += weighing->homes[i].chance * weighing->homes[i].drawn;
            }
            /* A member counts as far as its block is known. */
            for (int32_t i = 0; i < group->size; i++) {
                members += (1 - weighing->background) *
                           (model->roles[hsbmi_group_pins(layout, group, next)[i]].of->chance > 0);
            }
        }
        next -= group->edge_count;
    }
    return (hsbmi_home_rates){
        homed / edges, size_class == 0 ? HIGHEST_PURITY : fmin(drawn / members, HIGHEST_PURITY)};
}

static void fit_class(void *argument, hsbmi_task task)
{
    hsbmi_home_model *model = argument;
    int64_t pins = 0;
    for (int32_t i = 0; i < model->layout->group_count; i++) {
        const hsbmi_group *group = &model->layout->groups[i];
        pins += hsbmi_size_class(group->size) == task.index ? group->edge_count * group->size : 0;
    }
    hsbmi_home_rates *rates = &model->rates[task.index];
    double change = 1;
    for (int step = 0; step < MOST_STEPS && change > SETTLED; step++) {
        hsbmi_home_rates next = improve_rates(model, task.index, pins / SAMPLE_PINS + 1,
                                              &model->weighings[task.worker]);
        change = fabs(next.fidelity - rates->fidelity) + fabs(next.purity - rates->purity);
        *rates = next;
    }
}

hsbm_status hsbmi_home_model_fit(hsbm_context *context, hsbmi_home_model *model)
{
    double total = 1;
    for (int32_t block = 0; block < model->k; block++) {
        model->volumes[block] = 1.0 / model->k;
    }
    for (int32_t vertex = 0; vertex < model->layout->vertex_count; vertex++) {
        const hsbmi_chance *roles = model->roles[vertex].of;
        for (int role = 0; role < HSBMI_MOST_ROLES && roles[role].chance > 0; role++) {
            double pins = (double)model->layout->degrees[vertex] * roles[role].chance;
            model->volumes[roles[role].block] += pins;
            total += pins;
        }
    }
    for (int32_t block = 0; block < model->k; block++) {
        model->volumes[block] /= total;
    }
    return hsbmi_parallel_batches(context, "fitting homes", HSBMI_SIZE_CLASSES, 1, fit_class,
                                  model);
}

static void take_roles(const hsbm_partition *partition, bool with_doubt, hsbmi_chance *chances,
                       hsbmi_roles *roles)
{
    for (int32_t vertex = 0; vertex < partition->vertex_count; vertex++) {
        int32_t label = partition->labels[vertex];
        chances[0] = (hsbmi_chance){label, 1};
        int32_t count = label == HSBM_UNASSIGNED ? 0
                        : with_doubt             ? hsbmi_list_chances(partition, vertex, chances)
                                                 : 1;
        for (int32_t i = 0; i < count; i++) {
            hsbmi_keep_likeliest(roles[vertex].of, HSBMI_MOST_ROLES, chances[i]);
        }
    }
}

hsbm_status hsbmi_home_model_make(hsbmi_arena *arena, const hsbm_hypergraph *graph,
                                  const hsbm_partition *partition, bool with_doubt,
                                  hsbmi_home_model *model)
{
    hsbm_context *context = arena->context;
    *model = (hsbmi_home_model){.k = partition->k};
    hsbm_status status = hsbmi_check_described(context, graph, partition);
    status = status == HSBM_OK ? hsbmi_layout_new(context, graph, NULL, &model->layout) : status;
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_chance *chances = hsbmi_take(arena, partition->stored + 1LL, sizeof *chances);
    model->roles = hsbmi_take_zeroed(arena, graph->vertex_count, sizeof *model->roles);
    model->volumes = hsbmi_take(arena, model->k, sizeof *model->volumes);
    model->weighings = hsbmi_take(arena, context->threads, sizeof *model->weighings);
    for (int32_t worker = 0; worker < context->threads && !arena->failed; worker++) {
        model->weighings[worker].homes = hsbmi_take(arena, model->k, sizeof(hsbmi_home));
        model->weighings[worker].places = hsbmi_take_zeroed(arena, model->k, sizeof(int32_t));
    }
    if (arena->failed) {
        return hsbmi_fail_memory(context);
    }
    take_roles(partition, with_doubt, chances, model->roles);
    for (int32_t size_class = 0; size_class < HSBMI_SIZE_CLASSES; size_class++) {
        model->rates[size_class] = (hsbmi_home_rates){0.5, size_class == 0 ? HIGHEST_PURITY : 0.5};
    }
    return hsbmi_home_model_fit(context, model);
}
