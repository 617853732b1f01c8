/* Tangled from noweb/3-telescope/fried.nw; edit that file. */
#pragma once
#include "skyweave/lenslets.h"

/* From a pupil of N n pixels a side, each lit from 0 to 1, makes the masks of
 * valid lenslets, N a side, and of actuators, N + 1 a side. */
SW_API sw_status sw_fried_geometry(sw_context *ctx, sw_lenslet_array array,
                                   const float *pupil, double min_lit_fraction,
                                   uint8_t *lenslets, uint8_t *actuators);

/* The same for a disc that fills the array, with an obscuration ratio. */
SW_API sw_status sw_fried_geometry_circle(
    sw_context *ctx, sw_lenslet_array array, double obscuration,
    double min_lit_fraction, uint8_t *lenslets, uint8_t *actuators);
