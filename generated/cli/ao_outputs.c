/* Tangled from noweb/7-programs/ao_outputs.nw; edit that file. */
#include "cli/ao_report.h"

static product_image psf_image(const char *name, const sw_target_summary *s,
                               const float *psf)
{
    return (product_image){name,
                           "",
                           psf,
                           s->image_side,
                           s->image_side,
                           sw_to_arcsec(s->image_pixel_angle),
                           (double)s->image_side / 2,
                           .step_unit = "arcsec"};
}

void write_ao_outputs(job *j, const outcome *o)
{
    const target_outcome *axis = o->targets;
    size_t n, side, frames = o->whole.total_frames, count = 4;
    float *pupil = fetch_square(j, o, SW_ARRAY_PUPIL, 0, &n),
          *residual = fetch_square(j, o, SW_ARRAY_RESIDUAL, 0, &n),
          *before = fetch_square(j, o, SW_ARRAY_UNCORRECTED_PSF, 0, &side);
    double step = o->whole.grid.step_m,
           rate_hz = parameter(j, o->p, "loop.rate_hz");
    product_image *images = lasting(5 + o->whole.sensors + o->whole.targets,
                                    sizeof *images),
                  *detector = NULL;
    images[0] = psf_image("IMAGE", &axis->s, axis->psf);
    images[1] = psf_image("UNCORRECTED", &axis->s, before);
    images[2] =
        (product_image){"PUPIL", "", pupil, n, n, step, NAN, .step_unit = "m"};
    images[3] = (product_image){"RESIDUAL", "m",  residual, n,
                                n,          step, NAN,      .step_unit = "m"};
    size_t lenslets = 0;
    for (size_t k = 0, wide; k < o->whole.sensors; k++) {
        sw_sensing_summary s = {.size = sizeof s};
        must(j, sw_instrument_summarize_sensor(o->x, k, &s));
        float *frame = fetch_square(j, o, SW_ARRAY_DETECTOR, k, &wide);
        if (!detector && (frame || !lenslets))
            fetch_square(j, o, SW_ARRAY_LENSLETS, k, &lenslets);
        detector = detector || !frame ? detector : images + count;
        images[count++] =
            (product_image){k ? format("DETECTOR_%zu", k) : "DETECTOR",
                            isinf(s.photons_per_lenslet) ? "" : "count",
                            frame,
                            wide,
                            wide,
                            1,
                            NAN,
                            .step_unit = "pixel"};
    }
    for (size_t k = o->first_listed; k < o->whole.targets; k++)
        images[count++] =
            psf_image(k < o->first_further
                          ? format("TARGET_%zu", k)
                          : format("IMAGE_%zu", k - o->first_further + 2),
                      &o->targets[k].s, o->targets[k].psf);
    double *frame = lasting(frames, sizeof *frame),
           *time = lasting(frames, sizeof *time);
    for (size_t k = 0; k < frames; k++) {
        frame[k] = (double)k;
        time[k] = (double)k / rate_hz;
    }
    const sw_ao_telemetry *t = &axis->t;
    const product_column first[] = {
        {"frame", "", .values = frame},
        {"time_s", "s", .values = time},
        {"strehl", "", .values = t->strehl},
        {"residual_rms_m", "m", .values = t->residual_rms_m},
        {"segment_piston_rms_m", "m", .values = t->segment_piston_rms_m},
        {"turbulence_rms_m", "m", .values = t->turbulence_rms_m}};
    product_column *columns = memcpy(
                       lasting(7 + 2 * o->whole.targets, sizeof *columns),
                       first, sizeof first),
                   *next = columns + 6;
    for (size_t k = o->first_listed;
         k < o->first_further && k < o->first_listed + 400; k++) {
        *next++ = (product_column){format("strehl_%zu", k), "",
                                   .values = o->targets[k].t.strehl};
        *next++ = (product_column){format("residual_rms_m_%zu", k), "m",
                                   .values = o->targets[k].t.residual_rms_m};
    }
    write_product(
        j, &(product){
               .table = "TELEMETRY", frames, columns, .more_images = images});
    if (j->plot) {
        FILE *script = begin_plot(2, 2 + (side != 0) + (detector != NULL));
        double reach = fmax(3e9 * t->residual_rms_m[frames - 1], 1e-3);
        size_t half = sw_min_size(side / 2, 3 * lenslets * side / (4 * n) + 8),
               wide = detector ? detector->nx : 0;
        image_panel star = {
            format("Without correction, %.4g um", 1e6 * axis->s.wavelength_m),
            "arcsec",
            "intensity / perfect peak",
            before,
            side,
            side,
            side / 2 - half,
            images->step,
            images->centre,
            1,
            1e-6,
            1,
            LOGARITHMIC,
            NULL};
        float brightest = 1e-6f;
        for (size_t k = 0; k < wide * wide; k++)
            brightest = fmaxf(brightest, detector->values[k]);
        image_panel spots = {"Detector",
                             "pixels",
                             detector && *detector->unit
                                 ? "electrons"
                                 : "share of a lenslet's light",
                             detector ? detector->values : NULL,
                             wide,
                             wide,
                             0,
                             1,
                             NAN,
                             1,
                             0,
                             .high = brightest};
        plot_image(script,
                   (image_panel){"Pupil", "m", "open fraction", pupil, n, n, 0,
                                 step, NAN, 1, 0, 1, LINEAR, NULL});
        if (side)
            plot_image(script, star);
        plot_curve(script,
                   (curve_panel){"Strehl ratio", "time (s)", "Strehl ratio",
                                 frames, time, t->strehl, 1,
                                 .extra = "set yrange [0:1]"});
        if (detector)
            plot_image(script, spots);
        plot_image(script,
                   (image_panel){"Last residual", "m", "optical path (nm)",
                                 residual, n, n, 0, step, NAN, 1e9, -reach,
                                 reach, SIGNED, pupil});
        star.title = format("With correction, Strehl %.2f", axis->s.strehl);
        star.values = axis->psf;
        if (side)
            plot_image(script, star);
        plot_curve(script, (curve_panel){"Residual", "time (s)",
                                         "rms optical path (nm)", frames, time,
                                         t->residual_rms_m, 1e9,
                                         .extra = "set yrange [0:*]"});
        spots.title = "Detector, in part";
        spots.border =
            lenslets > 12 ? (lenslets - 12) / 2 * (wide / lenslets) : 0;
        if (detector)
            plot_image(script, spots);
        end_plot(script);
    }
}
