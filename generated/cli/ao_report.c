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

static void report(job *j, const ao_config *c, const sw_ao_summary *s,
                   const sw_budget_summary *b)
{
    result(j, "science_r0_m", s->science_r0_m);
    if (s->detector_side) {
        result(j, "photons_per_lenslet", s->photons_per_lenslet);
        result(j, "centroid_gain", s->centroid_gain);
        result(j, "overflow_fraction", s->overflow_fraction);
    }
    result(j, "strehl", s->strehl);
    result(j, "residual_rms_m", s->residual_rms_m);
    result(j, "segment_piston_rms_m", s->segment_piston_rms_m);
    result(j, "turbulence_rms_m", s->turbulence_rms_m);
    const char *terms[] = {"fitting_m",        "aliasing_m", "lag_m", "noise_m",
                           "anisoplanatism_m", "total_m",    "strehl"};
    json_object_object_add(
        j->results, "budget",
        numbers_json(
            7, terms,
            (const double[]){b->fitting_m, b->aliasing_m, b->lag_m, b->noise_m,
                             c->o.off_axis_count ? b->anisoplanatism_m[0] : NAN,
                             b->total_m, b->strehl}));
    result(j, "area_m2", s->area_m2);
    result(j, "lenslets", (double)s->lenslets);
    result(j, "actuators", (double)s->actuators);
    result(j, "modes", (double)s->modes);
    result(j, "frames", (double)s->averaged_frames);
    result(j, "frames_per_s", s->frames_per_s);
    result(j, "calibration_s", s->calibration_s);
    say(j, "telescope", "%s, %.4g m across, %.4g m^2", c->pupil,
        (double)s->grid.nx * s->grid.step_m, s->area_m2);
    say(j, "system", "%zu lenslets, %zu actuators, %zu modes, %g Hz",
        s->lenslets, s->actuators, s->modes, c->o.rate_hz);
    if (s->detector_side)
        say(j, "sensor", "pixels of %.3g arcsec, centroid gain %.2f, %s",
            sw_to_arcsec(s->detector_pixel_angle), s->centroid_gain,
            isinf(s->photons_per_lenslet)
                ? "no noise"
                : format("%.3g photons a lenslet", s->photons_per_lenslet));
    say(j, "turbulence", "%.0f nm rms", 1e9 * s->turbulence_rms_m);
    say(j, "residual", "%.1f nm rms over %zu frames", 1e9 * s->residual_rms_m,
        s->averaged_frames);
    if (s->segments > 1)
        say(j, "", "%.1f nm of it is piston between segments, %s",
            1e9 * s->segment_piston_rms_m,
            c->phasing ? "ideally phased" : "not phased");
    say(j, "budget",
        "%.1f nm: fitting %.1f, aliasing %.1f, lag %.1f, noise %.1f",
        1e9 * b->total_m, 1e9 * b->fitting_m, 1e9 * b->aliasing_m,
        1e9 * b->lag_m, 1e9 * b->noise_m);
    bool screens = false;
    for (size_t k = 0; k < c->o.layer_count; k++)
        screens |= c->layers[k].file != NULL;
    if (screens)
        say(j, "",
            "for the stated r0_m and outer_scale_m, not the FITS screen");
    say(j, "Strehl ratio", "%.3f at %.4g um; the budget gives %.3f", s->strehl,
        1e6 * c->o.science_wavelength_m, b->strehl);
    json_object *directions = json_object_new_array();
    for (size_t k = 0; k < c->o.off_axis_count; k++) {
        const char *keys[] = {"x_arcsec",         "y_arcsec",
                              "strehl",           "residual_rms_m",
                              "anisoplanatism_m", "budget_strehl"};
        const double x[] = {sw_to_arcsec(c->directions[k].x),
                            sw_to_arcsec(c->directions[k].y),
                            s->off_axis_strehl[k],
                            s->off_axis_residual_rms_m[k],
                            b->anisoplanatism_m[k],
                            b->off_axis_strehl[k]};
        json_object_array_add(directions, numbers_json(6, keys, x));
        say(j, "off the axis",
            "%.3f at (%.4g, %.4g) arcsec; the budget gives %.3f, with %.1f nm "
            "of anisoplanatism",
            x[2], x[0], x[1], x[5], 1e9 * x[4]);
    }
    json_object_object_add(j->results, "off_axis", directions);
    say(j, "speed", "%.0f frames/s, after %.2f s of calibration",
        s->frames_per_s, s->calibration_s);
    if (s->residual_rms_m > 1.05 * s->turbulence_rms_m + 1e-9)
        warn("the loop makes the wavefront worse, and may be near divergence; "
             "lower the gain");
}

