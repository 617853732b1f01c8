/* Tangled from noweb/3-telescope/spots.nw; edit that file. */
#pragma once
#include "skyweave/hartmann.h"

/* A hole that passes no light, or whose spot was not found, has NaN positions.
 */
typedef struct {
    sw_point centre_m;    /* the centroid on the detector */
    sw_point on_mirror_m; /* and of the same light on the mirror */
    double area_m2;       /* the section of the beam that passes */
} sw_spot;

/* One spot for each hole, on the plane at this height. SW_EDIVERGED if rays
 * cross on the mask, as they do near the focus. */
SW_API sw_status sw_hartmann_spots(sw_hartmann *test, double height_m,
                                   sw_spot *spots);
