/* Tangled from noweb/6-files/images.nw; edit that file. */
#pragma once
#include "skyweave/grids.h"

/* An image, or planes of them one after another, in host memory. */
typedef struct {
    sw_grid grid; /* step_m is 0 unless the header gives a length */
    size_t planes;
    double *values;
    char *header; /* its cards end to end, or NULL */
} sw_image_f64;

/* One plane, turned over along an axis whose step is negative, unless its axes
 * are in something other than lengths. */
SW_API sw_status sw_fits_read_plane(sw_context *ctx, const char *path,
                                    sw_image_f64 *plane);

/* Up to three axes, as they lie. */
SW_API sw_status sw_fits_read_cube(sw_context *ctx, const char *path,
                                   sw_image_f64 *cube);
SW_API void sw_image_free_f64(sw_image_f64 *array);

#define SW_CARD_TEXT 72

/* A card's value, without its quotes; or "" and NaN if there is none. */
SW_API const char *sw_image_card_text(const sw_image_f64 *array,
                                      const char *key, char text[SW_CARD_TEXT]);
SW_API double sw_image_card_number(const sw_image_f64 *array, const char *key);
