/* Vertices are ordered by block and, inside it, by falling confidence, and then cut into at most
 * MOST_BANDS bands. So the picture's size does not depend on the hypergraph's. */
#include "density.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_BLOCKS = 80,
    SPARE_BANDS = 48,
    MOST_BANDS = MOST_BLOCKS + 1 + SPARE_BANDS,
    GRADES = 256,
    SAMPLE_PINS = 2000000,
    SHADES = 11
};

/* From far below chance, through chance, to far above. */
static const char *const COLOURS[SHADES] = {"#d9b382", "#e3c59f", "#ecd7bb", "#f3e7d6",
                                            "#f9f3ea", "#ffffff", "#c9dcee", "#96bcdd",
                                            "#5e98c8", "#2f6fab", "#123f73"};

/* A group is a block or, after the first MOST_BLOCKS, all the other vertices. */
typedef struct {
    int64_t size;
    int32_t block; /* -1 for the others */
    int first_band, bands;
    int64_t ranks[GRADES]; /* the next rank for a vertex of each grade of confidence */
} group;

typedef struct {
    int group_count, band_count;
    group groups[MOST_BLOCKS + 1];
    uint8_t *band_of;
    double borders[MOST_BANDS + 1]; /* from 0 to 1 */
    double ties[MOST_BANDS][MOST_BANDS], volumes[MOST_BANDS], total;
} density;

/* Gives the group of each label plus one. */
static uint8_t *form_groups(const result *found, density *map)
{
    int64_t vertex_count = hsbm_partition_vertex_count(found->partition);
    int64_t pin_count = hsbm_hypergraph_pin_count(hsbm_dataset_hypergraph(found->dataset));
    int32_t *ranked = rank_blocks(found);
    uint8_t *group_of = allocate((int64_t)found->k + 1, 1);
    int64_t left = vertex_count;
    /* A block too thin to see joins the others. */
    while (map->group_count < found->k && map->group_count < MOST_BLOCKS &&
           found->sizes[ranked[map->group_count]] * 1000 >= vertex_count) {
        int32_t block = ranked[map->group_count];
        map->groups[map->group_count++] = (group){.size = found->sizes[block], .block = block};
        left -= found->sizes[block];
    }
    group_of[0] = (uint8_t)map->group_count;
    for (int32_t place = 0; place < found->k; place++) {
        group_of[ranked[place] + 1] =
            (uint8_t)(place < map->group_count ? place : map->group_count);
    }
    free(ranked);
    if (left > 0) {
        map->groups[map->group_count++] = (group){.size = left, .block = -1};
    }
    /* Each cell needs some tens of pins to show more than noise. */
    double wanted = fmin(fmin(SPARE_BANDS, sqrt((double)pin_count / 30)), (double)vertex_count);
    for (group *next = map->groups; next < map->groups + map->group_count; next++) {
        next->first_band = map->band_count;
        next->bands = (int)fmax(1, wanted * (double)next->size / (double)vertex_count);
        map->band_count += next->bands;
    }
    return group_of;
}

static int grade(const double *confidences, int32_t vertex)
{
    double doubt = confidences ? 1 - confidences[vertex] : 0;
    return doubt > 0 ? (int)(pow(fmin(doubt, 1), 0.125) * (GRADES - 1)) : 0;
}

static void form_bands(const result *found, const double *confidences, const uint8_t *group_of,
                       density *map)
{
    int32_t vertex_count = hsbm_partition_vertex_count(found->partition);
    map->band_of = allocate(vertex_count, 1);
    for (int32_t vertex = 0; vertex < vertex_count; vertex++) {
        map->band_of[vertex] = (uint8_t)grade(confidences, vertex);
        map->groups[group_of[found->labels[vertex] + 1]].ranks[map->band_of[vertex]]++;
    }
    for (group *next = map->groups; next < map->groups + map->group_count; next++) {
        for (int64_t level = 0, rank = 0; level < GRADES; level++) {
            rank += next->ranks[level];
            next->ranks[level] = rank - next->ranks[level];
        }
    }
    for (int32_t vertex = 0; vertex < vertex_count; vertex++) {
        group *own = &map->groups[group_of[found->labels[vertex] + 1]];
        int64_t band =
            own->first_band + own->ranks[map->band_of[vertex]]++ * own->bands / own->size;
        map->band_of[vertex] = (uint8_t)band;
        map->borders[band + 1] += 1.0 / vertex_count;
    }
    for (int band = 0; band < map->band_count; band++) {
        map->borders[band + 1] += map->borders[band];
    }
}

/* Each member spreads the hyperedge's weight over the others, so large ones don't drown the rest.
 */
static void count_ties(edge_walk walk, density *map)
{
    double members[MOST_BANDS] = {0};
    int touched[MOST_BANDS];
    while (walk_on(&walk)) {
        int count = 0;
        for (int32_t i = 0; i < walk.size; i++) {
            int band = map->band_of[walk.pins[i]];
            if (members[band]++ == 0) {
                touched[count++] = band;
            }
        }
        for (int i = 0; i < count; i++) {
            double share = walk.weight * members[touched[i]];
            for (int j = 0; j < count; j++) {
                map->ties[touched[i]][touched[j]] +=
                    share * (members[touched[j]] - (i == j)) / (walk.size - 1);
            }
            map->volumes[touched[i]] += share;
            map->total += share;
        }
        while (count > 0) {
            members[touched[--count]] = 0;
        }
    }
}

