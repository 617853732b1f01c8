/* Tangled from noweb/7-programs/sphere_commands.nw; edit that file. */
#include "cli/spectra.h"

static setting *microscope_options(sw_microscope_options *o, const setting *own)
{
    *o = sw_microscope_defaults();
    return join_settings(
        (const setting[]){{"--condenser-na", PAIR, o->condenser_na, "A,B",
                           "inner and outer apertures (0.2,0.6)", 0,
                           .high = 10},
                          {"--objective-na", PAIR, o->objective_na, "A,B",
                           "likewise (0.2,0.6)", 0, .high = 10},
                          {"--medium", NUMBER, &o->medium_index, "N",
                           "the index round the sphere (1)", 0.1, .high = 10},
                          {0}},
        own);
}

static void predict(job *j, char **argv)
{
    double radius_um = NAN;
    bool intensity = false;
    spectrum_request q;
    sw_microscope_options o;
    setting *options = spectrum_options(
        &q, true,
        microscope_options(
            &o, (const setting[]){
                    {"--radius-um", NUMBER, &radius_um, "A", "of the sphere",
                     ABOVE_ZERO, .high = 1e9},
                    {"--intensity", FLAG, &intensity, "",
                     .help = "give that instead, as dark field needs"},
                    {0}}));
    read_arguments(j, options, argv);
    if (isnan(radius_um))
        die(WRONG_CALL, "give --radius-um");
    record(j, options);
    start(j, 0);
    sw_microscope *scope;
    must(j, sw_microscope_create(j->ctx, &o, &scope));
    if (sw_microscope_background(scope) <= 0 && !intensity)
        die(WRONG_CALL, "the cones do not overlap, and in dark field there is "
                        "no absorbance; add --intensity");
    spectrum s;
    sw_complex_f64 *index = read_index(j, &q, &s);
    double *y = lasting(s.points, 2 * sizeof *y), *other = y + s.points,
           least = DBL_MAX, most = -DBL_MAX;
    for (size_t i = 0; i < s.points && intensity; i++) {
        other[i] =
            sw_size_parameter(radius_um, s.wavenumber[i], o.medium_index);
        index[i] = (sw_complex_f64){index[i].re / o.medium_index,
                                    index[i].im / o.medium_index};
    }
    must(j, intensity ? sw_sphere_intensity(scope, s.points, index, other, y)
                      : sw_sphere_absorbance(scope, s.points, s.wavenumber,
                                             index, 1, &radius_um, y, NULL));
    if (intensity && *other < 5)
        warn("the scalar model is poor where the size parameter is below 5");
    const char *name = intensity ? "intensity" : "absorbance";
    for (size_t i = 0; i < s.points; i++) {
        least = fmin(least, y[i]);
        most = fmax(most, y[i]);
        other[i] =
            s.k[i] / k_from_absorbance(1, s.wavenumber[i], 4 * radius_um / 3);
    }
    result(j, format("%s_min", name), least);
    result(j, format("%s_max", name), most);
    say(j, name, "from %.4g to %.4g", least, most);
    write_product(j,
                  &(product){.table = "SPHERE",
                             s.points,
                             .columns = (product_column[]){
                                 {"wavenumber", "1/cm", .values = s.wavenumber},
                                 {name, "", .values = y},
                                 {0}}});
    if (j->plot) {
        FILE *script = begin_plot(1, 1);
        curve_panel panel = spectral_panel(
            format("Sphere of radius %g um", radius_um), name, s, y);
        panel.label = "sphere";
        panel.over =
            (curve_over){intensity ? 0 : s.points, s.wavenumber, other, "film"};
        plot_curve(script, panel);
        end_plot(script);
    }
    sw_microscope_destroy(scope);
}

#define ONE_BAND                                                               \
    "awk 'BEGIN { for (w = 1400; w < 2700; w += 8) print w, 30 / (150 + (w - " \
    "1730)^2) }' |\n    skyweave sphere - --n-inf 1.48 --radius-um 3"

const command sphere_command = {
    "sphere",
    "FILE",
    "Predict the infrared spectrum of a sphere in a microscope",
    ONE_BAND,
    predict,
    NULL};

