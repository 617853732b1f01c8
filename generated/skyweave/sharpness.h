/* Tangled from noweb/3-telescope/sharpness.nw; edit that file. */
#pragma once
#include "skyweave/grids.h"

/* The widths are diameters in radians, and NaN if they are wider than the
 * field. */
typedef struct {
    size_t size;
    double strehl, fwhm, ee50, ee80;
} sw_sharpness;

/* Measures an image as sw_imager_read gives it, with pixels of this angle. */
SW_API sw_status sw_image_sharpness(sw_context *ctx, size_t side, double pixel,
                                    const float *image,
                                    sw_sharpness *sharpness);
