/* Tangled from noweb/3-telescope/control.nw; edit that file. */
#pragma once
#include "skyweave/instrument.h"

#define SW_MAX_FILTER_ORDER 16

typedef struct {
    size_t count;
    double values[SW_MAX_FILTER_ORDER + 1];
} sw_coefficients;

/* Start from sw_controller_defaults. */
typedef struct {
    size_t size;
    sw_selection sensors, mirrors; /* of those that have been added so far */
    double delay_frames; /* from an exposure's last frame; 1 to 100, and may
                            have a fraction */
    double gain, leak;   /* of the integrator */
    /* A filter in its place, unless both counts are 0. Its gains start at 1. */
    sw_coefficients numerator, denominator;
    size_t modes;   /* of the mirror with the most actuators; 0 for no limit */
    bool modal;     /* even with no limit, filter or optimising */
    double svd_cut; /* drops singular values below this times the largest */
    bool pseudo_open_loop;
    size_t optimize_frames; /* after which the gains are chosen anew; 0 for
                               never */
} sw_controller_options;

/* An integrator for all the sensors and mirrors. */
SW_INLINE sw_controller_options sw_controller_defaults(void)
{
    sw_controller_options o = SW_ZEROED;
    o.size = sizeof o;
    o.delay_frames = 2;
    o.gain = 0.4;
    o.svd_cut = 0.03;
    return o;
}

/* A controller, or a filter, that is unstable gives SW_EDIVERGED. */
SW_API sw_status sw_instrument_add_controller(
    sw_instrument *instrument, const sw_controller_options *options,
    size_t *index);

/* Another filter for some of a controller's modes, which makes it modal. Their
 * gains start at 1. Start from zeros, and set size. */
typedef struct {
    size_t size;
    size_t controller, first_mode, mode_count;
    sw_coefficients numerator, denominator;
} sw_filter_options;

SW_API sw_status sw_instrument_add_filter(sw_instrument *instrument,
                                          const sw_filter_options *options);

/* Set size before asking. */
typedef struct {
    size_t size;
    size_t signals, actuators, modes; /* the sides of its matrices */
    size_t kept_modes; /* by the reconstructor; 0 before calibration */
    double mean_gain,
        largest_pole; /* the second is below 1, unless a gain is 0 */
} sw_controller_summary;

SW_API sw_status sw_instrument_summarize_controller(
    sw_instrument *instrument, size_t index, sw_controller_summary *summary);
