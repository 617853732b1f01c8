/* Tangled from noweb/3-telescope/ao.nw; edit that file. */
#include "src/ao.h"
#include "skyweave/devices.h"
#include "skyweave/fried.h"
#include "skyweave/gmt.h"
#include "skyweave/masks.h"
#include "skyweave/resampling.h"
#include "skyweave/shapes.h"
#include "skyweave/statistics.h"
#include <string.h>

static void make_pupil(sw_call *call, sw_ao *ao)
{
    const sw_ao_options *o = &ao->system.o;
    sw_grid grid = ao->summary.grid = ao->system.grid;
    size_t n = ao->pixels = grid.nx * grid.ny;
    ao->pupil = SW_KEEP(call, ao, float, n, NULL);
    if (o->pupil == SW_PUPIL_IMAGE) {
        size_t given = o->pupil_grid.nx * o->pupil_grid.ny;
        const float *image = SW_IN(call, o->pupil_image, given);
        sw_check_values(call, "pupil_image", given, image, false, 0, 1);
        SW_TRY(call, sw_resample_area(ao->ctx, o->pupil_grid, image, grid,
                                      ao->pupil));
    } else if (o->pupil == SW_PUPIL_GMT) {
        ao->labels = SW_KEEP(call, ao, uint8_t, n, NULL);
        SW_TRY(call, sw_mask_gmt(ao->ctx, grid, NULL, ao->labels));
        SW_TRY(call, sw_mask_to_array(ao->ctx, n, ao->labels, ao->pupil));
    } else {
        uint8_t *mask = SW_SCRATCH(call, uint8_t, n);
        SW_TRY(call, sw_mask_circle(ao->ctx, grid, o->diameter_m,
                                    o->obscuration, mask));
        SW_TRY(call, sw_mask_to_array(ao->ctx, n, mask, ao->pupil));
    }
    sw_moments open = {0};
    SW_TRY(call,
           sw_moments_f32(ao->ctx, n, ao->pupil, NULL, NULL, NULL, &open));
    ao->summary.area_m2 = open.mean * open.weight * grid.step_m * grid.step_m;
}

static void make_optics(sw_call *call, sw_ao *ao)
{
    sw_context *ctx = ao->ctx;
    const sw_system *s = &ao->system;
    const sw_ao_options *o = &s->o;
    size_t n = o->lenslets_across;
    uint8_t *lenslets = SW_SCRATCH(call, uint8_t, n * n);
    uint8_t *actuators = SW_SCRATCH(call, uint8_t, (n + 1) * (n + 1));
    SW_TRY(call, sw_fried_geometry(ctx, s->array, ao->pupil,
                                   o->min_lit_fraction, lenslets, actuators));
    SW_TRY(call, sw_mask_count(ctx, n * n, lenslets, &ao->summary.lenslets));
    if (!ao->summary.lenslets)
        sw_fail(call, SW_EINVAL,
                "no lenslet is lit to min_lit_fraction, %g; lower it, or use "
                "more lenslets or a more open pupil",
                o->min_lit_fraction);
    SW_TRY(call, o->camera
                     ? sw_sensor_create_diffractive(ctx, s->array, s->pitch_m,
                                                    ao->pupil, lenslets,
                                                    o->camera, &ao->sensor)
                     : sw_sensor_create(ctx, s->array, s->pitch_m, ao->pupil,
                                        lenslets, &ao->sensor));
    SW_TRY(call, sw_mirror_create(ctx, s->array, actuators, o->coupling,
                                  &ao->mirror));
    SW_TRY(call,
           sw_meter_create(ctx, s->grid, ao->pupil, ao->labels, &ao->meter));
    SW_TRY(call,
           sw_atmosphere_create(ctx, s->grid, o->turbulence, o->seed,
                                o->layer_count, o->layers, &ao->atmosphere));
    if (o->image_every) {
        SW_TRY(call, sw_imager_create(ctx, s->grid, ao->pupil,
                                      o->science_wavelength_m, &ao->corrected));
        SW_TRY(call,
               sw_imager_create(ctx, s->grid, ao->pupil,
                                o->science_wavelength_m, &ao->uncorrected));
    }
    for (size_t k = 0; k < o->wavelength_count && sw_ok(call); k++)
        SW_TRY(call, sw_imager_create(ctx, s->grid, ao->pupil,
                                      o->wavelengths_m[k], &ao->imagers[k]));
    for (size_t k = 0; k < o->off_axis_count && sw_ok(call); k++) {
        SW_TRY(call,
               sw_atmosphere_create(ctx, s->grid, o->turbulence, o->seed,
                                    o->layer_count, o->layers, &ao->views[k]));
        SW_TRY(call, sw_atmosphere_look(ao->views[k], o->off_axis[k]));
    }
    ao->summary.science_r0_m =
        sw_r0_at(o->turbulence.r0_m, o->science_wavelength_m, 0);
    ao->summary.photons_per_lenslet = o->camera ? o->camera->photons : INFINITY;
    ao->summary.detector_side =
        o->camera ? o->lenslets_across * o->camera->detector_pixels : 0;
    ao->summary.actuators = sw_mirror_actuator_count(ao->mirror);
    ao->summary.segments = sw_meter_segment_count(ao->meter);
    ao->summary.image_side = sw_imager_side(ao->corrected);
    ao->summary.image_pixel_angle = sw_imager_pixel_angle(ao->corrected);
}

