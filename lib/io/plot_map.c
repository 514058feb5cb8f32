/* Vertices are in the tree's order and, inside a block, by falling confidence. They are cut into at
 * most MOST_BANDS bands, so the picture's size does not depend on the hypergraph's. */
#include <math.h>

#include "io/plot.h"

enum {
    THINNEST = 100, /* blocks with less than one in so many vertices share bands */
    SPARE_BANDS = 48,
    MOST_BANDS = 2 * THINNEST + 1 + SPARE_BANDS,
    NO_BAND = MOST_BANDS, /* of the vertices that have no block */
    GRADES = 256,
    SAMPLE_PINS = 2000000,
    SHADES = 11,
    MIDDLE_SHADE = SHADES / 2
};

/* From far below chance, through chance, to far above. */
static const char COLOURS[SHADES][8] = {"#d9b382", "#e3c59f", "#ecd7bb", "#f3e7d6",
                                        "#f9f3ea", "#ffffff", "#c9dcee", "#96bcdd",
                                        "#5e98c8", "#2f6fab", "#123f73"};

/* A block, or a run of thin ones. */
typedef struct {
    int64_t size;
    int first_band, bands;
    int32_t ranks[GRADES]; /* the next rank for a vertex of each grade of confidence */
} group;

typedef struct {
    int group_count, band_count;
    group groups[MOST_BANDS];
    uint8_t *group_of, *band_of; /* by block; by vertex */
    int64_t borders[MOST_BANDS + 1];
    double ties[MOST_BANDS + 1][MOST_BANDS + 1], volumes[MOST_BANDS + 1], total;
    double unit;  /* the mean weight of a pin */
    double reach; /* the doublings from chance to the deepest shade */
} density;

static void form_groups(const hsbmi_overview *view, density *map)
{
    group *open = NULL;
    for (int32_t place = 0; place < view->filled; place++) {
        int32_t block = view->in_order[place];
        int64_t size = view->answer->nodes[block].size;
        if (!open || open->size * THINNEST >= view->labelled || size * THINNEST >= view->labelled) {
            open = &map->groups[map->group_count++];
        }
        open->size += size;
        map->group_of[block] = (uint8_t)(open - map->groups);
    }
    /* Each cell needs some tens of pins to show more than noise. */
    double pins = (double)hsbm_hypergraph_pin_count(view->dataset->graph);
    double wanted = fmin(fmin(SPARE_BANDS, sqrt(pins / 30)), view->labelled);
    for (group *next = map->groups; next < map->groups + map->group_count; next++) {
        next->first_band = map->band_count;
        next->bands = (int)fmax(1, wanted * (double)next->size / view->labelled);
        map->band_count += next->bands;
    }
}

static uint8_t grade(const hsbm_partition *partition, int32_t vertex)
{
    double doubt = partition->probabilities ? 1 - hsbmi_confidence_of(partition, vertex) : 0;
    return doubt > 0 ? (uint8_t)(sqrt(sqrt(sqrt(fmin(doubt, 1)))) * (GRADES - 1)) : 0;
}

static void form_bands(const hsbm_partition *partition, density *map)
{
    const int32_t *labels = partition->labels;
    for (int32_t vertex = 0; vertex < partition->vertex_count; vertex++) {
        map->band_of[vertex] = NO_BAND;
        if (labels[vertex] != HSBM_UNASSIGNED) {
            map->band_of[vertex] = grade(partition, vertex);
            map->groups[map->group_of[labels[vertex]]].ranks[map->band_of[vertex]]++;
        }
    }
    for (group *next = map->groups; next < map->groups + map->group_count; next++) {
        for (int32_t level = 0, rank = 0; level < GRADES; level++) {
            rank += next->ranks[level];
            next->ranks[level] = rank - next->ranks[level];
        }
    }
    for (int32_t vertex = 0; vertex < partition->vertex_count; vertex++) {
        if (labels[vertex] != HSBM_UNASSIGNED) {
            group *own = &map->groups[map->group_of[labels[vertex]]];
            int64_t rank = own->ranks[map->band_of[vertex]]++;
            map->band_of[vertex] = (uint8_t)(own->first_band + rank * own->bands / own->size);
            map->borders[map->band_of[vertex] + 1]++;
        }
    }
    for (int band = 0; band < map->band_count; band++) {
        map->borders[band + 1] += map->borders[band];
    }
}

/* Each member spreads the weight over the others, so large hyperedges don't drown the rest.
 * `members` is by band, and 0 between uses. */
static void add_ties(const int32_t *pins, int32_t size, double weight, double *members,
                     density *map)
{
    int touched[MOST_BANDS + 1];
    int count = 0;
    for (int32_t i = 0; i < size; i++) {
        int band = map->band_of[pins[i]];
        if (members[band]++ == 0) {
            touched[count++] = band;
        }
    }
    for (int i = 0; i < count; i++) {
        double share = weight * members[touched[i]];
        for (int j = 0; j < count; j++) {
            map->ties[touched[i]][touched[j]] +=
                share * (members[touched[j]] - (i == j)) / (size - 1);
        }
        map->volumes[touched[i]] += share;
        map->total += share;
    }
    while (count > 0) {
        members[touched[--count]] = 0;
    }
}

