/* Each reader and writer, on files in the temporary folder, at a million pins and ten times that.
 */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/bench.h"

typedef struct {
    const char *title, *file;
    hsbm_format format;
    int named, labels;
} variant;

static const variant VARIANTS[] = {{"list", "a.txt", HSBM_FORMAT_AUTO, 0, 0},
                                   {"list, tabs", "n.tsv", HSBM_FORMAT_AUTO, 0, 0},
                                   {"list, names", "b.txt", HSBM_FORMAT_AUTO, 1, 0},
                                   {"list, gzip", "c.txt.gz", HSBM_FORMAT_AUTO, 0, 0},
                                   {"incidence table", "d.csv", HSBM_FORMAT_INCIDENCE, 0, 0},
                                   {"incidence table, names", "e.csv", HSBM_FORMAT_INCIDENCE, 1, 0},
                                   {"GMT, names", "m.gmt", HSBM_FORMAT_AUTO, 1, 0},
                                   {"hMETIS", "f.hgr", HSBM_FORMAT_AUTO, 0, 0},
                                   {"Matrix Market", "g.mtx", HSBM_FORMAT_AUTO, 0, 0},
                                   {"HIF", "h.hif", HSBM_FORMAT_AUTO, 0, 0},
                                   {"HIF, names", "i.hif", HSBM_FORMAT_AUTO, 1, 0},
                                   {"labels", "j.tsv", HSBM_FORMAT_AUTO, 0, 1},
                                   {"labels, names", "k.tsv", HSBM_FORMAT_AUTO, 1, 1},
                                   {"labels in HIF", "l.hif", HSBM_FORMAT_AUTO, 0, 1}};

typedef struct {
    hsbm_context *context;
    const hsbm_dataset *dataset;
    const hsbm_partition *partition; /* NULL to write the hypergraph */
    hsbm_io_options *options, *reading;
    char path[4200];
} job;

static void run_write(void *argument)
{
    const job *self = argument;
    hsbm_context *context = self->context;
    hsbm_output *output = NULL;
    unlink(self->path);
    bench_ok(context, hsbm_output_open(context, self->path, &output));
    bench_ok(context, self->partition
                          ? hsbm_labels_write(context, self->dataset, self->partition, NULL,
                                              self->options, output)
                          : hsbm_dataset_write(context, self->dataset, self->options, output));
    bench_ok(context, hsbm_output_commit(context, output));
    hsbm_output_free(output);
}

static void run_read(void *argument)
{
    const job *self = argument;
    hsbm_dataset *dataset = NULL;
    hsbm_labels *labels = NULL;
    bench_ok(self->context,
             self->partition
                 ? hsbm_labels_read(self->context, self->path, NULL, &labels)
                 : hsbm_dataset_read(self->context, self->path, self->reading, &dataset));
    hsbm_labels_free(labels);
    hsbm_dataset_free(dataset);
}

/* Tables that are only read. Each has as many members or cells as the hypergraph has pins. */
typedef struct {
    const char *title, *header;
    hsbm_format format;
    const char *member_column, *split;
} table;

enum {
    SOURCE_TARGET,
    SPLIT_CELL,
    MATRIX,
    CATEGORIES,
    COLUMNS = 10
};

static const table TABLES[] = {
    [SOURCE_TARGET] = {"Source,Target,Weight", "Source,Target,Weight", HSBM_FORMAT_AUTO, NULL,
                       NULL},
    [SPLIT_CELL] = {"cell of names", "Year,Authors", HSBM_FORMAT_AUTO, "Authors", ";"},
    [MATRIX] = {"table of 0 and 1", ",a,b,c,d,e,f,g,h,i,j", HSBM_FORMAT_MATRIX, NULL, NULL},
    [CATEGORIES] = {"table of categories", "name,a,b,c,d,e,f,g,h,i,j", HSBM_FORMAT_CATEGORIES, NULL,
                    NULL}};

static void put_table_row(FILE *file, int kind, unsigned row, unsigned vertex_count)
{
    unsigned mixed = row * 2654435761U;
    if (kind == SOURCE_TARGET) {
        (void)fprintf(file, "%u,%u,%u\n", row % vertex_count, mixed % vertex_count, 1 + mixed % 7);
        return;
    }
    (void)fprintf(file, "%u,", row);
    for (int column = 0; column < COLUMNS; column++) {
        mixed = mixed * 1664525U + 1013904223U;
        unsigned values = kind == SPLIT_CELL ? vertex_count : kind == MATRIX ? 2 : 20;
        int ending = column + 1 == COLUMNS ? '\n' : kind == SPLIT_CELL ? ';' : ',';
        (void)fprintf(file, "%s%u%c", kind == MATRIX ? "" : "v", (mixed >> 8) % values, ending);
    }
}

