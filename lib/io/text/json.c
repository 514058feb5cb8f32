#include "io/text/json.h"

#include <math.h>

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

static const char *skip_digits(const char *at)
{
    while (hsbmi_is_digit(*at)) {
        at++;
    }
    return at;
}

/* A number keeps its spelling, so one that no double holds is no error until it is used. */
static bool take_number(hsbmi_json *json, hsbmi_json_value *value)
{
    const char *begin = json->at;
    const char *digits = begin + (*begin == '-');
    const char *whole_end = skip_digits(digits);
    const char *end = whole_end;
    if (end == digits || (*digits == '0' && end > digits + 1)) {
        return false;
    }
    end = *end == '.' ? skip_digits(end + 1) : end;
    if ((*end | ' ') == 'e' && hsbmi_is_digit(end[-1])) {
        end = skip_digits(end + 1 + (end[1] == '+' || end[1] == '-'));
    }
    if (!hsbmi_is_digit(end[-1])) {
        return false;
    }
    *value = (hsbmi_json_value){
        end == whole_end ? HSBMI_JSON_INTEGER : HSBMI_JSON_REAL, begin, {begin, end - begin}};
    json->at = end;
    return true;
}

/* The closing quote of the string that opens at `at`, or NULL if it breaks JSON's grammar. */
static const char *find_string_end(const hsbmi_json *json, const char *at, bool *escaped)
{
    for (at++;;) {
        while ((int8_t)*at >= ' ' && *at != '"' && *at != '\\') {
            at++;
        }
        if (*at == '"') {
            return at;
        }
        int length = (int8_t)*at < 0 ? hsbmi_character_length(at, json->source->end - at) : 0;
        if (*at == '\\' && at[1] && strchr("\"\\/bfnrt", at[1])) {
            length = 2;
        } else if (*at == '\\' && at[1] == 'u' && strspn(at + 2, "0123456789abcdefABCDEF") >= 4) {
            length = 6;
        }
        if (length == 0) {
            return NULL;
        }
        *escaped |= *at == '\\';
        at += length;
    }
}

static void fail_decoding(hsbmi_json *json, const json_error_t *error)
{
    const hsbmi_source *source = json->source;
    const char *at = json->at + error->position;
    at = at < source->end ? at : source->end - 1;
    enum json_error_code code = json_error_code(error);
    if (!json->held && (!error->text[0] || code == json_error_out_of_memory)) {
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

/* Has Jansson undo a string's escapes, or say why the text is no value. `end` is that of a string
 * that meets the grammar, or NULL. If Jansson refuses such a one, it has a lone surrogate, and is
 * no text. */
static hsbmi_json_value decode(hsbmi_json *json, const char *end)
{
    const char *begin = json->at;
    json_decref(json->held);
    json_error_t error = {0};
    /* Jansson counts its position in an int. */
    int64_t left = json->source->end - begin;
    json->held = json_loadb(begin, left < INT32_MAX ? (size_t)left : INT32_MAX,
                            JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &error);
    if (!end || (!json->held && json_error_code(&error) != json_error_invalid_syntax)) {
        fail_decoding(json, &error);
    }
    json->at = end ? end : begin;
    if (json_is_string(json->held)) {
        return (hsbmi_json_value){
            HSBMI_JSON_STRING,
            begin,
            {json_string_value(json->held), (int64_t)json_string_length(json->held)}};
    }
    return (hsbmi_json_value){HSBMI_JSON_OTHER, begin, {begin, json->at - begin}};
}

/* Jansson must see no number: 2.14 reads them by localeconv, whose answer all threads share, and
 * aborts if the decimal point isn't the one byte that it took it for. */
static void refuse_value(hsbmi_json *json)
{
    if (*json->at == '-' || hsbmi_is_digit(*json->at)) {
        hsbmi_json_fail(json, json->at, "the JSON is not valid: a malformed number at '%s'",
                        hsbmi_show_line(json->source, json->at).text);
    } else {
        decode(json, NULL);
    }
}

hsbmi_json_value hsbmi_json_take(hsbmi_json *json)
{
    const char *begin = hsbmi_json_peek(json);
    if (json->status == HSBM_OK) {
        hsbmi_json_value value;
        if (*begin == '"') {
            bool escaped = false;
            const char *close = find_string_end(json, begin, &escaped);
            if (!close || escaped) {
                return decode(json, close ? close + 1 : NULL);
            }
            json->at = close + 1;
            return (hsbmi_json_value){HSBMI_JSON_STRING, begin, {begin + 1, close - begin - 1}};
        }
        if (take_number(json, &value)) {
            return value;
        }
        if (*begin == '{' || *begin == '[') {
            pass_container(json);
        } else if (!pass_word(json)) {
            refuse_value(json);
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

hsbmi_text hsbmi_json_spell_whole(hsbmi_text real, char digits[HSBMI_JSON_MOST_DIGITS])
{
    const char *at = real.text + (*real.text == '-');
    const char *end = real.text + real.length;
    char *first = digits + 1;
    int64_t count = 0;
    int64_t shift = 0;
    for (bool is_fraction = false;
         at < end && (*at | ' ') != 'e' && count < HSBMI_JSON_MOST_DIGITS - 1; at++) {
        if (*at == '.') {
            is_fraction = true;
        } else {
            first[count] = *at;
            count += count > 0 || *at != '0';
            shift -= is_fraction;
        }
    }
    if (count == 0) {
        return (hsbmi_text){"0", 1};
    }
    double power = 0;
    if (at < end && ((*at | ' ') != 'e' || !hsbmi_parse_real(at + 1, end - at - 1, &power) ||
                     fabs(power) > HSBMI_JSON_MOST_DIGITS)) {
        return (hsbmi_text){NULL, 0};
    }
    for (shift += (int64_t)power; shift < 0 && first[count - 1] == '0'; shift++) {
        count--;
    }
    for (; shift > 0 && count < HSBMI_JSON_MOST_DIGITS - 1; shift--) {
        first[count++] = '0';
    }
    digits[0] = '-';
    bool negative = *real.text == '-';
    return (hsbmi_text){shift == 0 ? first - negative : NULL, count + negative};
}
