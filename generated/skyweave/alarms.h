/* Tangled from noweb/5-time/alarms.nw; edit that file. */
#pragma once
#include "skyweave/periodogram.h"
#include "skyweave/random.h"
#include <float.h>

/* log10 of the false-alarm probability of a standard power of one term. cycles
 * is the highest frequency searched, times the time_deviation of
 * sw_curve_summarize. NaN unless points > offsets + 2. */
SW_INLINE double sw_baluev_log10_fap(size_t points, size_t offsets,
                                     double cycles, double power)
{
    if (points <= offsets + 2)
        return NAN;
    double x = 0.5 * (double)(points - offsets - 1), u = 1 / x,
           rest = fmax(log1p(-power), -DBL_MAX * 1e-12);
    double ratio =
        x < 100 ? tgamma(x + 0.5) / tgamma(x)
                : sqrt(x) * (1 + u * (-1 / 8.0 +
                                      u * (1 / 128.0 +
                                           u * (5 / 1024.0 - u * 21 / 32768))));
    double log_single = (x - 0.5) * rest;
    double log_tau =
        log(ratio * cycles * sqrt(4 * SW_PI * power)) + (x - 1) * rest;
    double larger = fmax(log_single, log_tau);
    double log_fap = larger < -40
                         ? larger + log1p(exp(-fabs(log_single - log_tau)))
                         : log(-expm1(log1p(-exp(log_single)) - exp(log_tau)));
    return power >= 1 ? -INFINITY : log_fap / log(10.0);
}

/* The standard power that has this false-alarm probability. */
SW_INLINE double sw_baluev_level(size_t points, size_t offsets, double cycles,
                                 double fap)
{
    double low = 0, width = 1;
    for (int k = 0; k < 53; k++) {
        width /= 2;
        if (sw_baluev_log10_fap(points, offsets, cycles, low + width) >
            log10(fap))
            low += width;
    }
    return points > offsets + 2 ? low : NAN;
}

/* The highest standard power of each of count resamples. Resample b is number
 * sequence.first + b, on any processor. If rows is not NULL it gives the draws
 * instead, curve.n for each resample. */
SW_API sw_status sw_periodogram_bootstrap(sw_context *ctx, sw_curve curve,
                                          sw_frequencies frequencies,
                                          const sw_periodogram_options *options,
                                          sw_sequence sequence, size_t count,
                                          const uint32_t *rows, double *maxima);

/* The false-alarm probability of a standard power, from maxima on the host. */
SW_INLINE double sw_bootstrap_fap(size_t count, const double *maxima,
                                  double power)
{
    size_t reached = 0;
    for (size_t b = 0; b < count; b++)
        reached += maxima[b] >= power;
    return (double)(reached + 1) / (double)(count + 1);
}

/* The power that a fraction fap of them exceed: number round((1 - fap) count),
 * from 0, in rising order, or the last. */
SW_API double sw_bootstrap_level(size_t count, const double *maxima,
                                 double fap);
