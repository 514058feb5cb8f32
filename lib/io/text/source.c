#include "io/text/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/parallel.h"
#include "io/text/gzip.h"
#include "keep/format.h"

enum {
    PADDING = 64,
    HEAD_BYTES = 1 << 16,
    STEP_BYTES = 1 << 20,
    READ_GRAIN = 4 << 20,
    READ_ROUND = 32 << 20
};

static const char STAGE[] = "loading";

typedef struct {
    char *bytes;
    int64_t size, capacity;
    int64_t checked, row_start; /* no line ends between the two */
} buffer;

static hsbm_status make_room(const hsbmi_source *source, buffer *text, int64_t more)
{
    char *grown = hsbmi_grow(source->context, text->bytes, &text->capacity, text->size + more, 1);
    if (!grown) {
        return hsbmi_fail_memory(source->context);
    }
    text->bytes = grown;
    return HSBM_OK;
}

static bool starts_with(const buffer *text, const char *magic)
{
    return text->size >= (int64_t)strlen(magic) && memcmp(text->bytes, magic, strlen(magic)) == 0;
}

static bool is_gzip(const buffer *text)
{
    return starts_with(text, "\x1F\x8B");
}

static size_t head_size(const buffer *text)
{
    return text->size < HEAD_BYTES ? (size_t)text->size : HEAD_BYTES;
}

/* Also run while loading, so that an endless or huge stream of something else is refused early. */
static hsbm_status check_head(const hsbmi_source *source, const buffer *text)
{
    if (source->is_model) {
        return text->size < HSBMI_MAGIC_SIZE || starts_with(text, HSBMI_MODEL_MAGIC)
                   ? HSBM_OK
                   : hsbmi_fail_at(source, NULL, HSBMI_NO_MODEL);
    }
    if (starts_with(text, HSBMI_MODEL_MAGIC)) {
        return hsbmi_fail_at(source, NULL, "this is a saved model, not a hypergraph or labels");
    }
    if (starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF")) {
        return hsbmi_fail_at(source, NULL, "line 1: the text is UTF-16; save it as UTF-8");
    }
    if (starts_with(text, "PK\x03\x04")) {
        return hsbmi_fail_at(source, NULL,
                             "this is a zip archive or a workbook; unpack it or save it as CSV");
    }
    if (starts_with(text, "\3757zXZ") || starts_with(text, "\x28\xB5\x2F\xFD") ||
        (starts_with(text, "BZh") && text->size > 10 &&
         memcmp(text->bytes + 4, "1AY&SY", 6) == 0)) {
        return hsbmi_fail_at(source, NULL,
                             "this is compressed with xz, zstd or bzip2; unpack it, or use gzip");
    }
    const char *nul = memchr(text->bytes, '\0', head_size(text));
    if (nul) {
        hsbmi_source head = *source;
        head.begin = text->bytes;
        return hsbmi_fail_at(&head, nul, "a NUL byte: the file is binary or UTF-16, not UTF-8");
    }
    return HSBM_OK;
}

/* Run on each part that is loaded, so that a row past the limit is not loaded to its end. */
static hsbm_status check_row_length(const hsbmi_source *source, buffer *text)
{
    const char *part = text->bytes + text->checked;
    size_t size = (size_t)(text->size - text->checked);
    text->checked = text->size;
    if (memchr(part, '\n', size) || memchr(part, '\r', size)) {
        text->row_start = text->size;
    }
    if (text->size - text->row_start <= HSBMI_LONGEST_ROW || source->is_model ||
        hsbmi_choose_format(source->options, source->path) == HSBM_FORMAT_HIF) {
        return HSBM_OK;
    }
    hsbmi_source so_far = *source;
    so_far.begin = text->bytes;
    return hsbmi_fail_limit(&so_far, text->bytes + text->row_start,
                            "a row is over the limit of %d MiB", HSBMI_LONGEST_ROW >> 20);
}

