/* Tangled from noweb/4-matter/sphere.nw; edit that file. */
#pragma once
#include "skyweave/microscope.h"
#include "skyweave/waves.h"

#define SW_MAX_MICROSCOPE_SIZE_PARAMETER \
    1000.0 /* the size parameter, under a microscope */

/* The absorbance at each wavenumber, for each radius in turn. index is n + ik
 * in vacuum, at each wavenumber. slope, unless NULL, gets dA/dn + i dA/dk. Dark
 * field is refused. */
SW_API sw_status sw_sphere_absorbance(sw_microscope *scope, size_t points,
                                      const double *wavenumber,
                                      const sw_complex_f64 *index, size_t radii,
                                      const double *radius_um,
                                      double *absorbance,
                                      sw_complex_f64 *slope);

/* The intensity for count spheres, in bright or dark field. */
SW_API sw_status sw_sphere_intensity(sw_microscope *scope, size_t count,
                                     const sw_complex_f64 *m, const double *x,
                                     double *intensity);

/* The same from your own coefficients, laid out as sw_sphere_coefficients lays
 * them: for a coated sphere, say. alpha is NULL for the condenser's weights. */
SW_API sw_status sw_sphere_intensity_from_coefficients(
    sw_microscope *scope, size_t count, size_t orders, const sw_complex_f64 *b,
    const double *alpha, double *intensity);
