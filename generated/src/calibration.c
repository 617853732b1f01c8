/* Tangled from noweb/3-telescope/calibration.nw; edit that file. */
#include "src/calibration.cu"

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
    size_t pixels = SPACING * side * side;
    float *shapes = SW_SCRATCH(&call, float, pixels);
    for (size_t k = 0; k < PATTERNS && sw_ok(&call); k += SPACING) {
        SW_TRY(&call, sw_fill_f32(call.ctx, pixels, 0, shapes));
        SW_TRY(&call, sw_mirror_add(mirror, 1, SPACING,
                                    a.commands + k * mirror->valid, shapes));
        SW_TRY(&call, sw_sensor_measure(sensor, SPACING, shapes,
                                        a.slopes + k * slopes));
    }
    SW_RUN(&call, sort_responses, mirror->valid, sensor->valid, &a);
    return sw_end(&call);
}
