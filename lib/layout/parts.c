#include "layout/parts.h"

#include <hsbm/partition.h>

typedef struct {
    hsbmi_part *parts;
    const int32_t *labels;
    int32_t *numbers; /* of each vertex in its part */
    int32_t *members; /* by part, also at HSBM_UNASSIGNED: those of the hyperedge in hand */
    int32_t *held;    /* their labels */
} cutter;

/* While the parts have no arrays, this only counts. */
static inline void cut_edge(const cutter *self, const int32_t *pins, int32_t size, float weight,
                            bool filling)
{
    for (int32_t j = 0; j < size; j++) {
        self->held[j] = self->labels[pins[j]];
        self->members[self->held[j]]++;
    }
    self->members[HSBM_UNASSIGNED] = 0;
    for (int32_t j = 0; filling && j < size; j++) {
        if (self->members[self->held[j]] > 1) {
            hsbmi_part *part = &self->parts[self->held[j]];
            part->graph.pins[part->pin_count++] = self->numbers[pins[j]];
        }
    }
    for (int32_t j = 0; j < size; j++) {
        int32_t members = self->members[self->held[j]];
        self->members[self->held[j]] = 0;
        if (members > 1) {
            hsbmi_part *part = &self->parts[self->held[j]];
            if (filling) {
                part->graph.weights[part->graph.edge_count] = weight;
                part->graph.offsets[part->graph.edge_count + 1] = part->pin_count;
            } else {
                part->pin_count += members;
            }
            part->graph.edge_count++;
        }
    }
}

static void cut_edges(const cutter *self, const hsbmi_layout *layout, bool filling)
{
    for (int32_t g = 0; g < layout->group_count; g++) {
        const hsbmi_group *group = &layout->groups[g];
        for (int64_t e = 0; e < group->edge_count; e++) {
            cut_edge(self, hsbmi_group_pins(layout, group, e), group->size,
                     layout->weights[group->first_edge + e], filling);
        }
    }
}

/* Gives each part its stretch of the arrays, and clears its counts of hyperedges and pins. */
static void share_out(hsbmi_arena *arena, hsbmi_part *parts, int32_t count)
{
    hsbmi_part next = {0};
    for (const hsbmi_part *part = parts; part < parts + count; part++) {
        next.graph.vertex_count += part->graph.vertex_count;
        next.graph.edge_count += part->graph.edge_count + 1;
        next.pin_count += part->pin_count;
    }
    int32_t *vertices = hsbmi_take(arena, next.graph.vertex_count, sizeof *vertices);
    int64_t *offsets = hsbmi_take(arena, next.graph.edge_count, sizeof *offsets);
    double *weights = hsbmi_take(arena, next.graph.edge_count, sizeof *weights);
    int32_t *pins = hsbmi_take(arena, next.pin_count, sizeof *pins);
    for (hsbmi_part *part = parts; part < parts + count && !arena->failed; part++) {
        next = *part;
        *part = (hsbmi_part){{next.graph.vertex_count, 0, offsets, pins, weights}, vertices, 0};
        offsets[0] = 0;
        vertices += next.graph.vertex_count;
        offsets += next.graph.edge_count + 1;
        weights += next.graph.edge_count;
        pins += next.pin_count;
    }
}

hsbmi_part *hsbmi_parts_make(hsbmi_arena *arena, const hsbmi_layout *layout, const int32_t *labels,
                             int32_t count)
{
    cutter self = {hsbmi_take_zeroed(arena, count, sizeof *self.parts), .labels = labels};
    self.numbers = hsbmi_take(arena, layout->vertex_count, sizeof *self.numbers);
    self.members = hsbmi_take_zeroed(arena, count + 1LL, sizeof *self.members);
    self.held = hsbmi_take(arena, layout->largest_size, sizeof *self.held);
    if (arena->failed) {
        return NULL;
    }
    self.members++;
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        if (labels[v] != HSBM_UNASSIGNED) {
            self.numbers[v] = self.parts[labels[v]].graph.vertex_count++;
        }
    }
    cut_edges(&self, layout, false);
    share_out(arena, self.parts, count);
    if (arena->failed) {
        return NULL;
    }
    for (int32_t v = 0; v < layout->vertex_count; v++) {
        if (labels[v] != HSBM_UNASSIGNED) {
            self.parts[labels[v]].vertices[self.numbers[v]] = v;
        }
    }
    cut_edges(&self, layout, true);
    return self.parts;
}
