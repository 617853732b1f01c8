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
    SW_FOR_TURBULENCE,
    SW_FOR_BOOTSTRAP,
    SW_FOR_ROUGHNESS,
    SW_FOR_RAYS,
    SW_FOR_PHOTONS
};

SW_HOT sw_bits sw_draw(sw_sequence s, uint64_t block, uint32_t user,
                       uint32_t attempt)
{
    sw_bits counter = {{(uint32_t)block, (uint32_t)(block >> 32), s.stream,
                        user << 24 | attempt}};
    return sw_philox(s.seed, counter);
}
