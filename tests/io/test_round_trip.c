/* Random hypergraphs, with awkward names, through every writer and its reader. */
#include <stdio.h>
#include <stdlib.h>

#include "io/sample.h"
#include "io/text/number.h"

static const settings WAYS[] = {{.format = HSBM_FORMAT_AUTO},
                                {.separator = ','},
                                {.separator = ';'},
                                {.separator = ' '},
                                {.format = HSBM_FORMAT_INCIDENCE},
                                {.format = HSBM_FORMAT_INCIDENCE, .separator = ','},
                                {.format = HSBM_FORMAT_INCIDENCE, .separator = ' '},
                                {.format = HSBM_FORMAT_HIF},
                                {.format = HSBM_FORMAT_HMETIS},
                                {.format = HSBM_FORMAT_MATRIX_MARKET},
                                {.format = HSBM_FORMAT_MATRIX_MARKET, .transposed = 1}};

static bool keeps_weights(hsbm_format format)
{
    return format != HSBM_FORMAT_AUTO && format != HSBM_FORMAT_MATRIX_MARKET;
}

typedef char name[48];

static int compare_names(const void *one, const void *other)
{
    return strcmp(one, other);
}

/* Sorted by the C library, and distinct by the letters in their middle. */
static hsbm_names *random_names(hsbm_context *context, int32_t count, uint64_t *state)
{
    static const char *const PARTS[] = {
        "",  "",  "a", "common_prefix_", " ",  ",", ";",    "\t", "\n",  "\r", "\"", "'", "=", "-",
        "#", "%", "é", "\u00A0",         "\\", "7", "\x01", "{",  "// ", "`"};
    name *texts = fixture_array(count, sizeof *texts);
    const char **pointers = fixture_array(count, sizeof *pointers);
    for (int32_t i = 0; i < count; i++) {
        const char *parts[3];
        for (int part = 0; part < 3; part++) {
            parts[part] = PARTS[fixture_random(state, COUNT_OF(PARTS))];
        }
        (void)snprintf(texts[i], sizeof *texts, "%s%sX%dX%s", parts[0], parts[1], i, parts[2]);
        pointers[i] = texts[i];
    }
    qsort(texts, (size_t)count, sizeof *texts, compare_names);
    hsbm_names *names = NULL;
    assert_ok(context, hsbm_names_new(context, pointers, count, &names));
    free(pointers);
    free(texts);
    return names;
}

/* Hyperedge i holds vertex i, so that none is left out. */
static hsbm_dataset *random_dataset(hsbm_context *context, int32_t count, bool named, bool weighted,
                                    uint64_t seed)
{
    static const double WEIGHTS[] = {1, 2, 0.1, -3, 1.0 / 3, 1e300};
    hsbm_builder *builder = NULL;
    assert_ok(context, hsbm_builder_new(context, count, &builder));
    hsbm_status status = HSBM_OK;
    for (int32_t edge = 0; status == HSBM_OK && edge < count; edge++) {
        int32_t pins[6] = {edge};
        int32_t size = 1 + fixture_random(&seed, 6);
        for (int32_t i = 1; i < size; i++) {
            pins[i] = fixture_random(&seed, count);
        }
        status =
            hsbm_builder_add_edge(context, builder, pins, size,
                                  weighted ? WEIGHTS[fixture_random(&seed, COUNT_OF(WEIGHTS))] : 1);
    }
    assert_ok(context, status);
    hsbm_hypergraph *graph = NULL;
    hsbm_dataset *dataset = NULL;
    hsbm_names *names = named ? random_names(context, count, &seed) : NULL;
    assert_ok(context, hsbm_builder_build(context, builder, &graph));
    assert_ok(context, hsbm_dataset_new(context, graph, names, &dataset));
    hsbm_names_free(names);
    hsbm_hypergraph_free(graph);
    hsbm_builder_free(builder);
    return dataset;
}

