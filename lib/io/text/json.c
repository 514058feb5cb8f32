#include "io/text/json.h"

#include "io/text/number.h"

enum {
    MOST_DEPTH = 500
};

static void fail_token(hsbmi_json *json, const char *wanted)
{
    if (hsbmi_json_peek(json) >= json->source->end) {
        hsbmi_json_fail(json, json->source->end - 1, "the JSON ends where %s must come", wanted);
    } else {
        hsbmi_json_fail(json, json->at, "the JSON needs %s at '%s'", wanted,
                        hsbmi_show_line(json->source, json->at).text);
    }
}

void hsbmi_json_open(hsbmi_json *json, char bracket, const char *what)
{
    if (*hsbmi_json_peek(json) == bracket) {
        json->at++;
        json->just_opened = true;
    } else {
        hsbmi_json_fail(json, json->at < json->source->end ? json->at : json->at - 1,
                        "%s must be a JSON %s, not '%s'", what, bracket == '{' ? "object" : "array",
                        hsbmi_show_line(json->source, json->at).text);
    }
}

static bool next(hsbmi_json *json, char closing)
{
    bool first = json->just_opened;
    json->just_opened = false;
    char token = *hsbmi_json_peek(json);
    if (token == closing) {
        json->at++;
        return false;
    }
    if (!first && token == ',') {
        json->at++;
    } else if (!first) {
        fail_token(json, closing == '}' ? "a comma or }" : "a comma or ]");
    }
    return json->status == HSBM_OK;
}

bool hsbmi_json_next_element(hsbmi_json *json)
{
    return next(json, ']');
}

bool hsbmi_json_next_member(hsbmi_json *json, hsbmi_json_value *key)
{
    if (!next(json, '}')) {
        return false;
    }
    if (*hsbmi_json_peek(json) != '"') {
        fail_token(json, "a key in double quotes");
    }
    *key = hsbmi_json_take(json);
    if (*hsbmi_json_peek(json) == ':') {
        json->at++;
    } else {
        fail_token(json, "a colon");
    }
    return json->status == HSBM_OK;
}

/* Nearly every value is an integer or a string of ASCII without escapes, and needs no decoding. */
static bool take_plain(hsbmi_json *json, hsbmi_json_value *value)
{
    const char *begin = json->at;
    const char *end = begin + (*begin == '"' || *begin == '-');
    if (*begin == '"') {
        while ((int8_t)*end >= ' ' && *end != '"' && *end != '\\') {
            end++;
        }
        *value = (hsbmi_json_value){HSBMI_JSON_STRING, begin, {begin + 1, end - begin - 1}};
        json->at = *end == '"' ? end + 1 : begin;
        return *end == '"';
    }
    const char *digits = end;
    while (hsbmi_is_digit(*end)) {
        end++;
    }
    if (end == digits || (*digits == '0' && end > digits + 1) || *end == '.' ||
        (*end | ' ') == 'e') {
        return false;
    }
    *value = (hsbmi_json_value){HSBMI_JSON_INTEGER, begin, {begin, end - begin}};
    json->at = end;
    return true;
}

static void fail_decoding(hsbmi_json *json, const json_error_t *error)
{
    const hsbmi_source *source = json->source;
    const char *at = json->at + error->position;
    at = at < source->end ? at : source->end - 1;
    enum json_error_code code = json_error_code(error);
    if (!error->text[0] || code == json_error_out_of_memory) {
        json->status = hsbmi_fail_memory(source->context);
    } else {
        hsbmi_json_fail(json, at, "the JSON is %s: %s",
                        code == json_error_premature_end_of_input ? "cut short" : "not valid",
                        hsbmi_show(error->text, (int64_t)strlen(error->text)).text);
    }
}

static void pass_container(hsbmi_json *json)
{
    char bracket = *json->at;
    if (json->depth == MOST_DEPTH) {
        json->status = hsbmi_fail_limit(json->source, json->at,
                                        "a JSON value is nested over %d deep", MOST_DEPTH);
        return;
    }
    json->depth++;
    hsbmi_json_open(json, bracket, "");
    hsbmi_json_value key;
    while (bracket == '{' ? hsbmi_json_next_member(json, &key) : hsbmi_json_next_element(json)) {
        hsbmi_json_take(json);
    }
    json->depth--;
}

/* The last three are not JSON, but Python writes them, and so HyperNetX does for a missing number.
 */
static bool pass_word(hsbmi_json *json)
{
    static const char words[][10] = {"null", "true", "false", "NaN", "Infinity", "-Infinity"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (*json->at == words[i][0] && memcmp(json->at, words[i], strlen(words[i])) == 0) {
            json->at += strlen(words[i]);
            return true;
        }
    }
    return false;
}

static hsbmi_json_value decode(hsbmi_json *json)
{
    const char *begin = json->at;
    hsbmi_json_value value = {HSBMI_JSON_OTHER, begin, {begin, 0}};
    json_decref(json->held);
    json_error_t error = {0};
    /* Jansson counts its position in an int. */
    int64_t left = json->source->end - begin;
    json->held = json_loadb(begin, left < INT32_MAX ? (size_t)left : INT32_MAX,
                            JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL |
                                JSON_ALLOW_NUL,
                            &error);
    if (!json->held) {
        fail_decoding(json, &error);
        return value;
    }
    json->at += error.position;
    value.text.length = error.position;
    if (json_is_string(json->held)) {
        value.kind = HSBMI_JSON_STRING;
        value.text =
            (hsbmi_text){json_string_value(json->held), (int64_t)json_string_length(json->held)};
    } else {
        value.kind = HSBMI_JSON_REAL;
    }
    return value;
}

hsbmi_json_value hsbmi_json_take(hsbmi_json *json)
{
    const char *begin = hsbmi_json_peek(json);
    if (json->status == HSBM_OK) {
        hsbmi_json_value value;
        if (take_plain(json, &value)) {
            return value;
        }
        if (*begin == '{' || *begin == '[') {
            pass_container(json);
        } else if (!pass_word(json)) {
            return decode(json);
        }
    }
    return (hsbmi_json_value){HSBMI_JSON_OTHER, begin, {begin, json->at - begin}};
}

hsbm_status hsbmi_json_close(hsbmi_json *json)
{
    json_decref(json->held);
    json->held = NULL;
    return json->status;
}
