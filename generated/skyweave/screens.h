/* Tangled from noweb/3-telescope/screens.nw; edit that file. */
#pragma once
#include "skyweave/grids.h"
#include "skyweave/karman.h"

typedef struct {
    sw_turbulence turbulence; /* r0 at 500 nm */
    uint64_t seed;
    uint16_t layer; /* screens of one seed are independent if this differs */
} sw_screen;

/* How far from the origin a window may start, in pixels. */
#define SW_MAX_SCREEN_OFFSET ((int64_t)1 << 46)

/* The optical path in metres, over the window of a screen whose first pixel is
 * in the given column and row. */
SW_API sw_status sw_screen_draw(sw_context *ctx, sw_screen screen, sw_grid grid,
                                int64_t column, int64_t row, float *wavefront);
