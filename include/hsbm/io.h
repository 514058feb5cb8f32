/* Reading and writing hypergraphs and labels. A library built without files lacks these functions.
 *
 * Text is UTF-8, and readers take it plain or gzip. A reader can return HSBM_ERROR_IO,
 * HSBM_ERROR_FORMAT and HSBM_ERROR_LIMIT, with the file, the line and the cause in the message. A
 * writer can return HSBM_ERROR_IO. Both take time linear in the file's size.
 *
 * A const handle or a string from a getter belongs to its owner: it lasts as long, and is not
 * freed. Notices say what was skipped or left out, a line each. */
#ifndef HSBM_IO_H
#define HSBM_IO_H

#include <hsbm/base.h>
#include <hsbm/model.h>

HSBM_BEGIN_DECLS

typedef struct hsbm_dataset hsbm_dataset;
typedef struct hsbm_io_options hsbm_io_options;
typedef struct hsbm_labels hsbm_labels;
typedef struct hsbm_names hsbm_names;
typedef struct hsbm_output hsbm_output;

/* Options for readers and writers. NULL options mean the defaults. */

typedef int32_t hsbm_format;
enum {
    HSBM_FORMAT_AUTO = 0,          /* by the extension, else a list, or a table by its header */
    HSBM_FORMAT_LIST = 1,          /* a hyperedge a line, whatever its columns look like */
    HSBM_FORMAT_INCIDENCE = 2,     /* a table with a vertex and a hyperedge a row */
    HSBM_FORMAT_HIF = 3,           /* .hif, .json */
    HSBM_FORMAT_HMETIS = 4,        /* .hgr */
    HSBM_FORMAT_MATRIX_MARKET = 5, /* .mtx */
    /* Since 1.1. The last two are only read. */
    HSBM_FORMAT_GMT = 6,       /* .gmt */
    HSBM_FORMAT_MATRIX = 7,    /* a table of 0 and 1: a row a vertex, a column a hyperedge */
    HSBM_FORMAT_CATEGORIES = 8 /* a row a vertex; each value of each other column is a hyperedge */
};

typedef int32_t hsbm_header;
enum {
    HSBM_HEADER_AUTO = 0, /* told from the rows; an error where they leave it open */
    HSBM_HEADER_ABSENT = 1,
    HSBM_HEADER_PRESENT = 2
};

HSBM_API hsbm_status hsbm_io_options_new(hsbm_context *context, hsbm_io_options **options);
HSBM_API void hsbm_io_options_free(hsbm_io_options *options);

HSBM_API hsbm_status hsbm_io_options_set_format(hsbm_context *context, hsbm_io_options *options,
                                                hsbm_format format);

/* One of , ; | : a tab, or a space for any run of blanks. With 0, the default, readers tell it
 * from the rows and writers from the extension. */
HSBM_API hsbm_status hsbm_io_options_set_separator(hsbm_context *context, hsbm_io_options *options,
                                                   int32_t separator);

HSBM_API hsbm_status hsbm_io_options_set_header(hsbm_context *context, hsbm_io_options *options,
                                                hsbm_header header);

/* Reads an incidence table from these columns. NULL stands for the usual ones: vertex or node, and
 * hyperedge or edge. A column is given by its heading, or by its number from 1, as text. */
HSBM_API hsbm_status hsbm_io_options_set_columns(hsbm_context *context, hsbm_io_options *options,
                                                 const char *vertex_column,
                                                 const char *edge_column);

/* Reads a table in which a row is a hyperedge, and this column holds members. Call it again for
 * more columns. "3-" stands for the third and all after it. Since 1.1. */
HSBM_API hsbm_status hsbm_io_options_add_member_column(hsbm_context *context,
                                                       hsbm_io_options *options,
                                                       const char *column);

/* The column of the hyperedges' weights, or "last" for each row's last field. With no member
 * columns, all others hold members. NULL, the default, takes the column headed weight in a table
 * that is known by its header. Since 1.1. */
HSBM_API hsbm_status hsbm_io_options_set_weight_column(hsbm_context *context,
                                                       hsbm_io_options *options,
                                                       const char *column);

/* A cell of members holds several names, with `between` between them. With NULL, the default, it
 * holds one. Since 1.1. */
HSBM_API hsbm_status hsbm_io_options_set_split(hsbm_context *context, hsbm_io_options *options,
                                               const char *between);

/* With 0, the default, a matrix has a row a vertex, and an incidence table with no header has the
 * vertex first. With 1 the hyperedge takes that place. */