/* The logarithm of a cell's ties over those expected from the bands' degrees. A pseudo-count keeps
 * a cell in which little is expected near chance. */
static double excess(const density *map, int row, int column, double unit)
{
    double expected = map->total > 0 ? map->volumes[row] * map->volumes[column] / map->total : 0;
    return log2((map->ties[row][column] + unit) / (expected + unit));
}

static int shade(const density *map, int row, int column, double unit, double reach)
{
    double steps = round(excess(map, row, column, unit) / reach * (SHADES - 1) / 2);
    return (int)fmin(fmax(steps + (SHADES - 1) / 2.0, 0), SHADES - 1);
}

/* One path a shade, of runs of cells. */
static void draw_cells(const density *map, const canvas *sheet, box area, double unit, double reach)
{
    int pixels[MOST_BANDS + 1];
    for (int band = 0; band <= map->band_count; band++) {
        pixels[band] = (int)lround(map->borders[band] * area.width);
    }
    for (int level = 0; level < SHADES; level++) {
        put_markup(sheet,
                   "<path transform=\"translate(%g %g)\" shape-rendering=\"crispEdges\" "
                   "fill=\"%s\" d=\"M0 0",
                   area.x, area.y, COLOURS[level]);
        for (int row = 0; row < map->band_count; row++) {
            for (int first = 0, end = 0; first < map->band_count; first = ++end) {
                while (end < map->band_count && shade(map, row, end, unit, reach) == level) {
                    end++;
                }
                if (pixels[end] > pixels[first] && pixels[row + 1] > pixels[row]) {
                    put_markup(sheet, "M%d %dH%dV%dH%dz", pixels[first], pixels[row], pixels[end],
                               pixels[row + 1], pixels[first]);
                }
            }
        }
        put_markup(sheet, "\"/>\n");
    }
}

static void draw_groups(const result *found, const density *map, const canvas *sheet, box area)
{
    double free_down = -1;
    double free_across = -20;
    for (const group *next = map->groups; next < map->groups + map->group_count; next++) {
        double begin = round(map->borders[next->first_band] * area.width);
        double end = round(map->borders[next->first_band + next->bands] * area.width);
        double middle = (begin + end) / 2;
        phrase name =
            next->block < 0 ? (phrase){"others"} : short_name(found->blocks, next->block, 10);
        if (end - begin >= 16) {
            put_markup(sheet, "<path d=\"M%g %gh%gv%gH%gz\" fill=\"none\" stroke=\"#222\"/>\n",
                       area.x + begin, area.y + begin, end - begin, end - begin, area.x + begin);
        }
        if (middle >= free_down) {
            draw_text(sheet, area.x - 6, area.y + middle + 4, RIGHT, "%s", name.text);
            free_down = middle + 15;
        }
        double half = 3.5 * characters_in(name.text);
        if (middle - half >= free_across) {
            draw_text(sheet, area.x + middle, area.y - 6, MIDDLE, "%s", name.text);
            free_across = middle + half + 8;
        }
    }
    put_markup(sheet, "<path d=\"M%g %gh%gv%gH%gz\" fill=\"none\" stroke=\"#888\"/>\n", area.x,
               area.y, area.width, area.height, area.x);
}

static void draw_legend(const canvas *sheet, box area, double reach)
{
    box swatch = {area.x + area.width / 2 - 14 * SHADES, area.y + area.height + 16, 28, 12};
    double below = swatch.y + 27;
    draw_text(sheet, swatch.x + 14, below, MIDDLE, "1/%g or less", exp2(reach));
    draw_text(sheet, swatch.x + 14 * SHADES, below, MIDDLE, "as by chance");
    draw_text(sheet, swatch.x + 28 * SHADES - 14, below, MIDDLE, "%g times", exp2(reach));
    for (int level = 0; level < SHADES; level++) {
        draw_box(sheet, swatch, COLOURS[level]);
        swatch.x += swatch.width;
    }
}

void draw_density(const invocation *call, const result *found, const double *confidences,
                  const canvas *sheet, box area)
{
    density *map = allocate(1, sizeof *map);
    uint8_t *group_of = form_groups(found, map);
    form_bands(found, confidences, group_of, map);
    free(group_of);
    const hsbm_hypergraph *graph = hsbm_dataset_hypergraph(found->dataset);
    count_ties(start_walk(call, graph, SAMPLE_PINS), map);
    double pins = fmin((double)hsbm_hypergraph_pin_count(graph), SAMPLE_PINS);
    double unit = map->total > 0 ? map->total / pins : 1;
    double reach = 2;
    for (int band = 0; band < map->band_count; band++) {
        if (map->borders[band + 1] - map->borders[band] >= 0.25 / map->band_count) {
            reach = fmax(reach, round(excess(map, band, band, unit)));
        }
    }
    draw_cells(map, sheet, area, unit, reach);
    draw_groups(found, map, sheet, area);
    draw_legend(sheet, area, reach);
    free(map->band_of);
    free(map);
}
