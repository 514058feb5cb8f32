#include "io/cells.h"
#include "io/hif.h"

void hsbmi_put_probabilities(hsbm_output *output, const hsbmi_answer *answer, int32_t vertex,
                             char separator)
{
    int32_t k = answer->partition->k;
    hsbmi_output_end(output,
                     hsbm_partition_copy_probabilities(output->context, answer->partition, vertex,
                                                       1, answer->probabilities, k));
    for (int32_t block = 0; block < k && output->status == HSBM_OK; block++) {
        if (block > 0) {
            hsbmi_put_byte(output, separator);
        }
        hsbmi_put_probability(output, answer->probabilities[block]);
    }
}

static hsbm_status put_header(const hsbmi_answer *answer, const hsbmi_cell_style *style,
                              hsbm_output *output)
{
    static const char headings[][12] = {"vertex", "block", "confidence"};
    for (int column = 0; column < 3; column++) {
        hsbmi_put_bytes(output, &style->separator, column > 0);
        hsbmi_put_text(output, headings[column]);
    }
    if (answer->probabilities) {
        char *heading = hsbmi_alloc(output->context, HSBMI_LONGEST_NAME + 3, 1);
        if (!heading) {
            return hsbmi_fail_memory(output->context);
        }
        heading[0] = 'p';
        heading[1] = '_';
        for (int32_t block = 0; block < answer->partition->k; block++) {
            int64_t length =
                hsbm_names_text(answer->blocks, block, heading + 2, HSBMI_LONGEST_NAME + 1);
            hsbmi_put_byte(output, style->separator);
            hsbmi_put_text_cell(output, style, (hsbmi_text){heading, length + 2});
        }
        hsbmi_free(heading);
    }
    hsbmi_put_byte(output, '\n');
    return HSBM_OK;
}

static hsbm_status write_table(const hsbm_dataset *dataset, const hsbmi_answer *answer,
                               const hsbm_io_options *options, hsbm_output *output)
{
    const hsbm_partition *partition = answer->partition;
    hsbmi_cell_style style = hsbmi_choose_cell_style(options, output, '\t', true);
    hsbm_status status = hsbmi_output_end(output, put_header(answer, &style, output));
    for (int32_t vertex = 0; hsbmi_keep_writing(output, vertex, partition->vertex_count);
         vertex++) {
        int32_t label = partition->labels[vertex];
        hsbmi_put_cell(output, &style, dataset->vertices, vertex);
        hsbmi_put_byte(output, style.separator);
        if (label != HSBM_UNASSIGNED) {
            hsbmi_put_cell(output, &style, answer->blocks, label);
        }
        hsbmi_put_byte(output, style.separator);
        if (label != HSBM_UNASSIGNED && partition->probabilities) {
            hsbmi_put_probability(output, hsbmi_confidence(partition, vertex));
        }
        if (answer->probabilities) {
            hsbmi_put_byte(output, style.separator);
            hsbmi_put_probabilities(output, answer, vertex, style.separator);
        }
        hsbmi_put_byte(output, '\n');
    }
    return status;
}

static hsbm_status check_answer(hsbm_context *context, const hsbm_dataset *dataset,
                                const hsbmi_answer *answer, const hsbm_io_options *options,
                                hsbm_format format)
{
    const hsbm_partition *partition = answer->partition;
    if (partition->vertex_count != dataset->vertices->count) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the partition has %d vertices, but the data set has %d",
                          partition->vertex_count, dataset->vertices->count);
    }
    if (answer->blocks && answer->blocks->count != partition->k) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "there are %d names for %d blocks",
                          answer->blocks->count, partition->k);
    }
    if (options->probabilities && !partition->probabilities) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "the partition has no probabilities");
    }
    if (format == HSBM_FORMAT_HMETIS || format == HSBM_FORMAT_MATRIX_MARKET) {
        return hsbmi_fail(
            context, HSBM_ERROR_ARGUMENT,
            "labels are written as a table or as HIF, not as hMETIS or Matrix Market");
    }
    return HSBM_OK;
}

hsbm_status hsbm_labels_write(hsbm_context *context, const hsbm_dataset *dataset,
                              const hsbm_partition *partition, const hsbm_names *blocks,
                              const hsbm_io_options *options, hsbm_output *output)
{
    if (!context || !dataset || !partition || !output) {
        return hsbmi_fail_null(context, "context, dataset, partition and output");
    }
    options = hsbmi_io_options_or_defaults(options);
    hsbm_format format = hsbmi_choose_format(options, output->destination.path);
    hsbmi_answer answer = {partition, blocks, NULL};
    hsbm_status status = check_answer(context, dataset, &answer, options, format);
    status = status == HSBM_OK ? hsbmi_output_begin(context, output) : status;
    if (status != HSBM_OK) {
        return status;
    }
    const hsbm_names numbers = {.count = partition->k};
    answer.blocks = blocks ? blocks : &numbers;
    if (options->probabilities) {
        answer.probabilities = hsbmi_alloc(context, partition->k, sizeof *answer.probabilities);
        status = answer.probabilities ? HSBM_OK : hsbmi_fail_memory(context);
    }
    if (status == HSBM_OK) {
        status = format == HSBM_FORMAT_HIF ? hsbmi_write_hif(dataset, &answer, output)
                                           : write_table(dataset, &answer, options, output);
    }
    hsbmi_free(answer.probabilities);
    return hsbmi_output_end(output, status);
}
