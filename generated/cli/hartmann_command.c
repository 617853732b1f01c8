/* Tangled from noweb/7-programs/hartmann_command.nw; edit that file. */
#include "cli/telescope.h"
#include <inttypes.h>
#include <omp.h>

static void write_counts(job *j, const sw_hartmann_options *o, double height_m,
                         sw_grid g, const uint64_t *counts)
{
    size_t n = g.nx * g.ny, lit = 0;
    double least = DBL_MAX, most = 0, mean = 0, variance = 0,
           corner = sw_grid_point(g, 0, 0).x;
    for (size_t k = 0; k < n; k++) {
        least = fmin(least, (double)counts[k]);
        most = fmax(most, (double)counts[k]);
        mean += (double)counts[k] / (double)n;
        lit += counts[k] > 0;
    }
    for (size_t k = 0; k < n; k++)
        variance += pow((double)counts[k] - mean, 2) / (double)n;
    const product_card cards[] = {
        {"XPIXELSZ", g.step_m, .comment = "pixel, m"},
        {"YPIXELSZ", g.step_m, .comment = "pixel, m"},
        {"PXSIZE", .text = format("%g x %g", 1e6 * g.step_m, 1e6 * g.step_m),
         "pixel, um"},
        {"LBCX", corner, .comment = "first pixel, m"},
        {"LBCY", corner, .comment = "first pixel, m"},
        {"MIRDIAM", o->diameter_m, .comment = "mirror's diameter, m"},
        {"MIRFOC", o->focal_length_m, .comment = "focal length, m"},
        {"FOCUS", height_m, .comment = "detector's height, m"},
        {"MASKZ", o->mask == SW_HARTMANN_NO_MASK ? 0 : o->mask_height_m,
         .comment = "mask's height, m; 0 for none"},
        {"MIRZINCL", o->tilt, .comment = "mirror's tilt, rad"},
        {"MIRAINCL", o->tilt_azimuth, .comment = "its azimuth, rad"},
        {"Z", o->star_zenith, .comment = "star's zenith angle, rad"},
        {"A", o->star_azimuth, .comment = "its azimuth, rad"},
        {"DATAMIN", least, .comment = "counts"},
        {"DATAMAX", most, .comment = "counts"},
        {"DATAAVR", mean, .comment = "counts"},
        {"DATASTD", sqrt(variance), .comment = "counts"},
        {0}};
    product p = {{{"COUNTS", "count", NULL, g.nx, g.ny, g.step_m, NAN, "m",
                   .counts = counts}},
                 .cards = cards};
    lit = j->output && ends_with(j->output, ".csv") ? lit : 0;
    double *x = lasting(lit, 3 * sizeof *x), *y = x + lit, *count = y + lit;
    for (size_t k = 0; p.rows < lit; k++) {
        sw_point at = sw_grid_point(g, (int)(k % g.nx), (int)(k / g.nx));
        x[p.rows] = at.x;
        y[p.rows] = at.y;
        count[p.rows] = (double)counts[k];
        p.rows += counts[k] > 0;
    }
    p.columns = (product_column[]){{"x_m", "m", .values = x},
                                   {"y_m", "m", .values = y},
                                   {"count", "", .values = count},
                                   {0}};
    write_product(j, &p);
    if (j->plot) {
        float *shown = lasting(n, sizeof *shown);
        size_t border = most > 0 ? g.nx / 2 : 0;
        for (size_t k = 0; k < n; k++) {
            size_t i = k % g.nx, row = k / g.nx;
            shown[k] = (float)counts[k];
            if (counts[k])
                border = sw_min_size(
                    border, sw_min_size(sw_min_size(i, g.nx - 1 - i),
                                        sw_min_size(row, g.ny - 1 - row)));
        }
        FILE *script = begin_plot(1, 1);
        plot_image(script,
                   (image_panel){format("Detector at %g m", height_m), "mm",
                                 "photons in a pixel", shown, g.nx, g.ny,
                                 border > 4 ? border - 4 : 0, 1e3 * g.step_m,
                                 NAN, 1, 0, .high = fmax(most, 1)});
        end_plot(script);
    }
}

