/* Tangled from noweb/3-telescope/drift.nw; edit that file. */
#include "src/drift.h"
#include <string.h>

typedef sw_drift cut_args;

SW_HOT float weigh(const float *weights, const float *from, size_t stride)
{
    float sum = 0;
    SW_UNROLL
    for (size_t t = 0; t < SW_DRIFT_TAPS; t++)
        sum += weights[t] * from[t * stride];
    return sum;
}

#ifdef __CUDACC__
static __global__ void cut_columns(SW_FIXED sw_drift a)
{
    int x = blockIdx.x * 32 + threadIdx.x,
        y0 = (blockIdx.y * 4 + threadIdx.y) * 16;
    if (x >= a.nx || y0 >= a.ny)
        return;
    const sw_offset o = a.offsets[blockIdx.z];
    float rows[23];
#pragma unroll
    for (int j = 0; j < 23; j++) {
        const float *from =
            a.tile + o.corner + min(y0 + j, a.ny + 6) * a.tile_nx + x;
        rows[j] = weigh(o.wx, from, 1);
    }
    float *to = a.wavefronts + ((size_t)blockIdx.z * a.ny + y0) * a.nx + x;
#pragma unroll
    for (int j = 0; j < 16; j++)
        if (y0 + j < a.ny)
            to[j * a.nx] =
                weigh(o.wy, rows + j, 1) + (a.add ? to[j * a.nx] : 0);
}

SW_TUNED(cut)
{
    dim3 grid(sw_blocks(a->nx, 32), sw_blocks(a->ny, 64), a->count);
    sw_launch(call, cut_columns, grid, dim3(32, 4), *a);
}
#else
SW_TUNED(cut)
{
    size_t nx = (size_t)a->nx, ny = (size_t)a->ny, stride = (size_t)a->tile_nx;
#pragma omp parallel for collapse(2) if (nx * ny > 4096)
    for (size_t f = 0; f < (size_t)a->count; f++)
        for (size_t y = 0; y < ny; y++) {
            const sw_offset o = a->offsets[f];
            const float *from = a->tile + o.corner + y * stride;
            float row[nx + 7], *to = a->wavefronts + (f * ny + y) * nx;
            if (!a->add)
                memset(to, 0, nx * sizeof *to);
#pragma omp simd
            for (size_t x = 0; x < nx + 7; x++)
                row[x] = weigh(o.wy, from + x, stride);
#pragma omp simd
            for (size_t x = 0; x < nx; x++)
                to[x] += weigh(o.wx, row + x, 1);
        }
}
#endif
