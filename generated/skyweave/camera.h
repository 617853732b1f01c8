/* Tangled from noweb/3-telescope/camera.nw; edit that file. */
#pragma once
#include "skyweave/scalars.h"
#include "skyweave/sensor.h"

typedef enum {
    SW_CENTROID_GRAVITY,
    SW_CENTROID_THRESHOLDED, /* less a fraction of the brightest pixel, and cut
                                at 0 */
    SW_CENTROID_WEIGHTED     /* by a Gaussian about the axis */
} sw_centroid;

/* Start from sw_camera_defaults. */
typedef struct {
    size_t size;
    double wavelength_m;
    size_t detector_pixels; /* across a lenslet's field; 0 for as many as the
                        pupil has across a lenslet, or 10 if that is more */
    double sampling;        /* pixels for each lambda / d, from 0.1 up */
    bool on_a_pixel; /* the axis falls on a pixel's middle, and not between four
                      */
    sw_centroid centroid;
    double threshold, weight_fwhm_pixels; /* the second is in pixels */
    double photons; /* in a frame, through a fully lit lenslet; INFINITY for no
                       noise */
    double read_noise_e,
        background_e; /* electrons in a pixel and a frame: an rms, and a mean */
    uint64_t seed;
} sw_camera_options;

SW_INLINE sw_camera_options sw_camera_defaults(void)
{
    sw_camera_options c = {
        sizeof c, 6e-7, 0,        2, false, SW_CENTROID_GRAVITY,
        0.2,      4,    INFINITY, 0, 0,     1};
    return c;
}

/* As sw_sensor_create, with at most 32 pixels of the pupil across a lenslet. A
 * lenslet may be dark, and then has slopes of 0. Each frame that is measured
 * gets fresh noise. */
SW_API sw_status sw_sensor_create_diffractive(
    sw_context *ctx, sw_lenslet_array array, double pitch_m, const float *pupil,
    const uint8_t *lenslets, const sw_camera_options *camera,
    sw_sensor **sensor);

typedef struct {
    size_t size;
    size_t detector_pixels;      /* across a lenslet's field; the frame has the
                            lenslets side      by side */
    double detector_pixel_angle; /* in radians */
    double
        centroid_gain;  /* the raw centroid's, averaged over the lit lenslets */
    uint64_t spots;     /* measured so far, and of those: */
    uint64_t overflows; /* that had under 70 % of their usual light within their
                           field */
} sw_sensor_summary;

SW_API sw_status sw_sensor_summarize(sw_sensor *sensor,
                                     sw_sensor_summary *summary);

/* The detector's latest frame, in electrons; with no noise, a fully lit lenslet
 * has 1 in all. */
SW_API sw_status sw_sensor_read_detector(sw_sensor *sensor, float *frame);

/* Starts the noise and the counts again. It ignores a geometric sensor. */
SW_API sw_status sw_sensor_reset(sw_sensor *sensor);

typedef enum {
    SW_BAND_U,
    SW_BAND_B,
    SW_BAND_V,
    SW_BAND_R,
    SW_BAND_I,
    SW_BAND_J,
    SW_BAND_H,
    SW_BAND_K
} sw_star_band;

/* Photons a second on each square metre, above the atmosphere. */
SW_INLINE double sw_star_flux(sw_star_band band, double magnitude)
{
    const double janskys[] = {1810, 4260, 3640, 3080, 2550, 1600, 1080, 670};
    const double width[] = {0.15, 0.22, 0.16, 0.23, 0.19, 0.16, 0.23, 0.23};
    return (unsigned)band > SW_BAND_K
               ? NAN
               : 1e-26 / 6.62607015e-34 * janskys[band] * width[band] *
                     pow(10, -0.4 * magnitude);
}
