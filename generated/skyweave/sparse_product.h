/* Tangled from noweb/2-numerics/sparse_product.nw; edit that file. */
#pragma once
#include "skyweave/dense.h"
#include "skyweave/sparse.h"

/* y = alpha op(matrix) x + beta y, in the precision that the matrix was made
 * in. x has nx elements and y has ny. If beta is 0, y is not read. */
SW_API sw_status sw_sparse_matvec_f32(sw_sparse *matrix, sw_op op, float alpha,
                                      size_t nx, const float *x, float beta,
                                      size_t ny, float *y);
SW_API sw_status sw_sparse_matvec_f64(sw_sparse *matrix, sw_op op, double alpha,
                                      size_t nx, const double *x, double beta,
                                      size_t ny, double *y);
