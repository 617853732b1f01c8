/* Tangled from noweb/1-core/openblas.nw; edit that file. */
#include "src/openblas.h"
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>

static pthread_mutex_t openblas = PTHREAD_MUTEX_INITIALIZER;

static bool may_use_team(void)
{
    return omp_get_max_threads() > 1 && !omp_in_parallel();
}

void sw_enter_openblas(void)
{
    if (may_use_team())
        pthread_mutex_lock(&openblas);
}

void sw_leave_openblas(void)
{
    if (may_use_team())
        pthread_mutex_unlock(&openblas);
}

void sw_leave_room_for_openblas(sw_call *call, size_t bytes)
{
    const size_t buffer = 140000000;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) || limit.rlim_cur == RLIM_INFINITY)
        return;
    void *volatile both = malloc(bytes + buffer);
    if (!both)
        sw_fail(call, SW_ENOMEM,
                "cannot allocate %.4g GB of host memory, and keep %.2g GB for "
                "OpenBLAS, within the limit of %.4g GB on address space",
                1e-9 * (double)bytes, 1e-9 * (double)buffer,
                1e-9 * (double)limit.rlim_cur);
    free(both);
}