static hsbm_status read_stream(const hsbmi_source *source, int file, buffer *text)
{
    for (;;) {
        hsbm_status status = make_room(source, text, HEAD_BYTES);
        if (status != HSBM_OK) {
            return status;
        }
        ssize_t got = read(file, text->bytes + text->size, HEAD_BYTES);
        if (got == 0) {
            return HSBM_OK;
        }
        if (got < 0 && errno != EINTR) {
            return hsbmi_fail_system(source->context, "read", source->name);
        }
        bool in_head = text->size < HEAD_BYTES;
        text->size += got > 0 ? got : 0;
        if (in_head && text->size >= HEAD_BYTES && !is_gzip(text)) {
            status = check_head(source, text);
        }
        status = status == HSBM_OK ? check_row_length(source, text) : status;
        status = status == HSBM_OK ? hsbmi_progress(source->context, STAGE, 0) : status;
        if (status != HSBM_OK) {
            return status;
        }
    }
}

typedef struct {
    int file;
    char *bytes;
    int64_t first;
    atomic_bool fell_short;
} read_job;

static void read_part(void *argument, hsbmi_task task)
{
    read_job *job = argument;
    int64_t at = job->first + task.begin;
    ssize_t wanted = (ssize_t)(task.end - task.begin);
    if (pread(job->file, job->bytes + at, (size_t)wanted, at) != wanted) {
        atomic_store(&job->fell_short, true);
    }
}

/* Reads what it can of a regular file in parallel. read_stream then takes whatever is left, which
 * also finds the cause of a short read. */
static hsbm_status read_regular(const hsbmi_source *source, int file, int64_t size, buffer *text)
{
    hsbm_status status = make_room(source, text, size + HEAD_BYTES);
    read_job job = {.file = file, .bytes = text->bytes};
    while (status == HSBM_OK && text->size < size) {
        int64_t count = size - text->size < READ_ROUND ? size - text->size : READ_ROUND;
        job.first = text->size;
        hsbmi_parallel(source->context, count, READ_GRAIN, read_part, &job);
        if (atomic_load(&job.fell_short)) {
            break;
        }
        text->size += count;
        status = is_gzip(text) ? HSBM_OK : check_head(source, text);
        status = status == HSBM_OK ? check_row_length(source, text) : status;
        if (status == HSBM_OK) {
            status = hsbmi_progress(source->context, STAGE, (double)text->size / (double)size);
        }
    }
    if (status == HSBM_OK && lseek(file, text->size, SEEK_SET) < 0) {
        return hsbmi_fail_system(source->context, "read", source->name);
    }
    return status;
}

static hsbm_status read_path(const hsbmi_source *source, const char *path, buffer *text)
{
    bool standard = strcmp(path, "-") == 0;
    int file = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (file < 0) {
        return hsbmi_fail_system(source->context, "open", path);
    }
    struct stat facts;
    hsbm_status status = HSBM_OK;
    if (fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && lseek(file, 0, SEEK_CUR) == 0) {
        status = read_regular(source, file, facts.st_size, text);
    }
    status = status == HSBM_OK ? read_stream(source, file, text) : status;
    if (!standard) {
        close(file);
    }
    return status;
}

static hsbm_status fail_inflating(const hsbmi_source *source, int code, const buffer *text)
{
    if (code == Z_MEM_ERROR) {
        return hsbmi_fail_memory(source->context);
    }
    hsbmi_source so_far = *source;
    so_far.begin = text->bytes;
    return hsbmi_fail_at(&so_far, source->is_model ? NULL : text->bytes + text->size,
                         "the gzip data is %s", code == Z_BUF_ERROR ? "truncated" : "damaged");
}

