/* Tangled from noweb/3-telescope/drift.nw; edit that file. */
#pragma once
#include "src/kernels.h"

enum {
    SW_DRIFT_TAPS = 8,
    SW_DRIFT_FRAMES = 32
};

typedef struct {
    int corner; /* in the tile, the first tap of the window's first pixel */
    float wx[SW_DRIFT_TAPS], wy[SW_DRIFT_TAPS];
} sw_offset;

typedef struct {
    const float *tile;
    int tile_nx, nx, ny, count;
    bool add; /* to the wavefronts, instead of replacing them */
    float *wavefronts;
    sw_offset offsets[SW_DRIFT_FRAMES];
} sw_drift;

SW_SHARED void sw_drift_weights(double phi, float weights[SW_DRIFT_TAPS]);
SW_SHARED void sw_cut_windows(sw_call *call, const sw_drift *drift);
