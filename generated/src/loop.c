/* Tangled from noweb/3-telescope/loop.nw; edit that file. */
#include "src/loop.cu"
#include <omp.h>

static integrate_args controller(const sw_ao *ao, size_t width, float *previous)
{
    const sw_ao_options *o = &ao->system.o;
    return (integrate_args){width,
                            ao->delay,
                            0,
                            (float)o->gain,
                            (float)(1 - o->leak),
                            (float)(o->delay_frames - (double)ao->delay),
                            .previous = previous};
}

static void correct(sw_call *call, sw_ao *ao, size_t frames)
{
    const sw_ao_summary *s = &ao->summary;
    integrate_args a = controller(ao, s->actuators, ao->previous);
    a.errors = ao->errors;
    for (size_t k = 0; k < frames; k += ao->group) {
        float *residuals = ao->wavefronts + k * ao->pixels;
        a.frames = sw_min_size(ao->group, frames - k);
        a.history = ao->commands + k * s->actuators;
        SW_TRY(call,
               sw_mirror_add(ao->mirror, a.frames, -1, a.history, residuals));
        SW_TRY(call,
               sw_sensor_measure(ao->sensor, a.frames, residuals, ao->slopes));
        SW_TRY(call, sw_matvec_f32(ao->ctx, SW_OP_NONE, s->actuators,
                                   2 * s->lenslets, 1, ao->reconstructor,
                                   a.frames, ao->slopes, 0, ao->errors));
        SW_RUN(call, integrate, s->actuators, &a);
    }
}

static bool is_phased(const sw_ao *ao)
{
    return ao->labels && ao->system.o.phasing == SW_PHASING_IDEAL;
}

/* Turns frames of turbulence into residuals, and measures both. */
static void process(sw_call *call, sw_ao *ao, size_t frames)
{
    const sw_ao_options *o = &ao->system.o;
    SW_TRY(call,
           sw_meter_measure(ao->meter, 0, frames, ao->wavefronts, ao->before));
    correct(call, ao, frames);
    SW_TRY(call, sw_meter_measure(ao->meter, o->science_wavelength_m, frames,
                                  ao->wavefronts, ao->after));
    phase_args pistons = controller(ao, ao->summary.segments,
                                    ao->previous + ao->summary.actuators);
    pistons.frames = frames;
    pistons.history = ao->pistons;
    pistons.segments = ao->after;
    if (is_phased(ao))
        SW_RUN(call, phase, pistons.width, &pistons);
}

static void process_full_batch(sw_call *call, void *ao)
{
    process(call, ao, ((sw_ao *)ao)->batch);
}

static bool is_imaged(const sw_ao *ao, size_t frame)
{
    const sw_ao_options *o = &ao->system.o;
    return o->image_every && frame >= o->settle_frames &&
           (frame - o->settle_frames) % o->image_every == 0;
}

/* Runs frames from first on, and writes their records, stride apart. */
static void run_batch(sw_call *call, sw_ao *ao, size_t first, size_t frames,
                      double *records, size_t stride)
{
    const sw_ao_options *o = &ao->system.o;
    size_t segments = ao->summary.segments;
    SW_TRY(call,
           sw_atmosphere_sample(ao->atmosphere, (double)first / o->rate_hz,
                                1 / o->rate_hz, frames, ao->wavefronts));
    for (size_t k = 0; k < frames; k++)
        if (is_imaged(ao, first + k))
            SW_TRY(call, sw_imager_add(ao->uncorrected,
                                       ao->wavefronts + k * ao->pixels));
    if (frames == ao->batch)
        sw_replay(call, &ao->recording, process_full_batch, ao);
    else
        process(call, ao, frames);
    record_args a = {segments,   stride,    o->science_wavelength_m,
                     ao->before, ao->after, ao->pistons,
                     records};
    SW_RUN(call, record, frames, &a);
    for (size_t k = 0; k < o->off_axis_count; k++) {
        SW_TRY(call,
               sw_atmosphere_sample(ao->views[k], (double)first / o->rate_hz,
                                    1 / o->rate_hz, frames, ao->aside));
        SW_TRY(call,
               sw_mirror_add(ao->mirror, frames, -1, ao->commands, ao->aside));
        SW_TRY(call, sw_meter_measure(ao->meter, o->science_wavelength_m,
                                      frames, ao->aside, ao->after));
        a.records += SW_COLUMNS * stride;
        SW_RUN(call, record, frames, &a);
    }
    carry_args commands = {ao->summary.actuators, ao->delay, frames,
                           .history = ao->commands};
    SW_RUN(call, carry, commands.width, &commands);
    for (size_t k = 0; k < frames; k++) {
        float *residual = ao->wavefronts + k * ao->pixels;
        bool imaged = is_imaged(ao, first + k);
        if (is_phased(ao) && (imaged || k == frames - 1))
            SW_TRY(call, sw_pistons_add(ao->ctx, ao->system.grid, ao->labels,
                                        segments, -1,
                                        ao->pistons + k * segments, residual));
        for (size_t m = 0; imaged && m <= o->wavelength_count; m++)
            SW_TRY(call, sw_imager_add(m ? ao->imagers[m - 1] : ao->corrected,
                                       residual));
    }
    carry_args pistons = {.width = segments,
                          .delay = ao->delay,
                          .frames = frames,
                          .history = ao->pistons};
    if (is_phased(ao))
        SW_RUN(call, carry, segments, &pistons);
    ao->last = frames - 1;
}

