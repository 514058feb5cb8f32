/* What is no list is refused by name, and what is one is not. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/sample.h"

START_TEST(other_formats_are_refused_by_name)
{
    static const reading cases[] = {
        {.text = "graph [\n node [\n id 1\n ]\n]\n", "!line 1: this is GML"},
        {.text = "<?xml version=\"1.0\"?>\n<graphml>\n", "!this is XML"},
        {.text = "% made today\n*Vertices 2\n1 \"a\"\n", "!line 2: this is Pajek"},
        {.text = "3 4\n1 2 3\n2 4\n1 3 4\n", "!For hMETIS, use --format hgr"},
        {.text = "1 4 3 8\n1 2 3\n2 4\n1 3 4\n", "!line 1: '1 4 3 8' counts what is below it"},
        {.text = "4 4\n2 3\n1 3\n1 2 4\n3\n", "!METIS"},
        {.text = "1 4 3 8\n1 2 3\n2 4\n",
         "1 2 3 4: 1+2+3 2+4",
         .with = {.header = HSBM_HEADER_PRESENT}},
        {.text = "3,4\n1,2,3\n2,4\n1,3,4\n", "1 2 3 4: 3+4 1+2+3 2+4 1+3+4", ""}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

START_TEST(a_refusal_gives_the_flags_each_way)
{
    static const char WEIGHTED[] = "1 2 5\n1 3 1\n2 3 1\n";
    static const reading cases[] = {
        {.text = WEIGHTED,
         "!column 3 looks like weights or counts, and not like members. To leave it out, use "
         "--member-column 1 --member-column 2, and add --weight-column 3"},
        {.text = WEIGHTED, "!If every field is a member, use --format list"},
        {.text = WEIGHTED, "1 2 3 5: 1+2+5 1+3 1+2+3", .with = {.format = HSBM_FORMAT_LIST}},
        {.text = "1 2 {}\n2 3 {}\n1 3 {}\n", "!column 3 looks like a constant"},
        {.text = "a b 0.5\nb c a 1.5\na c 2.5\n", "!use --weight-column last"},
        {.text = "0.5 a b\n1.5 b c a\n2.5 a c\n", "!use --member-column 2-"},
        {.text = "1 0 1 0\n0 1 1 0\n1 1 0 0\n", "!a table of 0 and 1. Use --format matrix"},
        {.text = "5.1,3.5,1.4\n4.9,3.1,1.3\n4.7,3.2,1.5\n", "!not like members"},
        {.text = "250.1,401.9\n401.9,272.4,250.1\n",
         "250.1 272.4 401.9: 250.1+401.9 250.1+272.4+401.9"}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

enum {
    WIDEST = 20
};

typedef struct {
    char *text;
    size_t size;
    FILE *stream;
    char separator;
} page;

static void open_page(page *made, char separator)
{
    *made = (page){.separator = separator};
    made->stream = open_memstream(&made->text, &made->size);
}

static void put_row(const page *to, const int32_t *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        (void)fprintf(to->stream, "%d%c", values[i], i + 1 < count ? to->separator : '\n');
    }
}

/* Closes the page. It must be refused with `words`, or if that is NULL, give `rows` hyperedges. */
static void assert_page(page *full, const char *words, int64_t rows, uint64_t seed)
{
    (void)fclose(full->stream);
    hsbm_context *context = fixture_context(1);
    hsbm_dataset *dataset = NULL;
    hsbm_status status =
        hsbm_dataset_parse(context, full->text, (int64_t)full->size, NULL, &dataset);
    const char *message = status == HSBM_OK ? "it was read" : hsbm_context_message(context);
    bool holds = words ? status == HSBM_ERROR_FORMAT && strstr(message, words)
                       : status == HSBM_OK &&
                             hsbm_hypergraph_edge_count(hsbm_dataset_hypergraph(dataset)) == rows;
    ck_assert_msg(holds, "seed %d: %.200s\n%.100s", (int)seed, message, full->text);
    hsbm_dataset_free(dataset);
    hsbm_context_free(context);
    free(full->text);
}

typedef enum {
    CONSTANT,
    COUNTS,
    RATINGS,
    TIMES,
    ROW_NUMBERS,
    KINDS
} kind;

static int32_t draw_stranger(kind which, int32_t row, uint64_t *state)
{
    const int32_t values[] = {
        1, 1 + __builtin_ctz((unsigned)fixture_random(state, 1 << 20) | 1U << 20),
        1 + fixture_random(state, 5), 28820 + 20 * (row / 3), row};
    return values[which];
}

/* Pairs that rise, fall or do neither, with the stranger before or after them. */
START_TEST(a_column_that_holds_no_members_is_refused)
{
    for (uint64_t seed = 0; seed < 360; seed++) {
        uint64_t state = seed + 1;
        kind which = (kind)(seed % KINDS);
        uint64_t order = seed / KINDS % 3;
        bool is_last = seed / KINDS / 3 % 2;
        int32_t vertex_count = 60 << fixture_random(&state, 6);
        page table;
        open_page(&table, " \t"[fixture_random(&state, 2)]);
        for (int32_t row = 0; row < 4 * vertex_count; row++) {
            int32_t one = fixture_random(&state, vertex_count);
            int32_t other = (one + 1 + fixture_random(&state, vertex_count - 1)) % vertex_count;
            bool swaps = order < 2 && (one > other) != order;
            int32_t stranger = draw_stranger(which, row, &state);
            int32_t values[] = {stranger, 1 + (swaps ? other : one), 1 + (swaps ? one : other),
                                stranger};
            put_row(&table, values + is_last, 3);
        }
        assert_page(&table, is_last ? "column 3 looks like" : "column 1 looks like", 0, seed);
    }
}
END_TEST

