/* Tangled from noweb/6-files/hartmann_files.nw; edit that file. */
#pragma once
#include "skyweave/holes.h"
#include "skyweave/images.h"

/* A mask in host memory. */
typedef struct {
    double height_m;
    size_t count;
    sw_hole *holes;
} sw_holes;

SW_API sw_status sw_holes_read(sw_context *ctx, const char *path,
                               sw_holes *mask);
SW_API void sw_holes_free(sw_holes *mask);

/* Reads a map of a mirror's surface, in metres and with row 0 at the lowest y.
 * The file is FITS if its name ends in .fits, .fit, .fts or .gz, and otherwise
 * text. */
SW_API sw_status sw_figure_read(sw_context *ctx, const char *path,
                                double diameter_m, sw_image_f64 *map);
