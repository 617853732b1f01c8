/* Tangled from noweb/3-telescope/camera.nw; edit that file. */
#pragma once
#include "skyweave/camera.h"
#include "src/random.h"
#include "src/sensor.h"

enum {
    SW_MOST_ACROSS = 32,
    SW_MOST_SAMPLES = 64
};

typedef struct sw_camera_plan {
    sw_camera_options o;
    int n, pixels, bin, samples,
        stride;           /* the stride is the samples, rounded up to 8 */
    float axis, pixel;    /* in pixels from the first, and in radians */
    const float *re, *im; /* the matrix, with a row for each x */
    const float *weights; /* along one axis */
    float
        *usual; /* for each lenslet: its flux, two references and two factors */
    float *frame;
    uint64_t *counts; /* frames, and overflows */
    double gain;
} sw_camera_plan;

typedef enum {
    SW_SHOOT_RAW,
    SW_SHOOT_QUIET,
    SW_SHOOT_LIVE
} sw_shot;

/* Raw shots give centroids in pixels, and note each spot's flux. Only live ones
 * have noise, and count. */
SW_SHARED void sw_shoot(sw_call *call, const sw_sensor *sensor, sw_shot kind,
                        size_t count, const float *wavefronts, float *slopes);
SW_SHARED void sw_read_camera(sw_call *call, const sw_camera_options *camera,
                              size_t n, sw_camera_options *ours);
