/* From the ids in a file to numbers from 0.
 *
 * While a file is read, each id gets a code. A small integer is its own code and costs nothing.
 * Any other id goes into a dictionary, and its code is the complement of its index there. */
#ifndef HSBMI_IO_TEXT_ID_CODES_H
#define HSBMI_IO_TEXT_ID_CODES_H

#include "io/text/names.h"
#include "io/text/source.h"

/* The code of an empty cell. */
#define HSBMI_NO_ID INT32_MIN

typedef struct {
    int32_t small_limit; /* integers below it are small */
    int32_t largest;     /* no small id is larger */
    bool whole;          /* if all ids are integers, 7.0 may stand for 7 */
    bool verbatim;       /* but not once a name was quoted to keep its spelling */
    hsbmi_dictionary dictionary;
} hsbmi_ids;

/* The limit keeps a bitmap of the small ids well below the size of the file. */
hsbmi_ids hsbmi_ids_start(const hsbmi_source *source);

static inline void hsbmi_ids_free(hsbmi_ids *ids)
{
    hsbmi_dictionary_free(&ids->dictionary);
}

static inline bool hsbmi_is_small(const hsbmi_ids *ids, hsbmi_text text, int32_t *code)
{
    int64_t value = 0;
    if (text.length == 0 || text.length > 10 || !hsbmi_is_digit(text.text[0]) ||
        !hsbmi_parse_integer(text.text, text.length, &value) || value >= ids->small_limit) {
        return false;
    }
    *code = (int32_t)value;
    return true;
}

/* These give the code of an id that was found at `at`. The first needs one that is not small. */
hsbm_status hsbmi_encode_name(const hsbmi_source *source, const char *at, hsbmi_ids *ids,
                              hsbmi_text text, uint32_t hash, int32_t *code);
hsbm_status hsbmi_encode(const hsbmi_source *source, const char *at, hsbmi_ids *ids,
                         hsbmi_text text, int32_t *code);

/* The id behind a code. */
hsbmi_text hsbmi_decode(const hsbmi_ids *ids, int32_t code, char digits[HSBMI_NUMBER_SIZE]);
hsbmi_excerpt hsbmi_show_id(const hsbmi_ids *ids, int32_t code);

/* False if the id is not a finite number. */
bool hsbmi_decode_real(const hsbmi_ids *ids, int32_t code, double *value);

/* Every `stride`th element of an array. */
typedef struct {
    int32_t *codes;
    int64_t count, stride;
} hsbmi_column;

/* Makes the ordered names, and turns each code into its name's index, or -1 for HSBMI_NO_ID. It
 * uses up `ids`. The caller frees `*names` also after a failure. */
hsbm_status hsbmi_ids_finish(hsbm_context *context, hsbmi_ids *ids, hsbmi_column column,
                             hsbm_names **names);

#endif
