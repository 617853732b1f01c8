/* Tangled from noweb/3-telescope/mirror.nw; edit that file. */
#pragma once
#include "skyweave/lenslets.h"

typedef struct sw_mirror sw_mirror;

/* actuators is a mask of the lenslets' corners, N + 1 a side. The coupling is
 * from 0.01 to 0.9. */
SW_API sw_status sw_mirror_create(sw_context *ctx, sw_lenslet_array array,
                                  const uint8_t *actuators, double coupling,
                                  sw_mirror **mirror);
SW_API void sw_mirror_destroy(sw_mirror *mirror);

/* The number of commands that make one shape: that of the valid actuators. */
SW_API size_t sw_mirror_actuator_count(const sw_mirror *mirror);

/* Adds factor times the mirror's shape to each of count wavefronts, N n pixels
 * a side, each with its own commands. */
SW_API sw_status sw_mirror_add(sw_mirror *mirror, size_t count, float factor,
                               const float *commands, float *wavefronts);
