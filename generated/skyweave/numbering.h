/* Tangled from noweb/3-telescope/numbering.nw; edit that file. */
#pragma once
#include "skyweave/spots.h"

/* Sorts n spots, in any order, into one for each hole, with NaN for a hole that
 * has none. The pattern may lie anywhere, be 0.7 to 1.4 times the size expected
 * at this height, and be turned by up to 5 degrees. Both arrays are on the
 * host. At most 4096 holes. */
SW_API sw_status sw_hartmann_match_spots(sw_hartmann *test, double height_m,
                                         size_t n, const sw_point *found_m,
                                         sw_point *centres_m);
