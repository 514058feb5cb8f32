#include <stdlib.h>

#include "io/sample.h"
START_TEST(what_meets_the_schema_is_read)
{
    static const reading cases[] = {
        {.text = "{\"incidences\": []}", ":", ""},
        {.text = "{\"incidences\": [{\"edge\": \"e\", \"node\": 10}, {\"node\": 9.0, \"edge\": "
                 "\"e\"}]}",
         "9 10: 9+10",
         ""},
        {.text = "{\"nodes\": [{\"node\": \"lone\"}], \"edges\": [{\"edge\": 2, \"weight\": -1.5}, "
                 "{\"edge\": 1, \"attrs\": {\"weight\": 3}}], \"incidences\": [{\"edge\": 1, "
                 "\"node\": \"Zo\\u00eb\"}, {\"edge\": 1, \"n\\u006fde\": \"Zoë\\\"\"}]}",
         "Zoë Zoë\" lone: Zoë+Zoë\"*3 -*-1.5"},
        {.text = "{\"incidences\": [{\"edge\": 1, \"node\": 1e16}, {\"edge\": 1, \"node\": "
                 "10000000000000001.0}, {\"edge\": 1, \"node\": -250e-1}, {\"edge\": 1, \"node\": "
                 "0.0}]}",
         "-25 0 10000000000000000 10000000000000001: -25+0+10000000000000000+10000000000000001",
         ""},
        {.text = "{\"incidences\": [{\"edge\": 1, \"node\": 1, \"attrs\": {\"x\": 1e999, "
                 "\"\\udc00\": \"\\ud800\"}}]}",
         "1: 1"},
        {.text = "{\"metadata\": {\"a\": [1, {\"b\": [null, true, NaN, -Infinity, 1e2]}]}, "
                 "\"incidences\": []}",
         ":",
         ""},
        {.text = "{\"incidences\": [{\"edge\": 1, \"node\": 1, \"direction\": \"head\"}]}",
         "1: 1",
         "directions were ignored"},
        {.text = "{\"incidences\": [{\"edge\": 1, \"node\": 1, \"weight\": 2}]}",
         "1: 1",
         "single incidences"},
        {.text = "{\"network-type\": \"asc\", \"nodes\": [{\"node\": 1, \"weight\": 2}], "
                 "\"incidences\": []}",
         "1:",
         "vertices' weights"},
        {.text = "{\"incidences\": [{\"edge\": 1, \"node\": 1}, {\"edge\": 2, \"node\": \"1\"}]}",
         "1: 1 1",
         "were merged"},
        {.text = "{\"edges\": [{\"edge\": 1, \"weight\": 2}, {\"edge\": 1, \"weight\": 3}], "
                 "\"incidences\": []}",
         ": -*3",
         "two weights"}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_HIF);
}
END_TEST

START_TEST(what_breaks_the_schema_is_refused_with_its_cause)
{
    static const reading cases[] = {
        {.text = "{}", "!lacks the field \"incidences\""},
        {.text = "[]", "!a HIF document must be a JSON object"},
        {.text = "", "!must be a JSON object"},
        {.text = "{\"incidences\": [], \"x\": 1}", "!has the field \"x\""},
        {.text = "{\"incidences\": [], \"incidences\": []}", "!a second field"},
        {.text = "{\"incidences\": {}}", "!incidences must be a JSON array"},
        {.text = "{\"metadata\": [], \"incidences\": []}", "!metadata must be a JSON object"},
        {.text = "{\"network-type\": \"x\", \"incidences\": []}", "!\"network-type\" must be"},
        {.text = "{\"incidences\": [\n{\"edge\": 1}]}",
         "!line 2: an incidence lacks the field \"node\""},
        {.text = "{\"incidences\": [{\"edge\": 1, \"node\": 1.5}]}",
         "!\"node\" must be a string or an integer, not 1.5"},
        {.text = "{\"incidences\": [{\"edge\": null, \"node\": 1}]}", "!\"edge\" must be"},
        {.text = "{\"incidences\": [{\"edge\": 1, \"node\": 1, \"weight\": NaN}]}",
         "!\"weight\" must be a number"},
        {.text = "{\"incidences\": [{\"edge\": 1, \"node\": 1, \"direction\": \"up\"}]}",
         "!\"direction\" must be"},
        {.text = "{\"incidences\": [{\"edge\": 1, \"node\": 1, \"attrs\": 1}]}",
         "!\"attrs\" must be a JSON object"},
        {.text = "{\"incidences\": [{\"edge\": 1, \"node\": \"a\\u0000\"}]}", "!holds a NUL"},
        {.text = "{\"incidences\": [{\"edge\": 1, \"node\": \"\\ud800\"}]}", "!no lone surrogate"},
        {.text = "{\"incidences\": [{\"edge\": 1, \"node\": 1e9999}]}",
         "!must be a string or an integer"},
        {.text = "{\"hypergraph-data\": {}, \"edge-dict\": {\"0\": [\"1\"]}}", "!xgi.write_hif"},
        {.text = "[{\"hypergraph_type\": \"Hypergraph\"}]", "!JSON from hypergraphx"},
        {.text = "{\"nodes\": [{\"node\": 1, \"edge\": 1}]}", "!a node has the field \"edge\""}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_HIF);
}
END_TEST

