#include <dirent.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <time.h>

#include "support/fixtures.h"

#define LOADED(library, name) ((__typeof__(&(name)))find(library, #name))

static void *find(void *library, const char *name)
{
    void *symbol = dlsym(library, name);
    ck_assert_msg(symbol, "%s is not exported", name);
    return symbol;
}

static int count_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    ck_assert_ptr_nonnull(tasks);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(tasks));) {
        count += entry->d_name[0] != '.';
    }
    closedir(tasks);
    return count;
}

static double accuracy_through(void *library)
{
    hsbm_context *context = NULL;
    hsbm_params *params = NULL;
    hsbm_hypergraph *graph = NULL;
    hsbm_partition *truth = NULL;
    hsbm_partition *found = NULL;
    double accuracy = 0;
    ck_assert(!LOADED(library, hsbm_context_new)(&context));
    ck_assert(!LOADED(library, hsbm_context_set_threads)(context, 2));
    ck_assert(!LOADED(library, hsbm_params_new)(context, 3, &params));
    ck_assert(!LOADED(library, hsbm_params_set_order)(context, params, 3, 90, 1));
    ck_assert(!LOADED(library, hsbm_sample)(context, params, 9000, NULL, 0, NULL, &graph, &truth));
    ck_assert(!LOADED(library, hsbm_cluster)(context, graph, 3, NULL, NULL, &found));
    ck_assert(
        !LOADED(library, hsbm_compare)(context, truth, found, HSBM_MEASURE_ACCURACY, &accuracy));
    LOADED(library, hsbm_partition_free)(found);
    LOADED(library, hsbm_partition_free)(truth);
    LOADED(library, hsbm_hypergraph_free)(graph);
    LOADED(library, hsbm_params_free)(params);
    LOADED(library, hsbm_context_free)(context);
    return accuracy;
}

START_TEST(the_library_can_be_loaded_and_unloaded_repeatedly)
{
    int threads = count_threads();
    for (int turn = 0; turn < 10; turn++) {
        void *library = dlopen(HSBM_BUILD "/lib/libhsbm.so", RTLD_NOW);
        ck_assert_msg(library, "%s", dlerror());
        ck_assert_double_gt(accuracy_through(library), 0.99);
        ck_assert_int_eq(dlclose(library), 0);
        ck_assert_ptr_null(dlopen(HSBM_BUILD "/lib/libhsbm.so", RTLD_NOW | RTLD_NOLOAD));
    }
    /* The kernel lists a joined thread a little longer. */
    for (int wait = 0; wait < 1000 && count_threads() > threads; wait++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    ck_assert_int_eq(count_threads(), threads);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {the_library_can_be_loaded_and_unloaded_repeatedly, NULL};
    return fixture_suite("loading", tests);
}
