#include "io/text/options.h"

#include <string.h>

#include "core/context.h"

const hsbm_io_options *hsbmi_io_options_or_defaults(const hsbm_io_options *options)
{
    static const hsbm_io_options defaults = {0};
    return options ? options : &defaults;
}

hsbm_status hsbm_io_options_new(hsbm_context *context, hsbm_io_options **options)
{
    if (!context || !options) {
        return hsbmi_fail_null(context, "context and options");
    }
    hsbm_io_options *made = hsbmi_alloc_zeroed(context, 1, sizeof *made);
    if (!made) {
        return hsbmi_fail_memory(context);
    }
    *options = made;
    return HSBM_OK;
}

void hsbm_io_options_free(hsbm_io_options *options)
{
    if (options) {
        hsbmi_free(options->member_columns);
    }
    hsbmi_free(options);
}

static hsbm_status check_choice(hsbm_context *context, const hsbm_io_options *options,
                                const char *name, int32_t value, int32_t last)
{
    if (!context || !options) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "the options must not be NULL");
    }
    if (value < 0 || value > last) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "%s is %d, but must be from 0 to %d", name,
                          value, last);
    }
    return HSBM_OK;
}

hsbm_status hsbm_io_options_set_format(hsbm_context *context, hsbm_io_options *options,
                                       hsbm_format format)
{
    hsbm_status status = check_choice(context, options, "format", format, HSBM_FORMAT_CATEGORIES);
    if (status == HSBM_OK) {
        options->format = format;
    }
    return status;
}

hsbm_status hsbm_io_options_set_separator(hsbm_context *context, hsbm_io_options *options,
                                          int32_t separator)
{
    if (!context || !options) {
        return hsbmi_fail_null(context, "context and options");
    }
    if (separator < 0 || separator > '|' || !strchr(",;|:\t ", separator)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the separator must be one of , ; | : a tab or a space");
    }
    options->separator = (char)separator;
    return HSBM_OK;
}

hsbm_status hsbm_io_options_set_header(hsbm_context *context, hsbm_io_options *options,
                                       hsbm_header header)
{
    hsbm_status status = check_choice(context, options, "header", header, HSBM_HEADER_PRESENT);
    if (status == HSBM_OK) {
        options->header = header;
    }
    return status;
}

hsbm_status hsbm_io_options_set_columns(hsbm_context *context, hsbm_io_options *options,
                                        const char *vertex_column, const char *edge_column)
{
    if (!context || !options) {
        return hsbmi_fail_null(context, "context and options");
    }
    const char *vertex = vertex_column ? vertex_column : "";
    const char *edge = edge_column ? edge_column : "";
    if (strlen(vertex) >= HSBMI_HEADING_SIZE || strlen(edge) >= HSBMI_HEADING_SIZE) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "a column's heading is over %d bytes long",
                          HSBMI_HEADING_SIZE - 1);
    }
    if (*vertex && hsbmi_is_word(vertex, (int64_t)strlen(vertex), edge)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT,
                          "the vertices and the hyperedges need different columns");
    }
    memcpy(options->vertex_column, vertex, strlen(vertex) + 1);
    memcpy(options->edge_column, edge, strlen(edge) + 1);
    return HSBM_OK;
}

static hsbm_status set_text(hsbm_context *context, const char *name, const char *given,
                            char text[HSBMI_HEADING_SIZE])
{
    if (given && (!*given || strlen(given) >= HSBMI_HEADING_SIZE)) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "%s must be from 1 to %d bytes long", name,
                          HSBMI_HEADING_SIZE - 1);
    }
    memcpy(text, given ? given : "", given ? strlen(given) + 1 : 1);
    return HSBM_OK;
}

hsbm_status hsbm_io_options_add_member_column(hsbm_context *context, hsbm_io_options *options,
                                              const char *column)
{
    if (!context || !options || !column) {
        return hsbmi_fail_null(context, "context, options and column");
    }
    hsbmi_column_name *columns =
        hsbmi_grow(context, options->member_columns, &options->member_capacity,
                   options->member_count + 1, sizeof *columns);
    if (!columns) {
        return hsbmi_fail_memory(context);
    }
    options->member_columns = columns;
    hsbm_status status =
        set_text(context, "a column's heading", column, columns[options->member_count].text);
    options->member_count += status == HSBM_OK;
    return status;
}

hsbm_status hsbm_io_options_set_weight_column(hsbm_context *context, hsbm_io_options *options,
                                              const char *column)
{
    if (!context || !options) {
        return hsbmi_fail_null(context, "context and options");
    }
    return set_text(context, "a column's heading", column, options->weight_column);
}

hsbm_status hsbm_io_options_set_split(hsbm_context *context, hsbm_io_options *options,
                                      const char *between)
{
    if (!context || !options) {
        return hsbmi_fail_null(context, "context and options");
    }
    if (between && strchr(between, '"')) {
        return hsbmi_fail(context, HSBM_ERROR_ARGUMENT, "a cell can't be split at quotes");
    }
    return set_text(context, "the text between names", between, options->split);
}

hsbm_status hsbm_io_options_set_transposed(hsbm_context *context, hsbm_io_options *options,
                                           int32_t transposed)
{
    hsbm_status status = check_choice(context, options, "transposed", transposed, 1);
    if (status == HSBM_OK) {
        options->transposed = transposed;
    }
    return status;
}

hsbm_status hsbm_io_options_set_probabilities(hsbm_context *context, hsbm_io_options *options,
                                              int32_t probabilities)
{
    hsbm_status status = check_choice(context, options, "probabilities", probabilities, 1);
    if (status == HSBM_OK) {
        options->probabilities = probabilities;
    }
    return status;
}

hsbm_status hsbm_io_options_set_levels(hsbm_context *context, hsbm_io_options *options,
                                       int32_t levels)
{
    hsbm_status status = check_choice(context, options, "levels", levels, 1);
    if (status == HSBM_OK) {
        options->levels = levels;
    }
    return status;
}

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool hsbmi_is_word(const char *text, int64_t length, const char *word)
{
    int64_t same = 0;
    while (same < length && word[same] && lower(text[same]) == lower(word[same])) {
        same++;
    }
    return same == length && !word[same];
}

static bool ends_with(const char *path, size_t length, const char *ending)
{
    size_t tail = strlen(ending);
    return length >= tail && hsbmi_is_word(path + length - tail, (int64_t)tail, ending);
}

bool hsbmi_is_gzip_path(const char *path)
{
    return ends_with(path, strlen(path), ".gz");
}

bool hsbmi_has_extension(const char *path, const char *extension)
{
    return ends_with(path, strlen(path) - (hsbmi_is_gzip_path(path) ? 3 : 0), extension);
}

hsbm_format hsbmi_choose_format(const hsbm_io_options *options, const char *path)
{
    if (options->format != HSBM_FORMAT_AUTO) {
        return options->format;
    }
    if (hsbmi_has_extension(path, ".hif") || hsbmi_has_extension(path, ".json")) {
        return HSBM_FORMAT_HIF;
    }
    if (hsbmi_has_extension(path, ".hgr")) {
        return HSBM_FORMAT_HMETIS;
    }
    if (hsbmi_has_extension(path, ".gmt")) {
        return HSBM_FORMAT_GMT;
    }
    return hsbmi_has_extension(path, ".mtx") ? HSBM_FORMAT_MATRIX_MARKET : HSBM_FORMAT_AUTO;
}
