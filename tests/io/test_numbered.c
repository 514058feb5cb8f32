#include <stdlib.h>

#include "io/sample.h"
#include "support/folder.h"

START_TEST(hmetis_is_read_with_every_fmt)
{
    static const reading cases[] = {
        {.text = "% note\n2 4\n1 2 \n\n3 2\n", "1 2 3 4: 1+2 2+3", ""},
        {.text = "2 3 0\r\n1 2\r\n3 2", "1 2 3: 1+2 2+3", ""},
        {.text = "2 3 1\n5 1 2\n0.5 3 2\n", "1 2 3: 1+2*5 2+3*0.5", ""},
        {.text = "1 2 10\n1 2\n7\n8\n", "1 2: 1+2", "vertices' weights were ignored"},
        {.text = "2 2 011\n4 1 2\n3\n7\n8\n", "1 2: 1+2*4 -*3", "ignored"},
        {.text = "1 3\n01 003\n", "1 2 3: 1+3", ""},
        {.text = "0 2 10\n7\n8", "1 2:"}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_HMETIS);
}
END_TEST

START_TEST(hmetis_must_match_its_header)
{
    static const reading cases[] = {
        {.text = "", "!ends before its header"},
        {.text = "2\n", "!line 1: the header is '2'"},
        {.text = "1 -2\n", "!the header is"},
        {.text = "1 2 3 4\n", "!the header is"},
        {.text = "1 2 2\n1 2\n", "!fmt is 2"},
        {.text = "%\n3 3\n1 2\n2 3\n", "!line 2: the header promises 3 rows"},
        {.text = "1 3\n1 2\n\n2 3\n", "!line 4: the header promises 1 rows"},
        {.text = "2 3\n1 2\n2 4\n", "!line 3: the vertex is '4'"},
        {.text = "1 3\n0 2\n", "!line 2: the vertex is '0'"},
        {.text = "1 3\n1 x\n", "!the vertex is 'x'"},
        {.text = "1 2 1\nx 1 2\n", "!line 2: the weight or value 'x'"},
        {.text = "1 2 10\n1 2\n1\n1 2\n", "!line 4: by the header, this row must be one number"},
        {.text = "1 2147483647\n1 2 3 4 5\n",
         "!claims 2147483647 vertices",
         .status = HSBM_ERROR_LIMIT},
        {.text = "9000000000000 2\n1 2\n",
         "!claims 9000000000000 hyperedges",
         .status = HSBM_ERROR_LIMIT}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_HMETIS);
}
END_TEST

START_TEST(matrix_market_has_a_row_a_vertex)
{
    static const reading cases[] = {
        {.text = "%%MatrixMarket matrix coordinate pattern general\n% note\n3 2 4\n1 1\n3 2\n2 "
                 "1\n2 2\n",
         "1 2 3: 1+2 2+3",
         ""},
        {.text = "%%MatrixMarket matrix coordinate pattern general\n1 3 2\n1 3\n1 1\n",
         "1 2 3: 1+3",
         "",
         .with = {.transposed = 1}},
        {.text = "%%MatrixMarket matrix Coordinate Real General\n3 1 3\n1 1 -2.5\n2 1 0.0\n3 1 1\n",
         "1 2 3: 1+3",
         "values were ignored"},
        {.text = "%%MatrixMarket matrix coordinate integer symmetric\n2 2 2\n1 1 1\n2 1 1\n",
         "1 2: 1+2 1"},
        {.text = "%%MatrixMarket matrix array integer general\n3 2\n1\n1\n0\n0\n1\n1\n",
         "1 2 3: 1+2 2+3",
         ""},
        {.text = "%%MatrixMarket matrix coordinate real general\n3 1 3\n01 1 1.0D+00\n2 01 2d-1\n3 "
                 "1 0.0D+00\n",
         "1 2 3: 1+2"},
        {.text = "%%MatrixMarket matrix array real symmetric\n3 3\n1\n0\n1\n1\n0\n0\n",
         "1 2 3: 1+3 2 1"},
        {.text = "%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n0\n1\n",
         "1 2 3: 2 1+3 2"},
        {.text = "%%MatrixMarket matrix coordinate pattern general\n2 1 0\n", "1 2: -"}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_MATRIX_MARKET);
}
END_TEST

