/* Tangled from noweb/3-telescope/hartmann.nw; edit that file. */
#pragma once
#include "skyweave/holes.h"
#include "skyweave/random.h"
#include "skyweave/vectors.h"
#include <string.h>

typedef struct sw_hartmann sw_hartmann;

typedef enum {
    SW_HARTMANN_BTA, /* the 258 holes of sw_holes_bta */
    SW_HARTMANN_NO_MASK,
    SW_HARTMANN_HOLES /* those in the options */
} sw_hartmann_mask;

/* Start from sw_hartmann_defaults. The arrays are on the host, and are copied.
 */
typedef struct {
    size_t size;
    double diameter_m, focal_length_m; /* at least half the diameter */
    double star_zenith, star_azimuth, tilt,
        tilt_azimuth; /* star_zenith and tilt up to 0.1 */
    sw_hartmann_mask mask;
    double mask_height_m;
    size_t hole_count;
    const sw_hole *holes;
    /* The figure is the sum of these three. */
    sw_grid map_grid;    /* the nodes of the map, from 4 to 4097 each way */
    const double *map_m; /* NULL for none; NaN where it was not measured */
    size_t zernike_count;
    const double *zernike_m; /* from Noll's first, as rms heights */
    double roughness_m; /* the rms of a random height at each node of the map,
                           or of 65 by 65 */
    uint64_t seed;
} sw_hartmann_options;

/* The 6 m BTA with its mask, perfect and on the axis. */
SW_INLINE sw_hartmann_options sw_hartmann_defaults(void)
{
    /* clang-format off */
    sw_hartmann_options o = {
        sizeof o, 6, 24.024, 0, 0, 0, 0,
        SW_HARTMANN_BTA, 20.017, 0, NULL,
        {0, 0, 0}, NULL, 0, NULL, 0, 1};
    /* clang-format on */
    return o;
}

SW_API sw_status sw_hartmann_create(sw_context *ctx,
                                    const sw_hartmann_options *options,
                                    sw_hartmann **test);
SW_API void sw_hartmann_destroy(sw_hartmann *test);
SW_API size_t sw_hartmann_hole_count(const sw_hartmann *test);

typedef enum {
    SW_RAY_PASSED,
    SW_RAY_BLOCKED, /* by the mask; it is still followed */
    SW_RAY_MISSED   /* the mirror, or does not rise from it; its doubles are NaN
                     */
} sw_ray_fate;

typedef struct {
    sw_vector start_m, direction; /* on the mirror, and of length 1 */
    sw_point on_mask_m, on_plane_m;
    double weight; /* the beam's section for each area of (u, v) */
    int32_t hole;  /* the first that it passes, or -1 */
    sw_ray_fate fate;
} sw_ray;

/* Traces n photons to the plane at any height, in double precision. */
SW_API sw_status sw_hartmann_trace(sw_hartmann *test, double height_m, size_t n,
                                   const sw_point *on_mirror_m, sw_ray *rays);

/* n photons in a box of (u, v), uniform across the incoming beam. */
SW_API sw_status sw_hartmann_draw(sw_hartmann *test, sw_sequence sequence,
                                  sw_point low_m, sw_point high_m, size_t n,
                                  sw_point *on_mirror_m);

/* Adds to counts each ray that passed, in its pixel of a detector centred on
 * the axis. */
SW_API sw_status sw_rays_bin(sw_context *ctx, sw_grid detector, size_t n,
                             const sw_ray *rays, uint64_t *counts);
