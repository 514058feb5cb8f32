/* The insides of memberships. */
#ifndef HSBMI_DESCRIBE_MEMBERSHIPS_H
#define HSBMI_DESCRIBE_MEMBERSHIPS_H

#include <hsbm/describe.h>

typedef struct {
    int32_t vertex, block;
    double share;
} hsbmi_membership;

struct hsbm_memberships {
    int64_t count;
    hsbmi_membership rows[];
};

#endif
