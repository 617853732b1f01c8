/* Tangled from noweb/5-time/peaks.nw; edit that file. */
#pragma once
#include "skyweave/periodogram.h"

/* If a curve has fewer peaks than were asked for, the rest have NaN in every
 * double. */
typedef struct {
    double frequency, power; /* refined */
    size_t grid_index;
    double grid_power;
    double standard_power; /* grid_power on the standard scale, to compare with
                              a bootstrap */
    double log10_fap;      /* Baluev's; NaN for more than one term */
} sw_peak;

#define SW_MAX_PEAKS 1000

/* The highest count peaks of one curve, highest first. */
SW_API sw_status sw_periodogram_peaks(sw_context *ctx, sw_curve curve,
                                      sw_frequencies frequencies,
                                      const sw_periodogram_options *options,
                                      size_t count, sw_peak *peaks);

/* The same for many curves: curve i has points starts[i] up to starts[i + 1],
 * and gets count peaks from peaks[i * count] on. There is one grid for all, or
 * an even one for each. starts, grids and statuses are on the host. A bad curve
 * gets its own status and no peaks; if statuses is NULL it fails the call
 * instead, and earlier curves' peaks may have been written. */
SW_API sw_status sw_periodogram_batch(sw_context *ctx, size_t curves,
                                      const size_t *starts, sw_curve points,
                                      size_t grid_count,
                                      const sw_frequencies *grids,
                                      const sw_periodogram_options *options,
                                      size_t count, sw_peak *peaks,
                                      sw_status *statuses);
