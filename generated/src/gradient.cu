/* Tangled from noweb/2-numerics/gradient.nw; edit that file. */
#include "skyweave/gradient.h"
#include "src/grids.h"

typedef struct {
    int nx, ny;
    float scale; /* 1 / (h sum w) */
    const float *map;
    float *d_dx, *d_dy;
} differentiate_args;

SW_PIXELS(differentiate)
{
    const float *f = a->map, w = 0.70710678f;
    int left = x - (x > 0), right = x + (x < a->nx - 1);
    int row = y * a->nx, below = row - (y > 0) * a->nx,
        above = row + (y < a->ny - 1) * a->nx;
    float rising = f[above + right] - f[below + left],
          falling = f[below + right] - f[above + left];
    float dx = f[row + right] - f[row + left] + w * (rising + falling);
    float dy = f[above + x] - f[below + x] + w * (rising - falling);
    a->d_dx[row + x] = dx * a->scale * (right - left == 2 ? 0.5f : 1);
    a->d_dy[row + x] = dy * a->scale * (above - below > a->nx ? 0.5f : 1);
}