static void make_buffers(sw_call *call, sw_ao *ao)
{
    if (!sw_ok(call))
        return;
    const sw_ao_summary *s = &ao->summary;
    ao->delay = (size_t)ao->system.o.delay_frames;
    ao->group = sw_min_size(ao->delay, SW_FEW_VECTORS);
    ao->batch =
        ao->group * (sw_on_gpu(call) ? sw_most_frames(s->grid) / ao->group : 1);
    ao->wavefronts = SW_KEEP(call, ao, float, ao->batch * ao->pixels, NULL);
    ao->slopes = SW_KEEP(call, ao, float, ao->group * 2 * s->lenslets, NULL);
    ao->errors = SW_KEEP(call, ao, float, ao->group * s->actuators, NULL);
    ao->commands =
        SW_KEEP(call, ao, float, (ao->batch + ao->delay) * s->actuators, NULL);
    ao->pistons =
        SW_KEEP(call, ao, float, (ao->batch + ao->delay) * s->segments, NULL);
    ao->before = SW_KEEP(call, ao, sw_segment, ao->batch * s->segments, NULL);
    ao->after = SW_KEEP(call, ao, sw_segment, ao->batch * s->segments, NULL);
    size_t views = ao->system.o.off_axis_count;
    ao->records = SW_KEEP(call, ao, double,
                          (1 + views) * SW_COLUMNS * SW_MOST_RECORDS, NULL);
    ao->aside =
        SW_KEEP(call, ao, float, views ? ao->batch * ao->pixels : 0, NULL);
    ao->previous = SW_KEEP(call, ao, float, s->actuators + s->segments, NULL);
}

static void read_residual(sw_call *call, sw_ao *ao, float *residual)
{
    sw_context *ctx = ao->ctx;
    size_t n = ao->pixels;
    uint8_t *lit = SW_SCRATCH(call, uint8_t, n);
    sw_moments m = {0};
    SW_TRY(call, sw_copy(ctx, n * sizeof *residual,
                         ao->wavefronts + ao->last * n, residual));
    SW_TRY(call, sw_moments_f32(ctx, n, residual, NULL, NULL, ao->pupil, &m));
    SW_TRY(call, sw_mask_from_array(ctx, n, ao->pupil, lit));
    const float mean = (float)m.mean;
    SW_TRY(call,
           sw_pistons_add(ctx, ao->system.grid, lit, 1, -1, &mean, residual));
    SW_TRY(call, sw_mask_apply(ctx, n, lit, residual));
}

sw_status sw_ao_create(sw_context *ctx, const sw_ao_options *options,
                       sw_ao **out)
{
    sw_call call = sw_begin(ctx);
    size_t bytes = 0;
    sw_check_given(&call, "ao", out);
    SW_TRY(&call, sw_ao_estimate_bytes(ctx, options, &bytes));
    SW_TRY(&call, sw_memory_check(ctx, bytes));
    sw_ao *ao = sw_new_plan(&call, sizeof *ao);
    if (!ao)
        return sw_end(&call);
    ao->ctx = ctx;
    sw_read_system(&call, options, &ao->system);
    make_pupil(&call, ao);
    make_optics(&call, ao);
    make_buffers(&call, ao);
    return SW_END_PLAN(&call, ao, out, sw_ao_destroy);
}

void sw_ao_destroy(sw_ao *ao)
{
    if (!ao)
        return;
    sw_forget(ao->ctx, ao->recording);
    for (size_t k = 0; k < SW_MAX_WAVELENGTHS; k++)
        sw_imager_destroy(ao->imagers[k]);
    for (size_t k = 0; k < SW_MAX_OFF_AXIS; k++)
        sw_atmosphere_destroy(ao->views[k]);
    sw_imager_destroy(ao->corrected);
    sw_imager_destroy(ao->uncorrected);
    sw_meter_destroy(ao->meter);
    sw_mirror_destroy(ao->mirror);
    sw_sensor_destroy(ao->sensor);
    sw_atmosphere_destroy(ao->atmosphere);
    sw_free_owned(ao->ctx, ao);
}

sw_status sw_ao_reset(sw_ao *ao)
{
    if (!ao)
        return SW_EINVAL;
    sw_call call = sw_begin(ao->ctx);
    sw_ao_summary *s = &ao->summary;
    SW_TRY(&call,
           sw_fill_f32(ao->ctx, ao->delay * s->actuators, 0, ao->commands));
    SW_TRY(&call,
           sw_fill_f32(ao->ctx, ao->delay * s->segments, 0, ao->pistons));
    if (ao->corrected) {
        SW_TRY(&call, sw_imager_reset(ao->corrected));
        SW_TRY(&call, sw_imager_reset(ao->uncorrected));
    }
    for (size_t k = 0; k < ao->system.o.wavelength_count; k++)
        SW_TRY(&call, sw_imager_reset(ao->imagers[k]));
    SW_TRY(&call,
           sw_fill_f32(ao->ctx, s->actuators + s->segments, 0, ao->previous));
    SW_TRY(&call, sw_sensor_reset(ao->sensor));
    ao->warned = false;
    ao->torn = !sw_ok(&call);
    s->total_frames = s->averaged_frames = s->imaged_frames = 0;
    memset(ao->sums, 0, sizeof ao->sums);
    ao->worst_turbulence_m = ao->running_s = 0;
    return sw_end(&call);
}