static void fit(job *j, char **argv)
{
    double radius_um = NAN;
    const char *centres = NULL;
    sw_sphere_fit_options o = {sizeof o, .clear_window = {1950, 2700}};
    spectrum_request q;
    sw_microscope_options microscope;
    setting *options = spectrum_options(
        &q, false,
        microscope_options(
            &microscope,
            (const setting[]){
                {"--radius-um", NUMBER, &radius_um, "A",
                 "a guess, good to 30 % (0.5 to 25)", 0.02, .high = 1e9},
                {"--clear-window", PAIR, o.clear_window, "A,B",
                 "where it hardly absorbs (1950,2700)", ABOVE_ZERO,
                 .high = DBL_MAX},
                {"--bands", TEXT, &centres, "C1,C2,...",
                 .help = "fit oscillators near these, not a free form"},
                {0}}));
    read_arguments(j, options, argv);
    record(j, options);
    if (o.clear_window[0] > o.clear_window[1])
        memcpy(o.clear_window, (double[]){o.clear_window[1], o.clear_window[0]},
               sizeof o.clear_window);
    if (!isnan(radius_um))
        memcpy(o.radius_um, (double[]){0.7 * radius_um, 1.3 * radius_um},
               sizeof o.radius_um);
    if (centres)
        o.bands =
            read_list("--bands", centres, ABOVE_ZERO, DBL_MAX, &o.band_count);
    start(j, 0);
    sw_microscope *scope;
    must(j, sw_microscope_create(j->ctx, &microscope, &scope));
    spectrum s = read_spectrum(j, &q, ABSORBANCE);
    sw_complex_f64 *index = lasting(s.points, sizeof *index);
    double *model = lasting(s.points, 3 * sizeof *model);
    sw_sphere_fit_summary found = {.size = sizeof found};
    must(j, sw_sphere_fit(scope, s.points, s.wavenumber, s.absorbance, &o,
                          index, model, &found));
    s.n = model + s.points;
    s.k = s.n + s.points;
    for (size_t i = 0; i < s.points; i++) {
        s.n[i] = index[i].re;
        s.k[i] = index[i].im;
    }
    const char *caution = "a small residual does not prove k: strong bands can "
                          "be ambiguous, and the radius is far more reliable";
    json_object *rivals = json_object_new_array(),
                *bands = json_object_new_array();
    for (const sw_sphere_solution *x = found.solutions;
         x < found.solutions + found.solution_count; x++) {
        bool best = x == found.solutions;
        json_object *into = best ? j->results : json_object_new_object();
        json_object_object_add(into, "radius_um", number_json(x->radius_um));
        json_object_object_add(into, "n_inf", number_json(x->n_inf));
        json_object_object_add(into, "residual", number_json(x->residual));
        if (!best) {
            json_object_object_add(into, "k_difference",
                                   number_json(x->k_difference));
            json_object_array_add(rivals, into);
        }
        say(j, best ? "best" : "rival",
            "radius %.5g um, n_inf %.4f, residual %.2g rms%s", x->radius_um,
            x->n_inf, x->residual,
            best ? "" : format("; k differs by up to %.2g", x->k_difference));
    }
    for (const sw_oscillator *b = found.bands; b < found.bands + o.band_count;
         b++) {
        json_object *band = json_object_new_object();
        json_object_object_add(band, "centre", number_json(b->centre));
        json_object_object_add(band, "strength", number_json(b->strength));
        json_object_object_add(band, "width", number_json(b->width));
        json_object_array_add(bands, band);
        say(j, "band", "at %.6g 1/cm, strength %.3g, width %.3g", b->centre,
            b->strength, b->width);
    }
    json_object_object_add(j->results, "rivals", rivals);
    json_object_object_add(j->results, "bands", bands);
    json_object_object_add(j->results, "caution",
                           json_object_new_string(caution));
    say(j, "caution", "%s", caution);
    write_product(j,
                  &(product){.table = "FIT",
                             s.points,
                             .columns = (product_column[]){
                                 {"wavenumber", "1/cm", .values = s.wavenumber},
                                 {"n", "", .values = s.n},
                                 {"k", "", .values = s.k},
                                 {"model", "", .values = model},
                                 {0}}});
    if (j->plot) {
        FILE *script = begin_plot(1, 3);
        curve_panel panel = spectral_panel(
            format("Sphere of radius %.4g um", found.solutions->radius_um),
            "absorbance", s, s.absorbance);
        panel.dots = true;
        panel.label = "data";
        panel.over = (curve_over){s.points, s.wavenumber, model, "model"};
        plot_curve(script, panel);
        plot_curve(script, spectral_panel("Absorption", "k", s, s.k));
        plot_curve(script, spectral_panel("Refraction", "n", s, s.n));
        end_plot(script);
    }
    sw_microscope_destroy(scope);
}

const command fit_command = {
    "sphere-fit",
    "FILE",
    "Recover the radius, n and k from a sphere's spectrum",
    ONE_BAND " -o bead.csv &&\n  skyweave sphere-fit bead.csv --bands 1720",
    fit,
    NULL};