static void run(job *j, char **argv)
{
    const char *figure = NULL, *terms = NULL, *spots_path = NULL;
    size_t pixels = 1024;
    double photons = 1e9, roughness_m = 0;
    telescope t;
    setting *options = telescope_options(
        &t, (const setting[]){
                {"--pixels", WHOLE, &pixels, "N", "across the detector (1024)",
                 2, .high = 16384},
                {"--figure", TEXT, &figure, "FILE",
                 .help = "a map of the surface, as text or FITS"},
                {"--zernike-um", TEXT, &terms, "J=RMS,...",
                 .help = "Noll's terms, added to the surface"},
                {"--roughness-m", NUMBER, &roughness_m, "RMS",
                 "random heights, added at the map's nodes", 0, .high = 1},
                {"--photons", NUMBER, &photons, "N",
                 "on the whole mirror, on average (1e9)", 0, .high = 1e15},
                {"--spots", TEXT, &spots_path, "FILE.csv",
                 .help = "write the centroids, free of noise"},
                {0}});
    read_arguments(j, options, argv);
    start(j, 8 * pixels * pixels);
    FILE *spots = spots_path ? open_side_file(j, spots_path) : NULL;
    sw_hartmann_options o = settle_telescope(j, &t);
    record(j, options);
    double zernike_m[SW_MAX_ZERNIKE] = {0};
    for (const char *at = terms; at;) {
        char *sign, *end = NULL;
        size_t term = strtoul(at, &sign, 10);
        double value = *sign == '=' ? strtod(sign + 1, &end) : 0;
        if (!end || end == sign + 1 || (*end && *end != ',') || term < 1 ||
            term > SW_MAX_ZERNIKE)
            die(WRONG_CALL,
                "--zernike-um is \"%s\"; write it as 5=0.1,8=-0.2, with terms "
                "from 1 to %d",
                terms, SW_MAX_ZERNIKE);
        zernike_m[term - 1] += 1e-6 * value;
        o.zernike_count = term > o.zernike_count ? term : o.zernike_count;
        at = *end ? end + 1 : NULL;
    }
    sw_image_f64 map = {.planes = 0};
    if (figure)
        must(j, sw_figure_read(j->ctx, figure, o.diameter_m, &map));
    o.map_grid = map.grid;
    o.map_m = map.values;
    o.zernike_m = zernike_m;
    o.roughness_m = roughness_m;
    o.seed = j->seed;
    sw_hartmann *test;
    must(j, sw_hartmann_create(j->ctx, &o, &test));
    sw_image_free_f64(&map);
    sw_holes_free(&t.holes);
    if (spots) {
        size_t holes = sw_hartmann_hole_count(test);
        sw_spot *found = lasting(holes, sizeof *found);
        double *hole = lasting(holes, 3 * sizeof *hole), *x = hole + holes,
               *y = x + holes;
        must(j, sw_hartmann_spots(test, t.height_m, found));
        for (size_t k = 0; k < holes; k++) {
            hole[k] = (double)k;
            x[k] = found[k].centre_m.x;
            y[k] = found[k].centre_m.y;
        }
        write_csv(j,
                  &(product){.rows = holes,
                             (product_column[]){{"hole", "", .values = hole},
                                                {"x_m", "m", .values = x},
                                                {"y_m", "m", .values = y},
                                                {0}}},
                  spots);
    }
    sw_grid detector = {pixels, pixels, pixel_of(&t, pixels)};
    uint64_t *counts = lasting(pixels * pixels, sizeof *counts);
    sw_exposure_summary totals = {.size = sizeof totals};
    double seconds = -omp_get_wtime();
    must(j, sw_hartmann_expose(test, (sw_sequence){.seed = j->seed}, t.height_m,
                               detector, photons, counts, &totals));
    seconds += omp_get_wtime();
    result(j, "holes", (double)sw_hartmann_hole_count(test));
    result(j, "pixel_scale_m", detector.step_m);
    result(j, "photons_passed", (double)totals.passed);
    result(j, "photons_detected", (double)totals.detected);
    result(j, "photons_per_s", (double)totals.detected / seconds);
    say(j, "telescope", "%g m, focus at %g m, %zu holes", o.diameter_m,
        o.focal_length_m, sw_hartmann_hole_count(test));
    say(j, "detector", "%zu pixels of %.4g um, at %g m", pixels,
        1e6 * detector.step_m, t.height_m);
    say(j, "photons", "%.4g on the mirror, %" PRIu64 " detected, %.2g a second",
        photons, totals.detected, (double)totals.detected / seconds);
    write_counts(j, &o, t.height_m, detector, counts);
    sw_hartmann_destroy(test);
}

const command hartmann_command = {
    "hartmann",
    "",
    "Predict the image of a Hartmann test",
    "skyweave hartmann --zernike-um 6=0.4,8=0.2 --photons 1e8 -o before.fits",
    run,
    NULL};