sw_status sw_ao_summarize(sw_ao *ao, sw_ao_summary *summary)
{
    if (!ao)
        return SW_EINVAL;
    sw_call call = sw_begin(ao->ctx);
    sw_ao_summary s = ao->summary;
    double n = s.averaged_frames ? (double)s.averaged_frames : NAN;
    s.strehl = ao->sums[SW_STREHL] / n;
    s.residual_rms_m = sqrt(ao->sums[SW_RESIDUAL] / n);
    s.segment_piston_rms_m = sqrt(ao->sums[SW_PISTON] / n);
    s.turbulence_rms_m = sqrt(ao->sums[SW_TURBULENCE] / n);
    s.frames_per_s =
        s.total_frames ? (double)s.total_frames / ao->running_s : NAN;
    for (size_t k = 0; k < ao->system.o.off_axis_count; k++) {
        const double *sums = ao->sums + (k + 1) * SW_COLUMNS;
        s.off_axis_strehl[k] = sums[SW_STREHL] / n;
        s.off_axis_residual_rms_m[k] = sqrt(sums[SW_RESIDUAL] / n);
    }
    sw_sensor_summary camera = {.size = sizeof camera};
    if (s.detector_side)
        SW_TRY(&call, sw_sensor_summarize(ao->sensor, &camera));
    s.detector_pixel_angle = camera.detector_pixel_angle;
    s.centroid_gain = camera.centroid_gain;
    s.overflow_fraction =
        camera.spots ? (double)camera.overflows / (double)camera.spots : 0;
    SW_RESULTS(&call, summary, s);
    return sw_end(&call);
}

sw_status sw_ao_read(sw_ao *ao, sw_ao_output which, size_t n, float *array)
{
    if (!ao)
        return SW_EINVAL;
    sw_call call = sw_begin(ao->ctx);
    const sw_ao_summary *s = &ao->summary;
    size_t image = s->image_side * s->image_side;
    const size_t sizes[] = {ao->pixels,
                            ao->pixels,
                            image,
                            image,
                            s->actuators,
                            2 * s->lenslets,
                            s->detector_side * s->detector_side};
    sw_check_whole(&call, ao);
    SW_WITHIN(&call, which, SW_AO_PUPIL,
              s->detector_side ? SW_AO_DETECTOR : SW_AO_SLOPES);
    if ((which == SW_AO_RESIDUAL || which >= SW_AO_SLOPES) && !s->total_frames)
        sw_fail(&call, SW_EINVAL, "no frame has been run");
    if ((which == SW_AO_IMAGE || which == SW_AO_UNCORRECTED_IMAGE) &&
        !s->imaged_frames)
        sw_fail(&call, SW_EINVAL, "no frame has been imaged");
    if (sw_ok(&call) && n != sizes[which])
        sw_fail(&call, SW_EINVAL, "n is %zu, but the array has %zu elements", n,
                sizes[which]);
    array = SW_OUT(&call, array, n);
    if (which == SW_AO_IMAGE || which == SW_AO_UNCORRECTED_IMAGE)
        SW_TRY(&call, sw_imager_read(which == SW_AO_IMAGE ? ao->corrected
                                                          : ao->uncorrected,
                                     array));
    else if (which == SW_AO_DETECTOR)
        SW_TRY(&call, sw_sensor_read_detector(ao->sensor, array));
    else if (which == SW_AO_RESIDUAL)
        read_residual(&call, ao, array);
    else if (which == SW_AO_SLOPES)
        SW_TRY(&call, sw_copy(ao->ctx, n * sizeof *array,
                              ao->slopes + ao->last % ao->group * n, array));
    else
        SW_TRY(&call,
               sw_copy(ao->ctx, n * sizeof *array,
                       which == SW_AO_PUPIL ? ao->pupil : ao->commands, array));
    return sw_end(&call);
}

sw_status sw_ao_read_image(sw_ao *ao, size_t wavelength_index, size_t n,
                           float *image)
{
    if (!ao)
        return SW_EINVAL;
    sw_call call = sw_begin(ao->ctx);
    size_t side = ao->summary.image_side;
    sw_check_whole(&call, ao);
    SW_WITHIN(&call, wavelength_index, 0,
              (double)ao->system.o.wavelength_count - 1);
    SW_WITHIN(&call, n, side * side, side * side);
    SW_TRY(&call, sw_imager_read(ao->imagers[wavelength_index], image));
    return sw_end(&call);
}