START_TEST(what_is_not_json_is_refused)
{
    static const reading cases[] = {
        {.text = "{\"incidences\": [", "!must be a JSON object"},
        {.text = "{\"incidences\": []", "!the JSON ends where a comma or } must come"},
        {.text = "{\"incidences\": [],}", "!needs a key in double quotes"},
        {.text = "{\"incidences\" []}", "!needs a colon"},
        {.text = "{\"metadata\": {\"a\": [1 2]}}", "!needs a comma or ]"},
        {.text = "{\"metadata\": {\"a\": [1,]}}", "!not valid"},
        {.text = "{\"metadata\": {\"a\": 01}}", "!not valid"},
        {.text = "{\"metadata\": {\"a\":", "!cut short"},
        {.text = "{\"incidences\": []}\n{}", "!line 2: text follows"}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_HIF);
}
END_TEST

START_TEST(deep_nesting_is_past_the_limit)
{
    static const char START[] = "{\"metadata\": {\"a\": ";
    char *text = fixture_array(100100, 1);
    memset(text, '[', 100099);
    memcpy(text, START, sizeof START - 1);
    hsbm_context *context = fixture_context(1);
    hsbm_io_options *options = make_options(context, (settings){.format = HSBM_FORMAT_HIF});
    hsbm_dataset *dataset = NULL;
    ck_assert_int_eq(hsbm_dataset_parse(context, text, 100099, options, &dataset),
                     HSBM_ERROR_LIMIT);
    assert_holds(hsbm_context_message(context), "nested over 500 deep");
    hsbm_io_options_free(options);
    hsbm_context_free(context);
    free(text);
}
END_TEST

static void assert_labelled_copy(const char *input, const char *expected, const char *notice)
{
    hsbm_context *context = fixture_context(1);
    settings with = {.format = HSBM_FORMAT_HIF};
    hsbm_dataset *dataset = parse_text(context, input, with);
    hsbm_io_options *options = make_options(context, with);
    hsbm_partition *partition = NULL;
    hsbm_output *output = NULL;
    assert_ok(context, hsbm_partition_new(context, 2, (int32_t[]){1, 0, -1}, 3, &partition));
    assert_ok(context, hsbm_output_new(context, 0, &output));
    assert_ok(context, hsbm_labels_write(context, dataset, partition, NULL, options, output));
    assert_ok(context, hsbm_output_commit(context, output));
    ck_assert_str_eq(hsbm_output_bytes(output), expected);
    assert_holds(hsbm_output_notices(output), notice);
    hsbm_output_free(output);
    output = write_to_memory(context, dataset, with, 0);
    ck_assert_str_eq(hsbm_output_bytes(output), input);
    hsbm_output_free(output);
    hsbm_partition_free(partition);
    hsbm_io_options_free(options);
    hsbm_dataset_free(dataset);
    hsbm_context_free(context);
}

START_TEST(a_labelled_copy_keeps_everything_else)
{
    assert_labelled_copy(
        "{\"nodes\": [{\"attrs\": {\"x\": 1.10, \"block\": 7}, \"node\": 1}, {\"node\": 2 } ], "
        "\"incidences\": [{\"edge\": 1, \"node\": \"3\"}], \"metadata\": {\"y\": NaN}}\n",
        "{\"nodes\": [{\"attrs\": {\"x\": 1.10, \"block\": 1}, \"node\": 1}, {\"node\": 2, "
        "\"attrs\": {\"block\": 0} },\n{\"node\": \"3\", \"attrs\": {\"block\": null}} ], "
        "\"incidences\": [{\"edge\": 1, \"node\": \"3\"}], \"metadata\": {\"y\": NaN}}\n",
        "were replaced");
    assert_labelled_copy(
        "{\"incidences\": [{\"edge\": 1, \"node\": 1}, {\"edge\": 1, \"node\": 2}, {\"edge\": 1, "
        "\"node\": \"a\"}]}\n",
        "{\"incidences\": [{\"edge\": 1, \"node\": 1}, {\"edge\": 1, \"node\": 2}, {\"edge\": 1, "
        "\"node\": \"a\"}],\n\"nodes\": [\n{\"node\": 1, \"attrs\": {\"block\": 1}},\n{\"node\": "
        "2, \"attrs\": {\"block\": 0}},\n{\"node\": \"a\", \"attrs\": {\"block\": null}}]}\n",
        "");
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("hif", (const TTest *[]){what_meets_the_schema_is_read,
                                                  what_breaks_the_schema_is_refused_with_its_cause,
                                                  what_is_not_json_is_refused,
                                                  deep_nesting_is_past_the_limit,
                                                  a_labelled_copy_keeps_everything_else, NULL});
}
