/* Tangled from noweb/3-telescope/ao.nw; edit that file. */
#pragma once
#include "skyweave/system.h"

typedef struct sw_ao sw_ao;

/* Builds a system; options may be NULL. Its arrays are copied. */
SW_API sw_status sw_ao_create(sw_context *ctx, const sw_ao_options *options,
                              sw_ao **ao);
SW_API void sw_ao_destroy(sw_ao *ao);

/* Measures the poke matrix and inverts it. The first run does so unasked. */
SW_API sw_status sw_ao_calibrate(sw_ao *ao);

/* Copies the reconstructor of another system on the same context, if it has one
 * and nothing that it depends on differs. *taken says whether it did. */
SW_API sw_status sw_ao_take_calibration(sw_ao *ao, const sw_ao *donor,
                                        bool *taken);

/* Goes back to time 0 with a flat mirror and no results; keeps the calibration.
 */
SW_API sw_status sw_ao_reset(sw_ao *ao);

/* Arrays with an element for each frame of one run; any may be NULL. Every rms
 * is optical path over the pupil, less its mean. */
typedef struct {
    size_t size;
    double *strehl; /* at the science wavelength */
    double *residual_rms_m;
    double *segment_piston_rms_m; /* the part of it that is between segments */
    double *turbulence_rms_m;     /* before correction */
} sw_ao_telemetry;

/* Runs this many more frames; telemetry may be NULL. After a cancellation the
 * frames that were done stand, and the run can go on. After SW_EDIVERGED, or a
 * failure in mid-frame such as SW_ENOMEM, reset. Splitting a run changes its
 * results only by rounding. */
SW_API sw_status sw_ao_run(sw_ao *ao, size_t frames,
                           const sw_ao_telemetry *telemetry);

/* Runs one frame. On a GPU this waits for it, so long runs are much faster. */
SW_API sw_status sw_ao_step(sw_ao *ao, const sw_ao_telemetry *telemetry);

/* Set size before asking. Averages are over the frames after settling, and are
 * NaN until there is one. */
typedef struct {
    size_t size;
    size_t lenslets, actuators, segments;
    size_t modes; /* kept by the reconstructor; 0 before calibration */
    size_t total_frames, averaged_frames, imaged_frames;
    double strehl, residual_rms_m, segment_piston_rms_m, turbulence_rms_m;
    double area_m2;
    sw_grid grid;      /* of the pupil and the residual */
    size_t image_side; /* in pixels, with the axis on pixel image_side / 2 */
    double image_pixel_angle; /* radians */
    double calibration_s, frames_per_s;
    double off_axis_strehl[SW_MAX_OFF_AXIS],
        off_axis_residual_rms_m[SW_MAX_OFF_AXIS];
    double science_r0_m; /* at the science wavelength and the zenith angle */
    double photons_per_lenslet; /* for a full one, in a frame */
    size_t detector_side;       /* 0 for a geometric sensor */
    double detector_pixel_angle, centroid_gain;
    double overflow_fraction; /* of all spots, that left their field */
} sw_ao_summary;

SW_API sw_status sw_ao_summarize(sw_ao *ao, sw_ao_summary *summary);

typedef enum {
    SW_AO_PUPIL,    /* on the grid, 0 to 1 */
    SW_AO_RESIDUAL, /* of the last frame, less its mean; 0 where dark */
    SW_AO_IMAGE,    /* the long exposure; a perfect one peaks at 1 */
    SW_AO_UNCORRECTED_IMAGE, /* the same frames, without adaptive optics */
    SW_AO_COMMANDS,          /* for the next frame, one for each actuator */
    SW_AO_SLOPES,            /* of the last frame, two for each lenslet */
    SW_AO_DETECTOR           /* of the last frame, detector_side each way */
} sw_ao_output;

/* Copies out one of the arrays, which must have exactly n elements. */
SW_API sw_status sw_ao_read(sw_ao *ao, sw_ao_output which, size_t n,
                            float *array);

/* The long exposure at wavelengths_m[which]. Its pixel goes as the wavelength.
 */
SW_API sw_status sw_ao_read_image(sw_ao *ao, size_t which, size_t n,
                                  float *image);
