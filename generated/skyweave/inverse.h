/* Tangled from noweb/2-numerics/inverse.nw; edit that file. */
#pragma once
#include "skyweave/context.h"

/* The pseudo-inverse, columns by rows, of the finite matrix a, rows by columns,
 * without singular values below cut (0 to 1) times the largest. Their number
 * is put in *rank, unless that is NULL. The shorter side is at most 32000. */
SW_API sw_status sw_pseudo_inverse_f32(sw_context *ctx, size_t rows,
                                       size_t columns, const float *a,
                                       double cut, float *inverse,
                                       size_t *rank);
SW_API sw_status sw_pseudo_inverse_f64(sw_context *ctx, size_t rows,
                                       size_t columns, const double *a,
                                       double cut, double *inverse,
                                       size_t *rank);
