#include "io/numbered.h"

#include <stdio.h>
#include <unistd.h>

#include "io/text/write_cells.h"

/* Vertices and hyperedges that a header may claim beyond one a byte of the file. */
enum {
    MOST_UNSEEN = 10000000
};

hsbm_status hsbmi_read_counts(const hsbmi_source *source, hsbmi_cursor *cursor, int least, int most,
                              const char *meaning, int64_t *counts)
{
    if (!hsbmi_next_row(cursor)) {
        return hsbmi_fail_at(source, source->end - 1, "the file ends before its header: %s",
                             meaning);
    }
    int found = 0;
    bool valid = true;
    for (hsbmi_field field; hsbmi_next_field(cursor, &field);) {
        /* hMETIS's fmt may be padded, as in 011. */
        while (field.length > 1 && field.text[0] == '0') {
            field = (hsbmi_field){field.text + 1, field.length - 1, false};
        }
        if (valid && field.length > 0) {
            valid = found < most && hsbmi_parse_integer(field.text, field.length, &counts[found]) &&
                    counts[found++] >= 0;
        }
    }
    if (!valid || found < least) {
        return hsbmi_fail_at(source, cursor->row, "the header is '%s', but must be %s",
                             hsbmi_show_line(source, cursor->row).text, meaning);
    }
    return HSBM_OK;
}

hsbm_status hsbmi_check_claim(const hsbmi_source *source, const char *at, int64_t count,
                              const char *things)
{
    int64_t limit = MOST_UNSEEN + source->stored_size;
    limit = limit < INT32_MAX - 1 ? limit : INT32_MAX - 1;
    if (count > limit) {
        return hsbmi_fail_limit(
            source, at, "the header claims %lld %s; the limit for a file of this size is %lld",
            (long long)count, things, (long long)limit);
    }
    return HSBM_OK;
}

void hsbmi_start_numbered_rows(const hsbmi_source *source, hsbmi_cursor start, int32_t width,
                               hsbmi_rows *rows)
{
    hsbmi_rows_start(source, start, width, rows);
    for (int32_t column = 0; column < HSBMI_MOST_COLUMNS; column++) {
        rows->ids[column].small_limit = INT32_MAX;
    }
}

hsbm_status hsbmi_fail_number(const hsbmi_source *source, const hsbmi_rows *rows, int64_t row,
                              const char *thing, hsbmi_excerpt id, int64_t count)
{
    return hsbmi_fail_at(source, hsbmi_find_row(rows, row),
                         "the %s is '%s', but by the header it must be a number from 1 to %lld",
                         thing, id.text, (long long)count);
}

static bool path_beside(const char *path, char beside[PATH_MAX])
{
    return *path && snprintf(beside, PATH_MAX, "%s.names", path) < PATH_MAX;
}

/* Gzip may since have packed or unpacked the file, its names, or both. */
static bool find_beside(const char *path, char beside[PATH_MAX])
{
    static const char endings[][16] = {".gz.names", ".gz.names.gz", ".names", ".names.gz"};
    bool packed = hsbmi_is_gzip_path(path);
    int stem = (int)strlen(path) - (packed ? 3 : 0);
    bool found = path_beside(path, beside) && access(beside, F_OK) == 0;
    for (int i = 0; *path && !found && i < 4; i++) {
        found = snprintf(beside, PATH_MAX, "%.*s%s", stem, path, endings[packed ? i : i ^ 2]) <
                    PATH_MAX &&
                access(beside, F_OK) == 0;
    }
    beside[0] = (char)(found ? beside[0] : '\0');
    return found;
}

static hsbm_status read_names(const hsbmi_source *source, int64_t vertex_count, hsbmi_rows *rows,
                              hsbm_names **names)
{
    hsbmi_head head;
    hsbmi_read_head(source,
                    (hsbmi_dialect){.separator = '\t', .verbatim = true, .has_empty_name = true},
                    &head);
    bool has_header = head.count > 0 && hsbmi_find_heading(&head.rows[0], "vertex", "") == 0;
    hsbmi_rows_start(source, hsbmi_head_skip(&head, has_header), 1, rows);
    hsbm_status status = hsbmi_rows_read(source, rows);
    if (status == HSBM_OK) {
        status =
            hsbmi_ids_finish(source->context, &rows->ids[0], hsbmi_rows_column(rows, 0), names);
    }
    if (status == HSBM_OK && (rows->count != vertex_count || (*names)->count != vertex_count)) {
        return hsbmi_fail_at(source, NULL,
                             "it has %d different names in %lld rows, but there are %lld vertices",
                             (*names)->count, (long long)rows->count, (long long)vertex_count);
    }
    return status;
}

hsbm_status hsbmi_name_numbered(const hsbmi_source *source, int64_t vertex_count,
                                hsbmi_column column, hsbm_dataset *dataset)
{
    char *path = dataset->names_path;
    if (!find_beside(source->path, path)) {
        return hsbmi_names_range(source->context, 1, vertex_count, &dataset->vertices);
    }
    hsbmi_source beside;
    hsbmi_rows rows = {0};
    hsbm_status status = hsbmi_source_open(source->context, (hsbmi_origin){.path = path}, NULL,
                                           source->notices, &beside);
    status =
        status == HSBM_OK ? read_names(&beside, vertex_count, &rows, &dataset->vertices) : status;
    for (int64_t i = 0; status == HSBM_OK && i < column.count; i++) {
        int32_t *vertex = &column.codes[i * column.stride];
        *vertex = *vertex < 0 ? -1 : rows.codes[*vertex];
    }
    hsbmi_notice(source->notices, "the vertices' names came from the .names file beside it");
    hsbmi_rows_free(&rows);
    hsbmi_source_close(&beside);
    return status;
}

hsbm_status hsbmi_write_names_beside(const hsbm_dataset *dataset, hsbm_output *output)
{
    const hsbm_names *names = dataset->vertices;
    bool needed = !hsbmi_names_count_from(names, 1);
    char path[PATH_MAX];
    if (output->destination.kind != HSBMI_TO_FILE || output->companion ||
        !path_beside(output->destination.path, path)) {
        if (needed) {
            hsbmi_notice(&output->notices, "the vertices were numbered from 1 in their order; only "
                                           "a file gets their names beside it");
        }
        return HSBM_OK;
    }
    char stale[PATH_MAX];
    if (!needed && !find_beside(output->destination.path, stale)) {
        return HSBM_OK;
    }
    hsbm_status status = hsbm_output_open(output->context, path, &output->companion);
    hsbm_output *beside = output->companion;
    status = status == HSBM_OK ? hsbmi_output_begin(output->context, beside) : status;
    if (status != HSBM_OK) {
        return status;
    }
    hsbmi_cell_style style =
        hsbmi_choose_cell_style(hsbmi_io_options_or_defaults(NULL), beside, '\t', true);
    hsbmi_put_text(beside, "vertex\n");
    for (int32_t vertex = 0; hsbmi_keep_writing(beside, vertex, names->count); vertex++) {
        hsbmi_put_cell(beside, &style, names, vertex);
        hsbmi_put_byte(beside, '\n');
    }
    hsbmi_notice(&output->notices, "the vertices' names are in a .names file beside it");
    return beside->status;
}