static void shuffle(int32_t *values, int32_t count, uint64_t *state)
{
    for (int32_t left = count; left > 1; left--) {
        int32_t other = fixture_random(state, left);
        int32_t value = values[other];
        values[other] = values[left - 1];
        values[left - 1] = value;
    }
}

static int32_t *shuffled_numbers(int32_t count, uint64_t *state)
{
    int32_t *numbers = fixture_array(count, sizeof *numbers);
    for (int32_t i = 0; i < count; i++) {
        numbers[i] = i;
    }
    shuffle(numbers, count, state);
    return numbers;
}

/* Sliding windows, loose paths, the squares of a grid, and a hub with each pair of neighbours. */
START_TEST(lists_with_a_pattern_are_read)
{
    for (uint64_t seed = 0; seed < 96; seed++) {
        uint64_t state = seed + 1;
        int32_t rows = 30 + fixture_random(&state, 1000);
        const int32_t shapes[][4][2] = {{{1, 0}, {1, 1}, {1, 2}, {1, 3}},
                                        {{3, 0}, {3, 1}, {3, 2}, {3, 3}},
                                        {{1, 0}, {1, 1}, {1, 6}, {1, 5}},
                                        {{1, 0}, {1, 1}, {1, 2}, {0, rows + 2}}};
        const int32_t(*shape)[2] = shapes[seed % 4];
        int32_t *renamed = shuffled_numbers(seed % 4 == 1   ? 3 * rows + 1
                                            : seed % 4 == 2 ? rows + 6
                                                            : rows + 3,
                                            &state);
        page list;
        open_page(&list, ", \t"[seed % 3]);
        for (int32_t row = 0; row < rows; row++) {
            int32_t values[4];
            for (int i = 0; i < 4; i++) {
                int32_t vertex = shape[i][0] * row + shape[i][1];
                values[i] = 1 + (seed % 8 < 4 ? vertex : renamed[vertex]);
            }
            put_row(&list, values, 4);
        }
        assert_page(&list, NULL, rows, seed);
        free(renamed);
    }
}
END_TEST

static hsbm_hypergraph *draw_model(hsbm_context *context, uint64_t *state)
{
    static const int32_t ORDERS[] = {2, 3, 3, 4, 5, 8, WIDEST};
    int32_t k = 2 + fixture_random(state, 4);
    int32_t vertex_count = k * (WIDEST + fixture_random(state, 4 << fixture_random(state, 6)));
    hsbm_params *params = NULL;
    assert_ok(context, hsbm_params_new(context, k, &params));
    for (int left = fixture_random(state, 3); left >= 0; left--) {
        int32_t order = ORDERS[fixture_random(state, COUNT_OF(ORDERS))];
        double degree = 0.5 + fixture_random(state, 8);
        assert_ok(context, hsbm_params_set_order_by_degree(context, params, order, degree,
                                                           fixture_random(state, 10) / 10.0, 0.9));
    }
    double tail = 1.1 + fixture_random(state, 8);
    double *activities = fixture_array(vertex_count, sizeof *activities);
    for (int32_t vertex = 0; vertex < vertex_count; vertex++) {
        activities[vertex] = pow((vertex + 0.5) / vertex_count, -1 / tail);
    }
    hsbm_options *options = fixture_options(context, HSBM_RECIPE_AUTO, *state);
    hsbm_hypergraph *graph = NULL;
    hsbm_partition *truth = NULL;
    assert_ok(context, hsbm_sample(context, params, vertex_count, activities, vertex_count, options,
                                   &graph, &truth));
    hsbm_partition_free(truth);
    hsbm_options_free(options);
    hsbm_params_free(params);
    free(activities);
    return graph;
}

START_TEST(no_sample_of_the_model_is_refused)
{
    hsbm_context *context = fixture_context(1);
    for (uint64_t seed = 1; seed <= 1000; seed++) {
        uint64_t state = seed;
        hsbm_hypergraph *graph = draw_model(context, &state);
        int32_t edge_count = (int32_t)hsbm_hypergraph_edge_count(graph);
        int64_t pin_count = hsbm_hypergraph_pin_count(graph);
        int64_t *offsets = fixture_array(edge_count + 1, sizeof *offsets);
        int32_t *pins = fixture_array(pin_count, sizeof *pins);
        int32_t *order = shuffled_numbers(edge_count, &state);
        assert_ok(context, hsbm_hypergraph_copy_csr(context, graph, offsets, edge_count + 1, pins,
                                                    pin_count));
        for (int shuffles = 0; edge_count > 0 && shuffles < 2; shuffles++) {
            page list;
            open_page(&list, ',');
            for (int32_t row = 0; row < edge_count; row++) {
                const int64_t *ends = offsets + (shuffles ? order[row] : row);
                shuffle(pins + ends[0], shuffles ? (int32_t)(ends[1] - ends[0]) : 0, &state);
                put_row(&list, pins + ends[0], ends[1] - ends[0]);
            }
            assert_page(&list, NULL, edge_count, seed);
        }
        free(order);
        free(pins);
        free(offsets);
        hsbm_hypergraph_free(graph);
    }
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("doubts", (const TTest *[]){other_formats_are_refused_by_name,
                                                     a_refusal_gives_the_flags_each_way,
                                                     a_column_that_holds_no_members_is_refused,
                                                     lists_with_a_pattern_are_read,
                                                     no_sample_of_the_model_is_refused, NULL});
}
