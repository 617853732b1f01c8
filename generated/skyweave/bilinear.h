/* Tangled from noweb/2-numerics/bilinear.nw; edit that file. */
#pragma once
#include "skyweave/grids.h"
#include "skyweave/sparse.h"

/* The f32 matrix that samples an image on from_grid at the pixels of to_grid,
 * moved by shift. Its rows are empty for pixels that are dark in the mask,
 * which may be NULL, and for those beyond the outermost centres of from_grid.
 */
SW_API sw_status sw_sparse_create_bilinear(sw_context *ctx, sw_grid from_grid,
                                           sw_grid to_grid, sw_point shift,
                                           const uint8_t *mask,
                                           sw_sparse **matrix);
