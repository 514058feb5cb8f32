/* What hsbm cluster tells a person. The library's part is made while the labels are written, which
 * takes only one thread. */
#ifndef SUMMARY_H
#define SUMMARY_H

#include <pthread.h>

#include "result.h"

typedef struct {
    const result *found;
    hsbm_context *context;
    hsbm_output *text;
    pthread_t thread;
    bool on_thread;
    hsbm_status status;
} summary;

void start_summary(const invocation *call, const result *found, summary *job);
void finish_summary(summary *job);

/* Says a finished summary, and frees what it holds. */
void say_summary(const invocation *call, summary *job);

#endif
