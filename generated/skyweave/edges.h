/* Tangled from noweb/3-telescope/edges.nw; edit that file. */
#pragma once
#include "skyweave/lenslets.h"
#include "skyweave/sparse.h"

/* For each source in turn: from a wavefront of N n + 1 points a side, the N^2
 * slopes in x and then the N^2 in y, in radians. masks has N^2 bytes for each
 * source, or is NULL; a dark lenslet's slopes are zero, and it is not read. */
SW_API sw_status sw_edge_slopes(sw_context *ctx, sw_lenslet_array array,
                                double pitch_m, size_t sources,
                                const uint8_t *masks, const float *wavefronts,
                                float *slopes);

/* The same as an f32 matrix, with empty rows for dark lenslets. */
SW_API sw_status sw_sparse_create_edge_slopes(sw_context *ctx,
                                              sw_lenslet_array array,
                                              double pitch_m, size_t sources,
                                              const uint8_t *masks,
                                              sw_sparse **matrix);
