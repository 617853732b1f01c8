/* Tangled from noweb/3-telescope/pistons.nw; edit that file. */
#pragma once
#include "skyweave/grids.h"

/* Adds factor times pistons_m[k - 1] to the pixels labelled k, for k from 1 to
 * segments. Other pixels are left alone. */
SW_API sw_status sw_pistons_add(sw_context *ctx, sw_grid grid,
                                const uint8_t *labels, size_t segments,
                                float factor, const float *pistons_m,
                                float *wavefront);

/* The mean of the wavefront over each segment; 0 for one with no pixel. */
SW_API sw_status sw_pistons_measure(sw_context *ctx, sw_grid grid,
                                    const uint8_t *labels, size_t segments,
                                    const float *wavefront, float *pistons_m);
