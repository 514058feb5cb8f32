/* Reading text from memory, and showing the result as text that a test can state. */
#ifndef TESTS_IO_SAMPLE_H
#define TESTS_IO_SAMPLE_H

#include "support/fixtures.h"

typedef struct {
    hsbm_format format;
    char separator;
    hsbm_header header;
    const char *vertex_column, *edge_column;
    int32_t transposed, probabilities;
    const char *member_columns[3], *weight_column, *split;
} settings;

/* `result` is like "a b c: a+b c*2.5 -" for three vertices and three hyperedges, of which the
 * second has weight 2.5 and the third is empty. For labels it is like "a=red b=?". One that starts
 * with ! stands for a refusal whose message holds the rest. The notices must hold `notice`, or be
 * empty if that is "". */
typedef struct {
    const char *text, *result, *notice;
    settings with;
    hsbm_status status; /* of a refusal, if it is not HSBM_ERROR_FORMAT */
} reading;

#define assert_holds(text, words)                                                                  \
    ck_assert_msg(strstr(text, words), "\"%.300s\" lacks \"%s\"", text, words)

hsbm_io_options *make_options(hsbm_context *context, settings with);
hsbm_dataset *parse_text(hsbm_context *context, const char *text, settings with);

/* These give text for the caller to free(). */
char *show_dataset(hsbm_context *context, const hsbm_dataset *dataset);
char *show_labels(hsbm_context *context, const hsbm_labels *labels);

/* Takes `shown`, which is NULL after a refusal. */
void check_outcome(const reading *sample, hsbm_context *context, hsbm_status status, char *shown,
                   const char *notices);

/* Each case's format is `format`, unless it names one. */
void check_datasets(const reading *cases, int count, hsbm_format format);
void check_labels(const reading *cases, int count);

/* A committed output in memory. */
hsbm_output *write_to_memory(hsbm_context *context, const hsbm_dataset *dataset, settings with,
                             int32_t gzip);

#endif
