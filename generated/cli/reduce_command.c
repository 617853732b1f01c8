/* Tangled from noweb/7-programs/reduce_command.nw; edit that file. */
#include "cli/columns.h"
#include "cli/telescope.h"
#include <sys/stat.h>

static void check_file(job *j, const char *path, sw_status status)
{
    if (status != SW_OK)
        die(FAILED_JOB, "%s: %s", path, sw_message(j->ctx));
}

typedef struct {
    const char *path;
    sw_image_f64 image; /* its values are NULL for a table */
    double height_m;
    sw_point *spots;
} exposure;

/* What the file says under a FITS card, or under an option's name in a comment.
 */
static double stated(const exposure *e, const char *card, const char *option)
{
    if (e->image.values)
        return sw_image_card_number(&e->image, card);
    struct stat about;
    FILE *file = !stat(e->path, &about) && S_ISREG(about.st_mode)
                     ? fopen(e->path, "r")
                     : NULL;
    double value = NAN;
    char line[8192];
    for (int k = 0; file && k < 100 && fgets(line, sizeof line, file); k++) {
        char *at = strstr(line, format("# %s: ", option));
        if (!at || !isnan(value))
            continue;
        at += strlen(option) + 4;
        char *mark = at + strspn(at, "0123456789");
        if (*mark == ',') /* a spreadsheet's decimal mark, or its padding */
            *mark = '.';
        value = strtod(at, NULL);
    }
    if (file)
        fclose(file);
    return value;
}

static double metres_in_column(source *s, size_t column)
{
    const char *name =
                   column == NO_COLUMN ? "" : sw_table_name(s->table, column),
               *bracket = strpbrk(name, "(["),
               *units[] = {"m",       "cm",      "mm",     "um",
                           "\u00b5m", "\u03bcm", "micron", "microns"};
    const double metres[] = {1, 1e-2, 1e-3, 1e-6, 1e-6, 1e-6, 1e-6, 1e-6};
    char unit[16] = "";
    if (!bracket)
        return 1;
    sscanf(bracket + 1, " %15[^]) ]", unit);
    for (size_t k = 0; k < sizeof metres / sizeof *metres; k++)
        if (!strcmp(unit, units[k]))
            return metres[k];
    complain(s, FAILED_JOB, "the column \"%s\" must be in m, cm, mm or um",
             name);
    return NAN;
}