/* Of many hyperedges it takes an even sample, by the golden ratio, which has no period. */
static void count_ties(const hsbm_hypergraph *graph, density *map)
{
    double kept = fmax(SAMPLE_PINS / (1.0 + (double)hsbm_hypergraph_pin_count(graph)),
                       SAMPLE_PINS / 16.0 / (1.0 + (double)graph->edge_count));
    double members[MOST_BANDS + 1] = {0};
    double pins = 0;
    for (int64_t edge = 0; edge < graph->edge_count; edge++) {
        int32_t size = hsbmi_edge_size(graph, edge);
        if (size > 1 && 0x1p-32 * (uint32_t)(edge * 0x9E3779B9ULL) < kept) {
            add_ties(graph->pins + graph->offsets[edge], size, hsbmi_edge_weight(graph, edge),
                     members, map);
            pins += size;
        }
    }
    map->unit = map->total > 0 ? map->total / pins : 1;
}

/* The logarithm of a cell's ties over those expected from the bands' degrees. A pseudo-count keeps
 * a cell in which little is expected near chance. */
static double excess(const density *map, int row, int column)
{
    double expected = map->total > 0 ? map->volumes[row] / map->total * map->volumes[column] : 0;
    return log2((map->ties[row][column] + map->unit) / (expected + map->unit));
}

static int shade(const density *map, int row, int column)
{
    double steps = round(excess(map, row, column) / map->reach * MIDDLE_SHADE);
    return (int)fmin(fmax(steps + MIDDLE_SHADE, 0), SHADES - 1);
}

/* One path a shade, of runs of cells. */
static void draw_cells(const hsbmi_overview *view, const density *map, hsbmi_box area)
{
    int pixels[MOST_BANDS + 1];
    for (int band = 0; band <= map->band_count; band++) {
        pixels[band] = hsbmi_pixel_of(view, area, map->borders[band]);
    }
    for (int level = 0; level < SHADES; level++) {
        hsbmi_put_format(view->output,
                         "<path transform=\"translate(%d %d)\" shape-rendering=\"crispEdges\" "
                         "fill=\"%s\" d=\"M0 0",
                         area.x, area.y, COLOURS[level]);
        for (int row = 0; row < map->band_count; row++) {
            for (int first = 0, end = 0; first < map->band_count; first = ++end) {
                while (end < map->band_count && shade(map, row, end) == level) {
                    end++;
                }
                if (pixels[end] > pixels[first] && pixels[row + 1] > pixels[row]) {
                    hsbmi_put_format(view->output, "M%d %dH%dV%dH%dz", pixels[first], pixels[row],
                                     pixels[end], pixels[row + 1], pixels[first]);
                }
            }
        }
        hsbmi_put_text(view->output, "\"/>\n");
    }
}

static void frame_blocks(const hsbmi_overview *view, hsbmi_box area)
{
    for (int32_t place = 0; place < view->filled; place++) {
        const hsbmi_node *node = &view->answer->nodes[view->in_order[place]];
        int begin = hsbmi_pixel_of(view, area, node->start);
        int side = hsbmi_pixel_of(view, area, node->start + node->size) - begin;
        if (side >= 16) {
            hsbmi_draw_frame(view->output, (hsbmi_box){area.x + begin, area.y + begin, side, side},
                             "#222");
        }
    }
    hsbmi_draw_frame(view->output, area, "#888");
}

static void draw_legend(hsbm_output *sheet, hsbmi_box area, double reach)
{
    hsbmi_box swatch = {area.x + area.width / 2 - 14 * SHADES, area.y + area.height + 14, 28, 12};
    hsbmi_phrase times = hsbmi_rounded(exp2(reach));
    hsbmi_begin_text(sheet, swatch.x - 8, swatch.y + 10, "right");
    hsbmi_put_format(sheet, "1/%s as often", times.text);
    hsbmi_end_text(sheet);
    hsbmi_draw_text(sheet, swatch.x + 14 * SHADES, swatch.y + 27, "middle", "as by chance");
    hsbmi_begin_text(sheet, swatch.x + 28 * SHADES + 8, swatch.y + 10, "");
    hsbmi_put_format(sheet, "%s times as often", times.text);
    hsbmi_end_text(sheet);
    for (int level = 0; level < SHADES; level++) {
        hsbmi_draw_box(sheet, swatch, COLOURS[level]);
        swatch.x += swatch.width;
    }
}

hsbm_status hsbmi_draw_map(const hsbmi_overview *view, hsbmi_box map)
{
    hsbmi_arena arena = {.context = view->output->context};
    density *cells = hsbmi_take_zeroed(&arena, 1, sizeof *cells);
    uint8_t *group_of = hsbmi_take(&arena, view->partition->k, 1);
    uint8_t *band_of = hsbmi_take(&arena, view->partition->vertex_count, 1);
    hsbm_status status = arena.failed ? hsbmi_fail_memory(arena.context) : HSBM_OK;
    if (status == HSBM_OK) {
        cells->group_of = group_of;
        cells->band_of = band_of;
        form_groups(view, cells);
        form_bands(view->partition, cells);
        count_ties(view->dataset->graph, cells);
        cells->reach = 2;
        for (int band = 0; band < cells->band_count; band++) {
            /* A thin band is too noisy to set the scale. */
            if ((cells->borders[band + 1] - cells->borders[band]) * THINNEST >= view->labelled) {
                cells->reach = fmax(cells->reach, round(excess(cells, band, band)));
            }
        }
        draw_cells(view, cells, map);
        frame_blocks(view, map);
        draw_legend(view->output, map, cells->reach);
    }
    hsbmi_arena_free(&arena);
    return status;
}
