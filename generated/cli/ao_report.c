/* Tangled from noweb/7-programs/ao_report.nw; edit that file. */
#include "cli/ao_report.h"

static json_object *numbers_json(size_t n, const char *const *keys,
                                 const double *values)
{
    json_object *object = json_object_new_object();
    for (size_t k = 0; k < n; k++)
        json_object_object_add(object, keys[k], number_json(values[k]));
    return object;
}

static json_object *new_list(job *j, const char *key)
{
    json_object *list = json_object_new_array();
    json_object_object_add(j->results, key, list);
    return list;
}

static const char *numbered(const char *kind, size_t index, size_t count)
{
    return count > 1 ? format("%s %zu", kind, index) : kind;
}

static void report_parts(job *j, const outcome *o)
{
    size_t lenslets = 0, actuators = 0, modes = 0;
    bool several = o->whole.sensors > 1 || o->whole.mirrors > 1;
    const char *before = j->summary;
    j->summary = "";
    json_object *list = new_list(j, "sensors");
    for (size_t k = 0; k < o->whole.sensors; k++) {
        sw_sensing_summary s = {.size = sizeof s};
        must(j, sw_instrument_summarize_sensor(o->x, k, &s));
        const char *keys[] = {
            "signals",       "lenslets",          "photons_per_lenslet",
            "centroid_gain", "overflow_fraction", "pixel_scale_arcsec"};
        const double x[] = {
            (double)s.signals,     (double)s.lenslets,
            s.photons_per_lenslet, s.centroid_gain,
            s.overflow_fraction,   sw_to_arcsec(s.detector_pixel_angle)};
        json_object_array_add(list,
                              numbers_json(s.detector_side ? 6 : 2, keys, x));
        for (size_t m = 2; m < 5 && s.detector_side && !k; m++)
            result(j, keys[m], x[m]);
        if (s.detector_side)
            say(j, numbered("sensor", k, o->whole.sensors),
                "pixels of %.3g arcsec, centroid gain %.2f, %s", x[5], x[3],
                isinf(x[2]) ? "no noise"
                            : format("%.3g photons a lenslet", x[2]));
        else if (several)
            say(j, numbered("sensor", k, o->whole.sensors), "%zu signals",
                s.signals);
        lenslets += s.lenslets;
    }
    list = new_list(j, "mirrors");
    for (size_t k = 0; k < o->whole.mirrors; k++) {
        sw_mirror_summary m = {.size = sizeof m};
        must(j, sw_instrument_summarize_mirror(o->x, k, &m));
        json_object_array_add(
            list, numbers_json(3,
                               (const char *[]){"actuators", "peak_m",
                                                "saturated_fraction"},
                               (const double[]){(double)m.actuators, m.peak_m,
                                                m.saturated_fraction}));
        if (several || m.saturated_fraction > 0)
            say(j, numbered("mirror", k, o->whole.mirrors),
                "%zu actuators, commands up to %.3g um%s", m.actuators,
                1e6 * m.peak_m,
                m.saturated_fraction > 0
                    ? format(", %.2g %% of them at the end of the stroke",
                             100 * m.saturated_fraction)
                    : "");
        actuators += m.actuators;
    }
    list = new_list(j, "controllers");
    for (size_t k = 0; k < o->whole.controllers; k++) {
        sw_controller_summary c = {.size = sizeof c};
        must(j, sw_instrument_summarize_controller(o->x, k, &c));
        json_object_array_add(
            list, numbers_json(
                      3, (const char *[]){"modes", "mean_gain", "largest_pole"},
                      (const double[]){(double)c.kept_modes, c.mean_gain,
                                       c.largest_pole}));
        if (several ||
            json_object_object_get(j->parameters, "loop.optimize_frames"))
            say(j, numbered("controller", k, o->whole.controllers),
                "%zu modes, mean gain %.2f", c.kept_modes, c.mean_gain);
        modes += c.kept_modes;
    }
    const char *parts = j->summary;
    j->summary = before;
    say(j, "system", "%zu lenslets, %zu actuators, %zu modes, %g Hz", lenslets,
        actuators, modes, parameter(j, o->p, "loop.rate_hz"));
    j->summary = format("%s%s", j->summary, parts);
    result(j, "lenslets", (double)lenslets);
    result(j, "actuators", (double)actuators);
    result(j, "modes", (double)modes);
}