/* Shows the origin's preview a copy of the first whole lines, as a source of their own. */
static hsbm_status show_preview(const hsbmi_source *source, hsbmi_origin origin, const buffer *text)
{
    int64_t size = text->size;
    while (size > 0 && text->bytes[size - 1] != '\n' && text->bytes[size - 1] != '\r') {
        size--;
    }
    hsbmi_notices unused = {""};
    hsbmi_source start;
    hsbm_status status =
        hsbmi_source_open(source->context, (hsbmi_origin){.bytes = text->bytes, .byte_count = size},
                          source->options, &unused, &start);
    start.path = source->path;
    start.name = source->name;
    start.stored_size = source->stored_size;
    status = status == HSBM_OK ? origin.preview(&start) : status;
    hsbmi_source_close(&start);
    return status == HSBM_ERROR_FORMAT ? HSBM_OK : status;
}

static hsbm_status inflate_all(const hsbmi_source *source, hsbmi_origin origin, z_stream *stream,
                               const buffer *packed, buffer *text)
{
    const Bytef *end = (const Bytef *)packed->bytes + packed->size;
    stream->next_in = (const Bytef *)packed->bytes;
    hsbm_status status = make_room(source, text, 3 * packed->size);
    while (status == HSBM_OK && (status = make_room(source, text, STEP_BYTES)) == HSBM_OK) {
        int64_t left = end - stream->next_in;
        stream->avail_in = left < STEP_BYTES ? (uInt)left : STEP_BYTES;
        stream->next_out = (Bytef *)text->bytes + text->size;
        stream->avail_out = STEP_BYTES;
        int code = inflate(stream, Z_NO_FLUSH);
        bool in_head = text->size < HEAD_BYTES;
        text->size += STEP_BYTES - stream->avail_out;
        if (code == Z_STREAM_END) {
            /* Members may be joined end to end, and padded with zeros. */
            while (stream->next_in < end && *stream->next_in == 0) {
                stream->next_in++;
            }
            if (stream->next_in == end) {
                return HSBM_OK;
            }
            code = inflateReset(stream);
        }
        if (code != Z_OK) {
            return fail_inflating(source, code, text);
        }
        status = in_head ? check_head(source, text) : HSBM_OK;
        if (status == HSBM_OK && in_head && text->size >= HEAD_BYTES && origin.preview &&
            !is_gzip(text)) {
            status = show_preview(source, origin, text);
        }
        status = status == HSBM_OK ? check_row_length(source, text) : status;
        if (status == HSBM_OK) {
            status =
                hsbmi_progress(source->context, STAGE, 1 - (double)left / (double)packed->size);
        }
    }
    return status;
}

static hsbm_status decompress(const hsbmi_source *source, hsbmi_origin origin, buffer *text)
{
    z_stream stream = hsbmi_gzip_stream(&source->context->allocator);
    if (inflateInit2(&stream, HSBMI_GZIP_WINDOW) != Z_OK) {
        return hsbmi_fail_memory(source->context);
    }
    buffer packed = *text;
    *text = (buffer){0};
    hsbm_status status = inflate_all(source, origin, &stream, &packed, text);
    inflateEnd(&stream);
    hsbmi_free(packed.bytes);
    return status;
}

static hsbm_status copy_bytes(const hsbmi_source *source, const char *bytes, int64_t size,
                              buffer *text)
{
    hsbm_status status = make_room(source, text, size + 1 + PADDING);
    for (int64_t done = 0; status == HSBM_OK && done < size; done += READ_GRAIN) {
        int64_t count = size - done < READ_GRAIN ? size - done : READ_GRAIN;
        memcpy(text->bytes + done, bytes + done, (size_t)count);
        text->size = done + count;
        status = check_row_length(source, text);
        status = status == HSBM_OK
                     ? hsbmi_progress(source->context, STAGE, (double)text->size / (double)size)
                     : status;
    }
    return status;
}

static hsbm_status load(hsbmi_source *source, hsbmi_origin origin, buffer *text)
{
    hsbm_status status = origin.path ? read_path(source, origin.path, text)
                                     : copy_bytes(source, origin.bytes, origin.byte_count, text);
    source->stored_size = text->size;
    if (status == HSBM_OK && is_gzip(text)) {
        status = decompress(source, origin, text);
    }
    status = status == HSBM_OK ? check_head(source, text) : status;
    return status == HSBM_OK ? make_room(source, text, 1 + PADDING) : status;
}