static void assert_round_trip(int way, int32_t count, bool named, uint64_t seed)
{
    settings with = WAYS[way];
    hsbm_context *context = fixture_context(1 + (int32_t)(seed % 3));
    hsbm_dataset *dataset =
        random_dataset(context, count, named && with.format < HSBM_FORMAT_HMETIS,
                       keeps_weights(with.format), seed);
    hsbm_output *output = write_to_memory(context, dataset, with, seed % 4 == 0);
    /* Separated text must be read back with no hint. */
    hsbm_io_options *options = with.format >= HSBM_FORMAT_HIF ? make_options(context, with) : NULL;
    hsbm_dataset *again = NULL;
    assert_ok(context, hsbm_dataset_parse(context, hsbm_output_bytes(output),
                                          hsbm_output_byte_count(output), options, &again));
    char *before = show_dataset(context, dataset);
    char *after = show_dataset(context, again);
    ck_assert_msg(strcmp(before, after) == 0, "way %d, seed %d: %.200s\nbecame %.200s", way,
                  (int)seed, before, after);
    free(before);
    free(after);
    hsbm_dataset_free(again);
    hsbm_io_options_free(options);
    hsbm_output_free(output);
    hsbm_dataset_free(dataset);
    hsbm_context_free(context);
}

START_TEST(small_hypergraphs_come_back_the_same)
{
    for (int way = 0; way < COUNT_OF(WAYS); way++) {
        for (uint64_t seed = 1; seed <= 100; seed++) {
            assert_round_trip(way, 1 + (int32_t)(seed % 13), seed % 5 != 0, seed);
        }
    }
}
END_TEST

/* These span many pieces, and some cuts fall inside quoted names. */
START_TEST(large_hypergraphs_come_back_the_same)
{
    for (int way = 0; way < COUNT_OF(WAYS); way += 1 + (way < 7)) {
        assert_round_trip(way, 12000, true, (uint64_t)way + 1);
    }
    assert_round_trip(0, 100000, false, 4);
    assert_round_trip(7, 5000, true, 1);
}
END_TEST

static void assert_written_as(const hsbm_dataset *dataset, hsbm_format format, const char *expected,
                              const char *notice)
{
    hsbm_context *context = fixture_context(1);
    hsbm_output *output = write_to_memory(context, dataset, (settings){.format = format}, 0);
    ck_assert_str_eq(hsbm_output_bytes(output), expected);
    assert_holds(hsbm_output_notices(output), notice);
    hsbm_output_free(output);
    hsbm_context_free(context);
}

START_TEST(a_writer_says_what_it_leaves_out)
{
    hsbm_context *context = fixture_context(1);
    hsbm_dataset *dataset =
        parse_text(context, "node,edge,weight\n0,x,0.5\n5,x,\n,y,\n7,,\n", (settings){0});
    assert_written_as(dataset, HSBM_FORMAT_LIST, "0,5\n7\n", "weights were left out");
    assert_written_as(dataset, HSBM_FORMAT_HMETIS, "1 3 1\n0.5 1 2\n",
                      "1 empty hyperedge was left out");
    assert_written_as(dataset, HSBM_FORMAT_INCIDENCE,
                      "vertex\thyperedge\tweight\n0\tx\t0.5\n5\tx\t0.5\n\ty\t1\n7\t\n", "");
    assert_written_as(dataset, HSBM_FORMAT_MATRIX_MARKET,
                      "%%MatrixMarket matrix coordinate pattern general\n% rows are vertices, "
                      "columns are hyperedges\n3 2 2\n1 1\n2 1\n",
                      "numbered from 1");
    hsbm_dataset_free(dataset);
    hsbm_context_free(context);
}
END_TEST

START_TEST(digits_agree_with_printf)
{
    uint64_t state = 1;
    int wrong = 0;
    for (int32_t i = 0; i < 200000; i++) {
        int32_t value = i < 100000 ? i : fixture_random(&state, INT32_MAX) >> i % 12;
        char ours[HSBMI_NUMBER_SIZE] = "";
        char theirs[HSBMI_NUMBER_SIZE] = "";
        int length = snprintf(theirs, sizeof theirs, "%d", value);
        *hsbmi_print_integer(ours, value) = '\0';
        wrong += strcmp(ours, theirs) != 0;
        wrong += length <= 8 && (hsbmi_count_digits(theirs) != length ||
                                 hsbmi_digits_value(theirs, length) != value);
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("round_trip", (const TTest *[]){small_hypergraphs_come_back_the_same,
                                                         large_hypergraphs_come_back_the_same,
                                                         a_writer_says_what_it_leaves_out,
                                                         digits_agree_with_printf, NULL});
}