static void report_errors(job *j, const outcome *o)
{
    const sw_target_summary *s = &o->targets->s;
    result(j, "science_r0_m", s->r0_m);
    result(j, "strehl", s->strehl);
    result(j, "residual_rms_m", s->residual_rms_m);
    result(j, "segment_piston_rms_m", s->segment_piston_rms_m);
    result(j, "turbulence_rms_m", s->turbulence_rms_m);
    say(j, "turbulence", "%.0f nm rms", 1e9 * s->turbulence_rms_m);
    say(j, "residual", "%.1f nm rms over %zu frames", 1e9 * s->residual_rms_m,
        o->whole.averaged_frames);
    if (o->whole.segments > 1)
        say(j, "", "%.1f nm of it is piston between %zu segments, %s",
            1e9 * s->segment_piston_rms_m, o->whole.segments,
            parameter(j, o->p, "telescope.phasing") != 0
                ? "ideally phased"
                : "with no ideal phasing");
    sw_budget_summary b = {.size = sizeof b};
    sw_status status = sw_parameters_budget(j->ctx, o->p, j->seed, &b);
    bool budgeted = status == SW_OK;
    if (budgeted) {
        const char *terms[] = {"fitting_m", "aliasing_m",       "lag_m",
                               "noise_m",   "anisoplanatism_m", "total_m",
                               "strehl"};
        const double x[] = {b.fitting_m,
                            b.aliasing_m,
                            b.lag_m,
                            b.noise_m,
                            o->first_listed > 1 ? b.anisoplanatism_m[0] : NAN,
                            b.total_m,
                            b.strehl};
        json_object_object_add(j->results, "budget", numbers_json(7, terms, x));
        say(j, "budget",
            "%.1f nm: fitting %.1f, aliasing %.1f, lag %.1f, noise %.1f",
            1e9 * b.total_m, 1e9 * b.fitting_m, 1e9 * b.aliasing_m,
            1e9 * b.lag_m, 1e9 * b.noise_m);
        bool screens = false;
        for (size_t k = 0; k < SW_MAX_LAYERS; k++)
            screens |= json_object_object_get(
                           j->parameters,
                           format("atmosphere.layers.%zu.screen", k)) != NULL;
        if (screens)
            say(j, "",
                "for the stated r0_m and outer_scale_m, not the FITS screen");
        if (s->segment_piston_rms_m > 0.4 * s->residual_rms_m)
            say(j, "", "it leaves out the piston between segments");
    } else {
        must(j, status == SW_EINVAL ? SW_OK : status);
        json_object_object_add(j->results, "budget", NULL);
        say(j, "budget", "none: %s", sw_message(j->ctx));
    }
    say(j, "Strehl ratio", "%.3f at %.4g um%s", s->strehl,
        1e6 * s->wavelength_m,
        budgeted ? format("; the budget gives %.3f", b.strehl) : "");
    json_object *directions = new_list(j, "off_axis");
    for (size_t k = 1; k < o->first_listed; k++) {
        const sw_target_summary *t = &o->targets[k].s;
        const char *keys[] = {"x_arcsec",         "y_arcsec",
                              "strehl",           "residual_rms_m",
                              "anisoplanatism_m", "budget_strehl"};
        const double x[] = {sw_to_arcsec(t->direction.x),
                            sw_to_arcsec(t->direction.y),
                            t->strehl,
                            t->residual_rms_m,
                            budgeted ? b.anisoplanatism_m[k - 1] : NAN,
                            budgeted ? b.off_axis_strehl[k - 1] : NAN};
        json_object_array_add(directions, numbers_json(6, keys, x));
        say(j, "off the axis", "%.3f at (%.4g, %.4g) arcsec%s", x[2], x[0],
            x[1],
            budgeted
                ? format(
                      "; the budget gives %.3f, with %.1f nm of anisoplanatism",
                      x[5], 1e9 * x[4])
                : "");
    }
}