static void locate(job *j, const telescope *t, sw_hartmann *test,
                   double rotation, exposure *e)
{
    size_t holes = sw_hartmann_hole_count(test);
    e->spots = lasting(holes, sizeof *e->spots);
    if (e->image.values) {
        sw_grid g = e->image.grid;
        double card = sw_image_card_number(&e->image, "XPIXELSZ"),
               camera = 1e-6 * sw_image_card_number(&e->image, "XPIXSZ");
        bool given = !isnan(t->pixel_scale_m) || !isnan(t->size_m);
        g.step_m = given          ? pixel_of(t, g.nx)
                   : g.step_m > 0 ? g.step_m
                   : card > 0     ? card
                                  : camera;
        if (!(g.step_m > 0)) {
            g.step_m = pixel_of(t, g.nx);
            warn(format("%s does not give its pixel's size; taking %.4g um, as "
                        "--pixel-scale-m is not given",
                        e->path, 1e6 * g.step_m));
        }
        check_file(j, e->path,
                   sw_hartmann_find_spots(test, e->height_m, g, rotation,
                                          e->image.values, e->spots));
    } else {
        source s = open_source(j, e->path);
        size_t hole = find_column(&s, NULL, "hole"),
               x = find_column(&s, NULL, "xm|x"),
               y = find_column(&s, NULL, "ym|y"), n = 0;
        size_t width = sw_table_column_count(s.table);
        if (!*sw_table_name(s.table, 0) && x == NO_COLUMN &&
            (width == 2 || width == 3)) {
            hole = width == 3 ? 0 : NO_COLUMN;
            x = width - 2;
            y = width - 1;
        }
        if (x == NO_COLUMN || y == NO_COLUMN)
            complain(&s, FAILED_JOB, "%s needs the columns x_m and y_m",
                     e->path);
        sw_point *found = lasting(2 * holes + 1, sizeof *found), turned, p;
        sw_complex_f64 turn = sw_cis_f64(rotation / (2 * SW_PI));
        sw_point unit = {metres_in_column(&s, x), metres_in_column(&s, y)};
        losses lost = {0};
        for (size_t k = 0; k < holes; k++)
            e->spots[k] = (sw_point){NAN, NAN};
        while (next_row(&s)) {
            double number;
            size_t line = sw_table_line(s.table);
            int reason = read_cell(&s, x, &p.x);
            reason = reason ? reason : (int)read_cell(&s, y, &p.y);
            if (!reason && hole != NO_COLUMN)
                reason = read_cell(&s, hole, &number);
            if (reason) {
                drop(&lost, reason, line);
                continue;
            }
            p = (sw_point){unit.x * p.x, unit.y * p.y};
            turned = (sw_point){turn.re * p.x - turn.im * p.y,
                                turn.im * p.x + turn.re * p.y};
            if (hole == NO_COLUMN && n < 2 * holes)
                found[n++] = turned;
            else if (hole == NO_COLUMN)
                complain(
                    &s, FAILED_JOB,
                    "%s has over twice as many spots as the mask has holes",
                    e->path);
            else if (number < 0 || number >= (double)holes ||
                     number != floor(number))
                complain(&s, FAILED_JOB,
                         "%s, line %zu: there is no hole %g; the mask's are 0 "
                         "to %zu",
                         e->path, line, number, holes - 1);
            else if (!isnan(e->spots[(size_t)number].x))
                complain(&s, FAILED_JOB,
                         "%s, line %zu: hole %g has a second spot", e->path,
                         line, number);
            else
                e->spots[(size_t)number] = turned;
        }
        if (s.exit_code)
            die(s.exit_code, "%s", s.problem);
        if (lost.total)
            warn(format("%s: %s", e->path, describe_losses(&lost)));
        sw_table_destroy(s.table);
        if (hole == NO_COLUMN)
            check_file(
                j, e->path,
                sw_hartmann_match_spots(test, e->height_m, n, found, e->spots));
    }
    sw_image_free_f64(&e->image);
}