HSBM_API hsbm_status hsbm_io_options_set_transposed(hsbm_context *context, hsbm_io_options *options,
                                                    int32_t transposed);

/* With 1, hsbm_labels_write adds the probability of every block. The default is 0. */
HSBM_API hsbm_status hsbm_io_options_set_probabilities(hsbm_context *context,
                                                       hsbm_io_options *options,
                                                       int32_t probabilities);

/* With 1, hsbm_labels_write adds the number of each vertex's block at every level, coarsest first.
 * In a table, the partition's own level has the blocks' names. The default is 0. Since 1.1. */
HSBM_API hsbm_status hsbm_io_options_set_levels(hsbm_context *context, hsbm_io_options *options,
                                                int32_t levels);

/* Names: an immutable list of distinct strings. A reader orders them by value if all are integers,
 * and else by their bytes. */

HSBM_API hsbm_status hsbm_names_new(hsbm_context *context, const char *const *texts,
                                    int64_t text_count, hsbm_names **names);

HSBM_API void hsbm_names_free(hsbm_names *names);

HSBM_API int32_t hsbm_names_count(const hsbm_names *names);

/* Gives the length of a name, and copies as much of it as fits, with a final NUL, as snprintf does.
 * An index out of range has the name "". */
HSBM_API int64_t hsbm_names_text(const hsbm_names *names, int32_t index, char *text,
                                 int64_t capacity);

/* Finds each of `names` in `others`: its index there, or -1. */
HSBM_API hsbm_status hsbm_names_match(hsbm_context *context, const hsbm_names *names,
                                      const hsbm_names *others, int32_t *indices,
                                      int64_t index_count);

/* Outputs: where a writer's bytes go. Open one, write to it, commit it and free it. */

/* A regular file appears whole on commit, or not at all; a link to one is followed. A device or a
 * pipe is written as it is, and "-" is standard output. A terminal gets ? for control characters. A
 * path that ends in .gz is compressed. A closed pipe, or a file past the process's limit, makes a
 * write fail with HSBM_ERROR_IO, and raises its signal only if the host has a handler for it. */
HSBM_API hsbm_status hsbm_output_open(hsbm_context *context, const char *path,
                                      hsbm_output **output);

/* Makes an output that keeps its bytes in memory, compressed if `gzip` is 1. */
HSBM_API hsbm_status hsbm_output_new(hsbm_context *context, int32_t gzip, hsbm_output **output);

/* Drops a file that was not committed. */
HSBM_API void hsbm_output_free(hsbm_output *output);

HSBM_API hsbm_status hsbm_output_write(hsbm_context *context, hsbm_output *output,
                                       const char *bytes, int64_t byte_count);

/* Ends the output, and syncs a file to its disk. It fails if any write to it has failed. */
HSBM_API hsbm_status hsbm_output_commit(hsbm_context *context, hsbm_output *output);

/* Commits different outputs as one: if any fails, no file changes. Where a file system has no hard
 * links, a failed rename can't undo the ones before it. Since 1.1. */
HSBM_API hsbm_status hsbm_output_commit_all(hsbm_context *context, hsbm_output *const *outputs,
                                            int64_t output_count);

/* The file of names that committing will write beside the output, or "". Since 1.1. */
HSBM_API const char *hsbm_output_names_path(const hsbm_output *output);

/* What a committed output in memory holds. A NUL follows the bytes. */
HSBM_API const char *hsbm_output_bytes(const hsbm_output *output);
HSBM_API int64_t hsbm_output_byte_count(const hsbm_output *output);

HSBM_API const char *hsbm_output_notices(const hsbm_output *output);

/* Data sets: an immutable hypergraph with the names of its vertices and hyperedges. */

/* "-" is standard input. Text that may be no list of hyperedges is HSBM_ERROR_FORMAT, unless the
 * options say how to read it. Columns for a format that has none are HSBM_ERROR_ARGUMENT. An hMETIS
 * or Matrix Market file takes its vertices' names from the file `path`.names, if there is one, also
 * if either has gained or lost a .gz since. */
HSBM_API hsbm_status hsbm_dataset_read(hsbm_context *context, const char *path,
                                       const hsbm_io_options *options, hsbm_dataset **dataset);

HSBM_API hsbm_status hsbm_dataset_parse(hsbm_context *context, const char *bytes,
                                        int64_t byte_count, const hsbm_io_options *options,
                                        hsbm_dataset **dataset);

