/* Tangled from noweb/7-programs/mie_command.nw; edit that file. */
#include "cli/spectra.h"

typedef struct {
    spectrum s;
    sw_complex_f64 *m;
    double *x, *q; /* five columns */
} spheres;

static double *read_angles(const char *text, size_t *count)
{
    if (strchr(text, ','))
        return read_list("--angles", text, 0, 180, count);
    assign(&(setting){"--angles", WHOLE, count, "", "", 2, .high = 1e6}, text,
           "");
    double *degrees = lasting(*count, sizeof *degrees);
    for (size_t k = 0; k < *count; k++)
        degrees[k] = 180 * (double)k / (double)(*count - 1);
    return degrees;
}

static void scatter(job *j, const spheres *all, const char *asked)
{
    size_t count = 0;
    const double *degrees = read_angles(asked ? asked : "1801", &count);
    size_t n = all->s.points * count;
    if (n > 50000000)
        die(WRONG_CALL, "the table would have %zu rows; the limit is 5e7", n);
    double *cells = lasting(n, 8 * sizeof *cells), *radians = cells + 6 * n,
           *across = radians, *along = cells + 7 * n;
    sw_complex_f64 *s1 = lasting(n, 2 * sizeof *s1), *s2 = s1 + n;
    for (size_t k = 0; k < count; k++)
        radians[k] = sw_from_degrees(degrees[k]);
    must(j, sw_mie_amplitudes(j->ctx, all->s.points, all->m, all->x, count,
                              radians, s1, s2));
    const char *names[] = {"wavenumber", "angle_deg", "s1_re",
                           "s1_im",      "s2_re",     "s2_im"};
    product_column columns[7] = {{0}};
    for (size_t c = 0; c < 6; c++) {
        for (size_t i = 0; i < n; i++)
            cells[c * n + i] = (const double[]){all->s.wavenumber[i / count],
                                                degrees[i % count],
                                                s1[i].re,
                                                s1[i].im,
                                                s2[i].re,
                                                s2[i].im}[c];
        columns[c] = (product_column){names[c],
                                      c == 0   ? "1/cm"
                                      : c == 1 ? "deg"
                                               : "",
                                      .values = cells + c * n};
        if (c && asked && !j->operand)
            results(j, names[c], n, cells + c * n);
    }
    for (size_t i = 0; i < n; i++) {
        across[i] = s1[i].re * s1[i].re + s1[i].im * s1[i].im;
        along[i] = s2[i].re * s2[i].re + s2[i].im * s2[i].im;
    }
    if (asked)
        write_product(j, &(product){.table = "AMPLITUDES",
                                    n,
                                    .columns = columns + !j->operand});
    if (j->plot && !j->operand) {
        FILE *script = begin_plot(1, 1);
        plot_curve(
            script,
            (curve_panel){"Scattered light",
                          "scattering angle (degrees)",
                          "amplitude squared",
                          n,
                          degrees,
                          across,
                          1,
                          *across > 0 ? "set logscale y; set xtics 30" : NULL,
                          false,
                          "S1, across the plane",
                          {n, degrees, along, "S2, in the plane"}});
        end_plot(script);
    }
}

static double number_for(const char *name, const char *text, double otherwise)
{
    if (text)
        assign(&(setting){name, NUMBER, &otherwise, "", "", -DBL_MAX,
                          .high = DBL_MAX},
               text, "");
    return otherwise;
}

