#include <locale.h>
#include <stdlib.h>

#include "support/fixtures.h"

static const char TABLE[] = "edge\tnode\tweight\nx\ta\t2.5\nx\tb\t2.5\ny\tb\t0.125\ny\tc\t0.125\n"
                            "z\tc\t1.75\nz\tÉ\t1.75\n";

static void use_decimal_comma(void)
{
    ck_assert_int_eq(setenv("LOCPATH", HSBM_BUILD "/locale", 1), 0);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "de_DE"));
    ck_assert_str_eq(localeconv()->decimal_point, ",");
}

/* Writes the data set in `format`, reads that back, clusters it and writes the labels. Both texts
 * are added to `log`. */
static void make_round_trip(hsbm_context *context, const hsbm_dataset *dataset, hsbm_format format,
                            hsbm_output *log)
{
    hsbm_io_options *options = NULL;
    hsbm_output *file = NULL;
    hsbm_dataset *again = NULL;
    hsbm_partition *found = NULL;
    assert_ok(context, hsbm_io_options_new(context, &options));
    assert_ok(context, hsbm_io_options_set_format(context, options, format));
    assert_ok(context, hsbm_output_new(context, 0, &file));
    assert_ok(context, hsbm_dataset_write(context, dataset, options, file));
    assert_ok(context, hsbm_output_commit(context, file));
    const char *bytes = hsbm_output_bytes(file);
    assert_ok(context, hsbm_output_write(context, log, bytes, hsbm_output_byte_count(file)));
    assert_ok(context,
              hsbm_dataset_parse(context, bytes, hsbm_output_byte_count(file), options, &again));
    assert_ok(context,
              hsbm_cluster(context, hsbm_dataset_hypergraph(again), 2, NULL, NULL, &found));
    assert_ok(context, hsbm_labels_write(context, again, found, NULL,
                                         format == HSBM_FORMAT_HIF ? options : NULL, log));
    hsbm_partition_free(found);
    hsbm_dataset_free(again);
    hsbm_output_free(file);
    hsbm_io_options_free(options);
}

static hsbm_output *log_round_trips(void)
{
    hsbm_context *context = fixture_context(2);
    hsbm_dataset *dataset = NULL;
    hsbm_output *log = NULL;
    assert_ok(context, hsbm_dataset_parse(context, TABLE, sizeof TABLE - 1, NULL, &dataset));
    assert_ok(context, hsbm_output_new(context, 0, &log));
    for (hsbm_format format = HSBM_FORMAT_LIST; format <= HSBM_FORMAT_MATRIX_MARKET; format++) {
        make_round_trip(context, dataset, format, log);
    }
    assert_ok(context, hsbm_output_commit(context, log));
    hsbm_dataset_free(dataset);
    hsbm_context_free(context);
    return log;
}

START_TEST(a_decimal_comma_changes_no_file)
{
    hsbm_output *plain = log_round_trips();
    use_decimal_comma();
    hsbm_output *german = log_round_trips();
    ck_assert(strstr(hsbm_output_bytes(german), "0.125"));
    ck_assert(strcmp(hsbm_output_bytes(german), hsbm_output_bytes(plain)) == 0);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    hsbm_output_free(plain);
    hsbm_output_free(german);
}
END_TEST

START_TEST(a_decimal_comma_changes_no_message)
{
    use_decimal_comma();
    hsbm_context *context = fixture_context(1);
    hsbm_options *options = fixture_options(context, HSBM_RECIPE_AUTO, 1);
    assert_refused(context, hsbm_options_set_nu(context, options, 1.5), "nu is 1.5,");
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    hsbm_options_free(options);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {a_decimal_comma_changes_no_file, a_decimal_comma_changes_no_message,
                            NULL};
    return fixture_suite("locale", tests);
}
