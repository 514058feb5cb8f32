#include "fault/probe.h"

PROBE_FREES(model)
PROBE_FREES(names)

static const char PATH[] = "tests/keep/version1.hsbm";

/* A probe watches two handles, so the third is freed here. */
static hsbm_names *third;

static hsbm_status free_third(hsbm_status status)
{
    ck_assert((status == HSBM_OK) == (third != NULL));
    hsbm_names_free(third);
    third = NULL;
    return status;
}

/* A failed write spoils an output, so each try has its own. */
static hsbm_status try_writing(const hsbm_model *model, const hsbm_names *vertices,
                               const hsbm_names *blocks)
{
    hsbm_output *output = NULL;
    hsbm_status status = hsbm_output_new(context, 0, &output);
    if (status == HSBM_OK) {
        status = hsbm_model_write(CONTEXT, NEED(model), WRONG(vertices, blocks),
                                  WRONG(blocks, vertices), NEED(output));
    }
    hsbm_output_free(output);
    return status;
}

START_TEST(model_files_survive_every_fault)
{
    probe_open();
    hsbm_model *model = NULL;
    hsbm_names *vertices = NULL;
    hsbm_names *blocks = NULL;
    hsbm_output *output = NULL;
    assert_ok(context, hsbm_model_read(context, PATH, &model, &vertices, &blocks));
    hsbm_names_free(blocks);
    assert_ok(context, hsbm_names_new(context, (const char *[]){"c", "a", "b"}, 3, &blocks));
    assert_ok(context, hsbm_output_new(context, 1, &output));
    assert_ok(context, hsbm_model_write(context, model, NULL, blocks, output));
    assert_ok(context, hsbm_output_commit(context, output));
    PROBE(try_writing(model, vertices, blocks));
    PROBE(free_third(hsbm_model_read(CONTEXT, NEED(PATH), NEW(model), NEW(names), NEED(&third))));
    PROBE(free_third(
        hsbm_model_parse(CONTEXT, ARRAY(hsbm_output_bytes(output), hsbm_output_byte_count(output)),
                         NEW(model), NEED(&third), NEW(names))));
    hsbm_output_free(output);
    hsbm_names_free(blocks);
    hsbm_names_free(vertices);
    hsbm_model_free(model);
    probe_close();
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("model files under faults",
                         (const TTest *[]){model_files_survive_every_fault, NULL});
}
