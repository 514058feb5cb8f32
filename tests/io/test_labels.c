#include <stdlib.h>

#include "core/memory.h"
#include "data/partition.h"
#include "io/sample.h"

START_TEST(a_table_of_labels_is_read_by_its_header)
{
    static const reading cases[] = {
        {.text = "vertex\tblock\tconfidence\nb\t1\t0.5\na\t0\t\nc\t\t\n", "a=0 b=1 c=?", ""},
        {.text = "Label,x,Node\r\nred,,10\r\nblue,1,9\r\nred,,10\r\n", "9=blue 10=red", ""},
        {.text = "Results\nid;cluster\n1;2\n2;-1\n", "1=2 2=?", "read as none"},
        {.text = "7 1\n9 0\n", "7=1 9=0", "a vertex and then its label"},
        {.text = "a,red\nb,blue\n", "a=red b=blue"},
        {.text = "who,group\na,1\n", "a=1", "skipped"},
        {.text = "{\"incidences\": [], \"nodes\": [{\"node\": \"b\", \"attrs\": {\"block\": "
                 "\"x\"}}, {\"node\": \"a\"}]}",
         "a=? b=x",
         "",
         .with = {.format = HSBM_FORMAT_HIF}}};
    check_labels(cases, COUNT_OF(cases));
}
END_TEST

START_TEST(line_i_labels_vertex_i)
{
    static const reading cases[] = {
        {.text = "5\n3\n5\n\n", "1=5 2=3 3=5", ""},
        {.text = "# truth\nparty\n1\n2\n", "1=1 2=2", "'party' was skipped"},
        {.text = "label\nred\nblue\n", "1=red 2=blue", "skipped"},
        {.text = "Machine Learning\nLaw\n", "1=Machine Learning 2=Law", ""},
        {.text = "1\n-1\n1\n", "1=1 2=-1 3=1", ""},
        {.text = "red\nNA\nblue\n", "1=red 2=? 3=blue", "1 label such as NA"},
        {.text = "0\n-1\n1\n", "1=0 2=? 3=1", "1 label of -1"},
        {.text = "1.000e+00\n2.0\n", "1=1 2=2", ""}};
    check_labels(cases, COUNT_OF(cases));
}
END_TEST

START_TEST(doubtful_labels_are_refused)
{
    static const reading cases[] = {
        {.text = "1\n\n2\n", "!line 2: a blank line"},
        {.text = "vertex,block\n", "!there are no labels"},
        {.text = "vertex,block\na,1\na,2\n", "!line 3: vertex 'a' has a second, different label"},
        {.text = "vertex,block\n,1\n", "!line 2: a label has no vertex"},
        {.text = "1 2 5\n3 4\n", "!a block's members on one line are not read"},
        {.text = "a,1,0.5\nb,2,0.5\n", "!needs a header"}};
    check_labels(cases, COUNT_OF(cases));
}
END_TEST

START_TEST(labels_by_line_go_to_the_vertices_as_they_are_numbered)
{
    static const struct {
        const char *labels, *vertices, *result;
    } cases[] = {{"x\ny\nz\n", "1,2,3", "1=x 2=y 3=z"},
                 {"x\ny\nz\n", "0,1,2", "0=x 1=y 2=z"},
                 {"x\ny\nz\n", "0,2", "0=x 1=y 2=z"},
                 {"x\ny\nz\n", "1,2,3,4", "1=x 2=y 3=z"},
                 {"vertex,block\n1,x\n", "0,1", "1=x"},
                 {"x\ny\nz\n", "0,1,2,3", "!numbered from 0 to 3"},
                 {"x\ny\nz\n", "2,3,40", "!numbered from 2 to 40"},
                 {"x\ny\nz\n", "a,b,c", "!but one is 'a'"}};
    hsbm_context *context = fixture_context(1);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        hsbm_dataset *dataset = parse_text(context, cases[i].vertices, (settings){0});
        hsbm_labels *labels = NULL;
        hsbm_labels *aligned = NULL;
        assert_ok(context, hsbm_labels_parse(context, cases[i].labels,
                                             (int64_t)strlen(cases[i].labels), NULL, &labels));
        hsbm_status status =
            hsbm_labels_align(context, labels, hsbm_dataset_vertices(dataset), &aligned);
        hsbm_labels_free(labels);
        check_outcome(&(reading){.text = cases[i].vertices, cases[i].result}, context, status,
                      aligned ? show_labels(context, aligned) : NULL, "");
        hsbm_labels_free(aligned);
        hsbm_dataset_free(dataset);
    }
    hsbm_context_free(context);
}
END_TEST

/* Three vertices in two blocks, with a posterior. */
static hsbm_partition *make_posterior(hsbm_context *context, int32_t last_label)
{
    static const float PROBABILITIES[] = {0.75F, 0.25F, 0, 1, 0.5F, 0.5F};
    hsbm_partition *partition = NULL;
    assert_ok(context,
              hsbm_partition_new(context, 2, (int32_t[]){0, 1, last_label}, 3, &partition));
    partition->stored = 2;
    partition->probabilities = hsbmi_duplicate(context, PROBABILITIES, 6, sizeof(float));
    return partition;
}