static void tally(sw_call *call, sw_ao *ao, const double *record, size_t stride)
{
    sw_ao_summary *s = &ao->summary;
    double residual = record[SW_RESIDUAL * stride];
    ao->worst_turbulence_m =
        fmax(ao->worst_turbulence_m, record[SW_TURBULENCE * stride]);
    if (!(residual <= (isinf(s->photons_per_lenslet)
                           ? 10 * ao->worst_turbulence_m + 1e-9
                           : 1)))
        sw_fail(
            call, SW_EDIVERGED,
            "the loop diverged: at frame %zu it leaves %.4g nm of turbulence "
            "that is at most %.4g nm; lower the gain or raise svd_cut",
            s->total_frames, 1e9 * residual, 1e9 * ao->worst_turbulence_m);
    s->imaged_frames += is_imaged(ao, s->total_frames);
    if (s->total_frames++ < ao->system.o.settle_frames)
        return;
    s->averaged_frames++;
    for (size_t c = 0; c < SW_COLUMNS * (1 + ao->system.o.off_axis_count); c++)
        ao->sums[c] += c % SW_COLUMNS == SW_STREHL ? record[c * stride]
                                                   : pow(record[c * stride], 2);
}

sw_status sw_ao_run(sw_ao *ao, size_t frames, const sw_ao_telemetry *telemetry)
{
    if (!ao)
        return SW_EINVAL;
    sw_call call = sw_begin(ao->ctx);
    sw_ao_telemetry t = {.size = sizeof t};
    SW_OPTIONS(&call, telemetry, t);
    SW_WITHIN(&call, frames, 1, 1e15);
    sw_check_whole(&call, ao);
    size_t views = 1 + ao->system.o.off_axis_count;
    for (size_t k = 0; k < views; k++)
        SW_TRY(&call, sw_atmosphere_check(
                          k ? ao->views[k - 1] : ao->atmosphere,
                          (double)(ao->summary.total_frames + frames - 1) /
                              ao->system.o.rate_hz));
    if (!ao->calibrated)
        SW_TRY(&call, sw_ao_calibrate(ao));

    double *columns[SW_COLUMNS] = {t.strehl, t.residual_rms_m,
                                   t.segment_piston_rms_m, t.turbulence_rms_m};
    double records[(1 + SW_MAX_OFF_AXIS) * SW_COLUMNS * SW_MOST_RECORDS];
    for (size_t done = 0, n; done < frames && sw_ok(&call); done += n) {
        n = sw_min_size(frames - done, ao->batch * (sw_on_gpu(&call) ? 16 : 8));
        double start = omp_get_wtime();
        for (size_t k = 0; k < n; k += ao->batch)
            run_batch(&call, ao, ao->summary.total_frames + k,
                      sw_min_size(ao->batch, n - k), ao->records + k, n);
        SW_TRY(&call, sw_copy(ao->ctx, views * SW_COLUMNS * n * sizeof(double),
                              ao->records, records));
        ao->running_s += omp_get_wtime() - start;
        ao->torn = !sw_ok(&call);
        for (size_t c = 0; c < SW_COLUMNS; c++)
            if (columns[c])
                SW_TRY(&call, sw_copy(ao->ctx, n * sizeof(double),
                                      records + c * n, columns[c] + done));
        for (size_t k = 0; k < n && sw_ok(&call); k++)
            tally(&call, ao, records + k, n);
        sw_progress(&call, "the loop", (double)(done + n) / (double)frames);
    }
    sw_sensor_summary camera = {.size = sizeof camera};
    if (ao->summary.detector_side && !ao->warned && ao->summary.averaged_frames)
        SW_TRY(&call, sw_sensor_summarize(ao->sensor, &camera));
    ao->warned |= 200 * camera.overflows > camera.spots;
    if (200 * camera.overflows > camera.spots)
        sw_log(&call, SW_LOG_WARNING,
               "%.3g %% of the spots overflow their lenslet's field; give the "
               "sensor more pixels, or a coarser sampling",
               100 * (double)camera.overflows / (double)camera.spots);
    return sw_end(&call);
}

sw_status sw_ao_step(sw_ao *ao, const sw_ao_telemetry *telemetry)
{
    return sw_ao_run(ao, 1, telemetry);
}
