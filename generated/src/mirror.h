/* Tangled from noweb/3-telescope/mirror.nw; edit that file. */
#pragma once
#include "skyweave/mirror.h"

struct sw_mirror {
    sw_context *ctx;
    sw_lenslet_array array;
    size_t valid;
    const size_t *cells;  /* row * (N + 1) + column of each valid actuator */
    const int *slots;     /* N + 7 a side; -1 where there is no actuator */
    const float *weights; /* 8 rows of N n, repeating with each lenslet */
    float *rows;          /* for the CPU, N + 7 rows of N n */
    double coupling;
};