static void run(job *j, char **argv)
{
    double size = NAN, radius_um = NAN, medium = 1;
    const char *angles = NULL;
    spectrum_request request;
    setting *options = spectrum_options(
        &request, true,
        (const setting[]){{"--size-parameter", NUMBER, &size, "X",
                           "the circumference, in the medium's wavelengths",
                           ABOVE_ZERO, .high = DBL_MAX},
                          {"--radius-um", NUMBER, &radius_um, "A",
                           "or the radius", ABOVE_ZERO, .high = DBL_MAX},
                          {"--medium", NUMBER, &medium, "N",
                           "the index round the sphere (1)", 0.1, .high = 10},
                          {"--angles", TEXT, &angles, "N|A,B,...",
                           .help = "so many from 0 to 180 degrees, or these"},
                          {0}});
    read_arguments(j, options, argv);
    if (j->operand ? isnan(radius_um) || !isnan(size)
                   : !request.column[INDEX_N] ||
                         isnan(size) ==
                             (isnan(radius_um) || !request.column[WAVELENGTH]))
        die(WRONG_CALL, "give --n with --size-parameter, --n with --radius-um "
                        "and --wavelength-um, or a FILE with --radius-um");
    record(j, options);
    start(j, 0);
    spheres all = {.s = {1, .wavenumber = &(double){NAN}}};
    sw_complex_f64 one = {0, 0};
    if (!j->operand) {
        one = (sw_complex_f64){number_for("--n", request.column[INDEX_N], 1),
                               number_for("--k", request.column[INDEX_K], 0)};
        *all.s.wavenumber = 1e4 / number_for("--wavelength-um",
                                             request.column[WAVELENGTH], NAN);
    }
    all.m = j->operand ? read_index(j, &request, &all.s) : &one;
    size_t n = all.s.points;
    all.x = lasting(n, 6 * sizeof *all.x);
    all.q = all.x + n;
    for (size_t i = 0; i < n; i++) {
        all.m[i] = (sw_complex_f64){all.m[i].re / medium, all.m[i].im / medium};
        all.x[i] = isnan(size) ? sw_size_parameter(radius_um,
                                                   all.s.wavenumber[i], medium)
                               : size;
    }
    sw_mie_efficiency *q = lasting(n, sizeof *q);
    must(j, sw_mie_efficiencies(j->ctx, n, all.m, all.x, q));
    product_column columns[8] = {
        {"wavenumber", "1/cm", .values = all.s.wavenumber},
        {"size_parameter", "", .values = all.x}};
    const char *keys[] = {"qext", "qsca", "qabs", "qback", "g"};
    for (size_t k = 0; k < 5; k++) {
        double least = DBL_MAX, most = -DBL_MAX, *column = all.q + k * n;
        for (size_t i = 0; i < n; i++) {
            column[i] = (const double[]){q[i].qext, q[i].qsca, q[i].qabs,
                                         q[i].qback, q[i].g}[k];
            least = fmin(least, column[i]);
            most = fmax(most, column[i]);
        }
        columns[2 + k] = (product_column){keys[k], "", .values = column};
        say(j, keys[k], "%s",
            j->operand ? format("from %.6g to %.6g", least, most)
                       : format("%.10g", least));
    }
    for (const product_column *c = columns + !j->operand; c->name; c++)
        if (j->operand)
            results(j, c->name, n, c->values);
        else
            result(j, c->name, *c->values);
    if (angles || (j->plot && !j->operand))
        scatter(j, &all, angles);
    if (!angles)
        write_product(
            j, &(product){.table = "MIE", n, .columns = columns + !j->operand});
    if (j->plot && j->operand) {
        FILE *script = begin_plot(1, 2);
        curve_panel panel = spectral_panel(
            "Efficiencies", "cross-section over area", all.s, all.q);
        panel.label = "extinction";
        panel.over =
            (curve_over){n, all.s.wavenumber, all.q + 2 * n, "absorption"};
        plot_curve(script, panel);
        plot_curve(script, spectral_panel("Asymmetry", "mean cosine g", all.s,
                                          all.q + 4 * n));
        end_plot(script);
    }
}

static void more_help(void)
{
    puts("\nWith no FILE, --n, --k and --wavelength-um are numbers.");
}

const command mie_command = {
    "mie",
    "[FILE]",
    "Compute the scattering of a plane wave by a sphere",
    "skyweave mie --n 1.33 --k 1e-8 --size-parameter 30 --angles 181",
    run,
    more_help};
