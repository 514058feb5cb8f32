#include "fault/probe.h"

typedef hsbm_status (*writer)(const hsbm_dataset *, const hsbm_partition *, const hsbm_names *,
                              hsbm_output *);

static hsbm_status write_blocks(const hsbm_dataset *dataset, const hsbm_partition *partition,
                                const hsbm_names *names, hsbm_output *output)
{
    return hsbm_blocks_write(CONTEXT, dataset, partition, names, NULL, NEED(output));
}

static hsbm_status write_hyperedges(const hsbm_dataset *dataset, const hsbm_partition *partition,
                                    const hsbm_names *names, hsbm_output *output)
{
    return hsbm_hyperedges_write(CONTEXT, dataset, partition, names, NULL, NEED(output));
}

static hsbm_status write_memberships(const hsbm_dataset *dataset, const hsbm_partition *partition,
                                     const hsbm_names *names, hsbm_output *output)
{
    return hsbm_memberships_write(CONTEXT, dataset, partition, names, NULL, NEED(output));
}

static hsbm_status write_summary(const hsbm_dataset *dataset, const hsbm_partition *partition,
                                 const hsbm_names *names, hsbm_output *output)
{
    return hsbm_summary_write(CONTEXT, dataset, partition, names, NEED(output));
}

static hsbm_status write_plot(const hsbm_dataset *dataset, const hsbm_partition *partition,
                              const hsbm_names *names, hsbm_output *output)
{
    return hsbm_plot_write(CONTEXT, dataset, partition, names, NULL, NEED(output));
}

/* A failed write spoils an output, so each try has its own. */
static hsbm_status try_writer(writer write, const hsbm_dataset *dataset,
                              const hsbm_partition *partition, const hsbm_names *names)
{
    hsbm_output *output = NULL;
    hsbm_status status = hsbm_output_new(context, 0, &output);
    status = status == HSBM_OK ? write(dataset, partition, names, output) : status;
    hsbm_output_free(output);
    return status;
}

START_TEST(each_writer_of_answers_survives_every_fault)
{
    probe_open();
    const char text[] = "a,b,c\na,b\nc,d\nd,e\n";
    const int32_t labels[] = {0, 0, -1, 1, 1};
    hsbm_dataset *dataset = NULL;
    hsbm_partition *partition = NULL;
    hsbm_partition *foreign = NULL;
    assert_ok(context, hsbm_dataset_parse(context, text, sizeof text - 1, NULL, &dataset));
    assert_ok(context, hsbm_partition_new(context, 2, labels, 5, &partition));
    assert_ok(context, hsbm_partition_new(context, 2, labels, 4, &foreign));
    const writer writers[] = {write_blocks, write_hyperedges, write_memberships, write_summary,
                              write_plot};
    for (int i = 0; i < COUNT_OF(writers); i++) {
        PROBE(try_writer(writers[i], NEED(dataset), MATCH(partition, foreign),
                         WRONG(NULL, hsbm_dataset_vertices(dataset))));
    }
    hsbm_partition_free(foreign);
    hsbm_partition_free(partition);
    hsbm_dataset_free(dataset);
    probe_close();
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("describe_io",
                         (const TTest *[]){each_writer_of_answers_survives_every_fault, NULL});
}
