/* Tangled from noweb/2-numerics/resampling.nw; edit that file. */
#include "skyweave/resampling.h"
#include "src/grids.h"

typedef struct {
    int nx, ny, to_nx;
    sw_point start, step;
    const float *from;
    float *to;
} stretch_args;

SW_PIXELS(stretch)
{
    sw_point p = {a->start.x + x * a->step.x, a->start.y + y * a->step.y};
    a->to[y * a->to_nx + x] = sw_bicubic(a->nx, a->ny, a->from, false, p);
}

typedef struct {
    sw_grid from_grid, to_grid;
    const float *from;
    float *to;
} share_area_args;

SW_HOT double overlap(int pixel, double centre, double r)
{
    double length =
        fmin(pixel + 1.0, centre + r / 2) - fmax(pixel + 0.0, centre - r / 2);
    return length > 1e-9 * fmin(r, 1.0) ? length : 0;
}

SW_HOT int pixel_at(double position, size_t n)
{
    return (int)fmin(fmax(position, 0.0), (double)n - 1);
}

SW_PIXELS(share_area)
{
    sw_grid g = a->from_grid;
    sw_point c = sw_grid_locate(g, sw_grid_point(a->to_grid, x, y));
    double cx = c.x + 0.5, cy = c.y + 0.5, r = a->to_grid.step_m / g.step_m,
           sum = 0;
    for (int j = pixel_at(cy - r / 2, g.ny); j <= pixel_at(cy + r / 2, g.ny);
         j++)
        for (int i = pixel_at(cx - r / 2, g.nx);
             i <= pixel_at(cx + r / 2, g.nx); i++)
            sum +=
                overlap(i, cx, r) * overlap(j, cy, r) * a->from[j * g.nx + i];
    a->to[y * a->to_grid.nx + x] = (float)(sum / (r * r));
}
