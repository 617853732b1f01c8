/* Tangled from noweb/5-time/frequencies.nw; edit that file. */
#pragma once
#include "skyweave/periodogram.h"

/* Start from sw_frequency_defaults. A field of 0 is chosen for you. */
typedef struct {
    size_t size;
    double oversample;    /* steps across a peak; 5 */
    double step;          /* or the step itself */
    double min_frequency; /* one step */
    double max_frequency; /* from the gaps between the times */
} sw_frequency_options;

SW_INLINE sw_frequency_options sw_frequency_defaults(void)
{
    sw_frequency_options o = {sizeof o, 0, 0, 0, 0};
    return o;
}

/* An even grid for n times. It is only described, so its size costs nothing:
 * look at the count before you ask for its powers. */
SW_API sw_status sw_frequencies_automatic(sw_context *ctx, size_t n,
                                          const double *t,
                                          const sw_frequency_options *options,
                                          sw_frequencies *grid);