static void write_figure(job *j, const sw_hartmann_options *o, size_t modes,
                         const double *zernike_m, size_t holes,
                         const sw_reduced_ray *rays)
{
    enum {
        SIDE = 257,
        COLUMNS = 7
    };
    sw_grid g = {SIDE, SIDE, o->diameter_m / (SIDE - 1)};
    float *map = lasting(g.nx * g.ny, sizeof *map);
    double *terms = memcpy(lasting(modes, sizeof *terms), zernike_m,
                           modes * sizeof *terms),
           *cells = lasting(holes, COLUMNS * sizeof *cells);
    memset(terms, 0, 4 * sizeof *terms);
    must(j, sw_zernike_map(j->ctx, g, o->diameter_m, modes, terms, NAN, map));
    const char *names[COLUMNS] = {"hole",        "u_m",         "v_m",
                                  "slope_u_rad", "slope_v_rad", "focus_x_m",
                                  "focus_y_m"};
    product_column columns[COLUMNS + 1] = {{0}};
    for (size_t c = 0; c < COLUMNS; c++)
        columns[c] =
            (product_column){names[c], ends_with(names[c], "_m") ? "m" : "",
                             .values = cells + c * holes};
    for (size_t k = 0; k < holes; k++) {
        const sw_reduced_ray *r = rays + k;
        const double row[COLUMNS] = {
            (double)k,  r->on_mirror_m.x, r->on_mirror_m.y, r->slope.x,
            r->slope.y, r->at_focus_m.x,  r->at_focus_m.y};
        for (size_t c = 0; c < COLUMNS; c++)
            cells[c * holes + k] = row[c];
    }
    write_product(j, &(product){{{"FIGURE", "m", map, SIDE, SIDE, g.step_m, NAN,
                                  .step_unit = "m"}},
                                "RAYS",
                                holes,
                                .columns = columns});
    if (j->plot) {
        double top = 1e-3, reach = 1e-6, *x = cells + 5 * holes, *y = x + holes,
               diameter[200], within[200] = {0};
        for (size_t k = 0; k < g.nx * g.ny; k++)
            top = fmax(top, 1e9 * fabsf(map[k]));
        for (size_t k = 0; k < holes; k++) {
            x[k] = sw_to_arcsec(x[k] / o->focal_length_m);
            y[k] = sw_to_arcsec(y[k] / o->focal_length_m);
            reach = fmax(reach, 1.05 * hypot(x[k], y[k]));
        }
        for (size_t i = 0; i < 200; i++) {
            diameter[i] = 2 * reach * (double)i / 199;
            for (size_t k = 0; k < holes; k++)
                within[i] +=
                    2 * hypot(x[k], y[k]) <= diameter[i] ? rays[k].share : 0;
        }
        FILE *script = begin_plot(1, 3);
        plot_image(script, (image_panel){"Figure", "m", "surface (nm)", map,
                                         SIDE, SIDE, 0, g.step_m, NAN, 1e9,
                                         -top, top, SIGNED, NULL});
        plot_curve(
            script,
            (curve_panel){
                "Rays at the best focus", "x (arcsec)", "y (arcsec)", holes, x,
                y, 1,
                format(
                    "set size ratio -1; set xrange [%g:%g]; set yrange [%g:%g]",
                    -reach, reach, -reach, reach),
                .dots = true});
        plot_curve(script,
                   (curve_panel){"Encircled energy", "diameter (arcsec)",
                                 "share of the light", 200, diameter, within, 1,
                                 .extra = "set yrange [0:1.02]"});
        end_plot(script);
    }
}

