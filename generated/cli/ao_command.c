/* Tangled from noweb/7-programs/ao_command.nw; edit that file. */
#include "cli/ao_keys.h"

static void report(job *j, const ao_config *c, const sw_ao_summary *s,
                   const sw_budget *b)
{
    result(j, "strehl", s->strehl);
    result(j, "residual_rms_m", s->residual_rms_m);
    result(j, "segment_piston_rms_m", s->segment_piston_rms_m);
    result(j, "turbulence_rms_m", s->turbulence_rms_m);
    json_object *budget = json_object_new_object();
    json_object_object_add(budget, "fitting_m", number_json(b->fitting_m));
    json_object_object_add(budget, "aliasing_m", number_json(b->aliasing_m));
    json_object_object_add(budget, "lag_m", number_json(b->lag_m));
    json_object_object_add(budget, "total_m", number_json(b->total_m));
    json_object_object_add(budget, "strehl", number_json(b->strehl));
    json_object_object_add(j->results, "budget", budget);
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
    say(j, "turbulence", "%.0f nm rms", 1e9 * s->turbulence_rms_m);
    say(j, "residual", "%.1f nm rms over %zu frames", 1e9 * s->residual_rms_m,
        s->averaged_frames);
    if (s->segments > 1)
        say(j, "", "%.1f nm of it is piston between segments, %s",
            1e9 * s->segment_piston_rms_m,
            c->phasing ? "ideally phased" : "not phased");
    say(j, "budget", "%.1f nm: fitting %.1f, aliasing %.1f, lag %.1f",
        1e9 * b->total_m, 1e9 * b->fitting_m, 1e9 * b->aliasing_m,
        1e9 * b->lag_m);
    bool screens = false;
    for (size_t k = 0; k < c->o.layer_count; k++)
        screens |= c->layers[k].file != NULL;
    if (screens)
        say(j, "",
            "for the stated r0_m and outer_scale_m, not the FITS screen");
    say(j, "Strehl ratio", "%.3f at %.4g um; the budget gives %.3f", s->strehl,
        1e6 * c->o.science_wavelength_m, b->strehl);
    say(j, "speed", "%.0f frames/s, after %.2f s of calibration",
        s->frames_per_s, s->calibration_s);
    if (s->residual_rms_m > 1.05 * s->turbulence_rms_m + 1e-9)
        warn("the loop makes the wavefront worse, and may be near divergence; "
             "lower the gain");
}

static float *fetch(job *j, sw_ao *ao, sw_ao_array which, size_t side)
{
    float *array = side ? lasting(side * side, sizeof *array) : NULL;
    if (array)
        must(j, sw_ao_read(ao, which, side * side, array));
    return array;
}

