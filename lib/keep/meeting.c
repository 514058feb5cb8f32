#include "keep/meeting.h"

#include "core/tuning.h"

void hsbmi_meeting_open(hsbmi_meeting *meeting, int32_t size, double weight)
{
    const hsbmi_region *region = meeting->region;
    const hsbmi_kept_order *order = region ? hsbmi_order_near(region, size) : NULL;
    if (order && order->fidelity > 0 && order->purity > 0) {
        double octave = floor(log2(weight / region->typical_weight) + 0.5);
        octave = fmin(fmax(octave, -HSBMI_WEIGHT_OCTAVES), HSBMI_WEIGHT_OCTAVES);
        meeting->order = order;
        meeting->log_odds =
            (float)(hsbmi_log_odds(order->fidelity) + M_LN2 * octave * region->weight_power);
        meeting->base = region->kind == HSBMI_MODEL_URN ? size - 1 : 0;
    }
}

static float stray_of(const hsbmi_meeting *meeting)
{
    return fmaxf(1 - (float)meeting->order->purity, HSBMI_LEAST_STRAY);
}

/* What a chance of `ratio` times the volume adds, more than silence does. */
static float term_of(bool urn, float stray, float ratio)
{
    return urn ? ratio - 1 : logf(stray + (1 - stray) * ratio);
}

static void count_voice(hsbmi_hall *hall, hsbmi_meeting *meeting, const hsbmi_voice *voice,
                        int32_t sign)
{
    const hsbmi_colour *colours = hall->palette.colours;
    bool urn = meeting->region->kind == HSBMI_MODEL_URN;
    float stray = stray_of(meeting);
    float chance_left = 1;
    float volume_left = 1;
    for (const hsbmi_chance *one = voice->chances; one < voice->chances + voice->count; one++) {
        chance_left -= one->chance;
        volume_left -= colours[one->block].volume;
    }
    /* A voice leaves out smaller chances, so a smaller volume is only rounding. */
    float rest = fmaxf(chance_left, 0) / fmaxf(volume_left, HSBMI_LEAST_HEARD);
    double base = term_of(urn, stray, rest);
    meeting->base += sign * base;
    for (const hsbmi_chance *one = voice->chances; one < voice->chances + voice->count; one++) {
        if (hall->places[one->block] == 0) {
            meeting->motions[meeting->motion_count] = (hsbmi_motion){.colour = one->block};
            hall->places[one->block] = ++meeting->motion_count;
        }
        hsbmi_motion *motion = &meeting->motions[hall->places[one->block] - 1];
        motion->voices += sign;
        motion->sum +=
            sign * (term_of(urn, stray, one->chance / colours[one->block].volume) - base);
    }
}

void hsbmi_meeting_count(hsbmi_hall *hall, hsbmi_meeting *meeting, const hsbmi_voice *voices,
                         int32_t voice_count, int32_t sign)
{
    for (int32_t i = 0; i < meeting->motion_count; i++) {
        hall->places[meeting->motions[i].colour] = i + 1;
    }
    for (int32_t i = 0; i < voice_count; i++) {
        count_voice(hall, meeting, &voices[i], sign);
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < meeting->motion_count; i++) {
        hall->places[meeting->motions[i].colour] = 0;
        meeting->motions[kept] = meeting->motions[i];
        kept += meeting->motions[i].voices > 0;
    }
    meeting->motion_count = kept;
}

/* The others' count in each block is taken at its mean, which is exact for pairs and for certain
 * beliefs. */
static void tell_urn(const hsbmi_meeting *meeting, float *messages)
{
    double concentration = expf(-meeting->log_odds);
    double scale = 1 / (concentration + fmax(meeting->base, 0));
    for (int32_t i = 0; i < meeting->motion_count; i++) {
        double others = meeting->base + meeting->motions[i].sum;
        messages[i] = logf((float)(scale * (concentration + (others > 0 ? others : 0))));
    }
}

/* Products over a wide hyperedge are out of range, so they are kept over the largest. */
static void tell_homes(const hsbmi_hall *hall, const hsbmi_meeting *meeting, float *messages)
{
    const hsbmi_colour *colours = hall->palette.colours;
    const hsbmi_kept_order *order = meeting->order;
    double power = meeting->region->kind == HSBMI_MODEL_PAPER ? order->size - 1 : 0;
    float homeless = (float)(-meeting->log_odds - meeting->base);
    float top = homeless > 0 ? homeless : 0;
    for (int32_t i = 0; i < meeting->motion_count; i++) {
        const hsbmi_motion *motion = &meeting->motions[i];
        messages[i] =
            (float)(motion->sum + power * colours[motion->colour].log_volume - order->log_mass);
        top = messages[i] > top ? messages[i] : top;
    }
    float unnamed = expf(-top);
    float volume_left = 1;
    float homes = 0;
    for (int32_t i = 0; i < meeting->motion_count; i++) {
        messages[i] = expf(messages[i] - top);
        homes += colours[meeting->motions[i].colour].volume * messages[i];
        volume_left -= colours[meeting->motions[i].colour].volume;
    }
    float stray = stray_of(meeting);
    float common = expf(homeless - top) + stray * (homes + unnamed * fmaxf(volume_left, 0));
    float scale = 1 / (common + (1 - stray) * unnamed);
    for (int32_t i = 0; i < meeting->motion_count; i++) {
        messages[i] = logf(scale * (common + (1 - stray) * messages[i]) + 0x1p-100F);
    }
}

void hsbmi_meeting_tell(hsbmi_hall *hall, const hsbmi_meeting *meeting)
{
    if (meeting->region->kind == HSBMI_MODEL_URN) {
        tell_urn(meeting, hall->messages);
    } else {
        tell_homes(hall, meeting, hall->messages);
    }
}
