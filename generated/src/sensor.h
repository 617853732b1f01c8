/* Tangled from noweb/3-telescope/sensor.nw; edit that file. */
#pragma once
#include "skyweave/sensor.h"

struct sw_sensor {
    sw_context *ctx;
    sw_lenslet_array array;
    size_t valid;
    const float *pupil;
    const size_t *cells; /* row * N + column of each valid lenslet, rising */
    const float *factors;
};
