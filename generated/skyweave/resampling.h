/* Tangled from noweb/2-numerics/resampling.nw; edit that file. */
#pragma once
#include "skyweave/grids.h"
#include "skyweave/scalars.h"

/* The four Catmull-Rom weights at fraction t of a cell. */
SW_INLINE void sw_cubic_weights(float t, float w[4])
{
    w[0] = -0.5f * t * (1 - t) * (1 - t);
    w[1] = 1 + t * t * (1.5f * t - 2.5f);
    w[2] = t * (0.5f + t * (2 - 1.5f * t));
    w[3] = -0.5f * t * t * (1 - t);
}

/* The four samples of an axis of n that surround position x, and their weights.
 */
SW_INLINE void sw_cubic_taps(int n, bool periodic, double x, int at[4],
                             float w[4])
{
    x = periodic ? x - n * floor(x / n) : x < -2 ? -2 : x > n + 1 ? n + 1 : x;
    double cell = floor(x);
    sw_cubic_weights((float)(x - cell), w);
    SW_UNROLL
    for (int k = 0; k < 4; k++) {
        int i = (int)cell + k - 1;
        at[k] = periodic ? (i + n) % n : sw_clamp_index(i, n);
    }
}

/* A map of nx by ny at a finite column p.x and row p.y. Beyond the map its
 * edges are repeated or, if periodic, the whole of it. */
SW_INLINE float sw_bicubic(int nx, int ny, const float *map, bool periodic,
                           sw_point p)
{
    int column[4], row[4];
    float wx[4], wy[4], sum = 0;
    sw_cubic_taps(nx, periodic, p.x, column, wx);
    sw_cubic_taps(ny, periodic, p.y, row, wy);
    SW_UNROLL
    for (int j = 0; j < 4; j++) {
        int at = row[j] * nx;
        sum +=
            wy[j] * (wx[0] * map[at + column[0]] + wx[1] * map[at + column[1]] +
                     wx[2] * map[at + column[2]] + wx[3] * map[at + column[3]]);
    }
    return sum;
}

/* Resamples nx by ny to to_nx by to_ny, corner sample on corner sample. A side
 * of one pixel takes the middle. */
SW_API sw_status sw_resample_bicubic(sw_context *ctx, size_t nx, size_t ny,
                                     const float *from, size_t to_nx,
                                     size_t to_ny, float *to);

/* Averages an image by area onto another grid, middle on middle. The sum times
 * the pixel's area is kept, if the new grid covers the old. */
SW_API sw_status sw_resample_area(sw_context *ctx, sw_grid from_grid,
                                  const float *from, sw_grid to_grid,
                                  float *to);
