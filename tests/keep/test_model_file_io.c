#include <stdio.h>
#include <stdlib.h>

#include "keep/rig.h"
#include "support/folder.h"
#include "support/seal.h"

enum {
    VERTICES = 2 * RIG_RINGS
};

static void assert_same_names(const hsbm_names *got, const hsbm_names *want)
{
    ck_assert_int_eq(hsbm_names_count(got), hsbm_names_count(want));
    for (int32_t i = 0; i < hsbm_names_count(want); i++) {
        char texts[2][32];
        hsbm_names_text(got, i, texts[0], sizeof texts[0]);
        hsbm_names_text(want, i, texts[1], sizeof texts[1]);
        ck_assert_str_eq(texts[0], texts[1]);
    }
}

/* A data set whose vertices are `format` of 5, 5 + step, and so on. */
static hsbm_dataset *with_names(hsbm_context *context, const char *format, int step)
{
    char text[512];
    int size = 0;
    for (int v = 0; v < VERTICES; v++) {
        size += snprintf(text + size, sizeof text - size, format, 5 + v * step);
    }
    hsbm_dataset *dataset = NULL;
    assert_ok(context, hsbm_dataset_parse(context, text, size - 1, NULL, &dataset));
    return dataset;
}

START_TEST(names_of_every_kind_come_back_plain_or_gzipped)
{
    folder_enter();
    rig fit = rig_make(HSBMI_MODEL_URN, 2, 2);
    hsbm_context *context = fit.context;
    hsbm_names *blocks = NULL;
    assert_ok(context, hsbm_names_new(context, (const char *[]){"z\r\n", "É"}, 2, &blocks));
    for (int way = 0; way < 6; way++) {
        const char *path = way < 3 ? "m" : "m.gz";
        hsbm_dataset *dataset =
            with_names(context, way % 3 == 2 ? "v%d," : "%d,", way % 3 ? -999 : 1);
        hsbm_output *output = NULL;
        assert_ok(context, hsbm_output_open(context, path, &output));
        assert_ok(context, hsbm_model_write(context, fit.model, hsbm_dataset_vertices(dataset),
                                            blocks, output));
        assert_ok(context, hsbm_output_commit(context, output));
        hsbm_model *model = NULL;
        hsbm_names *names[2] = {NULL};
        assert_ok(context, hsbm_model_read(context, path, &model, &names[0], &names[1]));
        assert_same_names(names[0], hsbm_dataset_vertices(dataset));
        assert_same_names(names[1], blocks);
        char *want = bytes_of(context, fit.model);
        char *got = bytes_of(context, model);
        assert_same_bytes(got, want, hsbm_model_byte_count(fit.model));
        free(got);
        free(want);
        hsbm_names_free(names[0]);
        hsbm_names_free(names[1]);
        hsbm_model_free(model);
        hsbm_output_free(output);
        hsbm_dataset_free(dataset);
    }
    hsbm_names_free(blocks);
    rig_free(&fit);
    folder_leave();
}
END_TEST

START_TEST(version_1_has_its_names_and_forged_ones_are_refused)
{
    hsbm_context *context = fixture_context(1);
    hsbm_model *model = NULL;
    hsbm_names *names[2] = {NULL};
    hsbm_output *output = NULL;
    assert_ok(context,
              hsbm_model_read(context, "tests/keep/version1.hsbm", &model, &names[0], &names[1]));
    char text[4];
    hsbm_names_text(names[0], 14, text, sizeof text);
    ck_assert_str_eq(text, "o");
    assert_ok(context, hsbm_output_new(context, 0, &output));
    assert_ok(context, hsbm_model_write(context, model, names[0], names[1], output));
    assert_ok(context, hsbm_output_commit(context, output));
    int64_t size = hsbm_output_byte_count(output);
    char *bytes = memcpy(fixture_array(size, 1), hsbm_output_bytes(output), size);
    /* The blocks' names, the last before the checksum, are "012" and a byte of padding. */
    for (int i = 0; i < 2; i++) {
        bytes[size - SEAL_CHECKSUM - 2] = i ? '0' : '\xFF';
        seal_model(bytes, size);
        ck_assert_int_eq(hsbm_model_parse(context, bytes, size, &model, &names[0], &names[1]),
                         HSBM_ERROR_FORMAT);
        ck_assert(strstr(hsbm_context_message(context), i ? "given twice" : "not UTF-8"));
    }
    free(bytes);
    hsbm_output_free(output);
    hsbm_names_free(names[0]);
    hsbm_names_free(names[1]);
    hsbm_model_free(model);
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {names_of_every_kind_come_back_plain_or_gzipped,
                            version_1_has_its_names_and_forged_ones_are_refused, NULL};
    return fixture_suite("a model's file", tests);
}
