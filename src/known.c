/* Known labels, and the names of the blocks. */
#include <stdlib.h>

#include "result.h"

char *copy_name(const hsbm_names *names, int32_t index)
{
    int64_t size = hsbm_names_text(names, index, NULL, 0) + 1;
    char *text = allocate(size, 1);
    hsbm_names_text(names, index, text, size);
    return text;
}

/* Takes the texts and their array. */
static hsbm_names *make_names(const invocation *call, char **texts, int32_t count)
{
    hsbm_names *names = NULL;
    require(hsbm_names_new(call->context, (const char *const *)texts, count, &names));
    for (int32_t i = 0; i < count; i++) {
        free(texts[i]);
    }
    free((void *)texts);
    return names;
}

static char *number_text(int32_t number)
{
    char *text = allocate(16, 1);
    (void)snprintf(text, 16, "%d", number);
    return text;
}

hsbm_names *name_blocks(const invocation *call, const hsbm_names *known, int32_t k)
{
    char **texts = (char **)allocate(k, sizeof *texts);
    for (int32_t number = 0; number < k; number++) {
        texts[number] = number_text(number);
    }
    hsbm_names *numbers = make_names(call, texts, k);
    if (!known) {
        return numbers;
    }
    int32_t *taken = allocate(k, sizeof *taken);
    require(hsbm_names_match(call->context, numbers, known, taken, k));
    texts = (char **)allocate(k, sizeof *texts);
    for (int32_t block = 0, number = 0; block < k; block++) {
        if (block < hsbm_names_count(known)) {
            texts[block] = copy_name(known, block);
            continue;
        }
        while (taken[number] >= 0) {
            number++;
        }
        texts[block] = number_text(number++);
    }
    free(taken);
    hsbm_names_free(numbers);
    return make_names(call, texts, k);
}

/* Renumbers the labels to leave out the blocks that no vertex of the hypergraph is in. */
static hsbm_names *keep_used_blocks(const invocation *call, const hsbm_names *blocks,
                                    int32_t *labels, int32_t vertex_count)
{
    int32_t *numbers = allocate(hsbm_names_count(blocks), sizeof *numbers);
    for (int32_t vertex = 0; vertex < vertex_count; vertex++) {
        if (labels[vertex] >= 0) {
            numbers[labels[vertex]] = 1;
        }
    }
    char **texts = (char **)allocate(hsbm_names_count(blocks), sizeof *texts);
    int32_t used = 0;
    for (int32_t block = 0; block < hsbm_names_count(blocks); block++) {
        if (numbers[block]) {
            texts[used] = copy_name(blocks, block);
            numbers[block] = used++;
        }
    }
    for (int32_t vertex = 0; vertex < vertex_count; vertex++) {
        labels[vertex] = labels[vertex] >= 0 ? numbers[labels[vertex]] : HSBM_UNASSIGNED;
    }
    free(numbers);
    return make_names(call, texts, used);
}

hsbm_names *label_vertices(const invocation *call, const char *path, const hsbm_labels *file,
                           const hsbm_names *vertices, int32_t **labels)
{
    int32_t shared = 0;
    *labels = match_labels(call, file, vertices, &shared);
    hsbm_names *blocks =
        keep_used_blocks(call, hsbm_labels_blocks(file), *labels, hsbm_names_count(vertices));
    if (hsbm_names_count(blocks) == 0) {
        fail(EXIT_BAD_INPUT,
             "%s labels no vertex of the hypergraph: it has names like '%s', not '%s'",
             short_path(path).text, short_name(hsbm_labels_vertices(file), 0, 28).text,
             short_name(vertices, 0, 28).text);
    }
    int32_t strangers = hsbm_names_count(hsbm_labels_vertices(file)) - shared;
    if (strangers > 0 && !call->values[FLAG_QUIET]) {
        say("Note on %s: %s not in the hypergraph.\n", short_path(path).text,
            counted(strangers, "vertex is", "vertices are").text);
    }
    return blocks;
}

hsbm_names *set_known_labels(const invocation *call, hsbm_options *options, result *found)
{
    const char *path = call->values[FLAG_KNOWN];
    hsbm_labels *file = read_labels(call, path, false);
    const hsbm_names *vertices = hsbm_dataset_vertices(found->dataset);
    align_labels(call, path, vertices, &file);
    int32_t vertex_count = hsbm_names_count(vertices);
    int32_t *labels = NULL;
    hsbm_names *blocks = label_vertices(call, path, file, vertices, &labels);
    int32_t used = hsbm_names_count(blocks);
    if (found->k != HSBM_FIND_K && used > found->k) {
        fail(EXIT_BAD_INPUT, "%s has %d different labels, but -k is %d", short_path(path).text,
             used, found->k);
    }
    for (int32_t vertex = 0; vertex < vertex_count; vertex++) {
        found->known_count += labels[vertex] >= 0;
    }
    hsbm_partition *known = NULL;
    require(hsbm_partition_new(call->context, used, labels, vertex_count, &known));
    require(hsbm_options_set_known(call->context, options, known));
    hsbm_partition_free(known);
    hsbm_labels_free(file);
    free(labels);
    return blocks;
}
