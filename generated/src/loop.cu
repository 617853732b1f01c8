/* Tangled from noweb/3-telescope/loop.nw; edit that file. */
#include "src/ao.h"

typedef struct {
    size_t width, delay, frames;
    float gain, kept, fraction;
    float *previous, *history;
    const float *errors;
    const sw_segment *segments;
} integrate_args, phase_args, carry_args;

SW_HOT float next_command(const integrate_args *a, size_t i, float command,
                          float error)
{
    float mixed = error + a->fraction * (a->previous[i] - error);
    a->previous[i] = error;
    return fmaf(a->gain, mixed, a->kept * command);
}

SW_KERNEL(integrate)
{
    float *c = a->history + (a->delay - 1) * a->width + i, command = c[0];
    for (size_t k = 0; k < a->frames; k++) {
        command = next_command(a, i, command, a->errors[k * a->width + i]);
        c[(k + 1) * a->width] = command;
    }
}

SW_KERNEL(carry)
{
    for (size_t k = 0; k < a->delay; k++)
        a->history[k * a->width + i] =
            a->history[(k + a->frames) * a->width + i];
}

SW_KERNEL(phase)
{
    float *p = a->history + i;
    for (size_t k = 0; k < a->frames; k++) {
        float error =
            (float)(a->segments[k * a->width + i].mean_m - p[k * a->width]);
        p[(k + a->delay) * a->width] =
            next_command(a, i, p[(k + a->delay - 1) * a->width], error);
    }
}

typedef struct {
    size_t segments, stride;
    double wavelength_m;
    const sw_segment *before, *after;
    const float *pistons;
    double *records;
} record_args;

SW_KERNEL(record)
{
    size_t n = a->segments;
    sw_quality q =
        sw_quality_of(n, a->after + i * n, a->pistons + i * n, a->wavelength_m);
    a->records[SW_STREHL * a->stride + i] = q.strehl;
    a->records[SW_RESIDUAL * a->stride + i] = q.rms_m;
    a->records[SW_PISTON * a->stride + i] = q.piston_rms_m;
    a->records[SW_TURBULENCE * a->stride + i] =
        sw_quality_of(n, a->before + i * n, NULL, 0).rms_m;
}
