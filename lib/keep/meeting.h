/* A new hyperedge as a meeting: it sums up the voices of its members, and tells a member what the
 * others say. These are the messages of docs/models.md, on only the blocks that someone names. */
#ifndef HSBMI_KEEP_MEETING_H
#define HSBMI_KEEP_MEETING_H

#include "keep/palette.h"

/* A member's belief without the hyperedge, by colour. What the chances leave of 1 is spread over
 * the other blocks by volume. */
typedef struct {
    int32_t count;
    hsbmi_chance chances[HSBMI_MOST_HEARD];
} hsbmi_voice;

/* What the voices that name a colour add to the meeting's base. */
typedef struct {
    int32_t colour, voices;
    double sum;
} hsbmi_motion;

/* A voice adds its chance over the volume under the urn, and else the log of its factor g. */
typedef struct {
    const hsbmi_region *region;
    const hsbmi_kept_order *order; /* NULL if the hyperedge tells nothing */
    hsbmi_motion *motions;
    int32_t motion_count;
    float log_odds;
    double base;
} hsbmi_meeting;

/* Scratch, by colour. */
typedef struct {
    hsbmi_palette palette;
    int32_t *places; /* a motion's index plus one, and 0 between calls */
    float *messages;
} hsbmi_hall;

/* Sets the laws of a meeting that has its region, if any. All its members start silent: they
 * believe in the volumes. */
void hsbmi_meeting_open(hsbmi_meeting *meeting, int32_t size, double weight);

/* With sign 1 so many silent members speak, and with -1 they take back what they said. */
void hsbmi_meeting_count(hsbmi_hall *hall, hsbmi_meeting *meeting, const hsbmi_voice *voices,
                         int32_t voice_count, int32_t sign);

/* Gives a silent member `messages`, one a motion: the log of its factor against that of the blocks
 * that nobody names. */
void hsbmi_meeting_tell(hsbmi_hall *hall, const hsbmi_meeting *meeting);

#endif
