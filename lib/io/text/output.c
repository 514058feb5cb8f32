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

/* In a name, these would steer the terminal. The controls after 0x7F take two bytes, which may be
 * in two buffers, so they become the inverted question mark that has the same first byte. */
static void mask_controls(hsbm_output *output)
{
    for (char *at = output->buffer; at < output->at; output->last_shown = *at++) {
        uint8_t byte = (uint8_t)*at;
        bool ends_line = byte == '\n' || (byte == '\r' && at + 1 < output->at && at[1] == '\n');
        if ((byte < ' ' && byte != '\t' && !ends_line) || byte == 0x7F) {
            *at = '?';
        } else if (output->last_shown == '\xC2' && byte >= 0x80 && byte < 0xA0) {
            *at = '\xBF';
        }
    }
}

static hsbm_status drain(hsbm_output *output, bool last)
{
    int64_t count = output->at - output->buffer;
    if (!output->packed) {
        if (output->destination.is_terminal) {
            mask_controls(output);
        }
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

/* Writes the last bytes of those outputs that are files, or of the others. */
static hsbm_status finish_all(hsbm_context *context, hsbm_output *const *outputs, int64_t count,
                              bool files)
{
    hsbm_status status = HSBM_OK;
    for (int64_t i = 0; i < count; i++) {
        for (hsbm_output *part = outputs[i]; status == HSBM_OK && part; part = part->companion) {
            if ((part->destination.kind == HSBMI_TO_FILE) == files) {
                part->context = context;
                status = drain(part, true);
                status = status == HSBM_OK ? hsbmi_destination_close(context, &part->destination)
                                           : status;
            }
        }
    }
    return status;
}

static hsbm_status publish_all(hsbm_context *context, hsbm_output *const *outputs, int64_t count)
{
    hsbm_status status = HSBM_OK;
    for (int64_t i = 0; i < count; i++) {
        for (hsbm_output *part = outputs[i]; status == HSBM_OK && part; part = part->companion) {
            status = hsbmi_destination_publish(context, &part->destination,
                                               i + 1 < count || part->companion);
        }
    }
    for (int64_t i = count - 1; i >= 0; i--) {
        for (hsbm_output *part = outputs[i]; part; part = part->companion) {
            (status == HSBM_OK ? hsbmi_destination_settle
                               : hsbmi_destination_revoke)(&part->destination);
        }
    }
    return status;
}

hsbm_status hsbm_output_commit_all(hsbm_context *context, hsbm_output *const *outputs,
                                   int64_t output_count)
{
    if (!context || output_count < 0 || (!outputs && output_count > 0)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "outputs is NULL, or its length is negative");
    }
    hsbm_status status = HSBM_OK;
    for (int64_t i = 0; status == HSBM_OK && i < output_count; i++) {
        status = hsbmi_output_begin(context, outputs[i]);
        for (int64_t earlier = 0; status == HSBM_OK && earlier < i; earlier++) {
            if (outputs[earlier] == outputs[i]) {
                status = hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "an output is listed twice");
            }
        }
    }
    if (status != HSBM_OK) {
        return status;
    }
    /* What a stream has taken can't be taken back, so the files go first. */
    status = finish_all(context, outputs, output_count, true);
    status = status == HSBM_OK ? finish_all(context, outputs, output_count, false) : status;
    status = status == HSBM_OK ? publish_all(context, outputs, output_count) : status;
    for (int64_t i = 0; i < output_count; i++) {
        outputs[i]->committed = hsbmi_output_end(outputs[i], status) == HSBM_OK;
    }
    return status;
}

hsbm_status hsbm_output_commit(hsbm_context *context, hsbm_output *output)
{
    return hsbm_output_commit_all(context, &output, 1);
}

const char *hsbm_output_names_path(const hsbm_output *output)
{
    return output && output->companion ? output->companion->destination.path : "";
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
