/* Checks a HIF document against its schema, and collects its records. */
#include <math.h>

#include "io/hif.h"
#include "io/text/json.h"

typedef enum {
    NODE,
    EDGE,
    WEIGHT,
    DIRECTION,
    ATTRS,
    UNKNOWN
} field;

#define BIT(field) (1U << (field))

typedef struct {
    char array[16], one[16];
    unsigned required, optional;
} record_kind;

static const record_kind NODES = {"nodes", "a node", BIT(NODE), BIT(WEIGHT) | BIT(ATTRS)};
static const record_kind EDGES = {"edges", "an edge", BIT(EDGE), BIT(WEIGHT) | BIT(ATTRS)};
static const record_kind INCIDENCES = {"incidences", "an incidence", BIT(NODE) | BIT(EDGE),
                                       BIT(WEIGHT) | BIT(DIRECTION) | BIT(ATTRS)};

enum {
    BATCH = 32
};

/* A name whose code is still to go into pairs[place]. */
typedef struct {
    hsbmi_text text;
    int64_t place;
    uint32_t hash;
} late_name;

typedef struct {
    hsbmi_json json;
    hsbmi_hif_records *records;
    late_name late[BATCH + 1]; /* looked up together, so that their cache misses overlap */
    int32_t late_count;
    bool directed, weighs_nodes, weighs_incidences;
} scan;

typedef struct {
    unsigned seen;
    int32_t codes[2];
    uint8_t spellings[2];
    double weight, attrs_weight;
    hsbmi_hif_node node;
} record;

static field field_of(hsbmi_json_value key)
{
    if (hsbmi_json_is(key, "node")) {
        return NODE;
    }
    if (hsbmi_json_is(key, "edge")) {
        return EDGE;
    }
    if (hsbmi_json_is(key, "weight")) {
        return WEIGHT;
    }
    if (hsbmi_json_is(key, "attrs")) {
        return ATTRS;
    }
    return hsbmi_json_is(key, "direction") ? DIRECTION : UNKNOWN;
}

static void fail_value(hsbmi_json *json, hsbmi_json_value value, const char *key,
                       const char *wanted)
{
    hsbmi_json_fail(json, value.begin, "\"%s\" must be %s, not %s", key, wanted,
                    hsbmi_show(value.begin, json->at - value.begin).text);
}

static double number_or_nan(hsbmi_json_value value)
{
    double number = 0;
    bool is_number = value.kind == HSBMI_JSON_INTEGER || value.kind == HSBMI_JSON_REAL;
    return is_number && hsbmi_parse_real(value.text.text, value.text.length, &number) ? number
                                                                                      : NAN;
}

/* Gives the spelling, or 0 if the value is no id. To JSON Schema, 7.0 and 1e16 are integers. */
static uint8_t encode_id(hsbmi_json *json, hsbmi_json_value value, hsbmi_ids *ids, int32_t *code)
{
    char digits[HSBMI_JSON_MOST_DIGITS];
    if (value.kind == HSBMI_JSON_REAL) {
        value.text = hsbmi_json_spell_whole(value.text, digits);
        if (!value.text.text) {
            return 0;
        }
    } else if (value.kind == HSBMI_JSON_OTHER) {
        return 0;
    }
    json->status = hsbmi_encode(json->source, value.begin, ids, value.text, code);
    return value.kind == HSBMI_JSON_STRING ? HSBMI_HIF_STRING : HSBMI_HIF_INTEGER;
}

static void scan_attrs(scan *job, const record_kind *kind, record *found)
{
    hsbmi_json *json = &job->json;
    found->node.attrs = hsbmi_json_peek(json);
    hsbmi_json_open(json, '{', "\"attrs\"");
    for (hsbmi_json_value key; hsbmi_json_next_member(json, &key);) {
        bool is_weight = hsbmi_json_is(key, "weight");
        bool is_block = kind == &NODES && hsbmi_json_is(key, "block");
        hsbmi_json_value value = hsbmi_json_take(json);
        if (is_weight) {
            found->attrs_weight = number_or_nan(value);
        } else if (is_block && value.text.length <= HSBMI_LONGEST_NAME &&
                   hsbmi_is_utf8(value.text)) {
            encode_id(json, value, &job->records->block_ids, &found->node.block);
        }
    }
}

static hsbmi_ids *ids_at(hsbmi_hif_records *records, int64_t place)
{
    return place % 2 == NODE ? &records->vertex_ids : &records->edge_ids;
}

