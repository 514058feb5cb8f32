#include "core/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

#include "core/context.h"

/* Loops follow each other within microseconds. A sleeping worker takes far longer to wake, and one
 * that yields on a busy machine loses a whole time slice, so a thread first spins for a moment. */
enum {
    SPINS = 1 << 14
};

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

typedef struct {
    struct hsbmi_pool *pool;
    pthread_t thread;
    int32_t number;
} worker;

typedef struct hsbmi_pool {
    pthread_mutex_t lock;
    pthread_cond_t wake;
    atomic_llong unclaimed, unfinished;
    atomic_bool stopping;
    /* Read only by a thread that holds an unfinished task, so never while they are rewritten. */
    hsbmi_task_fn run;
    void *job;
    int64_t count, grain, tasks;
    int32_t started;
    worker workers[];
} pool;

static hsbmi_task cut_task(int64_t count, int64_t grain, int64_t index, int32_t number)
{
    int64_t begin = index * grain;
    return (hsbmi_task){begin, count - begin < grain ? count : begin + grain, index, number};
}

static void wake_workers(pool *team)
{
    pthread_mutex_lock(&team->lock);
    pthread_cond_broadcast(&team->wake);
    pthread_mutex_unlock(&team->lock);
}

static void wait_until_left(pool *team, long long unfinished)
{
    for (int spins = 0; atomic_load(&team->unfinished) > unfinished; spins += spins < SPINS) {
        if (spins < SPINS) {
            relax();
        } else {
            sched_yield();
        }
    }
}

/* Tasks use the caller's stack, so none may run while a callback could unwind it. */
static void report_between_tasks(pool *team, hsbm_context *context)
{
    long long withheld = atomic_exchange(&team->unclaimed, 0);
    wait_until_left(team, withheld);
    hsbmi_pulse_beat(context);
    atomic_store(&team->unclaimed, withheld);
    wake_workers(team);
}

/* Only the calling thread has a context. */
static void drain(pool *team, int32_t number, hsbm_context *context)
{
    long long left = atomic_load(&team->unclaimed);
    while (left > 0) {
        if (atomic_compare_exchange_weak(&team->unclaimed, &left, left - 1)) {
            team->run(team->job, cut_task(team->count, team->grain, team->tasks - left, number));
            atomic_fetch_sub(&team->unfinished, 1);
            if (context && hsbmi_pulse_is_due(context)) {
                report_between_tasks(team, context);
            }
            left = atomic_load(&team->unclaimed);
        }
    }
}

static bool is_idle(pool *team)
{
    return atomic_load(&team->unclaimed) == 0 && !atomic_load(&team->stopping);
}

static void *work(void *argument)
{
    worker *self = argument;
    pool *team = self->pool;
    while (!atomic_load(&team->stopping)) {
        drain(team, self->number, NULL);
        for (int i = 0; i < SPINS && is_idle(team); i++) {
            relax();
        }
        if (is_idle(team)) {
            pthread_mutex_lock(&team->lock);
            while (is_idle(team)) {
                pthread_cond_wait(&team->wake, &team->lock);
            }
            pthread_mutex_unlock(&team->lock);
        }
    }
    return NULL;
}

/* Starts as many of the missing workers as it can. */
static pool *hire(hsbm_context *context, int64_t wanted)
{
    if (!context->pool) {
        size_t size = sizeof(pool) + (size_t)context->threads * sizeof(worker);
        context->pool = hsbmi_alloc(context, 1, size);
        if (!context->pool) {
            return NULL;
        }
        *context->pool =
            (pool){.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
    }
    pool *team = context->pool;
    if (team->started < wanted) {
        /* The host's signals belong on the host's threads. */
        sigset_t all;
        sigset_t host;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &host);
        for (; team->started < wanted; team->started++) {
            worker *next = &team->workers[team->started];
            *next = (worker){.pool = team, .number = team->started + 1};
            if (pthread_create(&next->thread, NULL, work, next) != 0) {
                break;
            }
        }
        pthread_sigmask(SIG_SETMASK, &host, NULL);
    }
    return team;
}

void hsbmi_pool_stop(hsbm_context *context)
{
    pool *team = context->pool;
    if (!team) {
        return;
    }
    atomic_store(&team->stopping, true);
    wake_workers(team);
    for (int32_t i = 0; i < team->started; i++) {
        pthread_join(team->workers[i].thread, NULL);
    }
    pthread_cond_destroy(&team->wake);
    pthread_mutex_destroy(&team->lock);
    hsbmi_free(team);
    context->pool = NULL;
}

void hsbmi_parallel(hsbm_context *context, int64_t count, int64_t grain, hsbmi_task_fn run,
                    void *job)
{
    int64_t tasks = hsbmi_task_count(count, grain);
    int64_t threads = tasks < context->threads ? tasks : context->threads;
    pool *team = threads > 1 ? hire(context, threads - 1) : NULL;
    if (!team) {
        for (int64_t index = 0; index < tasks; index++) {
            run(job, cut_task(count, grain, index, 0));
            hsbmi_pulse_beat(context);
        }
        return;
    }
    team->run = run;
    team->job = job;
    team->count = count;
    team->grain = grain;
    team->tasks = tasks;
    atomic_store(&team->unfinished, tasks);
    atomic_store(&team->unclaimed, tasks);
    wake_workers(team);
    drain(team, 0, context);
    wait_until_left(team, 0);
    if (context->depth == 0) {
        hsbmi_pool_stop(context);
    }
}