static void save(job *j, const sw_ao_options *o, sw_ao *ao,
                 const sw_ao_summary *s, const sw_ao_telemetry *t)
{
    size_t n = s->grid.nx, side = s->image_side;
    float *pupil = fetch(j, ao, SW_AO_PUPIL, n),
          *residual = fetch(j, ao, SW_AO_RESIDUAL, n);
    float *after = fetch(j, ao, SW_AO_IMAGE, side),
          *before = fetch(j, ao, SW_AO_UNCORRECTED_IMAGE, side);
    double *frame = lasting(s->frames, sizeof *frame),
           *time = lasting(s->frames, sizeof *time);
    for (size_t k = 0; k < s->frames; k++) {
        frame[k] = (double)k;
        time[k] = (double)k / o->rate_hz;
    }
    double pixel = sw_to_arcsec(s->image_pixel), axis = (double)side / 2,
           step = s->grid.step_m;
    product p = {
        {{"IMAGE", "", after, side, side, pixel, axis, .step_unit = "arcsec"},
         {"UNCORRECTED", "", before, side, side, pixel, axis,
          .step_unit = "arcsec"},
         {"PUPIL", "", pupil, n, n, step, NAN, .step_unit = "m"},
         {"RESIDUAL", "m", residual, n, n, step, NAN, .step_unit = "m"}},
        "TELEMETRY",
        s->frames,
        .columns = (product_column[]){
            {"frame", "", .values = frame},
            {"time_s", "s", .values = time},
            {"strehl", "", .values = t->strehl},
            {"residual_rms_m", "m", .values = t->residual_rms_m},
            {"segment_piston_rms_m", "m", .values = t->segment_piston_rms_m},
            {"turbulence_rms_m", "m", .values = t->turbulence_rms_m},
            {0}}};
    write_product(j, &p);
    if (j->plot) {
        FILE *script = begin_plot(2, side ? 3 : 2);
        double reach = fmax(3e9 * t->residual_rms_m[s->frames - 1], 1e-3);
        size_t half =
            sw_min_size(side / 2, 3 * o->lenslets * side / (4 * n) + 8);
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
                                 s->frames, time, t->strehl, 1,
                                 .extra = "set yrange [0:1]"});
        plot_image(script,
                   (image_panel){"Last residual", "m", "optical path (nm)",
                                 residual, n, n, 0, step, NAN, 1e9, -reach,
                                 reach, SIGNED, pupil});
        star.title = format("With correction, Strehl %.2f", s->strehl);
        star.values = after;
        if (side)
            plot_image(script, star);
        plot_curve(script, (curve_panel){"Residual", "time (s)",
                                         "rms optical path (nm)", s->frames,
                                         time, t->residual_rms_m, 1e9,
                                         .extra = "set yrange [0:*]"});
        end_plot(script);
    }
}

static void run(job *j, char **argv)
{
    bool print = false;
    json_object *sets = json_object_new_array();
    setting options[] = {{"--set", TEXTS, &sets, "section.key=value",
                          .help = "change a parameter; may be repeated"},
                         {"--print-config", FLAG, &print, "",
                          .help = "print the parameters as YAML, and stop"},
                         {0}};
    read_arguments(j, options, argv);
    ao_config *c = default_config();
    if (j->operand)
        read_parameter_file(j->operand, take_key, c);
    for (size_t k = 0; k < json_object_array_length(sets); k++)
        read_assignment(
            json_object_get_string(json_object_array_get_idx(sets, k)),
            take_key, c);
    json_object_put(sets);
    settle_config(c, j);
    if (print) {
        if (j->output || j->plot)
            die(WRONG_CALL, "--print-config writes to standard output, and "
                            "takes no -o or --plot");
        if (!j->json)
            print_config(c);
        return;
    }
    size_t bytes = 0, frames = c->o.settle_frames + c->frames;
    start_on_cpu(j);
    load_config(c, j);
    must(j, sw_ao_memory(j->ctx, &c->o, &bytes));
    sw_ao_telemetry t = {.size = sizeof t};
    bool keep = j->output || j->plot;
    if (keep) {
        must(j, sw_memory_check(j->ctx, 6 * frames * sizeof(double)));
        double *all = lasting(4 * frames, sizeof *all);
        t = (sw_ao_telemetry){sizeof t, all, all + frames, all + 2 * frames,
                              all + 3 * frames};
    }

    start(j, bytes);
    sw_ao *ao = NULL;
    sw_ao_summary s = {.size = sizeof s};
    sw_budget b = {.size = sizeof b};
    must(j, sw_ao_create(j->ctx, &c->o, &ao));
    must(j, sw_ao_run(ao, frames, &t));
    must(j, sw_ao_summarize(ao, &s));
    must(j, sw_ao_budget(j->ctx, &c->o, &b));
    report(j, c, &s, &b);
    if (keep)
        save(j, &c->o, ao, &s, &t);
    sw_ao_destroy(ao);
    free_config(c);
}

static void show_keys(void)
{
    puts("\n--print-config lists every key of the parameter file.");
}

const command ao_command = {
    "ao",
    "[FILE.yaml]",
    "Simulate an adaptive-optics loop, by default on the GMT",
    "skyweave ao --set telescope.pupil=circle --set sensor.lenslets=16",
    run,
    show_keys};
