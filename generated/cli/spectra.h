/* Tangled from noweb/7-programs/spectra.nw; edit that file. */
#pragma once
#include "cli/columns.h"
#include "cli/commands.h"

enum {
    WAVENUMBER,
    WAVELENGTH,
    INDEX_N,
    INDEX_K,
    ABSORBANCE,
    TRANSMITTANCE,
    SPECTRUM_COLUMNS
};

typedef struct {
    const char *column[SPECTRUM_COLUMNS];
    double range[2], thickness_um, n_inf, anchor[2];
    int rule;
} spectrum_request;

typedef struct {
    size_t points;
    double *wavenumber, *n, *k, *absorbance; /* NULL where the file has none */
} spectrum;

/* The options that name columns, with those of the transform if it is wanted,
 * and then the command's own. */
setting *spectrum_options(spectrum_request *q, bool transform,
                          const setting *own);
sw_kk_options transform_options(const spectrum_request *q, bool inverse);

/* needed is INDEX_N, INDEX_K or ABSORBANCE. Rows without it are dropped. */
spectrum read_spectrum(job *j, const spectrum_request *q, int needed);

/* n and k from the file, or n from k by the transform. */
sw_complex_f64 *read_index(job *j, const spectrum_request *q, spectrum *s);

double k_from_absorbance(double absorbance, double wavenumber,
                         double thickness_um);

/* A panel against wavenumber. */
curve_panel spectral_panel(const char *title, const char *y_label, spectrum s,
                           const double *y);
