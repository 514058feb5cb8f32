#include "io/answer.h"
#include "io/hif.h"
#include "io/text/write_cells.h"

enum {
    RUN_ROWS = 128
};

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

/* The answer's own level repeats its column, names and all. */
static void put_levels(const hsbmi_answer *answer, const hsbmi_cell_style *style, int32_t vertex,
                       hsbm_output *output)
{
    const hsbm_partition *partition = answer->partition;
    for (int32_t level = 0; level < hsbm_partition_level_count(partition); level++) {
        int32_t label = hsbmi_level_of(partition, level)->labels[vertex];
        hsbmi_put_byte(output, style->separator);
        if (level == partition->level && label != HSBM_UNASSIGNED) {
            hsbmi_put_cell(output, style, answer->blocks, label);
        } else {
            hsbmi_put_integer(output, label);
        }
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
    for (int32_t level = 0; answer->levels && level < hsbm_partition_level_count(answer->partition);
         level++) {
        hsbmi_put_byte(output, style->separator);
        hsbmi_put_text(output, "level_");
        hsbmi_put_integer(output, level);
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

static void put_row(const hsbm_names *vertices, const hsbmi_answer *answer,
                    const hsbmi_cell_style *style, int32_t vertex, hsbm_output *output)
{
    const hsbm_partition *partition = answer->partition;
    int32_t label = partition->labels[vertex];
    hsbmi_put_cell(output, style, vertices, vertex);
    hsbmi_put_byte(output, style->separator);
    if (label != HSBM_UNASSIGNED) {
        hsbmi_put_cell(output, style, answer->blocks, label);
    }
    hsbmi_put_byte(output, style->separator);
    if (label != HSBM_UNASSIGNED && partition->probabilities) {
        hsbmi_put_probability(output, hsbmi_confidence_of(partition, vertex));
    }
    if (answer->levels) {
        put_levels(answer, style, vertex, output);
    }
    if (answer->probabilities) {
        hsbmi_put_byte(output, style->separator);
        hsbmi_put_probabilities(output, answer, vertex, style->separator);
    }
    hsbmi_put_byte(output, '\n');
}

/* The main path: a run of rows that are all numbers and labelled, a column at a time, so that the
 * processor works on many rows' digits at once. Gives where it stopped. */
static int32_t put_number_rows(const hsbm_names *vertices, const hsbm_partition *partition,
                               char separator, int32_t first, hsbm_output *output)
{
    int32_t count =
        partition->vertex_count - first < RUN_ROWS ? partition->vertex_count - first : RUN_ROWS;
    const int32_t *labels = partition->labels + first;
    uint64_t ids[RUN_ROWS];
    char confidences[RUN_ROWS][8];
    for (int32_t i = 0; i < count; i++) {
        uint64_t id = (uint64_t)hsbmi_name_value(vertices, first + i);
        count = id < HSBMI_SHORT_LIMIT && labels[i] != HSBM_UNASSIGNED ? count : i;
        ids[i] = hsbmi_spread_digits((uint32_t)id);
    }
    for (int32_t i = 0; i < count; i++) {
        hsbmi_print_probability(confidences[i], hsbmi_confidence_of(partition, first + i));
    }
    char *at = hsbmi_room(output, (int64_t)count * 2 * HSBMI_NUMBER_SIZE);
    for (int32_t i = 0; i < count; i++) {
        at = hsbmi_print_digits(at, ids[i]);
        *at++ = separator;
        at = partition->k <= 10 ? hsbmi_store_word(at, '0' + (uint64_t)labels[i], 1)
                                : hsbmi_print_integer(at, labels[i]);
        *at++ = separator;
        at = (char *)memcpy(at, confidences[i], 8) + 8;
        *at++ = '\n';
    }
    output->at = at;
    return first + count;
}

static hsbm_status write_table(const hsbm_names *vertices, const hsbmi_answer *answer,
                               const hsbm_io_options *options, hsbm_output *output)
{
    const hsbm_partition *partition = answer->partition;
    const hsbm_names *blocks = answer->blocks;
    hsbmi_cell_style style = hsbmi_choose_cell_style(options, output, '\t', true);
    hsbmi_output_end(output, put_header(answer, &style, output));
    bool numbers = hsbmi_names_are_integers(vertices) && hsbmi_names_count_from(blocks, 0) &&
                   partition->probabilities && !answer->probabilities && !answer->levels;
    for (int32_t vertex = 0; hsbmi_keep_writing(output, vertex, partition->vertex_count);) {
        int32_t next = numbers
                           ? put_number_rows(vertices, partition, style.separator, vertex, output)
                           : vertex;
        if (next == vertex) {
            put_row(vertices, answer, &style, next++, output);
        }
        vertex = next;
    }
    return output->status;
}

hsbm_status hsbm_labels_write(hsbm_context *context, const hsbm_dataset *dataset,
                              const hsbm_partition *partition, const hsbm_names *blocks,
                              const hsbm_io_options *options, hsbm_output *output)
{
    hsbm_status status = hsbmi_begin_answer(context, dataset, partition, blocks, output);
    if (status != HSBM_OK) {
        return status;
    }
    options = hsbmi_io_options_or_defaults(options);
    if (options->probabilities && !partition->probabilities) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "the partition has no probabilities");
    }
    hsbm_format format = hsbmi_choose_format(options, output->destination.path);
    hsbmi_answer answer = {partition, blocks, NULL, options->levels};
    const hsbm_names numbers = {.count = partition->k};
    answer.blocks = blocks ? blocks : &numbers;
    if (options->probabilities) {
        answer.probabilities = hsbmi_alloc(context, partition->k, sizeof *answer.probabilities);
        status = answer.probabilities ? HSBM_OK : hsbmi_fail_memory(context);
    }
    if (status == HSBM_OK) {
        status = format == HSBM_FORMAT_HIF
                     ? hsbmi_write_hif(dataset, &answer, output)
                     : write_table(dataset->vertices, &answer, options, output);
    }
    hsbmi_free(answer.probabilities);
    return hsbmi_output_end(output, status);
}
