/* Tangled from noweb/2-numerics/chebyshev.nw; edit that file. */
#pragma once
#include "skyweave/context.h"

/* The series of count coefficients on [low, high] at x, c[0] being halved.
 * Outside the interval it is the same polynomial, but no approximation. */
SW_INLINE double sw_chebyshev(size_t count, const double *c, double low,
                              double high, double x)
{
    double u = (2 * x - low - high) / (high - low), b1 = 0, b2 = 0;
    for (size_t k = count; k > 1; k--) {
        double b = c[k - 1] + 2 * u * b1 - b2;
        b2 = b1;
        b1 = b;
    }
    return count ? 0.5 * c[0] + u * b1 - b2 : 0;
}

/* The same at n points x, which are refused unless they are in the interval. */
SW_API sw_status sw_chebyshev_array(sw_context *ctx, size_t count,
                                    const double *c, double low, double high,
                                    size_t n, const double *x, double *y);
