/* Tangled from noweb/3-telescope/calibration.nw; edit that file. */
#include "src/calibration.cu"
#include "src/centroids.h"

sw_status sw_poke_matrix(sw_sensor *sensor, sw_mirror *mirror, float *matrix)
{
    if (!sensor)
        return SW_EINVAL;
    sw_call call = sw_begin(sensor->ctx);
    SW_GIVEN(&call, mirror);
    if (!sw_ok(&call))
        return sw_end(&call);
    sw_lenslet_array array = sensor->array;
    if (mirror->ctx != sensor->ctx || mirror->array.across != array.across ||
        mirror->array.pixels != array.pixels)
        sw_fail(&call, SW_EINVAL,
                "the sensor and the mirror differ in context or lenslet array");

    size_t slopes = 2 * sensor->valid, side = array.across * array.pixels;
    set_patterns_args a = {*sensor, *mirror,
                           SW_SCRATCH(&call, float, PATTERNS * mirror->valid),
                           SW_SCRATCH(&call, float, PATTERNS *slopes),
                           SW_OUT(&call, matrix, slopes * mirror->valid)};
    SW_RUN(&call, set_patterns, mirror->valid, PATTERNS, &a);
    float stroke =
              sensor->camera ? (float)(sensor->camera->o.wavelength_m / 30) : 1,
          *pulled = SW_SCRATCH(&call, float, SPACING *slopes);
    size_t pixels = SPACING * side * side;
    float *shapes = SW_SCRATCH(&call, float, pixels);
    for (size_t k = 0; k < PATTERNS && sw_ok(&call); k += SPACING) {
        float *found = a.slopes + k * slopes;
        for (int pull = 0; pull < (sensor->camera ? 2 : 1); pull++) {
            SW_TRY(&call, sw_fill_f32(call.ctx, pixels, 0, shapes));
            SW_TRY(&call,
                   sw_mirror_add(mirror, SPACING, pull ? -stroke : stroke,
                                 a.commands + k * mirror->valid, shapes));
            if (sensor->camera)
                sw_shoot(&call, sensor, SW_SHOOT_QUIET, SPACING, shapes,
                         pull ? pulled : found);
            else
                SW_TRY(&call,
                       sw_sensor_measure(sensor, SPACING, shapes, found));
        }
        if (sensor->camera) {
            SW_TRY(&call,
                   sw_axpy_f32(call.ctx, SPACING * slopes, -1, pulled, found));
            SW_TRY(&call, sw_scale_f32(call.ctx, SPACING * slopes,
                                       0.5f / stroke, found));
        }
    }
    SW_RUN(&call, sort_responses, mirror->valid, sensor->valid, &a);
    return sw_end(&call);
}