static float *fetch(job *j, sw_ao *ao, sw_ao_output which, size_t side)
{
    float *array = side ? lasting(side * side, sizeof *array) : NULL;
    if (array)
        must(j, sw_ao_read(ao, which, side * side, array));
    return array;
}

static void report_images(job *j, const sw_ao_options *o, sw_ao *ao,
                          const sw_ao_summary *s, float **images)
{
    const char *keys[] = {"wavelength_m", "peak", "fwhm_arcsec", "ee50_arcsec",
                          "ee80_arcsec"};
    json_object *list = json_object_new_array();
    for (size_t k = 0, n = s->image_side * s->image_side;
         k <= o->wavelength_count && n; k++) {
        double wavelength =
            k ? o->wavelengths_m[k - 1] : o->science_wavelength_m;
        sw_sharpness q = {.size = sizeof q};
        images[k] = lasting(n, sizeof **images);
        must(j, k ? sw_ao_read_image(ao, k - 1, n, images[k])
                  : sw_ao_read(ao, SW_AO_IMAGE, n, images[k]));
        must(j, sw_image_sharpness(j->ctx, s->image_side,
                                   s->image_pixel_angle * wavelength /
                                       o->science_wavelength_m,
                                   images[k], &q));
        const double x[] = {wavelength, q.strehl, sw_to_arcsec(q.fwhm),
                            sw_to_arcsec(q.ee50), sw_to_arcsec(q.ee80)};
        json_object_array_add(list, numbers_json(5, keys, x));
        say(j, "image",
            "%.4g um: peak %.3f, FWHM %.1f mas; 50 and 80 %% within %.1f and "
            "%.1f mas",
            1e6 * x[0], x[1], 1e3 * x[2], 1e3 * x[3], 1e3 * x[4]);
    }
    json_object_object_add(j->results, "images", list);
}

