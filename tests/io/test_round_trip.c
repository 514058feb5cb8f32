/* Random hypergraphs, with awkward names, through every writer and its reader. */
#include <stdio.h>
#include <stdlib.h>

#include "io/sample.h"
#include "io/text/number.h"
#include "support/folder.h"

static const settings WAYS[] = {{.format = HSBM_FORMAT_AUTO},
                                {.separator = ','},
                                {.separator = ';'},
                                {.separator = ' '},
                                {.format = HSBM_FORMAT_INCIDENCE},
                                {.format = HSBM_FORMAT_INCIDENCE, .separator = ','},
                                {.format = HSBM_FORMAT_INCIDENCE, .separator = ' '},
                                {.format = HSBM_FORMAT_HIF},
                                {.format = HSBM_FORMAT_GMT},
                                {.format = HSBM_FORMAT_HMETIS},
                                {.format = HSBM_FORMAT_MATRIX_MARKET},
                                {.format = HSBM_FORMAT_MATRIX_MARKET, .transposed = 1}};

static bool is_numbered(hsbm_format format)
{
    return format == HSBM_FORMAT_HMETIS || format == HSBM_FORMAT_MATRIX_MARKET;
}

static bool keeps_weights(hsbm_format format)
{
    return format != HSBM_FORMAT_AUTO && format < HSBM_FORMAT_MATRIX_MARKET;
}

typedef char name[48];

static int compare_names(const void *one, const void *other)
{
    return strcmp(one, other);
}

/* Each could pass for something else: a number, a gap, a heading, a total or another format. */
static const char *const LOOKALIKES[] = {"555 0100", "250.0",  "250",  "\"",      "",       "1e3",
                                         "007",      "-1",     "[1]",  "0.5",     "NA",     "#N/A",
                                         "Total",    "vertex", "edge", "source",  "target", "sep=;",
                                         "graph [",  "{}",     "'",    "z\u2003", "\uFEFF"};

static hsbm_names *sorted_names(hsbm_context *context, name *texts, int32_t count)
{
    const char **pointers = fixture_array(count, sizeof *pointers);
    qsort(texts, (size_t)count, sizeof *texts, compare_names);
    for (int32_t i = 0; i < count; i++) {
        pointers[i] = texts[i];
    }
    hsbm_names *names = NULL;
    assert_ok(context, hsbm_names_new(context, pointers, count, &names));
    free(pointers);
    return names;
}

/* Lookalikes, or names that are distinct by the letters in their middle. */
static hsbm_names *random_names(hsbm_context *context, int32_t count, bool allows_empty,
                                uint64_t *state)
{
    static const char *const PARTS[] = {
        "",  "",  "a", "common_prefix_", " ",  ",", ";",    "\t", "\n",  "\r", "\"", "'", "=", "-",
        "#", "%", "é", "\u00A0",         "\\", "7", "\x01", "{",  "// ", "`"};
    name *texts = fixture_array(count, sizeof *texts);
    int32_t next = fixture_random(state, COUNT_OF(LOOKALIKES));
    int32_t step = 1 + fixture_random(state, COUNT_OF(LOOKALIKES) - 1);
    int32_t lookalikes = fixture_random(state, 2) * COUNT_OF(LOOKALIKES);
    for (int32_t i = 0; i < count; i++) {
        /* Their number is prime, so any step visits each once. */
        next = (next + step) % COUNT_OF(LOOKALIKES);
        if (i < lookalikes && (allows_empty || *LOOKALIKES[next])) {
            (void)snprintf(texts[i], sizeof *texts, "%s", LOOKALIKES[next]);
            continue;
        }
        const char *parts[3];
        for (int part = 0; part < 3; part++) {
            parts[part] = PARTS[fixture_random(state, COUNT_OF(PARTS))];
        }
        (void)snprintf(texts[i], sizeof *texts, "%s%sX%dX%s", parts[0], parts[1], i, parts[2]);
    }
    hsbm_names *names = sorted_names(context, texts, count);
    free(texts);
    return names;
}

/* Hyperedge i holds vertex i, so that none is left out. */
static hsbm_dataset *random_dataset(hsbm_context *context, int32_t count, bool named, settings with,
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
        status = hsbm_builder_add_edge(
            context, builder, pins, size,
            keeps_weights(with.format) ? WEIGHTS[fixture_random(&seed, COUNT_OF(WEIGHTS))] : 1);
    }
    assert_ok(context, status);
    hsbm_hypergraph *graph = NULL;
    hsbm_dataset *dataset = NULL;
    bool allows_empty = with.format != HSBM_FORMAT_INCIDENCE || with.separator != ' ';
    hsbm_names *names = named ? random_names(context, count, allows_empty, &seed) : NULL;
    assert_ok(context, hsbm_builder_build(context, builder, &graph));
    assert_ok(context, hsbm_dataset_new(context, graph, names, &dataset));
    hsbm_names_free(names);
    hsbm_hypergraph_free(graph);
    hsbm_builder_free(builder);
    return dataset;
}