static void encode_late_names(scan *job)
{
    hsbmi_json *json = &job->json;
    late_name *end = job->late + job->late_count;
    for (late_name *name = job->late; name < end; name++) {
        hsbmi_prefetch_string(&ids_at(job->records, name->place)->dictionary, name->hash);
    }
    for (late_name *name = job->late; json->status == HSBM_OK && name < end; name++) {
        json->status =
            hsbmi_encode_name(json->source, name->text.text, ids_at(job->records, name->place),
                              name->text, name->hash, &job->records->pairs[name->place]);
    }
    job->late_count = 0;
}

static void scan_id(scan *job, field which, hsbmi_json_value value, record *found)
{
    int64_t place = 2 * job->records->pair_count + which;
    hsbmi_ids *ids = ids_at(job->records, place);
    bool lasts = value.kind == HSBMI_JSON_STRING && value.text.text == value.begin + 1;
    if (lasts && !hsbmi_is_small(ids, value.text, &found->codes[which])) {
        uint32_t hash = hsbmi_hash(&ids->dictionary, value.text);
        hsbmi_prefetch_slot(&ids->dictionary, hash);
        job->late[job->late_count++] = (late_name){value.text, place, hash};
        found->spellings[which] = HSBMI_HIF_STRING;
        return;
    }
    found->spellings[which] = encode_id(&job->json, value, ids, &found->codes[which]);
    if (!found->spellings[which]) {
        fail_value(&job->json, value, which == NODE ? "node" : "edge",
                   *value.begin == '"' ? "Unicode text, with no lone surrogate"
                                       : "a string or an integer");
    }
}

static void scan_value(scan *job, field which, record *found)
{
    hsbmi_json *json = &job->json;
    hsbmi_json_value value = hsbmi_json_take(json);
    if (which == WEIGHT) {
        found->weight = number_or_nan(value);
        if (isnan(found->weight)) {
            fail_value(json, value, "weight", "a number");
        }
    } else if (which == DIRECTION) {
        job->directed = true;
        if (!hsbmi_json_is(value, "head") && !hsbmi_json_is(value, "tail")) {
            fail_value(json, value, "direction", "\"head\" or \"tail\"");
        }
    } else {
        scan_id(job, which, value, found);
    }
}

static void scan_record(scan *job, const record_kind *kind, record *found)
{
    hsbmi_json *json = &job->json;
    const char *begin = hsbmi_json_peek(json);
    hsbmi_json_open(json, '{', kind->one);
    for (hsbmi_json_value key; hsbmi_json_next_member(json, &key);) {
        field which = field_of(key);
        if (!(BIT(which) & (kind->required | kind->optional) & ~found->seen)) {
            hsbmi_json_fail(json, key.begin, "%s has %s field \"%s\", which HIF does not allow",
                            kind->one, found->seen & BIT(which) ? "a second" : "the",
                            hsbmi_show(key.text.text, key.text.length).text);
        } else if (which == ATTRS) {
            scan_attrs(job, kind, found);
        } else {
            scan_value(job, which, found);
        }
        found->seen |= BIT(which);
        found->node.end = json->at;
    }
    unsigned missing = kind->required & ~found->seen;
    if (missing) {
        hsbmi_json_fail(json, begin, "%s lacks the field \"%s\"", kind->one,
                        missing & BIT(NODE) ? "node" : "edge");
    }
}

/* Appends to an array, and gives the array's new address or, on failure, its old one. */
static void *append(hsbmi_json *json, void *array, int64_t *capacity, int64_t count,
                    const void *item, size_t size)
{
    hsbm_context *context = json->source->context;
    char *grown = count < *capacity ? array : hsbmi_grow(context, array, capacity, count + 1, size);
    if (!grown) {
        json->status = hsbmi_fail_memory(context);
        return array;
    }
    memcpy(grown + (size_t)count * size, item, size);
    return grown;
}

static void keep_record(scan *job, const record_kind *kind, record *found)
{
    hsbmi_json *json = &job->json;
    hsbmi_hif_records *all = job->records;
    int64_t pair = all->pair_count++;
    /* XGI keeps a hyperedge's weight among its attributes. */
    double weight = isnan(found->weight) ? found->attrs_weight : found->weight;
    if (kind == &NODES) {
        found->node.pair = pair;
        found->spellings[NODE] |= HSBMI_HIF_LISTED;
        all->nodes = append(json, all->nodes, &all->node_capacity, all->node_count++, &found->node,
                            sizeof found->node);
        job->weighs_nodes |= !isnan(weight) && weight != 1;
    } else if (kind == &INCIDENCES) {
        job->weighs_incidences |= !isnan(weight) && weight != 1;
    } else if (!isnan(weight)) {
        all->weights = append(json, all->weights, &all->weight_capacity, all->weight_count++,
                              &(hsbmi_hif_weight){pair, weight}, sizeof *all->weights);
    }
    all->pairs =
        append(json, all->pairs, &all->pair_capacity, pair, found->codes, sizeof found->codes);
    all->spellings = append(json, all->spellings, &all->spelling_capacity, pair, found->spellings,
                            sizeof found->spellings);
}

