/* The insides of a data set, and each format's reader and writer. */
#ifndef HSBMI_IO_DATASET_H
#define HSBMI_IO_DATASET_H

#include "data/hypergraph.h"
#include "io/text/headings.h"
#include "io/text/output.h"
#include "io/text/rows.h"

struct hsbm_dataset {
    hsbm_hypergraph *graph;
    hsbm_names *vertices, *edges;
    struct hsbmi_hif *hif; /* what a HIF input held, or NULL */
    char description[96], names_path[PATH_MAX];
    hsbmi_notices notices;
};

/* A reader sets the graph, the vertices and the description, and may name the hyperedges. It may
 * close the source early, and leaves a data set that can be freed whatever happens. */
hsbm_status hsbmi_read_separated(hsbmi_source *source, hsbm_dataset *dataset);
hsbm_status hsbmi_read_incidence(hsbmi_source *source, const hsbmi_head *head,
                                 hsbm_dataset *dataset);
hsbm_status hsbmi_read_list(hsbmi_source *source, const hsbmi_head *head, hsbm_dataset *dataset);
hsbm_status hsbmi_read_members(hsbmi_source *source, const hsbmi_head *head, hsbm_dataset *dataset);
hsbm_status hsbmi_read_gmt(hsbmi_source *source, const hsbmi_head *head, hsbm_dataset *dataset);
hsbm_status hsbmi_read_matrix(hsbmi_source *source, const hsbmi_head *head, hsbm_dataset *dataset);
hsbm_status hsbmi_read_categories(hsbmi_source *source, const hsbmi_head *head,
                                  hsbm_dataset *dataset);

/* True if the header says that separated text is an incidence table, or has a hyperedge a row. */
bool hsbmi_has_incidence_header(const hsbmi_source *source, const hsbmi_head *head);
bool hsbmi_has_members_header(const hsbmi_source *source, const hsbmi_head *head);

/* Sets the description to `kind` and the separator. */
void hsbmi_describe(hsbm_dataset *dataset, const char *kind, const hsbmi_head *head);

hsbm_status hsbmi_write_list(const hsbm_dataset *dataset, const hsbm_io_options *options,
                             hsbm_output *output);
hsbm_status hsbmi_write_gmt(const hsbm_dataset *dataset, hsbm_output *output);
hsbm_status hsbmi_write_incidence(const hsbm_dataset *dataset, const hsbm_io_options *options,
                                  hsbm_output *output);

/* Closes the source, and makes the graph of rows whose codes are vertices. It takes `weights`. */
hsbm_status hsbmi_adopt_rows(hsbmi_source *source, hsbmi_rows *rows, double *weights,
                             hsbm_dataset *dataset);

/* Makes the graph of pairs of a vertex and a hyperedge, leaving out those in which either is -1.
 * The data set must have all its names. It takes `weights`. */
hsbm_status hsbmi_adopt_pairs(hsbm_context *context, hsbmi_column vertices, hsbmi_column edges,
                              double *weights, hsbm_dataset *dataset);

/* Weights that are NaN until they are given, or NULL. Filling makes the rest 1, and tells whether
 * any weight is not 1. */
double *hsbmi_new_weights(hsbm_context *context, int32_t edge_count);
bool hsbmi_fill_weights(double *weights, int32_t edge_count);

/* Takes the first code off each row. With `weights`, it is the row's weight under ids[column]. */
hsbm_status hsbmi_take_leads(const hsbmi_source *source, hsbmi_rows *rows, int32_t column,
                             double *weights);

/* Fails because the id with that code, in that row and column, is no number. */
hsbm_status hsbmi_fail_weight(const hsbmi_source *source, const hsbmi_rows *rows, int64_t row,
                              int32_t column, int32_t code);

/* For each vertex, whether some hyperedge holds it. NULL if memory runs out. */
bool *hsbmi_mark_members(hsbm_context *context, const hsbm_hypergraph *graph);

/* Says that the format named `format` has no place for weights, if there are any but 1. */
void hsbmi_notice_lost_weights(const hsbm_dataset *dataset, const char *format,
                               hsbm_output *output);

/* The same for hyperedges with no vertex. Gives their number. */
int64_t hsbmi_notice_lost_empties(const hsbm_hypergraph *graph, hsbm_output *output);

/* The same for the hyperedges' names, and for all else that a HIF input held. */
void hsbmi_notice_lost_details(const hsbm_dataset *dataset, bool keeps_edge_names,
                               hsbm_output *output);

#endif