static hsbm_names *make_names(hsbm_context *context, int32_t count)
{
    char(*bytes)[16] = bench_alloc(count, sizeof *bytes);
    const char **texts = bench_alloc(count, sizeof *texts);
    for (int32_t i = 0; i < count; i++) {
        (void)snprintf(bytes[i], sizeof *bytes, "user_%08x", (unsigned)i * 2654435761U);
        texts[i] = bytes[i];
    }
    hsbm_names *names = NULL;
    bench_ok(context, hsbm_names_new(context, texts, count, &names));
    free(texts);
    free(bytes);
    return names;
}

static void print_reading(const char *title, const char *writing, job *self)
{
    hsbm_context *context = self->context;
    double reading[2];
    for (int32_t threads = 1; threads <= 2; threads++) {
        bench_ok(context, hsbm_context_set_threads(context, threads));
        reading[threads - 1] = bench_best(run_read, self);
    }
    struct stat file = {0};
    stat(self->path, &file);
    unlink(self->path);
    double megabytes = (double)file.st_size / 1e6;
    printf("| %s | %.1f | %s | %.1f | %.1f | %.0f |\n", title, megabytes, writing, 1e3 * reading[0],
           1e3 * reading[1], megabytes / reading[1]);
}

static void print_row(const variant *kind, const char *folder, const bench_model *model, job *self)
{
    (void)snprintf(self->path, sizeof self->path, "%s/%s", folder, kind->file);
    self->partition = kind->labels ? model->truth : NULL;
    bench_ok(self->context, hsbm_io_options_set_format(self->context, self->options, kind->format));
    char writing[32];
    (void)snprintf(writing, sizeof writing, "%.1f", 1e3 * bench_best(run_write, self));
    print_reading(kind->title, writing, self);
}

static void print_table_row(hsbm_context *context, int kind, const char *folder,
                            const hsbm_hypergraph *graph)
{
    const table *shape = &TABLES[kind];
    job self = {.context = context};
    (void)snprintf(self.path, sizeof self.path, "%s/table.csv", folder);
    FILE *file = fopen(self.path, "w");
    if (!file) {
        perror(self.path);
        exit(EXIT_FAILURE);
    }
    (void)fprintf(file, "%s\n", shape->header);
    int64_t rows = hsbm_hypergraph_pin_count(graph) / (kind == SOURCE_TARGET ? 2 : COLUMNS);
    for (unsigned row = 0; row < rows; row++) {
        put_table_row(file, kind, row, (unsigned)hsbm_hypergraph_vertex_count(graph));
    }
    (void)fclose(file);
    bench_ok(context, hsbm_io_options_new(context, &self.reading));
    bench_ok(context, hsbm_io_options_set_format(context, self.reading, shape->format));
    bench_ok(context, hsbm_io_options_set_split(context, self.reading, shape->split));
    if (shape->member_column) {
        bench_ok(context,
                 hsbm_io_options_add_member_column(context, self.reading, shape->member_column));
    }
    print_reading(shape->title, "", &self);
    hsbm_io_options_free(self.reading);
}

static void print_table(hsbm_context *context, const char *folder, int32_t vertex_count)
{
    bench_model model = bench_planted(context, vertex_count, 4, 1);
    hsbm_names *names = make_names(context, vertex_count);
    hsbm_dataset *datasets[2] = {NULL, NULL};
    bench_ok(context, hsbm_dataset_new(context, model.graph, NULL, &datasets[0]));
    bench_ok(context, hsbm_dataset_new(context, model.graph, names, &datasets[1]));
    job self = {.context = context};
    bench_ok(context, hsbm_io_options_new(context, &self.options));
    char title[80];
    (void)snprintf(title, sizeof title, "Files of %d vertices and %lld pins", vertex_count,
                   (long long)hsbm_hypergraph_pin_count(model.graph));
    bench_table(title, "file | MB | write, ms | read on 1 thread, ms | on 2, ms | on 2, MB/s");
    for (size_t i = 0; i < sizeof VARIANTS / sizeof *VARIANTS; i++) {
        self.dataset = datasets[VARIANTS[i].named];
        print_row(&VARIANTS[i], folder, &model, &self);
    }
    for (int kind = SOURCE_TARGET; kind <= CATEGORIES; kind++) {
        print_table_row(context, kind, folder, model.graph);
    }
    hsbm_io_options_free(self.options);
    hsbm_dataset_free(datasets[0]);
    hsbm_dataset_free(datasets[1]);
    hsbm_names_free(names);
    bench_model_free(model);
}

int main(void)
{
    const char *parent = getenv("TMPDIR");
    char folder[4096];
    (void)snprintf(folder, sizeof folder, "%s/hsbm-bench-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(folder)) {
        perror(folder);
        return EXIT_FAILURE;
    }
    hsbm_context *context = bench_context(2);
    print_table(context, folder, 111111);
    print_table(context, folder, 1111111);
    hsbm_context_free(context);
    return rmdir(folder) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
