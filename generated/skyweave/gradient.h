/* Tangled from noweb/2-numerics/gradient.nw; edit that file. */
#pragma once
#include "skyweave/grids.h"

/* The two derivatives, per metre, of a map of at least 2 by 2 pixels. */
SW_API sw_status sw_map_gradient(sw_context *ctx, sw_grid grid,
                                 const float *map, float *d_dx, float *d_dy);