START_TEST(matrix_market_must_match_its_header)
{
    static const reading cases[] = {
        {.text = "1 1 1\n1 1\n", "!line 1: the banner is"},
        {.text = "%%MatrixMarket matrix coordinate complex general\n", "!complex matrices"},
        {.text = "%%MatrixMarket matrix coordinate pattern symmetric\n2 3 0\n", "!must be square"},
        {.text = "%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 1\n",
         "!line 2: the header promises 2 entries, but there are 1"},
        {.text = "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 3\n",
         "!line 3: the column is '3'"},
        {.text = "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1\n",
         "!the column is ''"},
        {.text = "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 1 1\n",
         "!too many fields"},
        {.text = "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 x\n", "!value 'x'"},
        {.text = "%%MatrixMarket matrix coordinate pattern general\n2147483647 1 1\n1 1\n",
         "!claims 2147483647 rows",
         .status = HSBM_ERROR_LIMIT}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_MATRIX_MARKET);
}
END_TEST

static void save(hsbm_context *context, const char *text, const char *path)
{
    hsbm_dataset *dataset = parse_text(context, text, (settings){0});
    hsbm_output *output = NULL;
    assert_ok(context, hsbm_output_open(context, path, &output));
    assert_ok(context, hsbm_dataset_write(context, dataset, NULL, output));
    assert_ok(context, hsbm_output_commit(context, output));
    hsbm_output_free(output);
    hsbm_dataset_free(dataset);
}

static void assert_file_is(hsbm_context *context, const char *path, const char *expected)
{
    hsbm_dataset *dataset = NULL;
    assert_ok(context, hsbm_dataset_read(context, path, NULL, &dataset));
    char *shown = show_dataset(context, dataset);
    ck_assert_str_eq(shown, expected);
    free(shown);
    hsbm_dataset_free(dataset);
}

START_TEST(names_live_in_a_file_beside)
{
    hsbm_context *context = fixture_context(1);
    folder_enter();
    save(context, "1,2\n", "plain.hgr");
    ck_assert_int_eq(folder_count_files(), 1);
    save(context, "b,vertex,a\na,b\n", "x.hgr");
    ck_assert_str_eq(folder_read("x.hgr"), "2 3\n1 2 3\n1 2\n");
    ck_assert_str_eq(folder_read("x.hgr.names"), "vertex\na\nb\nvertex\n");
    assert_file_is(context, "x.hgr", "a b vertex: a+b+vertex a+b");
    folder_write("x.hgr.names", "z z\ny\nx\n");
    assert_file_is(context, "x.hgr", "x y z z: x+y+z z y+z z");
    folder_write("x.hgr.names", "z\ny\ny\n");
    hsbm_dataset *dataset = NULL;
    ck_assert_int_eq(hsbm_dataset_read(context, "x.hgr", NULL, &dataset), HSBM_ERROR_FORMAT);
    assert_holds(hsbm_context_message(context), "x.hgr.names: it has 2 different names");
    save(context, "1,2,3\n", "x.hgr");
    assert_file_is(context, "x.hgr", "1 2 3: 1+2+3");
    save(context, "0,7,9000000000000\n", "x.MTX.gz");
    assert_file_is(context, "x.MTX.gz", "0 7 9000000000000: 0+7+9000000000000");
    folder_leave();
    hsbm_context_free(context);
}
END_TEST

START_TEST(names_are_found_after_gzip_has_renamed_either_file)
{
    static const char *const PATHS[][2] = {{"x.hgr.gz", "x.hgr.names"},
                                           {"x.hgr.gz", "x.hgr.names.gz"},
                                           {"x.hgr", "x.hgr.names.gz"},
                                           {"x.hgr", "x.hgr.gz.names"}};
    hsbm_context *context = fixture_context(1);
    for (int i = 0; i < COUNT_OF(PATHS); i++) {
        folder_enter();
        folder_write(PATHS[i][0], "1 2\n1 2\n");
        folder_write(PATHS[i][1], "vertex\na\nb\n");
        assert_file_is(context, PATHS[i][0], "a b: a+b");
        /* Those names must not pass to a new file. */
        save(context, "1,2\n", PATHS[i][0]);
        assert_file_is(context, PATHS[i][0], "1 2: 1+2");
        folder_leave();
    }
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "numbered",
        (const TTest *[]){hmetis_is_read_with_every_fmt, hmetis_must_match_its_header,
                          matrix_market_has_a_row_a_vertex, matrix_market_must_match_its_header,
                          names_live_in_a_file_beside,
                          names_are_found_after_gzip_has_renamed_either_file, NULL});
}