/* The next CR or LF that is outside a quoted field, or `end`. */
static char *find_line_end(char *at, char *end)
{
    for (const char *row = at; at < end && *at != '\r' && *at != '\n'; at++) {
        /* A doubled quote closes a field and opens it again. */
        if (*at == '"' && (at == row || strchr(",;|:\t \"\xBF", at[-1]))) {
            char *close = memchr(at + 1, '"', (size_t)(end - at - 1));
            at = close ? close : at;
        }
    }
    return at;
}

/* The first line's end tells whether CR alone ends the lines. JSON has no lines to speak of. */
static void end_lines_with_newlines(buffer *text, bool is_json)
{
    char *end = text->bytes + text->size;
    char *next = is_json ? end : find_line_end(text->bytes, end);
    char *after = next;
    while (after < end && *after == '\r') {
        after++;
    }
    for (bool alone = after == end || *after != '\n'; alone && next < end;
         next = find_line_end(next + 1, end)) {
        *next = next + 1 < end && next[1] == '\n' && *next == '\r' ? ' ' : '\n';
    }
    if (text->size == 0 || end[-1] != '\n') {
        text->bytes[text->size++] = '\n';
    }
}

hsbm_status hsbmi_source_open(hsbm_context *context, hsbmi_origin origin,
                              const hsbm_io_options *options, hsbmi_notices *notices,
                              hsbmi_source *source)
{
    *source = (hsbmi_source){.context = context,
                             .options = hsbmi_io_options_or_defaults(options),
                             .path = "",
                             .name = "the input",
                             .notices = notices,
                             .is_model = origin.is_model};
    if (origin.path && strcmp(origin.path, "-") == 0) {
        source->name = "standard input";
    } else if (origin.path) {
        source->path = source->name = origin.path;
    } else if (origin.byte_count < 0 || origin.byte_count > PTRDIFF_MAX / 4 ||
               (!origin.bytes && origin.byte_count > 0)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "bytes is NULL, or its length is wrong");
    }
    buffer text = {0};
    hsbm_status status = load(source, origin, &text);
    source->block = text.bytes;
    if (status == HSBM_OK && !origin.is_model) {
        end_lines_with_newlines(&text, hsbmi_choose_format(source->options, source->path) ==
                                           HSBM_FORMAT_HIF);
    }
    if (status == HSBM_OK) {
        memset(text.bytes + text.size, 0, PADDING);
        source->begin = text.bytes + (starts_with(&text, "\xEF\xBB\xBF") ? 3 : 0);
        source->end = text.bytes + text.size;
    }
    return status;
}

void hsbmi_source_close(hsbmi_source *source)
{
    hsbmi_free(source->block);
    source->block = NULL;
    source->begin = source->end = NULL;
}

long long hsbmi_line_number(const hsbmi_source *source, const char *at)
{
    long long line = 1;
    for (const char *byte = source->begin; byte < at; byte++) {
        line += *byte == '\n';
    }
    return line;
}

hsbmi_excerpt hsbmi_show_line(const hsbmi_source *source, const char *at)
{
    return hsbmi_show(at, at < source->end ? (int64_t)strcspn(at, "\r\n") : 0);
}

void hsbmi_set_message_at(const hsbmi_source *source, const char *at, const char *format, ...)
{
    char cause[HSBMI_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (at) {
        hsbmi_set_message(source->context, "%s: line %lld: %s", hsbmi_show_path(source->name).text,
                          hsbmi_line_number(source, at), cause);
    } else {
        hsbmi_set_message(source->context, "%s: %s", hsbmi_show_path(source->name).text, cause);
    }
}

hsbm_status hsbmi_source_progress(const hsbmi_source *source, const char *at)
{
    double fraction = (double)(at - source->begin) / (double)(source->end - source->begin);
    return hsbmi_progress(source->context, "reading", fraction);
}
