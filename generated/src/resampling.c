/* Tangled from noweb/2-numerics/resampling.nw; edit that file. */
#include "src/resampling.cu"

static void align_corners(size_t from, size_t to, double *start, double *step)
{
    *start = to > 1 ? 0 : 0.5 * (double)(from - 1);
    *step = to > 1 ? (double)(from - 1) / (double)(to - 1) : 0;
}

sw_status sw_resample_bicubic(sw_context *ctx, size_t nx, size_t ny,
                              const float *from, size_t to_nx, size_t to_ny,
                              float *to)
{
    sw_call call = sw_begin(ctx);
    SW_WITHIN(&call, nx, 1, SW_MAX_SIDE);
    SW_WITHIN(&call, ny, 1, SW_MAX_SIDE);
    SW_WITHIN(&call, to_nx, 1, SW_MAX_SIDE);
    SW_WITHIN(&call, to_ny, 1, SW_MAX_SIDE);
    stretch_args a = {.nx = (int)nx, .ny = (int)ny, .to_nx = (int)to_nx};
    a.from = SW_IN(&call, from, nx * ny);
    a.to = SW_OUT(&call, to, to_nx * to_ny);
    align_corners(nx, to_nx, &a.start.x, &a.step.x);
    align_corners(ny, to_ny, &a.start.y, &a.step.y);
    SW_RUN(&call, stretch, to_nx, to_ny, &a);
    return sw_end(&call);
}

sw_status sw_resample_area(sw_context *ctx, sw_grid from_grid,
                           const float *from, sw_grid to_grid, float *to)
{
    sw_call call = sw_begin(ctx);
    size_t n = SW_GRID(&call, from_grid), to_n = SW_GRID(&call, to_grid);
    SW_WITHIN(&call, to_grid.step_m / from_grid.step_m, 1e-6, 1e6);
    share_area_args a = {from_grid, to_grid, SW_IN(&call, from, n),
                         SW_OUT(&call, to, to_n)};
    SW_RUN(&call, share_area, to_grid.nx, to_grid.ny, &a);
    return sw_end(&call);
}
