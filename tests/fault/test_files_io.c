#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fault/probe.h"

PROBE_FREES(dataset)
PROBE_FREES(io_options)
PROBE_FREES(labels)
PROBE_FREES(names)
PROBE_FREES(output)

static const struct {
    hsbm_format format;
    const char *text;
} FILES[] = {
    {HSBM_FORMAT_AUTO, "1,2,3\n3,4\n"},
    {HSBM_FORMAT_LIST, "9000000000000 2 3\n3 7\n"},
    {HSBM_FORMAT_LIST, "# people\nAda,\"B, C\",Cy\r\nCy,Di\n"},
    {HSBM_FORMAT_INCIDENCE, "edge,node,weight\nx,a,2\nx,b,2\ny,c,1\ny,d,1\n"},
    {HSBM_FORMAT_HIF,
     "{\"metadata\":{\"a\":[1]},\"incidences\":[{\"edge\":1,\"node\":\"a\"},"
     "{\"edge\":1,\"node\":2},{\"edge\":\"e\",\"node\":3}],"
     "\"nodes\":[{\"node\":4,\"attrs\":{\"b\":1}}],\"edges\":[{\"edge\":1,\"weight\":2}]}"},
    {HSBM_FORMAT_AUTO, "Source,Target,Weight\na,b,2\nc,d,1\n"},
    {HSBM_FORMAT_AUTO, "c b a\nd a b\n"},
    {HSBM_FORMAT_GMT, "x\tna\ta\tb\ny\tna\tc\td\n"},
    {HSBM_FORMAT_MATRIX, ",x,y\na,1,0\nb,1,0\nc,0,1\nd,1,1\n"},
    {HSBM_FORMAT_CATEGORIES, "name,cap\na,red\nb,red\nc,tan\nd,tan\n"},
    {HSBM_FORMAT_HMETIS, "2 4 11\n2 1 2 3\n5 3 4\n1\n1\n1\n1\n"},
    {HSBM_FORMAT_MATRIX_MARKET,
     "%%MatrixMarket matrix coordinate real general\n4 2 3\n1 1 1\n2 1 2\n3 2 1\n"}};

static hsbm_io_options *options_for(hsbm_format format)
{
    hsbm_io_options *options = NULL;
    assert_ok(context, hsbm_io_options_new(context, &options));
    assert_ok(context, hsbm_io_options_set_format(context, options, format));
    return options;
}

/* A failed write spoils an output, so each try has its own. */
static hsbm_output *output;
static const char *output_path;

static hsbm_status open_output(int32_t gzip)
{
    output = NULL;
    return output_path ? hsbm_output_open(context, output_path, &output)
                       : hsbm_output_new(context, gzip, &output);
}

static hsbm_status close_output(hsbm_status status)
{
    if (status == HSBM_OK) {
        status = hsbm_output_commit(CONTEXT, NEED(output));
    }
    hsbm_output_free(output);
    return status;
}

