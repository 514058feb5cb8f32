/* Choosing among the readers of separated text: by the options, else by the header, else a list. */
#include <stdio.h>

#include "io/dataset.h"

void hsbmi_describe(hsbm_dataset *dataset, const char *kind, const hsbmi_head *head)
{
    (void)snprintf(dataset->description, sizeof dataset->description, "%s, separated by %s", kind,
                   hsbmi_separator_name(head->start.dialect.separator));
}

static hsbm_status read_by_header(hsbmi_source *source, const hsbmi_head *head,
                                  hsbm_dataset *dataset)
{
    const hsbm_io_options *options = source->options;
    bool undecided = options->format == HSBM_FORMAT_AUTO && !hsbmi_is_declared_list(source);
    bool names_members = options->member_count > 0 || *options->split;
    if (undecided && !names_members &&
        (*options->vertex_column || *options->edge_column ||
         hsbmi_has_incidence_header(source, head))) {
        return hsbmi_read_incidence(source, head, dataset);
    }
    if (names_members || *options->weight_column ||
        (undecided && hsbmi_has_members_header(source, head))) {
        return hsbmi_read_members(source, head, dataset);
    }
    return hsbmi_read_list(source, head, dataset);
}

/* A list as we write it is one under any extension. */
static bool is_written_list(const hsbmi_source *source)
{
    return hsbmi_is_declared_list(source) ||
           !source->begin[strspn(source->begin, "-0123456789,\n")];
}

hsbm_status hsbmi_read_separated(hsbmi_source *source, hsbm_dataset *dataset)
{
    hsbm_format format = hsbmi_choose_format(source->options, source->path);
    bool gmt = format == HSBM_FORMAT_GMT &&
               (source->options->format == HSBM_FORMAT_GMT || !is_written_list(source));
    hsbmi_dialect tabs = {.separator = '\t', .verbatim = true, .has_empty_name = true};
    hsbmi_head head;
    hsbmi_read_head(source, gmt ? tabs : hsbmi_detect_dialect(source), &head);
    if (head.count == 0 && !hsbmi_is_declared_list(source)) {
        return hsbmi_fail_at(source, NULL, "it is empty, or has only comments");
    }
    switch (format) {
    case HSBM_FORMAT_INCIDENCE:
        return hsbmi_read_incidence(source, &head, dataset);
    case HSBM_FORMAT_MATRIX:
        return hsbmi_read_matrix(source, &head, dataset);
    case HSBM_FORMAT_CATEGORIES:
        return hsbmi_read_categories(source, &head, dataset);
    default:
        return gmt ? hsbmi_read_gmt(source, &head, dataset)
                   : read_by_header(source, &head, dataset);
    }
}
