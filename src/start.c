/* --start: a search from earlier labels, whose blocks keep their names. */
#include <stdlib.h>

#include "result.h"

enum {
    SHOWN_CHANGES = 12
};

void set_start(const invocation *call, hsbm_options *options, result *found)
{
    const char *path = call->values[FLAG_START];
    const hsbm_names *vertices = hsbm_dataset_vertices(found->dataset);
    history *past = found->past = allocate(1, sizeof *past);
    past->file = read_labels(call, path, false);
    align_labels(call, path, vertices, &past->file);
    int32_t *labels = NULL;
    hsbm_names *blocks = label_vertices(call, path, past->file, vertices, &labels);
    hsbm_partition *start = NULL;
    require(hsbm_partition_new(call->context, hsbm_names_count(blocks), labels,
                               hsbm_names_count(vertices), &start));
    require(hsbm_options_set_start(call->context, options, start));
    hsbm_partition_free(start);
    hsbm_names_free(blocks);
    free(labels);
}

/* Both partitions on today's vertices, and after them those that have gone. */
static void unite_vertices(const invocation *call, const result *found, hsbm_partition **before,
                           hsbm_partition **after)
{
    const hsbm_partition *earlier = hsbm_labels_partition(found->past->file);
    int32_t listed = hsbm_partition_vertex_count(earlier);
    int32_t *places = allocate(listed, sizeof *places);
    require(hsbm_names_match(call->context, hsbm_labels_vertices(found->past->file),
                             hsbm_dataset_vertices(found->dataset), places, listed));
    int64_t count = hsbm_partition_vertex_count(found->partition);
    int32_t *labels = allocate(2 * (count + listed), sizeof *labels);
    int32_t *later = labels + count + listed;
    for (int32_t *label = labels; label < later + count + listed; label++) {
        *label = HSBM_UNASSIGNED;
    }
    require(hsbm_partition_copy_labels(call->context, found->partition, later, count));
    int32_t *given = copy_labels(call, earlier);
    for (int32_t i = 0; i < listed; i++) {
        labels[places[i] >= 0 ? places[i] : count++] = given[i];
    }
    require(hsbm_partition_new(call->context, hsbm_partition_k(earlier), labels, count, before));
    require(hsbm_partition_new(call->context, found->k, later, count, after));
    free(given);
    free(labels);
    free(places);
}

static lineage make_lineage(int32_t k)
{
    return (lineage){k, allocate(k, sizeof(hsbm_change)), allocate(k, sizeof(int32_t))};
}

void trace_blocks(const invocation *call, result *found)
{
    hsbm_partition *before = NULL;
    hsbm_partition *after = NULL;
    unite_vertices(call, found, &before, &after);
    lineage origins = found->past->origins = make_lineage(found->k);
    lineage fates = found->past->fates = make_lineage(hsbm_partition_k(before));
    require(hsbm_block_origins(call->context, before, after, origins.changes, origins.k,
                               origins.partners, origins.k));
    require(hsbm_block_fates(call->context, before, after, fates.changes, fates.k, fates.partners,
                             fates.k));
    hsbm_partition_free(before);
    hsbm_partition_free(after);
}

bool next_change(const result *found, int64_t *cursor, block_change *change)
{
    static const block_change WORDS[] = {[HSBM_CHANGE_SPLIT] = {.word = "split", .link = "from"},
                                         [HSBM_CHANGE_BORN] = {.word = "born"},
                                         [HSBM_CHANGE_MERGED] = {.word = "merged", .link = "into"},
                                         [HSBM_CHANGE_ENDED] = {.word = "ended"}};
    const history *past = found->past;
    const hsbm_names *earlier = hsbm_labels_blocks(past->file);
    while (*cursor < (int64_t)past->origins.k + past->fates.k) {
        bool is_new = *cursor < past->origins.k;
        const lineage *side = is_new ? &past->origins : &past->fates;
        int32_t block = (int32_t)((*cursor)++ - (is_new ? 0 : past->origins.k));
        *change = WORDS[side->changes[block]];
        if (change->word) {
            change->names = is_new ? found->blocks : earlier;
            change->partner_names = is_new ? earlier : found->blocks;
            change->block = block;
            change->partner = side->partners[block];
            return true;
        }
    }
    return false;
}

void say_changes(const invocation *call, const result *found)
{
    int32_t kept = 0;
    for (int32_t block = 0; block < found->k; block++) {
        kept += found->past->origins.changes[block] == HSBM_CHANGE_KEPT;
    }
    say("Since %s: %s kept.\n", short_path(call->values[FLAG_START]).text,
        counted(kept, "block", "blocks").text);
    int64_t count = 0;
    block_change change;
    for (int64_t cursor = 0; next_change(found, &cursor, &change);) {
        if (++count > SHOWN_CHANGES) {
            continue;
        }
        say("  block %s: %s", short_name(change.names, change.block, 28).text, change.word);
        if (change.link) {
            say(" %s %s", change.link, short_name(change.partner_names, change.partner, 28).text);
        }
        say("\n");
    }
    if (count > SHOWN_CHANGES) {
        say("  and %s, which --report lists\n",
            counted(count - SHOWN_CHANGES, "more change", "more changes").text);
    }
}

void free_history(history *past)
{
    if (past) {
        hsbm_labels_free(past->file);
        free(past->origins.changes);
        free(past->origins.partners);
        free(past->fates.changes);
        free(past->fates.partners);
        free(past);
    }
}
