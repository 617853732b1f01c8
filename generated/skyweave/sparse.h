/* Tangled from noweb/2-numerics/sparse.nw; edit that file. */
#pragma once
#include "skyweave/context.h"

typedef struct sw_sparse sw_sparse;

/* Copies a matrix whose row i has entries starts[i] up to starts[i + 1], of
 * entries in all, each with a column index and a value. Indices count from 0.
 * A row's entries may come in any order, and repeated ones add. Each size is
 * below 2^31 - 1. With no entries, indices and values are not read. */
SW_API sw_status sw_sparse_create_f32(sw_context *ctx, size_t rows,
                                      size_t columns, size_t entries,
                                      const int32_t *starts,
                                      const int32_t *indices,
                                      const float *values, sw_sparse **matrix);
SW_API sw_status sw_sparse_create_f64(sw_context *ctx, size_t rows,
                                      size_t columns, size_t entries,
                                      const int32_t *starts,
                                      const int32_t *indices,
                                      const double *values, sw_sparse **matrix);
SW_API void sw_sparse_destroy(sw_sparse *matrix);

SW_API size_t sw_sparse_row_count(const sw_sparse *matrix);
SW_API size_t sw_sparse_column_count(const sw_sparse *matrix);
SW_API size_t sw_sparse_entry_count(const sw_sparse *matrix);

/* Copies out the three arrays, with each row's columns strictly rising. */
SW_API sw_status sw_sparse_read_f32(const sw_sparse *matrix, int32_t *starts,
                                    int32_t *indices, float *values);
SW_API sw_status sw_sparse_read_f64(const sw_sparse *matrix, int32_t *starts,
                                    int32_t *indices, double *values);

/* Makes alpha a + beta b, for matrices of one context, shape and precision. Its
 * pattern is the union of theirs. */
SW_API sw_status sw_sparse_create_sum(double alpha, const sw_sparse *a,
                                      double beta, const sw_sparse *b,
                                      sw_sparse **sum);
