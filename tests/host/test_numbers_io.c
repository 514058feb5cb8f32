/* Jansson 2.14 reads a real by localeconv, and aborts if the point isn't that answer's first byte.
 * The answer is wrong when another thread has just asked under another locale, and under ps_AF,
 * whose point has two bytes. Here it is always wrong. */
#include <locale.h>
#include <stdio.h>

#include "support/fixtures.h"

static int asked;

struct lconv *localeconv(void)
{
    static struct lconv pashto = {.decimal_point = "\xD9\xAB"};
    asked++;
    return &pashto;
}

START_TEST(no_number_in_hif_is_read_by_the_locale)
{
    const char *const numbers[] = {"2.5",    "25e-1", "0.25E+1", "2.5e", "2.",     "02.5",
                                   "-2.5e+", "2.5.1", "-",       "-.5",  "2.5e999"};
    hsbm_context *context = fixture_context(1);
    for (int i = 0; i < COUNT_OF(numbers); i++) {
        char text[256];
        int size = snprintf(text, sizeof text,
                            "{\"metadata\":{\"a\\n\":[%s]},\"edges\":[{\"edge\":1,\"weight\":%s}],"
                            "\"incidences\":[{\"edge\":1,\"node\":\"\\u00e9\",\"weight\":0.5}]}",
                            numbers[i], numbers[i]);
        hsbm_io_options *options = NULL;
        hsbm_dataset *dataset = NULL;
        assert_ok(context, hsbm_io_options_new(context, &options));
        assert_ok(context, hsbm_io_options_set_format(context, options, HSBM_FORMAT_HIF));
        ck_assert_int_eq(hsbm_dataset_parse(context, text, size, options, &dataset),
                         i < 3 ? HSBM_OK : HSBM_ERROR_FORMAT);
        ck_assert(i >= 3 ||
                  hsbm_hypergraph_edge_weight(hsbm_dataset_hypergraph(dataset), 0) == 2.5);
        hsbm_dataset_free(dataset);
        hsbm_io_options_free(options);
    }
    ck_assert_int_eq(asked, 0);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("numbers",
                         (const TTest *[]){no_number_in_hif_is_read_by_the_locale, NULL});
}