#define PROBE_WRITE(gzip, call)                                                                    \
    for (hsbm_status opened = (probe_begin(#call), HSBM_OK); probe_next();)                        \
    probe_judge(close_output((opened = open_output(gzip)) == HSBM_OK ? (call) : opened))

START_TEST(each_reader_and_writer_survives_every_fault)
{
    probe_open();
    const int32_t labels[] = {0, 1, -1, 0, 1};
    hsbm_partition *partition = NULL;
    hsbm_partition *foreign = NULL;
    assert_ok(context, hsbm_partition_new(context, 2, labels, 4, &partition));
    assert_ok(context, hsbm_partition_new(context, 2, labels, 5, &foreign));
    for (int i = 0; i < COUNT_OF(FILES); i++) {
        hsbm_io_options *reading = options_for(FILES[i].format);
        int64_t size = (int64_t)strlen(FILES[i].text);
        PROBE(hsbm_dataset_parse(CONTEXT, ARRAY(FILES[i].text, size), reading, NEW(dataset)));
        hsbm_dataset *dataset = NULL;
        assert_ok(context, hsbm_dataset_parse(context, FILES[i].text, size, reading, &dataset));
        for (hsbm_format format = HSBM_FORMAT_LIST; format <= HSBM_FORMAT_GMT; format++) {
            hsbm_io_options *writing = options_for(format);
            PROBE_WRITE(i % 2, hsbm_dataset_write(CONTEXT, NEED(dataset), writing, NEED(output)));
            PROBE_WRITE(0, hsbm_labels_write(CONTEXT, NEED(dataset), MATCH(partition, foreign),
                                             NULL, format == HSBM_FORMAT_HIF ? writing : NULL,
                                             NEED(output)));
            hsbm_io_options_free(writing);
        }
        hsbm_dataset_free(dataset);
        hsbm_io_options_free(reading);
    }
    hsbm_partition_free(partition);
    hsbm_partition_free(foreign);
    probe_close();
}
END_TEST

START_TEST(label_readers_survive_every_fault)
{
    probe_open();
    const char *texts[] = {"1\n0\n1\n", "vertex\tblock\nb\tred\na\tblue\n",
                           "{\"incidences\":[],\"nodes\":[{\"node\":4,\"attrs\":{\"block\":1}}]}"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        hsbm_io_options *options =
            options_for(texts[i][0] == '{' ? HSBM_FORMAT_HIF : HSBM_FORMAT_AUTO);
        PROBE(hsbm_labels_parse(CONTEXT, ARRAY(texts[i], (int64_t)strlen(texts[i])), options,
                                NEW(labels)));
        hsbm_io_options_free(options);
    }
    hsbm_labels *labels = NULL;
    hsbm_names *vertices = NULL;
    assert_ok(context, hsbm_labels_parse(context, texts[0], strlen(texts[0]), NULL, &labels));
    assert_ok(context, hsbm_names_new(context, (const char *[]){"0", "2"}, 2, &vertices));
    PROBE(hsbm_labels_align(CONTEXT, NEED(labels), NEED(vertices), NEW(labels)));
    hsbm_names_free(vertices);
    hsbm_labels_free(labels);
    probe_close();
}
END_TEST

static hsbm_status commit_two(void)
{
    hsbm_output *outputs[2] = {NULL, NULL};
    hsbm_status status = hsbm_output_open(context, output_path, &outputs[0]);
    status = status == HSBM_OK ? hsbm_output_new(context, 1, &outputs[1]) : status;
    status = status == HSBM_OK ? hsbm_output_commit_all(CONTEXT, ARRAY(outputs, 2)) : status;
    hsbm_output_free(outputs[0]);
    hsbm_output_free(outputs[1]);
    return status;
}

/* The folder must be empty at the end: no failure may leave a temporary file. */
START_TEST(paths_survive_every_fault)
{
    probe_open();
    char folder[] = "/tmp/hsbm-fault-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    hsbm_dataset *dataset = NULL;
    assert_ok(context,
              hsbm_dataset_parse(context, FILES[2].text, strlen(FILES[2].text), NULL, &dataset));
    PROBE(hsbm_output_open(CONTEXT, NEED("dropped"), NEW(output)));
    const char *paths[] = {"edges.txt.gz", "edges.hgr"};
    for (int i = 0; i < COUNT_OF(paths); i++) {
        output_path = paths[i];
        PROBE_WRITE(0, hsbm_dataset_write(CONTEXT, NEED(dataset), NULL, NEED(output)));
        PROBE(hsbm_dataset_read(CONTEXT, NEED(paths[i]), NULL, NEW(dataset)));
        ck_assert_int_eq(unlink(paths[i]), 0);
    }
    output_path = "labels.txt";
    for (probe_begin("hsbm_output_commit_all"); probe_next();) {
        probe_judge(commit_two());
    }
    PROBE_WRITE(0, hsbm_output_write(CONTEXT, NEED(output), ARRAY("1\n0\n", 4)));
    PROBE(hsbm_labels_read(CONTEXT, NEED(output_path), NULL, NEW(labels)));
    ck_assert(unlink(output_path) == 0 && unlink("edges.hgr.names") == 0 && rmdir(folder) == 0);
    output_path = NULL;
    hsbm_dataset_free(dataset);
    probe_close();
}
END_TEST

START_TEST(names_and_options_survive_every_fault)
{
    probe_open();
    const char *texts[] = {"b", "a", "c"};
    hsbm_names *names = NULL;
    hsbm_names *foreign = NULL;
    assert_ok(context, hsbm_names_new(context, texts, 3, &names));
    assert_ok(context, hsbm_names_new(context, texts, 2, &foreign));
    hsbm_hypergraph *graph = fixture_graph(context, 3, "0 1 2;");
    hsbm_io_options *options = options_for(HSBM_FORMAT_AUTO);
    PROBE(hsbm_names_new(CONTEXT, ARRAY(texts, 3), NEW(names)));
    PROBE(hsbm_names_match(CONTEXT, MATCH(names, foreign), NEED(foreign), EXACT(out.ints, 3)));
    PROBE(hsbm_dataset_new(CONTEXT, NEED(graph), WRONG(names, foreign), NEW(dataset)));
    PROBE(hsbm_dataset_new(CONTEXT, NEED(graph), NULL, NEW(dataset)));
    PROBE(hsbm_output_new(CONTEXT, 1, NEW(output)));
    PROBE(hsbm_io_options_new(CONTEXT, NEW(io_options)));
    PROBE(hsbm_io_options_set_format(CONTEXT, NEED(options), WRONG(HSBM_FORMAT_HIF, -1)));
    PROBE(hsbm_io_options_set_separator(CONTEXT, NEED(options), WRONG(';', 'x')));
    PROBE(hsbm_io_options_set_header(CONTEXT, NEED(options), WRONG(HSBM_HEADER_PRESENT, 3)));
    PROBE(hsbm_io_options_set_columns(CONTEXT, NEED(options), "a", "b"));
    PROBE(hsbm_io_options_add_member_column(CONTEXT, NEED(options), NEED("a")));
    PROBE(hsbm_io_options_set_weight_column(CONTEXT, NEED(options), WRONG("a", "")));
    PROBE(hsbm_io_options_set_split(CONTEXT, NEED(options), WRONG(";", "\"")));
    PROBE(hsbm_io_options_set_transposed(CONTEXT, NEED(options), WRONG(1, 2)));
    PROBE(hsbm_io_options_set_probabilities(CONTEXT, NEED(options), WRONG(1, 2)));
    PROBE(hsbm_io_options_set_levels(CONTEXT, NEED(options), WRONG(1, 2)));
    hsbm_io_options_free(options);
    hsbm_hypergraph_free(graph);
    hsbm_names_free(names);
    hsbm_names_free(foreign);
    probe_close();
}
END_TEST

START_TEST(getters_and_frees_accept_null)
{
    const char *texts[] = {hsbm_output_bytes(NULL),        hsbm_output_notices(NULL),
                           hsbm_dataset_description(NULL), hsbm_dataset_notices(NULL),
                           hsbm_labels_notices(NULL),      hsbm_output_names_path(NULL),
                           hsbm_dataset_names_path(NULL)};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        ck_assert_str_eq(texts[i], "");
    }
    ck_assert(!hsbm_names_count(NULL) && !hsbm_names_text(NULL, 0, NULL, 0) &&
              !hsbm_output_byte_count(NULL));
    ck_assert(!hsbm_dataset_hypergraph(NULL) && !hsbm_dataset_vertices(NULL) &&
              !hsbm_dataset_edges(NULL));
    ck_assert(!hsbm_labels_partition(NULL) && !hsbm_labels_vertices(NULL) &&
              !hsbm_labels_blocks(NULL));
    hsbm_dataset_free(NULL);
    hsbm_io_options_free(NULL);
    hsbm_labels_free(NULL);
    hsbm_names_free(NULL);
    hsbm_output_free(NULL);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {each_reader_and_writer_survives_every_fault,
                            label_readers_survive_every_fault,
                            paths_survive_every_fault,
                            names_and_options_survive_every_fault,
                            getters_and_frees_accept_null,
                            NULL};
    return fixture_suite("files under faults", tests);
}