/* `vertices` has a name a vertex, or is NULL to number them from 1. */
HSBM_API hsbm_status hsbm_dataset_new(hsbm_context *context, const hsbm_hypergraph *graph,
                                      const hsbm_names *vertices, hsbm_dataset **dataset);

HSBM_API void hsbm_dataset_free(hsbm_dataset *dataset);

HSBM_API const hsbm_hypergraph *hsbm_dataset_hypergraph(const hsbm_dataset *dataset);
HSBM_API const hsbm_names *hsbm_dataset_vertices(const hsbm_dataset *dataset);

/* Hyperedges that have no names are numbered from 1. */
HSBM_API const hsbm_names *hsbm_dataset_edges(const hsbm_dataset *dataset);

/* How the file was read, such as "hyperedge list, separated by commas". */
HSBM_API const char *hsbm_dataset_description(const hsbm_dataset *dataset);

HSBM_API const char *hsbm_dataset_notices(const hsbm_dataset *dataset);

/* The file beside the input that gave the vertices' names, or "". Since 1.1. */
HSBM_API const char *hsbm_dataset_names_path(const hsbm_dataset *dataset);

/* The output's notices say what the format could not hold. Beside an hMETIS or Matrix Market file
 * it writes the names, unless they are 1 to n. */
HSBM_API hsbm_status hsbm_dataset_write(hsbm_context *context, const hsbm_dataset *dataset,
                                        const hsbm_io_options *options, hsbm_output *output);

/* Labels: an immutable partition with the names of its vertices and blocks. */

/* Reads a table with the columns vertex and block, one label a line for the vertices named 1 to n,
 * or the attribute `block` of a HIF file's nodes. "-" is standard input. */
HSBM_API hsbm_status hsbm_labels_read(hsbm_context *context, const char *path,
                                      const hsbm_io_options *options, hsbm_labels **labels);

HSBM_API hsbm_status hsbm_labels_parse(hsbm_context *context, const char *bytes, int64_t byte_count,
                                       const hsbm_io_options *options, hsbm_labels **labels);

/* Gives labels whose names can be matched with `vertices`. Labels that came one a line go to the
 * vertices 1 to n, or from 0 if there is a vertex 0; HSBM_ERROR_FORMAT if the vertices are not so
 * numbered. Other labels stay as they are. Since 1.1. */
HSBM_API hsbm_status hsbm_labels_align(hsbm_context *context, const hsbm_labels *labels,
                                       const hsbm_names *vertices, hsbm_labels **aligned);

HSBM_API void hsbm_labels_free(hsbm_labels *labels);

HSBM_API const hsbm_partition *hsbm_labels_partition(const hsbm_labels *labels);
HSBM_API const hsbm_names *hsbm_labels_vertices(const hsbm_labels *labels);
HSBM_API const hsbm_names *hsbm_labels_blocks(const hsbm_labels *labels);
HSBM_API const char *hsbm_labels_notices(const hsbm_labels *labels);

/* Writes a table with the columns vertex, block and confidence. As HIF it writes the data set with
 * those as node attributes, and keeps all else that a HIF input held. `blocks` has a name a block,
 * or is NULL to number them from 0. */
HSBM_API hsbm_status hsbm_labels_write(hsbm_context *context, const hsbm_dataset *dataset,
                                       const hsbm_partition *partition, const hsbm_names *blocks,
                                       const hsbm_io_options *options, hsbm_output *output);

/* Models, with the names of their vertices and blocks. Since 1.1. */

/* `vertices` has a name a vertex, or is NULL to number them from 1. `blocks` has a name a block, or
 * is NULL to number them from 0. */
HSBM_API hsbm_status hsbm_model_write(hsbm_context *context, const hsbm_model *model,
                                      const hsbm_names *vertices, const hsbm_names *blocks,
                                      hsbm_output *output);

/* Reads what hsbm_model_write or hsbm_model_copy_bytes gave, plain or gzip, and makes three
 * handles.
 * "-" is standard input. A file that is damaged, cut short or of a newer format is
 * HSBM_ERROR_FORMAT. */
HSBM_API hsbm_status hsbm_model_read(hsbm_context *context, const char *path, hsbm_model **model,
                                     hsbm_names **vertices, hsbm_names **blocks);

HSBM_API hsbm_status hsbm_model_parse(hsbm_context *context, const char *bytes, int64_t byte_count,
                                      hsbm_model **model, hsbm_names **vertices,
                                      hsbm_names **blocks);

HSBM_END_DECLS

#endif
