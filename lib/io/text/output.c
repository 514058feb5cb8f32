#include "io/text/output.h"

#include "io/text/options.h"

enum {
    GZIP_MEMORY_LEVEL = 8
};

static hsbm_status start_gzip(hsbm_context *context, hsbm_output *output)
{
    char *packed = hsbmi_alloc(context, HSBMI_OUTPUT_BUFFER, 1);
    output->gzip = hsbmi_gzip_stream(&output->allocator);
    if (!packed || deflateInit2(&output->gzip, Z_BEST_SPEED, Z_DEFLATED, HSBMI_GZIP_WINDOW,
                                GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        hsbmi_free(packed);
        return hsbmi_fail_memory(context);
    }
    output->packed = packed;
    return HSBM_OK;
}

static hsbm_status make_output(hsbm_context *context, const char *path, bool gzip,
                               hsbm_output **output)
{
    hsbm_output *made = hsbmi_alloc_zeroed(context, 1, sizeof *made);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    made->allocator = context->allocator;
    made->at = made->buffer = hsbmi_alloc(context, HSBMI_OUTPUT_BUFFER, 1);
    hsbm_status status = made->buffer ? HSBM_OK : hsbmi_fail_memory(context);
    if (status == HSBM_OK && gzip) {
        status = start_gzip(context, made);
    }
    if (status == HSBM_OK && path) {
        status = hsbmi_destination_open(context, &made->destination, path);
    }
    if (status != HSBM_OK) {
        hsbm_output_free(made);
        return status;
    }
    *output = made;
    return HSBM_OK;
}

hsbm_status hsbm_output_open(hsbm_context *context, const char *path, hsbm_output **output)
{
    if (!context || !path || !output) {
        return hsbmi_fail_null(context, "context, path and output");
    }
    return make_output(context, path, hsbmi_is_gzip_path(path), output);
}

hsbm_status hsbm_output_new(hsbm_context *context, int32_t gzip, hsbm_output **output)
{
    if (!context || !output) {
        return hsbmi_fail_null(context, "context and output");
    }
    if (gzip != 0 && gzip != 1) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "gzip is %d, but must be 0 or 1", gzip);
    }
    return make_output(context, NULL, gzip, output);
}

void hsbm_output_free(hsbm_output *output)
{
    while (output) {
        hsbm_output *companion = output->companion;
        if (output->packed) {
            deflateEnd(&output->gzip);
        }
        hsbmi_destination_free(&output->destination);
        hsbmi_free(output->packed);
        hsbmi_free(output->buffer);
        hsbmi_free(output);
        output = companion;
    }
}

hsbm_status hsbmi_output_begin(hsbm_context *context, hsbm_output *output)
{
    if (!context || !output) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "the output must not be NULL");
    }
    if (output->committed || output->status != HSBM_OK) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "the output %s",
                          output->committed ? "is committed already" : "has failed");
    }
    output->context = context;
    return HSBM_OK;
}

hsbm_status hsbmi_output_end(hsbm_output *output, hsbm_status status)
{
    output->status = output->status == HSBM_OK ? status : output->status;
    return output->status;
}

static hsbm_status drain(hsbm_output *output, bool last)
{
    int64_t count = output->at - output->buffer;
    if (!output->packed) {
        return hsbmi_destination_write(output->context, &output->destination, output->buffer,
                                       count);
    }
    z_stream *stream = &output->gzip;
    stream->next_in = (const Bytef *)output->buffer;
    stream->avail_in = (uInt)count;
    hsbm_status status = HSBM_OK;
    do {
        stream->next_out = (Bytef *)output->packed;
        stream->avail_out = HSBMI_OUTPUT_BUFFER;
        (void)deflate(stream, last ? Z_FINISH : Z_NO_FLUSH);
        status = hsbmi_destination_write(output->context, &output->destination, output->packed,
                                         HSBMI_OUTPUT_BUFFER - stream->avail_out);
    } while (status == HSBM_OK && stream->avail_out == 0);
    return status;
}

void hsbmi_output_flush(hsbm_output *output)
{
    if (output->status == HSBM_OK) {
        output->status = hsbmi_progress(output->context, "writing", output->fraction);
    }
    if (output->status == HSBM_OK) {
        output->status = drain(output, false);
    }
    output->at = output->buffer;
}

void hsbmi_put_bytes(hsbm_output *output, const char *bytes, int64_t count)
{
    while (count > 0 && output->status == HSBM_OK) {
        int64_t part = count < HSBMI_OUTPUT_BUFFER ? count : HSBMI_OUTPUT_BUFFER;
        output->at = (char *)memcpy(hsbmi_room(output, part), bytes, (size_t)part) + part;
        bytes += part;
        count -= part;
    }
}

hsbm_status hsbm_output_write(hsbm_context *context, hsbm_output *output, const char *bytes,
                              int64_t byte_count)
{
    if (byte_count < 0 || (!bytes && byte_count > 0)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "bytes is NULL, or its length is negative");
    }
    hsbm_status status = hsbmi_output_begin(context, output);
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_put_bytes(output, bytes, byte_count);
    return output->status;
}

hsbm_status hsbm_output_commit(hsbm_context *context, hsbm_output *output)
{
    hsbm_status status = hsbmi_output_begin(context, output);
    if (status != HSBM_OK) {
        return status;
    }
    for (hsbm_output *part = output; status == HSBM_OK && part; part = part->companion) {
        part->context = context;
        status = drain(part, true);
        status = status == HSBM_OK ? hsbmi_destination_close(context, &part->destination) : status;
    }
    for (hsbm_output *part = output; status == HSBM_OK && part; part = part->companion) {
        status = hsbmi_destination_publish(context, &part->destination);
    }
    output->committed = status == HSBM_OK;
    return hsbmi_output_end(output, status);
}

const char *hsbm_output_bytes(const hsbm_output *output)
{
    return hsbm_output_byte_count(output) > 0 ? output->destination.bytes : "";
}

int64_t hsbm_output_byte_count(const hsbm_output *output)
{
    return output && output->committed ? output->destination.size : 0;
}

const char *hsbm_output_notices(const hsbm_output *output)
{
    return output ? output->notices.text : "";
}