/* Only a file has a place beside it for names. */
static hsbm_dataset *pass_through_file(hsbm_context *context, const hsbm_dataset *dataset,
                                       settings with, const char *path)
{
    hsbm_io_options *options = make_options(context, with);
    hsbm_output *output = NULL;
    hsbm_dataset *again = NULL;
    folder_enter();
    assert_ok(context, hsbm_output_open(context, path, &output));
    assert_ok(context, hsbm_dataset_write(context, dataset, options, output));
    assert_ok(context, hsbm_output_commit(context, output));
    assert_ok(context, hsbm_dataset_read(context, path, options, &again));
    folder_leave();
    hsbm_output_free(output);
    hsbm_io_options_free(options);
    return again;
}

static hsbm_dataset *pass_through_memory(hsbm_context *context, const hsbm_dataset *dataset,
                                         settings with, int32_t gzip)
{
    hsbm_output *output = write_to_memory(context, dataset, with, gzip);
    /* Separated text must be read back with no hint. */
    hsbm_io_options *options = with.format >= HSBM_FORMAT_HIF ? make_options(context, with) : NULL;
    hsbm_dataset *again = NULL;
    assert_ok(context, hsbm_dataset_parse(context, hsbm_output_bytes(output),
                                          hsbm_output_byte_count(output), options, &again));
    hsbm_io_options_free(options);
    hsbm_output_free(output);
    return again;
}

static void assert_round_trip(int way, int32_t count, bool named, uint64_t seed)
{
    settings with = WAYS[way];
    hsbm_context *context = fixture_context(1 + (int32_t)(seed % 3));
    hsbm_dataset *dataset = random_dataset(context, count, named, with, seed);
    bool gzip = seed % 4 == 0;
    hsbm_dataset *again = is_numbered(with.format) && named
                              ? pass_through_file(context, dataset, with, gzip ? "x.gz" : "x")
                              : pass_through_memory(context, dataset, with, gzip);
    char *before = show_dataset(context, dataset);
    char *after = show_dataset(context, again);
    ck_assert_msg(strcmp(before, after) == 0, "way %d, seed %d: %.200s\nbecame %.200s", way,
                  (int)seed, before, after);
    free(before);
    free(after);
    hsbm_dataset_free(again);
    hsbm_dataset_free(dataset);
    hsbm_context_free(context);
}

START_TEST(small_hypergraphs_come_back_the_same)
{
    for (int way = 0; way < COUNT_OF(WAYS); way++) {
        /* Each file waits for the disk. */
        for (uint64_t seed = 1; seed <= (is_numbered(WAYS[way].format) ? 26 : 100); seed++) {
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
    assert_written_as(dataset, HSBM_FORMAT_GMT, "x\tna\t0\t5\ny\tna\n7\tna\t7\n",
                      "a set of its own");
    assert_written_as(dataset, HSBM_FORMAT_MATRIX_MARKET,
                      "%%MatrixMarket matrix coordinate pattern general\n% rows are vertices, "
                      "columns are hyperedges\n3 2 2\n1 1\n2 1\n",
                      "numbered from 1");
    hsbm_dataset_free(dataset);
    hsbm_context_free(context);
}
END_TEST

START_TEST(hif_has_a_weight_where_the_schema_and_xgi_look)
{
    hsbm_context *context = fixture_context(1);
    hsbm_dataset *dataset = parse_text(context, "node,edge,weight\na,x,0.5\n", (settings){0});
    hsbm_output *output =
        write_to_memory(context, dataset, (settings){.format = HSBM_FORMAT_HIF}, 0);
    assert_holds(hsbm_output_bytes(output), "\"weight\": 0.5, \"attrs\": {\"weight\": 0.5}");
    hsbm_output_free(output);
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
    return fixture_suite("round_trip",
                         (const TTest *[]){small_hypergraphs_come_back_the_same,
                                           large_hypergraphs_come_back_the_same,
                                           a_writer_says_what_it_leaves_out,
                                           hif_has_a_weight_where_the_schema_and_xgi_look,
                                           digits_agree_with_printf, NULL});
}
