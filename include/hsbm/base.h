/* The version, the statuses and the handle types that every other header uses.
 *
 * Rules for the whole API:
 * - A function that can fail takes a context first and returns a status. Inputs come next and
 *   outputs last. Outputs are untouched on failure, and the context holds the message.
 * - Any such function can return HSBM_ERROR_ARGUMENT, HSBM_ERROR_MEMORY or HSBM_ERROR_CANCELLED.
 *   Its comment names only the others.
 * - A getter that takes no context cannot fail. Given NULL it returns 0, NaN, "" or NULL.
 * - Arrays are copied, never kept or changed, and each comes with its length in elements.
 * - The caller owns each handle it is given and passes it to the matching _free, which accepts
 *   NULL. Handles can be freed in any order, also after their context.
 * - Any number of threads can read a handle at once. A context serves one call at a time. */
#ifndef HSBM_BASE_H
#define HSBM_BASE_H

#include <stddef.h>
#include <stdint.h>

#define HSBM_VERSION_MAJOR 1
#define HSBM_VERSION_MINOR 0
#define HSBM_VERSION_PATCH 0
#define HSBM_VERSION_STRING "1.0.0"

#if defined(__GNUC__)
#define HSBM_API __attribute__((visibility("default")))
#else
#define HSBM_API
#endif

#ifdef __cplusplus
#define HSBM_BEGIN_DECLS extern "C" {
#define HSBM_END_DECLS }
#else
#define HSBM_BEGIN_DECLS
#define HSBM_END_DECLS
#endif

HSBM_BEGIN_DECLS

typedef struct hsbm_context hsbm_context;
typedef struct hsbm_hypergraph hsbm_hypergraph;
typedef struct hsbm_matrix hsbm_matrix;
typedef struct hsbm_options hsbm_options;
typedef struct hsbm_params hsbm_params;
typedef struct hsbm_partition hsbm_partition;
typedef struct hsbm_split hsbm_split;

/* The outcome of a call. The numbers never change; later versions may add others. */
typedef int32_t hsbm_status;
enum {
    HSBM_OK = 0,
    HSBM_ERROR_ARGUMENT = 1,     /* a NULL, a wrong length or value, or handles that don't match */
    HSBM_ERROR_MEMORY = 2,       /* the allocator refused */
    HSBM_ERROR_CANCELLED = 3,    /* the progress callback asked to stop */
    HSBM_ERROR_LIMIT = 4,        /* the input is past a documented limit */
    HSBM_ERROR_NO_PARTITION = 5, /* the paper's scan found fewer than k sets */
    HSBM_ERROR_NUMERIC = 6,      /* LAPACK failed, or a product was not finite */
    HSBM_ERROR_CALLBACK = 7,     /* the caller's matrix callback reported failure */
    HSBM_ERROR_IO = 8,           /* a file could not be opened, read or written */
    HSBM_ERROR_FORMAT = 9        /* a file's content is wrong or ambiguous */
};

/* The version of the library that is loaded, such as "1.0.0". */
HSBM_API const char *hsbm_version(void);

/* A few fixed words for a status. hsbm_context_message has the details. */
HSBM_API const char *hsbm_status_text(hsbm_status status);

HSBM_END_DECLS

#endif
