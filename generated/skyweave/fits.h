/* Tangled from noweb/6-files/fits.nw; edit that file. */
#pragma once
#include "skyweave/grids.h"

/* An image in host memory. */
typedef struct {
    sw_grid grid;
    float *values;
} sw_image_f32;

/* Reads open fractions. step_m is a pixel's side, or 0 to use the header's.
 * NaN is taken as dark, and an image that exceeds 1 is divided by its highest
 * value, each with a warning. Negative values are refused. */
SW_API sw_status sw_fits_read_pupil(sw_context *ctx, const char *path,
                                    double step_m, sw_image_f32 *pupil);

/* Reads a screen as optical path in metres. unit_m is the path that a value of
 * 1 stands for, or 0 to use the header's. Every value must be finite. */
SW_API sw_status sw_fits_read_screen(sw_context *ctx, const char *path,
                                     double step_m, double unit_m,
                                     sw_image_f32 *screen);

/* Frees the values of an image that was read, or ignores NULL. */
SW_API void sw_image_free_f32(sw_image_f32 *image);
