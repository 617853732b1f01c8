/* Tangled from noweb/3-telescope/finder.nw; edit that file. */
#pragma once
#include "skyweave/numbering.h"

/* Finds the spots in an image taken at about this height, and numbers them as
 * sw_hartmann_match_spots does. The detector's x axis is turned by rotation
 * from the mask's, towards y; the result is in the mask's axes. The image and
 * the result are on the host. */
SW_API sw_status sw_hartmann_find_spots(sw_hartmann *test, double height_m,
                                        sw_grid detector, double rotation,
                                        const double *image,
                                        sw_point *centres_m);