static void save(job *j, const sw_ao_options *o, sw_ao *ao,
                 const sw_ao_summary *s, const sw_ao_telemetry *t,
                 float *const *images)
{
    size_t n = s->grid.nx, side = s->image_side;
    float *pupil = fetch(j, ao, SW_AO_PUPIL, n),
          *residual = fetch(j, ao, SW_AO_RESIDUAL, n);
    float *after = images[0],
          *detector = fetch(j, ao, SW_AO_DETECTOR, s->detector_side),
          *before = fetch(j, ao, SW_AO_UNCORRECTED_IMAGE, side);
    double *frame = lasting(s->total_frames, sizeof *frame),
           *time = lasting(s->total_frames, sizeof *time);
    for (size_t k = 0; k < s->total_frames; k++) {
        frame[k] = (double)k;
        time[k] = (double)k / o->rate_hz;
    }
    double pixel = sw_to_arcsec(s->image_pixel_angle), axis = (double)side / 2,
           step = s->grid.step_m;
    product p = {
        {{"IMAGE", "", after, side, side, pixel, axis, .step_unit = "arcsec"},
         {"UNCORRECTED", "", before, side, side, pixel, axis,
          .step_unit = "arcsec"},
         {"PUPIL", "", pupil, n, n, step, NAN, .step_unit = "m"},
         {"RESIDUAL", "m", residual, n, n, step, NAN, .step_unit = "m"}},
        "TELEMETRY",
        s->total_frames,
        .columns = (product_column[]){
            {"frame", "", .values = frame},
            {"time_s", "s", .values = time},
            {"strehl", "", .values = t->strehl},
            {"residual_rms_m", "m", .values = t->residual_rms_m},
            {"segment_piston_rms_m", "m", .values = t->segment_piston_rms_m},
            {"turbulence_rms_m", "m", .values = t->turbulence_rms_m},
            {0}}};
    p.images[4] = (product_image){"DETECTOR",
                                  isinf(s->photons_per_lenslet) ? "" : "count",
                                  detector,
                                  s->detector_side,
                                  s->detector_side,
                                  1,
                                  NAN,
                                  .step_unit = "pixel"};
    for (size_t k = 1; k <= o->wavelength_count; k++)
        p.images[4 + k] = (product_image){format("IMAGE_%zu", k + 1),
                                          "",
                                          images[k],
                                          side,
                                          side,
                                          pixel * o->wavelengths_m[k - 1] /
                                              o->science_wavelength_m,
                                          axis,
                                          .step_unit = "arcsec"};
    write_product(j, &p);
    if (j->plot) {
        FILE *script = begin_plot(2, 2 + (side != 0) + (detector != NULL));
        double reach = fmax(3e9 * t->residual_rms_m[s->total_frames - 1], 1e-3);
        size_t half =
            sw_min_size(side / 2, 3 * o->lenslets_across * side / (4 * n) + 8);
        image_panel star = {format("Without correction, %.4g um",
                                   1e6 * o->science_wavelength_m),
                            "arcsec",
                            "intensity / perfect peak",
                            before,
                            side,
                            side,
                            side / 2 - half,
                            pixel,
                            axis,
                            1,
                            1e-6,
                            1,
                            LOGARITHMIC,
                            NULL};
        plot_image(script,
                   (image_panel){"Pupil", "m", "open fraction", pupil, n, n, 0,
                                 step, NAN, 1, 0, 1, LINEAR, NULL});
        if (side)
            plot_image(script, star);
        plot_curve(script,
                   (curve_panel){"Strehl ratio", "time (s)", "Strehl ratio",
                                 s->total_frames, time, t->strehl, 1,
                                 .extra = "set yrange [0:1]"});
        size_t wide = s->detector_side;
        float brightest = 1e-6f;
        for (size_t k = 0; k < wide * wide; k++)
            brightest = fmaxf(brightest, detector[k]);
        image_panel spots = {"Detector",
                             "pixels",
                             isinf(s->photons_per_lenslet)
                                 ? "share of a lenslet's light"
                                 : "electrons",
                             detector,
                             wide,
                             wide,
                             0,
                             1,
                             NAN,
                             1,
                             0,
                             .high = brightest};
        if (detector)
            plot_image(script, spots);
        plot_image(script,
                   (image_panel){"Last residual", "m", "optical path (nm)",
                                 residual, n, n, 0, step, NAN, 1e9, -reach,
                                 reach, SIGNED, pupil});
        star.title = format("With correction, Strehl %.2f", s->strehl);
        star.values = after;
        if (side)
            plot_image(script, star);
        plot_curve(script, (curve_panel){
                               "Residual", "time (s)", "rms optical path (nm)",
                               s->total_frames, time, t->residual_rms_m, 1e9,
                               .extra = "set yrange [0:*]"});
        spots.title = "Detector, in part";
        spots.border = o->lenslets_across > 12 ? (o->lenslets_across - 12) / 2 *
                                                     (wide / o->lenslets_across)
                                               : 0;
        if (detector)
            plot_image(script, spots);
        end_plot(script);
    }
}

void report_ao(job *j, const ao_config *c, sw_ao *ao, const sw_ao_summary *s,
               const sw_budget_summary *b, const sw_ao_telemetry *t)
{
    float *images[1 + SW_MAX_WAVELENGTHS] = {0};
    report(j, c, s, b);
    report_images(j, &c->o, ao, s, images);
    if (t)
        save(j, &c->o, ao, s, t, images);
}
