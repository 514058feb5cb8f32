#include <hsbm/base.h>

const char *hsbm_version(void)
{
    return HSBM_VERSION_STRING;
}

const char *hsbm_status_text(hsbm_status status)
{
    static const char *const texts[] = {
        [HSBM_OK] = "success",
        [HSBM_ERROR_ARGUMENT] = "bad argument",
        [HSBM_ERROR_MEMORY] = "out of memory",
        [HSBM_ERROR_CANCELLED] = "cancelled",
        [HSBM_ERROR_LIMIT] = "past a limit",
        [HSBM_ERROR_NO_PARTITION] = "no partition found",
        [HSBM_ERROR_NUMERIC] = "numerical failure",
        [HSBM_ERROR_CALLBACK] = "callback failed",
        [HSBM_ERROR_IO] = "input or output failed",
        [HSBM_ERROR_FORMAT] = "unreadable content",
    };
    int32_t count = (int32_t)(sizeof texts / sizeof *texts);
    return status >= 0 && status < count ? texts[status] : "unknown status";
}
