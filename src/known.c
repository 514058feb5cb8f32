/* Known labels, and the names of the blocks. */
#include <stdlib.h>
#include <string.h>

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

enum {
    MOST_DIGITS = 18
};

int64_t name_as_number(const hsbm_names *names, int32_t index)
{
    char text[MOST_DIGITS + 1];
    int64_t length = hsbm_names_text(names, index, text, sizeof text);
    bool plain = length > 0 && (int64_t)strspn(text, "0123456789") == length &&
                 (text[0] != '0' || length == 1);
    return plain ? strtoll(text, NULL, 10) : -1;
}

static char *number_text(int64_t number)
{
    char *text = allocate(MOST_DIGITS + 3, 1);
    (void)snprintf(text, MOST_DIGITS + 3, "%lld", (long long)number);
    return text;
}

/* Numbers go on above the earlier ones, so that a block that has ended leaves its own unused. */
static int64_t first_new_number(const hsbm_names *earlier)
{
    int64_t first = 0;
    for (int32_t block = 0; block < hsbm_names_count(earlier); block++) {
        int64_t number = name_as_number(earlier, block);
        first = number >= first ? number + 1 : first;
    }
    return first;
}

/* For each of `names`, whether `others` has it. Either may be NULL. */
static bool *mark_taken(const invocation *call, const hsbm_names *names, const hsbm_names *others)
{
    int32_t count = hsbm_names_count(names);
    bool *taken = allocate(count, sizeof *taken);
    int32_t *places = allocate(count, sizeof *places);
    if (names && others) {
        require(hsbm_names_match(call->context, names, others, places, count));
    }
    for (int32_t i = 0; others && i < count; i++) {
        taken[i] = places[i] >= 0;
    }
    free(places);
    return taken;
}

hsbm_names *name_blocks(const invocation *call, const hsbm_names *known, const history *past,
                        int32_t k)
{
    const hsbm_names *earlier = past ? hsbm_labels_blocks(past->file) : NULL;
    int64_t first = first_new_number(earlier);
    char **texts = (char **)allocate(k, sizeof *texts);
    for (int32_t i = 0; i < k; i++) {
        texts[i] = number_text(first + i);
    }
    hsbm_names *numbers = make_names(call, texts, k);
    bool *number_is_known = mark_taken(call, numbers, known);
    bool *earlier_is_known = mark_taken(call, earlier, known);
    texts = (char **)allocate(k, sizeof *texts);
    for (int32_t block = 0, next = 0; block < k; block++) {
        if (block < hsbm_names_count(known)) {
            texts[block] = copy_name(known, block);
        } else if (past && past->origins.changes[block] == HSBM_CHANGE_KEPT &&
                   !earlier_is_known[past->origins.partners[block]]) {
            texts[block] = copy_name(earlier, past->origins.partners[block]);
        } else {
            while (number_is_known[next]) {
                next++;
            }
            texts[block] = copy_name(numbers, next++);
        }
    }
    free(earlier_is_known);
    free(number_is_known);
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
