/* Tangled from noweb/3-telescope/sensor.nw; edit that file. */
#pragma once
#include "skyweave/sensor.h"
#include "src/calls.h"

struct sw_sensor {
    sw_context *ctx;
    sw_lenslet_array array;
    size_t valid;
    const float *pupil;
    const size_t *cells; /* row * N + column of each valid lenslet, rising */
    const float *factors;
    struct sw_camera_plan *camera; /* NULL for a geometric sensor */
};

/* Makes what both kinds have. After a failure, destroy what it returns. */
SW_SHARED sw_sensor *sw_sensor_begin(sw_call *call, sw_lenslet_array array,
                                     double pitch_m, const float *pupil,
                                     const uint8_t *lenslets, bool may_be_dark);
