/* Tangled from noweb/3-telescope/shapes.nw; edit that file. */
#pragma once
#include "skyweave/grids.h"

/* A centred disc, less a central one of obscuration (0 to 1) times its size. */
SW_API sw_status sw_mask_circle(sw_context *ctx, sw_grid grid,
                                double diameter_m, double obscuration,
                                uint8_t *mask);

/* The polygon through count vertices, in metres. */
SW_API sw_status sw_mask_polygon(sw_context *ctx, sw_grid grid, size_t count,
                                 const sw_point *vertices, uint8_t *mask);

/* A square placed at centre, then turned counter-clockwise by angle radians
 * about pivot. */
SW_API sw_status sw_mask_square(sw_context *ctx, sw_grid grid, double side_m,
                                sw_point centre, double angle, sw_point pivot,
                                uint8_t *mask);
