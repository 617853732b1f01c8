/* Tangled from noweb/7-programs/ao_report.nw; edit that file. */
#pragma once
#include "cli/ao_keys.h"

typedef struct {
    sw_target_summary s;
    sw_ao_telemetry t; /* its arrays are NULL unless they are kept */
    float *psf;
} target_outcome;

typedef struct {
    sw_parameters *p;
    sw_instrument *x;
    sw_instrument_summary whole;
    /* The first of science.targets, and the first further wavelength. */
    size_t first_listed, first_further;
    target_outcome *targets;
} outcome;

/* Before the run: has so many frames of telemetry kept. */
outcome expect_outcome(job *j, sw_parameters *p, sw_instrument *x,
                       size_t frames);
void report_ao(job *j, outcome *o);

/* A square array of the instrument, and its side; NULL and 0 if there is none.
 */
float *fetch_square(job *j, const outcome *o, sw_array what, size_t index,
                    size_t *side);
void write_ao_outputs(job *j, const outcome *o);
