/* Tangled from noweb/2-numerics/random.nw; edit that file. */
#pragma once
#include "skyweave/random.h"
#include "src/arrays.h"

enum {
    SW_FOR_UNIFORM_F32,
    SW_FOR_UNIFORM_F64,
    SW_FOR_NORMAL_F32,
    SW_FOR_NORMAL_F64,
    SW_FOR_POISSON,
    SW_FOR_TURBULENCE
};