static void report_targets(job *j, const outcome *o)
{
    const char *keys[] = {"x_arcsec",       "y_arcsec",     "strehl",
                          "residual_rms_m", "wavelength_m", "peak",
                          "fwhm_arcsec",    "ee50_arcsec",  "ee80_arcsec"};
    json_object *images = new_list(j, "images"),
                *targets = new_list(j, "targets");
    for (size_t k = 0; k < o->whole.targets; k++) {
        const target_outcome *t = &o->targets[k];
        sw_sharpness q = {.size = sizeof q};
        if (t->psf)
            must(j, sw_image_sharpness(j->ctx, t->s.image_side,
                                       t->s.image_pixel_angle, t->psf, &q));
        const double x[] = {sw_to_arcsec(t->s.direction.x),
                            sw_to_arcsec(t->s.direction.y),
                            t->s.strehl,
                            t->s.residual_rms_m,
                            t->s.wavelength_m,
                            q.strehl,
                            sw_to_arcsec(q.fwhm),
                            sw_to_arcsec(q.ee50),
                            sw_to_arcsec(q.ee80)};
        json_object_array_add(targets, numbers_json(t->psf ? 9 : 5, keys, x));
        if (k >= o->first_listed && k < o->first_further) {
            say(j, format("target %zu", k),
                "%.3f at (%.4g, %.4g) arcsec and %.4g um%s", x[2], x[0], x[1],
                1e6 * x[4],
                t->psf ? format(", FWHM %.1f mas", 1e3 * x[6]) : "");
        } else if (t->psf) {
            json_object_array_add(images, numbers_json(5, keys + 4, x + 4));
            say(j, "image",
                "%.4g um: peak %.3f, FWHM %.1f mas; 50 and 80 %% within %.1f "
                "and %.1f mas",
                1e6 * x[4], x[5], 1e3 * x[6], 1e3 * x[7], 1e3 * x[8]);
        }
    }
}

static size_t length_of(job *j, const char *list)
{
    const char *text =
        json_object_get_string(json_object_object_get(j->parameters, list));
    size_t n = text != NULL;
    for (; text && *text; text++)
        n += *text == ',';
    return n;
}

outcome expect_outcome(job *j, sw_parameters *p, sw_instrument *x,
                       size_t frames)
{
    outcome o = {p, x, .whole.size = sizeof o.whole};
    must(j, sw_instrument_summarize(x, &o.whole));
    o.first_listed = 1 + length_of(j, "science.off_axis_arcsec");
    o.first_further = o.whole.targets - length_of(j, "science.wavelengths_m");
    o.targets = lasting(o.whole.targets, sizeof *o.targets);
    for (size_t k = 0; k < o.first_further && frames;
         k = k ? k + 1 : o.first_listed) {
        double *all = lasting(4 * frames, sizeof *all);
        o.targets[k].t =
            (sw_ao_telemetry){sizeof(sw_ao_telemetry), all, all + frames,
                              all + 2 * frames, all + 3 * frames};
        must(j, sw_instrument_keep_telemetry(x, k, frames, &o.targets[k].t));
    }
    return o;
}

void report_ao(job *j, outcome *o)
{
    must(j, sw_instrument_summarize(o->x, &o->whole));
    for (size_t k = 0, side; k < o->whole.targets; k++) {
        o->targets[k].s.size = sizeof o->targets[k].s;
        must(j, sw_instrument_summarize_target(o->x, k, &o->targets[k].s));
        o->targets[k].psf = fetch_square(j, o, SW_ARRAY_PSF, k, &side);
    }
    const sw_target_summary *axis = &o->targets->s;
    say(j, "telescope", "%s, %.4g m across, %.4g m^2",
        json_object_get_string(
            json_object_object_get(j->parameters, "telescope.pupil")),
        (double)o->whole.grid.nx * o->whole.grid.step_m, o->whole.area_m2);
    report_parts(j, o);
    report_errors(j, o);
    report_targets(j, o);
    result(j, "area_m2", o->whole.area_m2);
    result(j, "segments", (double)o->whole.segments);
    result(j, "frames", (double)o->whole.averaged_frames);
    result(j, "frames_per_s", o->whole.frames_per_s);
    result(j, "calibration_s", o->whole.calibration_s);
    say(j, "speed", "%.0f frames/s, after %.2f s of calibration",
        o->whole.frames_per_s, o->whole.calibration_s);
    if (axis->turbulence_rms_m > 0 &&
        axis->residual_rms_m > 1.05 * axis->turbulence_rms_m + 1e-9)
        warn("the loop makes the wavefront worse, and may be near divergence; "
             "lower the gain");
    if (j->output || j->plot)
        write_ao_outputs(j, o);
}

float *fetch_square(job *j, const outcome *o, sw_array what, size_t index,
                    size_t *side)
{
    *side = 0;
    if (sw_instrument_shape(o->x, what, index, side, side) != SW_OK)
        return NULL;
    float *array = lasting(*side * *side, sizeof *array);
    must(j, sw_instrument_read(o->x, what, index, *side, *side, array));
    return array;
}
