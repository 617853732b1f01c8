/* Tangled from noweb/7-programs/kk_command.nw; edit that file. */
#pragma once
#include "cli/spectra.h"

/* A transform on the wavenumbers of s, whose rule is noted in the results. */
sw_kk *plan_transform(job *j, const spectrum_request *q, bool inverse,
                      spectrum s);

/* listed is what the file had for the result, or NULL. */
void draw_index(job *j, spectrum s, bool inverse, const double *listed);

/* The whole job, where the operand is a FITS cube. */
void transform_cube(job *j, const spectrum_request *q, bool inverse);