static void run(job *j, char **argv)
{
    size_t modes = 22;
    double post_height_m = NAN, rotation_deg = 0;
    telescope t;
    setting *options = telescope_options(
        &t, (const setting[]){
                {"--post-height-m", NUMBER, &post_height_m, "Z",
                 "of POST (as far beyond the focus as PRE is before)",
                 ABOVE_ZERO, .high = 1e10},
                {"--rotation-deg", NUMBER, &rotation_deg, "A",
                 "of the camera's x axis from the mask's, towards y", -360,
                 .high = 360},
                {"--modes", WHOLE, &modes, "N", "Zernike terms to fit (22)", 4,
                 .high = SW_MAX_ZERNIKE},
                {0}});
    read_arguments(j, options, argv);
    if (j->operand_count < 2)
        die(WRONG_CALL, "name two exposures, before and beyond the focus");
    if (!strcmp(t.mask, "none"))
        die(WRONG_CALL, "--mask none leaves no spots to reduce");
    start(j, 0);
    exposure e[2] = {{j->operands[0], .height_m = t.height_m},
                     {j->operands[1], .height_m = post_height_m}};
    for (size_t k = 0; k < 2; k++) {
        const char *path = e[k].path;
        if (is_fits_name(path) && fits_axes(path))
            must(j, sw_fits_read_plane(j->ctx, path, &e[k].image));
        e[k].height_m = isnan(e[k].height_m)
                            ? stated(&e[k], "FOCUS", "detector-height-m")
                            : e[k].height_m;
        t.diameter_m = isnan(t.diameter_m)
                           ? stated(&e[k], "MIRDIAM", "diameter-m")
                           : t.diameter_m;
        t.focal_length_m = isnan(t.focal_length_m)
                               ? stated(&e[k], "MIRFOC", "focal-length-m")
                               : t.focal_length_m;
        json_object_object_add(j->parameters, k ? "post" : "pre",
                               json_object_new_string(as_utf8(path)));
    }
    t.height_m = e[0].height_m;
    sw_hartmann_options o = settle_telescope(j, &t);
    e[0].height_m = t.height_m;
    post_height_m = e[1].height_m = isnan(e[1].height_m)
                                        ? 2 * o.focal_length_m - t.height_m
                                        : e[1].height_m;
    record(j, options);
    sw_hartmann *test;
    must(j, sw_hartmann_create(j->ctx, &o, &test));
    sw_holes_free(&t.holes);
    for (size_t k = 0; k < 2; k++)
        locate(j, &t, test, sw_from_degrees(rotation_deg), &e[k]);
    size_t holes = sw_hartmann_hole_count(test);
    double *zernike_m = lasting(modes, sizeof *zernike_m),
           *error_m = lasting(modes, sizeof *error_m);
    sw_reduced_ray *rays = lasting(holes, sizeof *rays);
    sw_reduction_summary s = {.size = sizeof s};
    must(j,
         sw_hartmann_reduce(test, e[0].height_m, e[0].spots, e[1].height_m,
                            e[1].spots, modes, zernike_m, error_m, rays, &s));
    const char *keys[] = {"ee50_arcsec", "ee80_arcsec", "ee90_arcsec"};
    result(j, "spots_used", (double)s.spots_used);
    result(j, "best_focus_m", s.best_focus_m);
    result(j, "hartmann_constant_arcsec", sw_to_arcsec(s.hartmann_constant));
    for (size_t k = 0; k < 3; k++)
        result(j, keys[k], sw_to_arcsec(s.encircled[k]));
    result(j, "figure_rms_m", s.figure_rms_m);
    result(j, "figure_error_m", s.figure_error_m);
    result(j, "residual_slope_rms_rad", s.residual_slope_rms);
    say(j, "spots", "%zu of %zu holes, at %g and %g m", s.spots_used, holes,
        e[0].height_m, e[1].height_m);
    say(j, "best focus", "%.6f m", s.best_focus_m);
    say(j, "image",
        "Hartmann constant %.3f arcsec; 50, 80 and 90 %% within %.3f, %.3f and "
        "%.3f",
        sw_to_arcsec(s.hartmann_constant), sw_to_arcsec(s.encircled[0]),
        sw_to_arcsec(s.encircled[1]), sw_to_arcsec(s.encircled[2]));
    say(j, "figure",
        "%.1f nm rms, without tilt and focus; uncertain by %.1f nm",
        1e9 * s.figure_rms_m, 1e9 * s.figure_error_m);
    say(j, "residual", "%.4f arcsec rms of slope, after %zu modes",
        sw_to_arcsec(s.residual_slope_rms), modes);
    for (size_t m = 4; m < modes; m++) {
        if (fabs(zernike_m[m]) > 0.1 * s.figure_rms_m)
            say(j, format("  Z%zu", m + 1),
                "%8.1f +- %.1f nm  (n = %d, m = %d)", 1e9 * zernike_m[m],
                1e9 * error_m[m], sw_zernike_n((int)m + 1),
                sw_zernike_m((int)m + 1));
    }
    results(j, "zernike_m", modes, zernike_m);
    results(j, "zernike_error_m", modes, error_m);
    write_figure(j, &o, modes, zernike_m, holes, rays);
    sw_hartmann_destroy(test);
}

const command reduce_command = {
    "hartmann-reduce",
    "PRE POST",
    "Recover a mirror's figure from two Hartmann exposures",
    "skyweave hartmann --zernike-um 8=0.2 --photons 1e8 -o pre.fits &&\n  "
    "skyweave hartmann --zernike-um 8=0.2 --photons 1e8 -o post.fits \\\n    "
    "--detector-height-m 24.148 &&\n  skyweave hartmann-reduce pre.fits "
    "post.fits",
    run,
    NULL};
