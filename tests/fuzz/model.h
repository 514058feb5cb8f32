/* The reader of saved models. Whatever it takes must assign, renumber and be written again. */
#ifndef TESTS_FUZZ_MODEL_H
#define TESTS_FUZZ_MODEL_H

#include <string.h>

#include <hsbm/hsbm.h>

#include "fuzz/assign.h"
#include "support/seal.h"

static void use_model(hsbm_context *context, const hsbm_model *model, const hsbm_names *vertices,
                      const hsbm_names *blocks)
{
    const hsbm_partition *fit = hsbm_model_partition(model);
    hsbm_partition *coarsest = NULL;
    hsbm_partition *renumbered = NULL;
    hsbm_output *output = NULL;
    hsbm_model *again = NULL;
    char name[8];
    hsbm_names_text(vertices, hsbm_names_count(vertices) - 1, name, sizeof name);
    int failed = hsbm_partition_at_level(context, fit, 0, &coarsest) ||
                 hsbm_partition_renumber(context, coarsest, fit, &renumbered) ||
                 hsbm_output_new(context, 0, &output) ||
                 hsbm_model_write(context, model, vertices, blocks, output) ||
                 hsbm_output_commit(context, output) ||
                 hsbm_model_from_bytes(context, hsbm_output_bytes(output),
                                       hsbm_output_byte_count(output), &again);
    require(!failed, hsbm_context_message(context));
    assign_from(context, again);
    hsbm_model_free(again);
    hsbm_output_free(output);
    hsbm_partition_free(renumbered);
    hsbm_partition_free(coarsest);
}

static void parse_model(hsbm_context *context, const char *bytes, int64_t size)
{
    hsbm_model *model = NULL;
    hsbm_names *vertices = NULL;
    hsbm_names *blocks = NULL;
    hsbm_status status = hsbm_model_parse(context, bytes, size, &model, &vertices, &blocks);
    require(status == HSBM_OK || status == HSBM_ERROR_FORMAT, hsbm_context_message(context));
    if (status == HSBM_OK) {
        use_model(context, model, vertices, blocks);
    }
    hsbm_names_free(blocks);
    hsbm_names_free(vertices);
    hsbm_model_free(model);
}

/* As it is, and then sealed, or the checksum would keep every change from the parser. */
static void read_model(hsbm_context *context, const uint8_t *data, size_t size)
{
    parse_model(context, (const char *)data, (int64_t)size);
    size -= size % 4;
    char *sealed = size >= SEAL_HEAD + SEAL_CHECKSUM ? malloc(size) : NULL;
    if (sealed) {
        seal_model(memcpy(sealed, data, size), (int64_t)size);
        parse_model(context, sealed, (int64_t)size);
    }
    free(sealed);
}

#endif
