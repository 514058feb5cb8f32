/* The library's dense problems are too small for OpenBLAS's threads, which spin on the cores that
 * our own need and change the last bits of results. The library may not decide that for its host,
 * but the tool is the host. */
#include <stdlib.h>

/* OpenBLAS reads the variable in a constructor of default priority. This one runs before it if
 * OpenBLAS is linked statically, as the Makefile does where it can. */
__attribute__((constructor(101))) static void keep_blas_on_the_calling_thread(void)
{
    (void)setenv("OPENBLAS_NUM_THREADS", "1", 1);
}
