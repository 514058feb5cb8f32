/* What the subcommands share: their settings, failing, and files. */
#ifndef TOOL_H
#define TOOL_H

#include <stdbool.h>
#include <stdio.h>

#include <hsbm/hsbm.h>

enum {
    EXIT_BAD_INPUT = 1,
    EXIT_USAGE = 2,
    EXIT_NO_PARTITION = 3
};

typedef enum {
    FLAG_K,
    FLAG_N,
    FLAG_ORDER,
    FLAG_METHOD,
    FLAG_KNOWN,
    FLAG_START,
    FLAG_EFFORT,
    FLAG_STABILITY,
    FLAG_LEVEL,
    FLAG_SHARES,
    FLAG_DEGREE_TAIL,
    FLAG_PURITY,
    FLAG_NU,
    FLAG_SEED,
    FLAG_OUTPUT,
    FLAG_TO,
    FLAG_PROBABILITIES,
    FLAG_LEVELS,
    FLAG_LABELS,
    FLAG_REPORT,
    FLAG_PLOT,
    FLAG_BLOCKS,
    FLAG_HYPEREDGES,
    FLAG_MEMBERSHIPS,
    FLAG_MODEL,
    FLAG_FORMAT,
    FLAG_SEPARATOR,
    FLAG_HEADER,
    FLAG_VERTEX_COLUMN,
    FLAG_EDGE_COLUMN,
    FLAG_MEMBER_COLUMN,
    FLAG_WEIGHT_COLUMN,
    FLAG_SPLIT,
    FLAG_TRANSPOSE,
    FLAG_THREADS,
    FLAG_QUIET,
    FLAG_HELP,
    FLAG_COUNT
} flag;

#define FLAG_BIT(name) (UINT64_C(1) << FLAG_##name)

#define READING_FLAGS                                                                              \
    (FLAG_BIT(FORMAT) | FLAG_BIT(SEPARATOR) | FLAG_BIT(HEADER) | FLAG_BIT(VERTEX_COLUMN) |         \
     FLAG_BIT(EDGE_COLUMN) | FLAG_BIT(MEMBER_COLUMN) | FLAG_BIT(WEIGHT_COLUMN) | FLAG_BIT(SPLIT) | \
     FLAG_BIT(TRANSPOSE))

typedef struct {
    hsbm_context *context;
    int32_t threads;
    const char *operands[2];
    const char *values[FLAG_COUNT]; /* NULL if the flag is absent */
    const char **orders, **member_columns;
    int order_count, member_count;
} invocation;

typedef struct {
    const char *name, *operands, *purpose, *details;
    int operand_count;
    uint64_t flags, required;
    int (*run)(const invocation *call);
} command;

extern const command ASSIGN, CLUSTER, COMPARE, CONVERT, GENERATE, INFO, SCORE, THEORY;

typedef struct {
    char text[128];
} phrase;

/* arguments.c */

void parse_arguments(const command *chosen, int count, char **words, invocation *call);
void print_command_help(const command *chosen);

/* As it is typed, such as "-k" or "--seed". */
phrase flag_name(flag which);

/* values.c: each ends the process if the flag's value is bad. */

int32_t integer_flag(const invocation *call, flag which, int32_t least, int32_t most,
                     int32_t usual);
double real_flag(const invocation *call, flag which, double least, double most, double usual);

uint64_t seed_flag(const invocation *call);

/* Synonyms follow each other, and a NULL word ends a list. */
typedef struct {
    const char *word;
    int meaning;
} choice;

int choice_flag(const invocation *call, flag which, const choice *choices, int usual);

/* True if the text is `count` numbers with colons between them. */
bool parse_numbers(const char *text, double *numbers, int32_t count);

/* With the seed, effort and nu set. */
hsbm_options *options_from_flags(const invocation *call);

/* From -k and --order. */
hsbm_params *params_from_flags(const invocation *call);

/* cores.c */

