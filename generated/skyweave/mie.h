/* Tangled from noweb/4-matter/mie.nw; edit that file. */
#pragma once
#include "skyweave/waves.h"

/* Cross-sections over pi a^2, and the mean cosine of the scattering angle. */
typedef struct {
    double qext, qsca, qabs, qback, g;
} sw_mie_efficiency;

SW_API sw_status sw_mie_efficiencies(sw_context *ctx, size_t count,
                                     const sw_complex_f64 *m, const double *x,
                                     sw_mie_efficiency *q);

/* The amplitudes across and in the plane of scattering, at each angle for each
 * sphere in turn. qext is 4 Re S(0) / x^2. */
SW_API sw_status sw_mie_amplitudes(sw_context *ctx, size_t count,
                                   const sw_complex_f64 *m, const double *x,
                                   size_t angle_count, const double *angles,
                                   sw_complex_f64 *s1, sw_complex_f64 *s2);
