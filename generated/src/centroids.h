/* Tangled from noweb/3-telescope/centroids.nw; edit that file. */
#pragma once
#include "src/camera.h"

typedef enum {
    SW_SHOOT_RAW,   /* centroids in pixels; notes each spot's usual light */
    SW_SHOOT_QUIET, /* slopes, without noise */
    SW_SHOOT_LIVE   /* slopes with noise; counts, and keeps the last frame */
} sw_shot;

/* As sw_sensor_measure, for arrays that are on the context's processor. */
SW_SHARED void sw_shoot(sw_call *call, const sw_sensor *sensor, sw_shot kind,
                        size_t count, const float *wavefronts, float *slopes);
