/* Tangled from noweb/2-numerics/zernike.nw; edit that file. */
#include "src/zernike.cu"
#include "src/grids.h"

sw_status sw_zernike_map(sw_context *ctx, sw_grid grid, double diameter_m,
                         size_t coefficient_count, const double *coefficients,
                         float outside, float *map)
{
    sw_call call = sw_begin(ctx);
    (void)SW_GRID(&call, grid);
    SW_POSITIVE(&call, diameter_m);
    SW_WITHIN(&call, coefficient_count, 1, SW_MAX_ZERNIKE);
    draw_zernike_args a = {grid,
                           diameter_m / 2,
                           (int)coefficient_count,
                           SW_IN(&call, coefficients, coefficient_count),
                           outside,
                           SW_OUT(&call, map, grid.nx * grid.ny)};
    SW_RUN(&call, draw_zernike, grid.nx, grid.ny, &a);
    return sw_end(&call);
}
