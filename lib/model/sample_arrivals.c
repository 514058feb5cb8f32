/* Poisson numbers, from one process that is walked in steps. */
#include "model/sampler.h"

/* Time restarts at the last arrival, so that it keeps its precision. */
static void draw_ahead(hsbmi_arrivals *arrivals)
{
    arrivals->now -= arrivals->times[HSBMI_ARRIVALS_AHEAD - 1];
    for (int32_t i = 0; i < HSBMI_ARRIVALS_AHEAD; i++) {
        arrivals->times[i] = hsbmi_random_uniform(&arrivals->random);
    }
    double time = 0;
    for (int32_t i = 0; i < HSBMI_ARRIVALS_AHEAD; i++) {
        time -= log(arrivals->times[i]);
        arrivals->times[i] = time;
    }
    for (int32_t i = 0; i < HSBMI_ARRIVALS_AT_ONCE; i++) {
        arrivals->times[HSBMI_ARRIVALS_AHEAD + i] = INFINITY;
    }
    arrivals->next = 0;
    arrivals->end = HSBMI_ARRIVALS_AHEAD;
}

int64_t hsbmi_arrivals_within(hsbmi_arrivals *arrivals, double mean)
{
    arrivals->now += mean;
    int64_t count = 0;
    int32_t passed = 0;
    do {
        if (arrivals->next == arrivals->end) {
            draw_ahead(arrivals);
        }
        /* Counting several at once spares a branch that no processor could predict. */
        const double *times = arrivals->times + arrivals->next;
        passed = 0;
#pragma GCC unroll 4
        for (int32_t i = 0; i < HSBMI_ARRIVALS_AT_ONCE; i++) {
            passed += times[i] < arrivals->now;
        }
        arrivals->next += passed;
        count += passed;
    } while (passed == HSBMI_ARRIVALS_AT_ONCE || arrivals->next == arrivals->end);
    return count;
}