enum {
    MOST_THREADS = 1024
};

/* Those that the process may run on. */
int32_t usable_cores(void);

/* console.c */

/* Handles signals, and with `show_progress` draws a bar if standard error is a terminal. */
void start_console(hsbm_context *context, bool show_progress);

bool stop_is_asked(void);
void erase_bar(void);

/* Writes to standard error, over any progress bar. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Says each line of `notices` as a note on `path`. */
void say_notices(const char *path, const char *notices);

/* Drops the outputs that are not committed, says why, and ends the process. */
_Noreturn void fail(int exit_code, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* These fail with the context's message unless the status is HSBM_OK. */
void require(hsbm_status status);
void require_usage(hsbm_status status);

/* Zeroed memory, never NULL. */
void *allocate(int64_t count, size_t size);

double seconds_now(void);

/* Has `output` dropped if the process fails or is stopped. */
void watch_output(hsbm_output *output, bool is_standard);

/* Frees a watched output that is not wanted after all. Accepts NULL. */
void drop_output(hsbm_output *output);

/* From here on a signal waits for the unfinished files to be dropped. */
void begin_writing(void);

/* Commits all watched outputs as one, and frees them. */
void commit_outputs(void);

/* files.c */

enum {
    MOST_OUTPUTS = 7,
    NOT_LISTED = -2
};

hsbm_dataset *read_dataset(const invocation *call, const char *path);
hsbm_labels *read_labels(const invocation *call, const char *path, bool uses_flags);

/* Replaces the labels from `path` by ones whose names can be matched with `vertices`, and says
 * their notices. */
void align_labels(const invocation *call, const char *path, const hsbm_names *vertices,
                  hsbm_labels **labels);

/* Ends the process if the data set from `path` has one. */
void refuse_negative_weights(const char *path, const hsbm_dataset *dataset);

int32_t *copy_labels(const invocation *call, const hsbm_partition *partition);

/* The labels that `labels` gives the vertices named `vertices`. `shared` counts those that it
 * lists, and the others get NOT_LISTED. */
int32_t *match_labels(const invocation *call, const hsbm_labels *labels, const hsbm_names *vertices,
                      int32_t *shared);

hsbm_io_options *writing_options(const invocation *call);

/* Writes a data set, commits all outputs, and says what its format could not hold. */
void write_dataset(const invocation *call, const hsbm_dataset *dataset,
                   const hsbm_io_options *options, hsbm_output *output, const char *path);

/* Its counts of vertices, hyperedges and pins. */
phrase describe_size(const hsbm_hypergraph *graph);

void say_what_was_read(const char *path, const hsbm_dataset *dataset);

/* outputs.c: each ends the process if an output would replace an input or another output. */

/* These keep `path`. The first accepts NULL and "". */
void protect_input(const char *path);
void claim_output(const char *path);

/* NULL gives NULL. */
hsbm_output *open_output(const invocation *call, const char *path);

/* known.c */

/* Makes `labels`, one for each of `vertices`, from the file at `path`. Gives the names of the
 * blocks in use, and ends the process if there are none. */
hsbm_names *label_vertices(const invocation *call, const char *path, const hsbm_labels *file,
                           const hsbm_names *vertices, int32_t **labels);

/* The whole number from 0 that a name spells, or -1. */
int64_t name_as_number(const hsbm_names *names, int32_t index);

/* text.c */

/* With commas between the thousands. */
phrase grouped(int64_t number);

/* Such as "1 vertex" or "2,000 vertices". */
phrase counted(int64_t number, const char *one, const char *many);

/* Replaces what would steer a terminal, bytes that are not UTF-8, and what XML has no place for. */
void mask_controls(char *text);

/* A name cut to `width` characters, at most 28, and safe to show: no control characters. */
phrase short_name(const hsbm_names *names, int32_t index, int width);

/* The same for any bytes. A text that is too long keeps its end. */
phrase short_path(const char *path);

#endif
