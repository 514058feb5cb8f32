/* Which vertices a file of one label a line is for. */
#include "io/labels.h"

/* The name of the first line's vertex. Some vertices may be missing, as they are from a list if
 * they are in no hyperedge. Lines may be missing too, but only the last of an unbroken count
 * from 1. */
static hsbm_status find_first(hsbm_context *context, int32_t line_count, const hsbm_names *vertices,
                              int64_t *first)
{
    int64_t least = INT64_MAX;
    int64_t most = 0;
    for (int32_t i = 0; i < vertices->count; i++) {
        char digits[HSBMI_NUMBER_SIZE];
        hsbmi_text name = hsbmi_name_at(vertices, i, digits);
        int64_t value = 0;
        if (!hsbmi_parse_integer(name.text, name.length, &value) || value < 0) {
            return hsbmi_fail(context, HSBM_ERROR_FORMAT,
                              "one label a line needs numbered vertices, but one is '%s'; give a "
                              "table with the columns vertex and block",
                              hsbmi_show_name(vertices, i).text);
        }
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    *first = least > 0;
    if (most - *first >= line_count && !(least == 1 && most == vertices->count)) {
        return hsbmi_fail(
            context, HSBM_ERROR_FORMAT,
            "there are %d labels, one a line, but the vertices are numbered from %lld to %lld; "
            "give a table with the columns vertex and block",
            line_count, (long long)least, (long long)most);
    }
    return HSBM_OK;
}

hsbm_status hsbm_labels_align(hsbm_context *context, const hsbm_labels *labels,
                              const hsbm_names *vertices, hsbm_labels **aligned)
{
    if (!context || !labels || !vertices || !aligned) {
        return hsbmi_fail_null(context, "context, labels, vertices and aligned");
    }
    int32_t count = labels->vertices->count;
    int64_t first = 1;
    hsbm_names *names = NULL;
    hsbm_status status = labels->by_line ? find_first(context, count, vertices, &first) : HSBM_OK;
    status = status == HSBM_OK && labels->by_line ? hsbmi_names_range(context, first, count, &names)
                                                  : status;
    if (status != HSBM_OK) {
        return status;
    }
    hsbm_labels *made = hsbmi_duplicate(context, labels, 1, sizeof *made);
    if (!made) {
        hsbm_names_free(names);
        return hsbmi_fail_memory(context);
    }
    made->partition = hsbmi_retain(labels->partition);
    made->blocks = hsbmi_retain(labels->blocks);
    made->vertices = names ? names : hsbmi_retain(labels->vertices);
    if (first == 0) {
        hsbmi_notice(&made->notices, "the first line was read as the label of vertex 0");
    }
    *aligned = made;
    return HSBM_OK;
}
