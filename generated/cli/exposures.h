/* Tangled from noweb/7-programs/exposures.nw; edit that file. */
#pragma once
#include "cli/telescope.h"

typedef struct {
    const char *path;
    sw_image_f64 image; /* its values are NULL for a table */
    double height_m;    /* NaN until known */
    sw_point *spots;    /* in metres; NaN for a hole that has none */
} exposure;

/* Reads e->path if it is an image. The height, and the mirror's diameter and
 * focal length, are taken from the file if they are still NaN. */
void open_exposure(job *j, telescope *t, exposure *e);

/* Gives e a spot for each hole, in the mask's axes, and frees its image. The
 * camera is turned by rotation, in radians, from +x towards +y. */
void locate_spots(job *j, const telescope *t, sw_hartmann *test,
                  double rotation, exposure *e);
