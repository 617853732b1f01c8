/* Tangled from noweb/5-time/periodogram.nw; edit that file. */
#pragma once
#include "skyweave/context.h"
#include "skyweave/scalars.h"

/* A light curve. Times may be unsorted and may repeat. */
typedef struct {
    size_t n;
    const double *t, *y;
    const double *dy;     /* errors, or NULL for equal weights */
    const uint8_t *group; /* from 0 to groups - 1, or NULL for one offset */
    size_t groups;
} sw_curve;

/* first + k step for k below count; or, if list is not NULL, list[k]. */
typedef struct {
    double first, step;
    size_t count;
    const double *list;
} sw_frequencies;

#define SW_MAX_CURVE_POINTS 50000000 /* in one curve */
#define SW_MAX_FREQUENCIES 1e12
#define SW_MAX_HARMONICS 12
#define SW_MAX_CURVE_GROUPS 64

typedef enum {
    SW_POWER_STANDARD, /* p */
    SW_POWER_MODEL,    /* p / (1 - p) */
    SW_POWER_LOG,      /* -ln(1 - p) */
    SW_POWER_PSD       /* p chi2 / 2, with chi2 the scatter about the mean */
} sw_power_normalization;

/* A standard power on another scale. chi2 is that of sw_curve_summarize. */
SW_INLINE double sw_power_normalize(sw_power_normalization scale, double p,
                                    double chi2)
{
    return scale == SW_POWER_MODEL ? p / (1 - p)
           : scale == SW_POWER_LOG ? -log1p(-p)
           : scale == SW_POWER_PSD ? p * chi2 / 2
                                   : p;
}

typedef enum {
    SW_PERIODOGRAM_AUTO,    /* whichever is quickest */
    SW_PERIODOGRAM_DIRECT,  /* a sum for each frequency; the only one for a list
                             */
    SW_PERIODOGRAM_PRODUCT, /* matrix products */
    SW_PERIODOGRAM_NUFFT    /* a non-uniform FFT */
} sw_periodogram_method;

/* Start from sw_periodogram_defaults. */
typedef struct {
    size_t size;
    bool classical;
    size_t terms; /* harmonics in the model; 0 for 1 */
    sw_power_normalization normalization;
    sw_periodogram_method method;
    double tolerance; /* of the standard power, 1e-12 to 0.01; 0 for 1e-8 */
} sw_periodogram_options;

SW_INLINE sw_periodogram_options sw_periodogram_defaults(void)
{
    sw_periodogram_options o = {
        sizeof o, false, 1, SW_POWER_STANDARD, SW_PERIODOGRAM_AUTO, 1e-8};
    return o;
}

/* The power at each frequency. A point that is not finite, or whose error is
 * not positive, is refused by its index, and so is a curve with no more points
 * than the model has parameters. Constant values give SW_ECONSTANT. */
SW_API sw_status sw_periodogram(sw_context *ctx, sw_curve curve,
                                sw_frequencies frequencies,
                                const sw_periodogram_options *options,
                                double *power);

/* The spectral window, from 0 to 1. The curve's values and groups are not read.
 */
SW_API sw_status sw_spectral_window(sw_context *ctx, sw_curve curve,
                                    sw_frequencies frequencies,
                                    const sw_periodogram_options *options,
                                    double *window);

typedef struct {
    size_t size;
    size_t offsets;              /* the groups that have points */
    double span, time_deviation; /* of the times; the deviation is weighted */
    double chi2;                 /* the weighted scatter about the mean */
} sw_curve_summary;

/* Checks a curve as sw_periodogram does, and describes it. */
SW_API sw_status sw_curve_summarize(sw_context *ctx, sw_curve curve,
                                    const sw_periodogram_options *options,
                                    sw_curve_summary *summary);

/* The best model at one frequency, for a folded plot. harmonics gets a and b
 * for each term in turn, with time counted from curve.t[0]; offsets gets the
 * level of each group, or NaN for an empty one. Both are on the host. */
SW_API sw_status sw_periodogram_fit(sw_context *ctx, sw_curve curve,
                                    double frequency,
                                    const sw_periodogram_options *options,
                                    double *harmonics, double *offsets);
