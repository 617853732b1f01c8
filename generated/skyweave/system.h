/* Tangled from noweb/3-telescope/system.nw; edit that file. */
#pragma once
#include "skyweave/atmosphere.h"
#include "skyweave/camera.h"

typedef enum {
    SW_PUPIL_GMT,
    SW_PUPIL_CIRCLE,
    SW_PUPIL_IMAGE
} sw_pupil_kind;

/* Whether segments are kept in phase. Only the GMT has segments. */
typedef enum {
    SW_PHASING_NONE,
    SW_PHASING_IDEAL
} sw_phasing;

#define SW_MAX_OFF_AXIS 16
#define SW_MAX_WAVELENGTHS 16

typedef struct {
    size_t size;
    sw_pupil_kind pupil;
    sw_phasing phasing;
    double diameter_m, obscuration; /* of a disc; the second is a ratio */
    const float *pupil_image;       /* of an image: open fractions, 0 to 1 */
    sw_grid pupil_grid;

    sw_turbulence turbulence; /* r0 at 500 nm */
    uint64_t seed;
    size_t layer_count;
    const sw_layer *layers; /* NULL for one layer of sw_layer_defaults */

    size_t lenslets_across;    /* the pupil, 1 to 1024 */
    size_t pixels_per_lenslet; /* 2 to 256, and at most 16000 across */
    double min_lit_fraction;
    double sensor_wavelength_m; /* makes no difference to a geometric sensor */
    double coupling;            /* between neighbouring actuators */

    double rate_hz, gain;
    double delay_frames;  /* 1 to 100 */
    double svd_cut;       /* the reconstructor's cut, 0 to 1 */
    size_t settle_frames; /* left out of the averages and images */

    double science_wavelength_m;
    size_t image_every; /* nth frame goes into the images; 0 for no images */

    const sw_camera_options *camera; /* NULL for a geometric sensor; its
                                wavelength and seed are the system's */
    double magnitude; /* of the star; NaN to go by the camera's photons */
    sw_star_band band;
    double throughput; /* from the top of the air to electrons */

    double zenith; /* up to 1.4; r0 and the heights above are for the zenith */
    double leak;   /* the fraction of the commands that is lost in each frame */
    size_t modes;  /* Karhunen-Loeve modes to control; 0 for all that the cut
                      leaves */

    size_t off_axis_count, wavelength_count;
    const sw_point *off_axis; /* science directions, in radians from the axis */
    const double *wavelengths_m; /* for more images on the axis */
} sw_ao_options;

SW_INLINE sw_ao_options sw_ao_defaults(void)
{
    /* clang-format off */
    sw_ao_options o = {
        sizeof o, SW_PUPIL_GMT, SW_PHASING_IDEAL, 8, 0, NULL, {0, 0, 0},
        {0.15, 25}, 1, 0, NULL,
        48, 10, 0.5, 6e-7, 0.3,
        1000, 0.4, 2, 0.03, 50,
        1.65e-6, 10,
        NULL, NAN, SW_BAND_R, 0.5,
        0, 0, 0,
        0, 0, NULL, NULL};
    /* clang-format on */
    return o;
}

/* Checks the options, and estimates the peak memory of the system, which does
 * not depend on the number of frames. Any context will do. */
SW_API sw_status sw_ao_estimate_bytes(sw_context *ctx,
                                      const sw_ao_options *options,
                                      size_t *bytes);
