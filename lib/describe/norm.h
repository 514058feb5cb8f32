/* Learning how the ordinary members of a block act. */
#ifndef HSBMI_DESCRIBE_NORM_H
#define HSBMI_DESCRIBE_NORM_H

#include "describe/belonging.h"

/* Some members of one block, and their clues one after another. */
typedef struct {
    const hsbmi_evidence *evidence;
    const int32_t *vertices;
    int32_t vertex_count;
    const hsbmi_clue *clues;
} hsbmi_panel;

/* Fits the jury's norm, whose block is set and whose leaks are 0, to what the members' further
 * blocks leave unexplained. */
void hsbmi_learn_norm(const hsbmi_panel *panel, hsbmi_jury *jury);

/* Makes the leaks 0 again. */
void hsbmi_forget_norm(const hsbmi_panel *panel, hsbmi_norm *norm);

#endif