static void assert_written(const char *edges, int32_t last_label, const char *const *blocks,
                           settings with, const char *expected)
{
    hsbm_context *context = fixture_context(1);
    hsbm_dataset *dataset = parse_text(context, edges, (settings){0});
    hsbm_partition *partition = make_posterior(context, last_label);
    hsbm_io_options *options = make_options(context, with);
    hsbm_names *names = NULL;
    hsbm_output *output = NULL;
    if (blocks) {
        assert_ok(context, hsbm_names_new(context, blocks, 2, &names));
    }
    assert_ok(context, hsbm_output_new(context, 0, &output));
    assert_ok(context, hsbm_labels_write(context, dataset, partition, names, options, output));
    assert_ok(context, hsbm_output_commit(context, output));
    assert_holds(hsbm_output_bytes(output), expected);
    hsbm_output_free(output);
    hsbm_names_free(names);
    hsbm_io_options_free(options);
    hsbm_partition_free(partition);
    hsbm_dataset_free(dataset);
    hsbm_context_free(context);
}

START_TEST(labels_are_written_under_the_names_of_the_input)
{
    const char *blocks[] = {"=x", "a,\"b"};
    assert_written(
        "0,70,9000000000000", 0, NULL, (settings){0},
        "vertex\tblock\tconfidence\n0\t0\t0.750000\n70\t1\t1.000000\n9000000000000\t0\t0.500000\n");
    assert_written("1,2,3", -1, NULL, (settings){0}, "\n2\t1\t1.000000\n3\t\t\n");
    assert_written("-1\t@b\tc, d", 0, NULL, (settings){0},
                   "\n-1\t0\t0.750000\n@b\t1\t1.000000\nc, d\t0\t0.500000\n");
    assert_written("-1\t@b\tc, d", 0, blocks, (settings){.separator = ',', .probabilities = 1},
                   "vertex,block,confidence,p_=x,\"p_a,\"\"b\"\n-1,\"'=x\",0.750000,0.750000,0."
                   "250000\n\"'@b\",\"a,\"\"b\",1.000000,0.000000,1.000000\n\"c, d\",");
    assert_written("1,2,3", 0, blocks, (settings){.format = HSBM_FORMAT_HIF, .probabilities = 1},
                   "{\"node\": 2, \"attrs\": {\"block\": \"a,\\\"b\", \"confidence\": 1.000000, "
                   "\"probabilities\": [0.000000,1.000000]}}");
}
END_TEST

START_TEST(labels_must_fit_the_data_set)
{
    hsbm_context *context = fixture_context(1);
    hsbm_dataset *pair = parse_text(context, "1,2", (settings){0});
    hsbm_dataset *triple = parse_text(context, "1,2,3", (settings){0});

    hsbm_io_options *full = make_options(context, (settings){.probabilities = 1});
    hsbm_partition *partition = NULL;
    hsbm_output *output = NULL;
    assert_ok(context, hsbm_partition_new(context, 3, (int32_t[]){0, 1}, 2, &partition));
    assert_ok(context, hsbm_output_new(context, 0, &output));
    assert_refused(context, hsbm_labels_write(context, triple, partition, NULL, NULL, output),
                   "data set has 3");
    assert_refused(
        context,
        hsbm_labels_write(context, pair, partition, hsbm_dataset_vertices(pair), NULL, output),
        "2 names for 3 blocks");

    assert_refused(context, hsbm_labels_write(context, pair, partition, NULL, full, output),
                   "no probabilities");
    hsbm_output_free(output);
    hsbm_partition_free(partition);

    hsbm_io_options_free(full);
    hsbm_dataset_free(pair);
    hsbm_dataset_free(triple);
    hsbm_context_free(context);
}
END_TEST

START_TEST(names_are_matched_by_their_text)
{
    hsbm_context *context = fixture_context(1);
    hsbm_dataset *some = parse_text(context, "5,7,9", (settings){0});
    hsbm_dataset *others = parse_text(context, "1,7,8", (settings){0});
    const hsbm_names *numbers = hsbm_dataset_vertices(some);
    hsbm_names *texts = NULL;
    int32_t found[3];
    assert_ok(context, hsbm_names_match(context, numbers, hsbm_dataset_vertices(others), found, 3));
    assert_same_bytes(found, ((int32_t[]){-1, 1, -1}), sizeof found);
    assert_ok(context, hsbm_names_new(context, (const char *[]){"9", "05", "7"}, 3, &texts));
    assert_ok(context, hsbm_names_match(context, numbers, texts, found, 3));
    assert_same_bytes(found, ((int32_t[]){-1, 2, 0}), sizeof found);
    char start[2];
    ck_assert_int_eq(hsbm_names_text(texts, 1, start, sizeof start), 2);
    ck_assert_str_eq(start, "0");
    assert_refused(context, hsbm_names_new(context, (const char *[]){"a", "a"}, 2, &texts),
                   "both 'a'");
    assert_refused(context, hsbm_names_new(context, (const char *[]){"\xFF"}, 1, &texts), "UTF-8");
    hsbm_names_free(texts);
    hsbm_dataset_free(some);
    hsbm_dataset_free(others);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("labels",
                         (const TTest *[]){a_table_of_labels_is_read_by_its_header,
                                           line_i_labels_vertex_i, doubtful_labels_are_refused,
                                           labels_by_line_go_to_the_vertices_as_they_are_numbered,
                                           labels_are_written_under_the_names_of_the_input,
                                           labels_must_fit_the_data_set,
                                           names_are_matched_by_their_text, NULL});
}
