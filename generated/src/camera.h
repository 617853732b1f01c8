/* Tangled from noweb/3-telescope/camera.nw; edit that file. */
#pragma once
#include "skyweave/camera.h"
#include "src/sensor.h"

enum {
    SW_MOST_ACROSS = 32, /* pixels of the pupil, across a lenslet */
    SW_MOST_SAMPLES = 64 /* across its field */
};

typedef struct sw_camera_plan {
    sw_camera_options o;
    int n, pixels;     /* across a lenslet: of the pupil, and of the detector */
    int bin, samples;  /* samples across a pixel, and across the field */
    int stride;        /* the samples, rounded up to 8 */
    float axis, pixel; /* in pixels from the first, and in radians */
    const float *re, *im; /* the matrix, with a row for each x */
    const float *weights; /* along one axis */
    float *usual;         /* each lenslet's light, 2 references and 2 factors */
    float *detector;
    uint64_t *counts; /* frames, and overflows */
    double gain;
} sw_camera_plan;

/* Checks the options for n pixels of pupil, and settles detector_pixels. */
SW_SHARED void sw_read_camera(sw_call *call, const sw_camera_options *camera,
                              size_t n, sw_camera_options *ours);
