/* Tangled from noweb/4-matter/waves.nw; edit that file. */
#pragma once
#include "skyweave/context.h"
#include "skyweave/scalars.h"

#define SW_MIN_SIZE_PARAMETER 1e-9
#define SW_MAX_SIZE_PARAMETER 2e4

/* For a wavenumber in 1/cm in vacuum, and a medium of this real index. */
SW_INLINE double sw_size_parameter(double radius_um, double wavenumber,
                                   double medium)
{
    return 2e-4 * SW_PI * radius_um * wavenumber * medium;
}

/* The highest order that matters: those above it are below rounding. */
SW_INLINE int sw_sphere_order(double x)
{
    return (int)ceil(x + 8 * cbrt(x) + 3);
}

/* Coefficients 0 to orders - 1 of each of count spheres, one sphere after
 * another. Those above a sphere's order are 0, and so is a[0]. a may be NULL. m
 * has a positive real part, an imaginary part that is not negative, and a size
 * from 0.001 to 1000. */
SW_API sw_status sw_sphere_coefficients(sw_context *ctx, size_t count,
                                        const sw_complex_f64 *m,
                                        const double *x, size_t orders,
                                        sw_complex_f64 *a, sw_complex_f64 *b);
