#include "io/text/id_codes.h"

#include "core/parallel.h"
#include "io/text/name_order.h"

enum {
    ALWAYS_SMALL = 1 << 16,
    MOST_BITMAPS = 8,
    GRAIN = 1 << 16,
    ROUND = 1 << 24
};

static const char STAGE[] = "numbering";

hsbmi_ids hsbmi_ids_start(const hsbmi_source *source)
{
    int64_t limit = ALWAYS_SMALL + (source->end - source->begin) / 2;
    return (hsbmi_ids){.small_limit = limit < INT32_MAX ? (int32_t)limit : INT32_MAX};
}

hsbm_status hsbmi_encode_name(const hsbmi_source *source, const char *at, hsbmi_ids *ids,
                              hsbmi_text text, uint32_t hash, int32_t *code)
{
    int32_t index = hsbmi_dictionary_find(&ids->dictionary, text, hash);
    if (index >= 0) {
        *code = ~index;
        return HSBM_OK;
    }
    if (text.length > HSBMI_LONGEST_NAME) {
        return hsbmi_fail_limit(source, at, "a name is over the limit of %d bytes",
                                HSBMI_LONGEST_NAME);
    }
    if (memchr(text.text, '\0', (size_t)text.length)) {
        return hsbmi_fail_at(source, at, "the name '%s' holds a NUL",
                             hsbmi_show(text.text, text.length).text);
    }
    if (!hsbmi_is_utf8(text)) {
        return hsbmi_fail_at(source, at, "'%s' is not UTF-8 text; save the file as UTF-8",
                             hsbmi_show(text.text, text.length).text);
    }
    *code = ~ids->dictionary.strings.count;
    return hsbmi_dictionary_add(source->context, &ids->dictionary, text, hash);
}

hsbm_status hsbmi_encode(const hsbmi_source *source, const char *at, hsbmi_ids *ids,
                         hsbmi_text text, int32_t *code)
{
    if (hsbmi_is_small(ids, text, code)) {
        ids->largest = *code > ids->largest ? *code : ids->largest;
        return HSBM_OK;
    }
    return hsbmi_encode_name(source, at, ids, text, hsbmi_hash(&ids->dictionary, text), code);
}

hsbmi_text hsbmi_decode(const hsbmi_ids *ids, int32_t code, char digits[HSBMI_NUMBER_SIZE])
{
    if (code >= 0) {
        return (hsbmi_text){digits, hsbmi_print_integer(digits, code) - digits};
    }
    return code == HSBMI_NO_ID ? (hsbmi_text){"", 0}
                               : hsbmi_string_at(&ids->dictionary.strings, ~code);
}

hsbmi_excerpt hsbmi_show_id(const hsbmi_ids *ids, int32_t code)
{
    char digits[HSBMI_NUMBER_SIZE];
    hsbmi_text text = hsbmi_decode(ids, code, digits);
    return hsbmi_show(text.text, text.length);
}

bool hsbmi_decode_real(const hsbmi_ids *ids, int32_t code, double *value)
{
    if (code >= 0) {
        *value = code;
        return true;
    }
    char digits[HSBMI_NUMBER_SIZE];
    hsbmi_text text = hsbmi_decode(ids, code, digits);
    return hsbmi_parse_real(text.text, text.length, value);
}

/* Which of 32 small ids occur, and how many occur before them. A table of these stays in the cache
 * where one with an entry an id would not. */
typedef struct {
    uint32_t present;
    int32_t before;
} cell;

typedef struct {
    hsbmi_column column;
    int64_t first; /* of the round */
    int64_t words;
    uint32_t *bitmaps; /* one a task */
    cell *cells;
    int32_t small_count, name_count;
    int32_t *places; /* of the names, then of the small ids; NULL if there are no names */
} numbering;

static int32_t count_bits(uint32_t bits)
{
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (int32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24);
}

static void mark_small_ids(void *argument, hsbmi_task task)
{
    const numbering *job = argument;
    uint32_t *bitmap = job->bitmaps + task.index * job->words;
    int64_t stride = job->column.stride;
    const int32_t *codes = job->column.codes + job->first * stride;
    for (int64_t i = task.begin * stride; i < task.end * stride; i += stride) {
        if (codes[i] >= 0) {
            bitmap[codes[i] >> 5] |= 1U << (codes[i] & 31);
        }
    }
}

static void renumber(void *argument, hsbmi_task task)
{
    const numbering job = *(const numbering *)argument;
    int64_t stride = job.column.stride;
    int32_t *codes = job.column.codes + job.first * stride;
    for (int64_t i = task.begin * stride; i < task.end * stride; i += stride) {
        int32_t code = codes[i];
        if (code >= 0) {
            cell near = job.cells[code >> 5];
            int32_t rank = near.before + (code & 31);
            if (near.present != UINT32_MAX) {
                rank = near.before + count_bits(near.present & ((1U << (code & 31)) - 1));
            }
            codes[i] = job.places ? job.places[job.name_count + rank] : rank;
        } else {
            codes[i] = code == HSBMI_NO_ID ? -1 : job.places[~code];
        }
    }
}

