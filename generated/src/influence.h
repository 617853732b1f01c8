/* Tangled from noweb/3-telescope/influence.nw; edit that file. */
#pragma once
#include "src/mirror_kinds.h"

SW_SHARED double sw_zernike_radius(sw_grid grid, const float *open);
