/* A model with the names of its vertices and blocks. */
#include "io/model_names.h"
#include "io/text/output.h"
#include "io/text/source.h"
#include "keep/format.h"

static int64_t encode(const hsbm_model *model, const hsbm_names *vertices, const hsbm_names *blocks,
                      char *bytes)
{
    const hsbm_names from_one = {.count = model->partition->vertex_count, .first = 1};
    const hsbm_names from_zero = {.count = model->partition->k};
    hsbmi_pen pen = {bytes, 0};
    hsbmi_frame_open(&pen);
    hsbmi_encode_fit(&pen, model);
    hsbmi_encode_names(&pen, vertices ? vertices : &from_one);
    hsbmi_encode_names(&pen, blocks ? blocks : &from_zero);
    hsbmi_frame_close(&pen);
    return pen.size;
}

static hsbm_status check_count(hsbm_context *context, const hsbm_names *names, int32_t count,
                               const char *things)
{
    return names && names->count != count
               ? hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "there are %d names for %d %s",
                            names->count, count, things)
               : HSBM_OK;
}

hsbm_status hsbm_model_write(hsbm_context *context, const hsbm_model *model,
                             const hsbm_names *vertices, const hsbm_names *blocks,
                             hsbm_output *output)
{
    if (!context || !model || !output) {
        return hsbmi_fail_null(context, "context, model and output");
    }
    hsbm_status status = check_count(context, vertices, model->partition->vertex_count, "vertices");
    status =
        status == HSBM_OK ? check_count(context, blocks, model->partition->k, "blocks") : status;
    status = status == HSBM_OK ? hsbmi_output_begin(context, output) : status;
    if (status != HSBM_OK) {
        return status;
    }
    char *bytes = hsbmi_alloc(context, encode(model, vertices, blocks, NULL), 1);
    if (bytes) {
        hsbmi_put_bytes(output, bytes, encode(model, vertices, blocks, bytes));
    }
    status = bytes ? HSBM_OK : hsbmi_fail_memory(context);
    hsbmi_free(bytes);
    return hsbmi_output_end(output, status);
}

typedef struct {
    hsbm_model *model;
    hsbm_names *vertices, *blocks;
} named_model;

/* Free its parts also after a failure. */
static hsbm_status decode(const hsbmi_source *source, named_model *made)
{
    hsbm_context *context = source->context;
    hsbmi_shown_path name = hsbmi_show_path(source->name);
    hsbmi_scanner scanner =
        hsbmi_frame_enter(context, name.text, source->begin, source->end - source->begin);
    if (hsbmi_decode_fit(&scanner, &made->model) != HSBM_OK) {
        return scanner.status;
    }
    const hsbm_partition *fit = made->model->partition;
    if (hsbmi_scan_step(&scanner,
                        hsbmi_names_range(context, 1, fit->vertex_count, &made->vertices)) &&
        hsbmi_scan_step(&scanner, hsbmi_names_range(context, 0, fit->k, &made->blocks)) &&
        scanner.at < scanner.end) {
        hsbmi_decode_names(&scanner, made->vertices);
        hsbmi_decode_names(&scanner, made->blocks);
        hsbmi_scan_require(&scanner, scanner.at == scanner.end, "something follows the names");
    }
    return scanner.status;
}

static hsbm_status load(hsbm_context *context, hsbmi_origin origin, hsbm_model **model,
                        hsbm_names **vertices, hsbm_names **blocks)
{
    hsbmi_source source;
    named_model made = {0};
    origin.is_model = true;
    hsbm_status status = hsbmi_source_open(context, origin, NULL, NULL, &source);
    status = status == HSBM_OK ? decode(&source, &made) : status;
    hsbmi_source_close(&source);
    if (status != HSBM_OK) {
        hsbm_model_free(made.model);
        hsbm_names_free(made.vertices);
        hsbm_names_free(made.blocks);
        return status;
    }
    *model = made.model;
    *vertices = made.vertices;
    *blocks = made.blocks;
    return HSBM_OK;
}

hsbm_status hsbm_model_read(hsbm_context *context, const char *path, hsbm_model **model,
                            hsbm_names **vertices, hsbm_names **blocks)
{
    if (!context || !path || !model || !vertices || !blocks) {
        return hsbmi_fail_null(context, "context, path, model, vertices and blocks");
    }
    return load(context, (hsbmi_origin){.path = path}, model, vertices, blocks);
}

hsbm_status hsbm_model_parse(hsbm_context *context, const char *bytes, int64_t byte_count,
                             hsbm_model **model, hsbm_names **vertices, hsbm_names **blocks)
{
    if (!context || !model || !vertices || !blocks) {
        return hsbmi_fail_null(context, "context, model, vertices and blocks");
    }
    return load(context, (hsbmi_origin){.bytes = bytes, .byte_count = byte_count}, model, vertices,
                blocks);
}
