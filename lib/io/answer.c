#include "io/answer.h"

hsbm_status hsbmi_begin_answer(hsbm_context *context, const hsbm_dataset *dataset,
                               const hsbm_partition *partition, const hsbm_names *blocks,
                               hsbm_output *output)
{
    if (!context || !dataset || !partition || !output) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "context, dataset, partition and output must not be NULL");
    }
    if (partition->vertex_count != dataset->vertices->count) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the partition has %d vertices, but the data set has %d",
                          partition->vertex_count, dataset->vertices->count);
    }
    if (blocks && blocks->count != partition->k) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "there are %d names for %d blocks",
                          blocks->count, partition->k);
    }
    return hsbmi_output_begin(context, output);
}
