/* Tangled from noweb/7-programs/team.nw; edit that file. */
#include "cli/shares.h"
#include <omp.h>

void take_share(sw_context *ctx, sw_context_options *o)
{
    size_t cores = (size_t)sysconf(_SC_NPROCESSORS_ONLN) / team.local_size;
    if (!o->threads && !getenv("OMP_NUM_THREADS"))
        o->threads = sw_min_size((size_t)omp_get_max_threads(), cores + !cores);
    bool any = !o->device || strcmp(o->device, "auto") == 0;
    size_t gpus = any || strcmp(o->device, "cuda") == 0 ? sw_gpu_count() : 0;
    if (!gpus)
        return;
    size_t gpu = team.local_rank % gpus;
    sw_device_info info = {.size = sizeof info};
    if (any &&
        (sw_gpu_describe(ctx, gpu, &info) || info.free_bytes < o->job_bytes)) {
        warn(format("rank %zu takes the CPU, as GPU %zu has too little free",
                    team.rank, gpu));
        o->device = "cpu";
    } else {
        o->device = format("cuda:%zu", gpu);
    }
}
