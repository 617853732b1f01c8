/* Tangled from noweb/3-telescope/reduction.nw; edit that file. */
#pragma once
#include "skyweave/spots.h"

/* One hole's ray; all NaN unless it was used. */
typedef struct {
    sw_point on_mirror_m;
    sw_point slope;      /* of the figure, along u and v */
    sw_point at_focus_m; /* from the centroid of all, at the best focus */
    double share;        /* of the light in the rays that were used */
} sw_reduced_ray;

typedef struct {
    size_t size;
    size_t spots_used;
    double best_focus_m; /* the height where the rms radius is least */
    double
        hartmann_constant; /* the mean radius there, as an angle on the sky */
    double encircled[3];   /* the diameters that hold 50, 80 and 90 % of the
                              light, likewise */
    double figure_rms_m;   /* without piston, tilt and focus */
    double residual_slope_rms; /* what the modes leave, along each axis */
    double figure_error_m;     /* the rms error expected in that figure */
} sw_reduction_summary;

/* Fits modes Zernike terms, from 4 up, as rms heights of the surface. The
 * first, piston, is 0. Their standard errors go in error_m. A spot is NaN where
 * it is missing. Returns SW_ESINGULAR if the holes cannot tell the modes apart.
 * All arrays are on the host; error_m and rays may be NULL. */
SW_API sw_status sw_hartmann_reduce(sw_hartmann *test, double first_height_m,
                                    const sw_point *first_m,
                                    double second_height_m,
                                    const sw_point *second_m, size_t modes,
                                    double *zernike_m, double *error_m,
                                    sw_reduced_ray *rays,
                                    sw_reduction_summary *summary);
