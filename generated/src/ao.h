/* Tangled from noweb/3-telescope/ao.nw; edit that file. */
#pragma once
#include "skyweave/ao.h"
#include "skyweave/imager.h"
#include "skyweave/meter.h"
#include "skyweave/mirror.h"
#include "skyweave/pistons.h"
#include "src/dense.h"
#include "src/replay.h"
#include "src/system.h"

enum {
    SW_STREHL,
    SW_RESIDUAL,
    SW_PISTON,
    SW_TURBULENCE,
    SW_COLUMNS
};
enum {
    SW_MOST_RECORDS = 512
};

struct sw_ao {
    sw_context *ctx;
    sw_system system;
    float *pupil;
    uint8_t *labels; /* NULL unless the pupil has segments */
    sw_atmosphere *atmosphere;
    sw_sensor *sensor;
    sw_mirror *mirror;
    sw_meter *meter;
    sw_imager *corrected, *uncorrected, *imagers[SW_MAX_WAVELENGTHS];
    sw_atmosphere *views[SW_MAX_OFF_AXIS];
    float *reconstructor;

    size_t pixels, delay, group, batch;
    float *wavefronts, *slopes, *errors, *commands, *pistons;
    float *aside;    /* the wavefronts of one direction */
    float *previous; /* the last errors of the actuators, then the segments */
    sw_segment *before, *after;
    double *records;
    void *recording;

    size_t last;           /* the latest frame's place in its batch */
    sw_ao_summary summary; /* all but the averages */
    double sums[SW_COLUMNS * (1 + SW_MAX_OFF_AXIS)], worst_turbulence_m,
        running_s;
    bool calibrated, warned;
    bool torn; /* a run failed in mid-frame */
};

static inline void sw_check_whole(sw_call *call, const sw_ao *ao)
{
    if (ao->torn)
        sw_fail(call, SW_EINVAL, "a run failed in mid-frame; call sw_ao_reset");
}
