/* Tangled from noweb/3-telescope/modes.nw; edit that file. */
#pragma once
#include "skyweave/mirror.h"

/* The commands of the first count modes, in falling order of variance. Their
 * heights at the actuators are orthonormal, and have no piston. count is less
 * than the number of actuators. */
SW_API sw_status sw_mirror_modes(sw_mirror *mirror, double pitch_m,
                                 double outer_scale_m, size_t count,
                                 float *modes);
