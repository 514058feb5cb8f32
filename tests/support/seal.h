/* A saved model's length and checksum, as docs/following.md defines them. With these a test or the
 * fuzzer gets any content past the frame. */
#ifndef TESTS_SUPPORT_SEAL_H
#define TESTS_SUPPORT_SEAL_H

#include <stdint.h>

enum {
    SEAL_HEAD = 20,
    SEAL_CHECKSUM = 32
};

static inline void put_little_endian(char *at, uint64_t value, int width)
{
    for (int i = 0; i < width; i++) {
        at[i] = (char)(value >> 8 * i);
    }
}

/* `size` must be a multiple of 4, with room for the head and the checksum. */
static inline void seal_model(char *bytes, int64_t size)
{
    put_little_endian(bytes + SEAL_HEAD - 8, (uint64_t)size, 8);
    uint64_t sums[4] = {0};
    for (int64_t at = 0; at < size - SEAL_CHECKSUM; at++) {
        sums[0] += (uint64_t)(uint8_t)bytes[at] << at % 4 * 8;
        for (int i = 1; i < 4 && at % 4 == 3; i++) {
            sums[i] += sums[i - 1];
        }
    }
    for (int i = 0; i < 4; i++) {
        put_little_endian(bytes + size - SEAL_CHECKSUM + 8 * i, sums[i], 8);
    }
}

#endif