/* Runs over the column in `parts` tasks a round, or if that is 0, in many. */
static hsbm_status sweep(hsbm_context *context, numbering *job, int64_t parts, hsbmi_task_fn run)
{
    int64_t count = job->column.count;
    hsbm_status status = HSBM_OK;
    for (job->first = 0; status == HSBM_OK && job->first < count; job->first += ROUND) {
        int64_t size = count - job->first < ROUND ? count - job->first : ROUND;
        hsbmi_parallel(context, size, parts ? hsbmi_task_count(size, parts) : GRAIN, run, job);
        status = hsbmi_progress(context, STAGE, (double)job->first / (double)count);
    }
    return status;
}

static hsbm_status rank_small_ids(hsbm_context *context, numbering *job)
{
    int64_t parts = context->threads < MOST_BITMAPS ? context->threads : MOST_BITMAPS;
    parts = job->column.count > GRAIN ? parts : 1;
    job->bitmaps = hsbmi_alloc_zeroed(context, parts * job->words, sizeof *job->bitmaps);
    job->cells = hsbmi_alloc(context, job->words, sizeof *job->cells);
    if (!job->bitmaps || !job->cells) {
        return hsbmi_fail_memory(context);
    }
    hsbm_status status = sweep(context, job, parts, mark_small_ids);
    for (int64_t word = 0; word < job->words; word++) {
        uint32_t present = 0;
        for (int64_t part = 0; part < parts; part++) {
            present |= job->bitmaps[part * job->words + word];
        }
        job->cells[word] = (cell){present, job->small_count};
        job->small_count += count_bits(present);
    }
    return status;
}

static hsbm_status name_small_ids(hsbm_context *context, const numbering *job, hsbm_names **names)
{
    hsbm_status status = hsbmi_names_range(context, 1, job->small_count, names);
    if (status != HSBM_OK || job->small_count == 0) {
        return status;
    }
    int64_t *values = hsbmi_alloc(context, job->small_count, sizeof *values);
    if (!values) {
        return hsbmi_fail_memory(context);
    }
    int64_t count = 0;
    for (int64_t word = 0; word < job->words; word++) {
        for (uint32_t left = job->cells[word].present; left; left &= left - 1) {
            values[count++] = 32 * word + __builtin_ctz(left);
        }
    }
    if (values[count - 1] - values[0] == count - 1) {
        (*names)->first = values[0];
        hsbmi_free(values);
    } else {
        (*names)->values = values;
    }
    return HSBM_OK;
}

/* Replaces the names of the small ids by those of all ids. */
static hsbm_status name_all_ids(hsbm_context *context, hsbmi_ids *ids, numbering *job,
                                hsbm_names **names)
{
    hsbmi_dictionary *dictionary = &ids->dictionary;
    hsbm_status status = HSBM_OK;
    for (int32_t i = 0; status == HSBM_OK && i < job->small_count; i++) {
        char digits[HSBMI_NUMBER_SIZE];
        hsbmi_text text = hsbmi_name_at(*names, i, digits);
        status = hsbmi_dictionary_add(context, dictionary, text, hsbmi_hash(dictionary, text));
        if (status == HSBM_OK && i % GRAIN == 0) {
            status = hsbmi_progress(context, STAGE, (double)i / job->small_count);
        }
    }
    if (status != HSBM_OK) {
        return status;
    }
    hsbm_names_free(*names);
    *names = NULL;
    hsbmi_free(dictionary->slots);
    dictionary->slots = NULL;
    job->places = hsbmi_alloc(context, dictionary->strings.count, sizeof *job->places);
    return job->places ? hsbmi_order_names(context, &dictionary->strings,
                                           ids->whole && !ids->verbatim, job->places, names)
                       : hsbmi_fail_memory(context);
}

hsbm_status hsbmi_ids_finish(hsbm_context *context, hsbmi_ids *ids, hsbmi_column column,
                             hsbm_names **names)
{
    numbering job = {.column = column,
                     .words = ids->largest / 32 + 1,
                     .name_count = ids->dictionary.strings.count};
    hsbm_status status = rank_small_ids(context, &job);
    status = status == HSBM_OK ? name_small_ids(context, &job, names) : status;
    if (status == HSBM_OK && job.name_count > 0) {
        status = name_all_ids(context, ids, &job, names);
    }
    status = status == HSBM_OK ? sweep(context, &job, 0, renumber) : status;
    hsbmi_free(job.bitmaps);
    hsbmi_free(job.cells);
    hsbmi_free(job.places);
    hsbmi_ids_free(ids);
    return status;
}