static void scan_records(scan *job, const record_kind *kind)
{
    hsbmi_json *json = &job->json;
    hsbmi_json_open(json, '[', kind->array);
    const char *end = json->at;
    while (hsbmi_json_next_element(json)) {
        record found = {.codes = {HSBMI_NO_ID, HSBMI_NO_ID},
                        .weight = NAN,
                        .attrs_weight = NAN,
                        .node.block = HSBMI_NO_ID};
        scan_record(job, kind, &found);
        end = json->at;
        if (json->status == HSBM_OK) {
            keep_record(job, kind, &found);
        }
        if (job->late_count >= BATCH) {
            encode_late_names(job);
        }
        if (json->status == HSBM_OK && job->records->pair_count % 1024 == 0) {
            json->status = hsbmi_source_progress(json->source, end);
        }
    }
    encode_late_names(job);
    if (kind == &NODES) {
        job->records->nodes_end = end;
    }
}

static void scan_network_type(scan *job)
{
    hsbmi_json_value value = hsbmi_json_take(&job->json);
    if (hsbmi_json_is(value, "directed")) {
        job->directed = true;
    } else if (hsbmi_json_is(value, "asc")) {
        hsbmi_notice(job->json.source->notices,
                     "of the simplicial complex, only the faces that are listed were read");
    } else if (!hsbmi_json_is(value, "undirected")) {
        fail_value(&job->json, value, "network-type", "\"undirected\", \"directed\" or \"asc\"");
    }
}

static void scan_metadata(hsbmi_json *json)
{
    hsbmi_json_open(json, '{', "metadata");
    for (hsbmi_json_value key; hsbmi_json_next_member(json, &key);) {
        hsbmi_json_take(json);
    }
}

static void scan_document(scan *job)
{
    static const char keys[][16] = {"incidences", "nodes", "edges", "network-type", "metadata"};
    const record_kind *const kinds[] = {&INCIDENCES, &NODES, &EDGES};
    hsbmi_json *json = &job->json;
    unsigned seen = 0;
    hsbmi_json_open(json, '{', "a HIF document");
    for (hsbmi_json_value key; hsbmi_json_next_member(json, &key);) {
        unsigned which = 0;
        while (which < 5 && !hsbmi_json_is(key, keys[which])) {
            which++;
        }
        if (which == 5 || seen & BIT(which)) {
            hsbmi_json_fail(
                json, key.begin, "the document has %s field \"%s\", which HIF does not allow",
                which == 5 ? "the" : "a second", hsbmi_show(key.text.text, key.text.length).text);
        } else if (which < 3) {
            scan_records(job, kinds[which]);
        } else if (which == 3) {
            scan_network_type(job);
        } else {
            scan_metadata(json);
        }
        seen |= BIT(which);
        job->records->members_end = json->at;
    }
    if (!(seen & BIT(0))) {
        hsbmi_json_fail(json, json->source->begin, "the document lacks the field \"incidences\"");
    }
    if (hsbmi_json_peek(json) < json->source->end) {
        hsbmi_json_fail(json, json->at, "text follows the end of the JSON");
    }
}

hsbm_status hsbmi_hif_scan(const hsbmi_source *source, hsbmi_hif_records *records)
{
    hsbmi_ids ids = hsbmi_ids_start(source);
    *records = (hsbmi_hif_records){.vertex_ids = ids, .edge_ids = ids, .block_ids = ids};
    records->pairs =
        hsbmi_grow(source->context, NULL, &records->pair_capacity, 1, 2 * sizeof(int32_t));
    if (!records->pairs) {
        return hsbmi_fail_memory(source->context);
    }
    scan job = {.json = {.source = source, .at = source->begin}, .records = records};
    scan_document(&job);
    if (job.json.status == HSBM_ERROR_FORMAT) {
        hsbmi_hif_name_relative(source);
    }
    if (job.directed) {
        hsbmi_notice(source->notices, "the directions were ignored");
    }
    if (job.weighs_nodes) {
        hsbmi_notice(source->notices, "the vertices' weights were ignored");
    }
    if (job.weighs_incidences) {
        hsbmi_notice(source->notices, "the weights of single incidences were ignored");
    }
    return hsbmi_json_close(&job.json);
}

void hsbmi_hif_records_free(hsbmi_hif_records *records)
{
    hsbmi_ids_free(&records->vertex_ids);
    hsbmi_ids_free(&records->edge_ids);
    hsbmi_ids_free(&records->block_ids);
    hsbmi_free(records->pairs);
    hsbmi_free(records->spellings);
    hsbmi_free(records->nodes);
    hsbmi_free(records->weights);
}
