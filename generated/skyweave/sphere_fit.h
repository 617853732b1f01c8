/* Tangled from noweb/4-matter/sphere_fit.nw; edit that file. */
#pragma once
#include "skyweave/oscillators.h"
#include "skyweave/sphere.h"

#define SW_MAX_OSCILLATORS 40
#define SW_MAX_FIT_POINTS 20000
#define SW_MAX_SOLUTIONS 4

/* Start from sw_sphere_fit_defaults. A field of 0 takes its default. */
typedef struct {
    size_t size;
    double clear_window[2]; /* 1950 to 2700 1/cm */
    double radius_um[2];    /* where to start looking: 0.5 to 25 */
    size_t band_count;      /* 0 for a k of free form */
    const double *bands;    /* rough centres, on the host */
} sw_sphere_fit_options;

SW_INLINE sw_sphere_fit_options sw_sphere_fit_defaults(void)
{
    sw_sphere_fit_options o = {sizeof o, {0, 0}, {0, 0}, 0, NULL};
    return o;
}

typedef struct {
    double radius_um, n_inf;
    double residual;     /* rms, in absorbance */
    double k_difference; /* the largest, from the best solution's k */
} sw_sphere_solution;

typedef struct {
    size_t size;
    size_t solution_count; /* different ones, the best first */
    sw_sphere_solution solutions[SW_MAX_SOLUTIONS];
    sw_oscillator bands[SW_MAX_OSCILLATORS]; /* of the best */
} sw_sphere_fit_summary;

/* Fills the best index and its model at each wavenumber. These rise, and all
 * arrays are on the host. */
SW_API sw_status sw_sphere_fit(sw_microscope *scope, size_t points,
                               const double *wavenumber,
                               const double *absorbance,
                               const sw_sphere_fit_options *options,
                               sw_complex_f64 *index, double *model,
                               sw_sphere_fit_summary *summary);
