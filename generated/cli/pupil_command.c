/* Tangled from noweb/7-programs/pupil_command.nw; edit that file. */
#include "cli/commands.h"
#include <strings.h>

typedef struct {
    size_t pixels, lenslets;
    double diameter_m, pixel_scale_m, obscuration, obscuration_m;
    double min_lit_fraction, outer_hole_m, shadow, rotation_deg;
    int secondary;
    enum {
        GMT,
        CIRCLE,
        SQUARE,
        IMAGE
    } kind;
    sw_image_f32 image;
    sw_grid grid;
    float *pupil, *segments, *valid, *actuators;
} design;

static void read_design(job *j, char **argv, design *d)
{
    *d = (design){0, 0, NAN, NAN, NAN, NAN, 0.5, NAN, NAN, .rotation_deg = NAN};
    setting options[] = {
        {"--pixels", WHOLE, &d->pixels, "N",
         "across (480, or 10 a lenslet, or the file's)", 2, .high = 16000},
        {"--diameter-m", NUMBER, &d->diameter_m, "D",
         "of a circle or square (8), or a file's width", ABOVE_ZERO,
         .high = 1e4},
        {"--pixel-scale-m", NUMBER, &d->pixel_scale_m, "H",
         "of a file, overriding its header", ABOVE_ZERO, .high = 1e4},
        {"--obscuration", NUMBER, &d->obscuration, "RATIO",
         "central obscuration over the diameter", 0, .high = 1},
        {"--obscuration-m", NUMBER, &d->obscuration_m, "D",
         "or its diameter (0; for gmt 3.6)", 0, .high = 1e4},
        {"--lenslets", WHOLE, &d->lenslets, "N",
         "across, to count lenslets and actuators", 1, .high = 4096},
        {"--min-lit-fraction", NUMBER, &d->min_lit_fraction, "F",
         "of a valid lenslet (0.5)", 0, .high = 1},
        {"--secondary", CHOICE, &d->secondary, "none|adaptive|steering",
         .help = "gmt: its shadow and holes"},
        {"--outer-hole-m", NUMBER, &d->outer_hole_m, "D",
         "gmt: the hole in each outer segment", 0, .high = 8.365},
        {"--shadow", NUMBER, &d->shadow, "SCALE",
         "gmt: the secondary's size over the primary's", 0, .high = 1},
        {"--rotation-deg", NUMBER, &d->rotation_deg, "A",
         "gmt: counter-clockwise", -DBL_MAX, .high = DBL_MAX},
        {0}};
    read_arguments(j, options, argv);
    const char *name = j->operand ? j->operand : "";
    d->kind = !strcasecmp(name, "gmt")      ? GMT
              : !strcasecmp(name, "circle") ? CIRCLE
              : !strcasecmp(name, "square") ? SQUARE
                                            : IMAGE;
    if (d->kind == IMAGE && !strpbrk(name, "./") && access(name, F_OK))
        die(WRONG_CALL,
            "the pupil is \"%s\"; it must be gmt, circle, square or a FITS "
            "file",
            name);
    for (const setting *s = options; s->name; s++) {
        bool suits = strncmp(s->help, "gmt:", 4) == 0 ? d->kind == GMT
                     : s->value == &d->diameter_m
                         ? d->kind != GMT
                         : s->value != &d->pixel_scale_m || d->kind == IMAGE;
        if (s->given && !suits)
            die(WRONG_CALL, "%s does not apply to the pupil %s", s->name, name);
    }
    if (!isnan(d->obscuration) && !isnan(d->obscuration_m))
        die(WRONG_CALL, "give --obscuration or --obscuration-m, not both");
    if (!isnan(d->diameter_m) && !isnan(d->pixel_scale_m))
        die(WRONG_CALL, "give --diameter-m or --pixel-scale-m, not both");
    start_on_cpu(j);
    if (d->kind == IMAGE)
        d->image = read_pupil(j, j->operand, d->pixel_scale_m, d->diameter_m);
    size_t longer = d->image.grid.nx > d->image.grid.ny ? d->image.grid.nx
                                                        : d->image.grid.ny;
    if (isnan(d->diameter_m))
        d->diameter_m = d->kind == GMT ? SW_GMT_DIAMETER_M
                        : longer       ? (double)longer * d->image.grid.step_m
                                       : 8;
    if (!d->pixels)
        d->pixels = longer ? longer
                    : d->lenslets
                        ? sw_min_size(10, 16000 / d->lenslets) * d->lenslets
                        : 480;
    if (!isnan(d->obscuration))
        d->obscuration_m = d->obscuration * d->diameter_m;
    if (isnan(d->obscuration_m))
        d->obscuration_m = d->kind == GMT ? sw_gmt_defaults().obscuration_m : 0;
    if (d->obscuration_m >= d->diameter_m)
        die(WRONG_CALL, "an obscuration of %g m hides all of a pupil of %g m",
            d->obscuration_m, d->diameter_m);
    d->grid =
        (sw_grid){d->pixels, d->pixels, d->diameter_m / (double)d->pixels};
    json_object_object_add(j->parameters, "pupil",
                           json_object_new_string(as_utf8(j->operand)));
    record(j, options);
}

static void draw(job *j, design *d)
{
    size_t n = d->pixels * d->pixels;
    uint8_t *mask = lasting(n, 1);
    d->pupil = lasting(n, sizeof(float));
    if (d->kind == GMT) {
        const double holes[] = {0, SW_GMT_ADAPTIVE_HOLE_M,
                                SW_GMT_STEERING_HOLE_M};
        const double shadows[] = {0, SW_GMT_ADAPTIVE_SHADOW,
                                  SW_GMT_STEERING_SHADOW};
        sw_gmt_options o = sw_gmt_defaults();
        o.obscuration_m = d->obscuration_m;
        o.outer_hole_m =
            isnan(d->outer_hole_m) ? holes[d->secondary] : d->outer_hole_m;
        o.shadow = isnan(d->shadow) ? shadows[d->secondary] : d->shadow;
        o.rotation =
            isnan(d->rotation_deg) ? 0 : sw_from_degrees(d->rotation_deg);
        must(j, sw_mask_gmt(j->ctx, d->grid, &o, mask));
        d->segments = lasting(n, sizeof(float));
        for (size_t i = 0; i < n; i++)
            d->segments[i] = mask[i];
    } else {
        double rim = d->diameter_m * (d->kind == CIRCLE ? 1 : 2);
        must(j, sw_mask_circle(j->ctx, d->grid, rim, d->obscuration_m / rim,
                               mask));
    }
    if (d->kind == IMAGE) {
        must(j, sw_resample_area(j->ctx, d->image.grid, d->image.values,
                                 d->grid, d->pupil));
        must(j, sw_mask_apply(j->ctx, n, mask, d->pupil));
    } else {
        must(j, sw_mask_to_array(j->ctx, n, mask, d->pupil));
    }
    size_t lit = 0;
    sw_moments open = {0};
    must(j, sw_mask_from_array(j->ctx, n, d->pupil, mask));
    must(j, sw_mask_count(j->ctx, n, mask, &lit));
    must(j, sw_moments_f32(j->ctx, n, d->pupil, NULL, NULL, NULL, &open));
    double area_m2 = open.mean * d->diameter_m * d->diameter_m;
    result(j, "area_m2", area_m2);
    result(j, "lit_pixels", (double)lit);
    say(j, "pupil", "%s, %.6g m across, on %zu pixels", j->operand,
        d->diameter_m, d->pixels);
    say(j, "area", "%.6g m^2 in %zu lit pixels", area_m2, lit);
}

static void count_lenslets(job *j, design *d)
{
    size_t n = d->lenslets, valid = 0, corners = 0;
    sw_lenslet_array array = {n, (d->pixels + n - 1) / n};
    size_t side = n * array.pixels;
    float *pupil = lasting(side * side, sizeof *pupil);
    uint8_t *lenslets = lasting(n * n, 1),
            *actuators = lasting((n + 1) * (n + 1), 1);
    must(j, sw_resample_area(
                j->ctx, d->grid, d->pupil,
                (sw_grid){side, side, d->diameter_m / (double)side}, pupil));
    must(j, sw_fried_geometry(j->ctx, array, pupil, d->min_lit_fraction,
                              lenslets, actuators));
    must(j, sw_mask_count(j->ctx, n * n, lenslets, &valid));
    must(j, sw_mask_count(j->ctx, (n + 1) * (n + 1), actuators, &corners));
    must(j, sw_mask_to_array(j->ctx, n * n, lenslets,
                             d->valid = lasting(n * n, sizeof(float))));
    must(j, sw_mask_to_array(j->ctx, (n + 1) * (n + 1), actuators,
                             d->actuators =
                                 lasting((n + 1) * (n + 1), sizeof(float))));
    result(j, "lenslets", (double)valid);
    result(j, "actuators", (double)corners);
    say(j, "sensor", "%zu lenslets of %zu by %zu, %zu actuators", valid, n, n,
        corners);
}

static void run(job *j, char **argv)
{
    design d;
    read_design(j, argv, &d);
    size_t n = d.pixels, across = d.lenslets;
    must(j, sw_memory_check(j->ctx, 48 * n * n));
    start(j, 16 * n * n);
    draw(j, &d);
    result(j, "lenslets", NAN);
    result(j, "actuators", NAN);
    if (across)
        count_lenslets(j, &d);
    double step = d.grid.step_m,
           pitch = across ? d.diameter_m / (double)across : 0;
    product p = {
        .images = {
            {"PUPIL", "", d.pupil, n, n, step, NAN, .step_unit = "m"},
            {"SEGMENTS", "", d.segments, n, n, step, NAN, .step_unit = "m"},
            {"LENSLETS", "", d.valid, across, across, pitch, NAN,
             .step_unit = "m"},
            {"ACTUATORS", "", d.actuators, across + 1, across + 1, pitch, NAN,
             .step_unit = "m"}}};
    if (j->output && ends_with(j->output, ".csv")) {
        double *x = lasting(4 * n * n, sizeof *x), *y = x + n * n,
               *open = y + n * n, *segment = open + n * n;
        for (size_t i = 0; i < n * n; i++) {
            sw_point at = sw_grid_point(d.grid, (int)(i % n), (int)(i / n));
            x[p.rows] = at.x;
            y[p.rows] = at.y;
            open[p.rows] = d.pupil[i];
            segment[p.rows] = d.segments ? d.segments[i] : 1;
            p.rows += d.pupil[i] > 0;
        }
        const product_column columns[] = {{"x_m", "m", .values = x},
                                          {"y_m", "m", .values = y},
                                          {"open_fraction", "", .values = open},
                                          {"segment", "", .values = segment},
                                          {0}};
        p.columns = memcpy(lasting(1, sizeof columns), columns, sizeof columns);
    }
    write_product(j, &p);
    if (j->plot) {
        FILE *script = begin_plot(1, across > 1 ? 2 : 1);
        const char *slash = strrchr(j->operand, '/');
        plot_image(script,
                   (image_panel){
                       format("Pupil: %s", slash ? slash + 1 : j->operand), "m",
                       d.segments ? "segment" : "open fraction",
                       d.segments ? d.segments : d.pupil, n, n, 0, step, NAN, 1,
                       0, d.segments ? SW_GMT_SEGMENTS : 1, LINEAR, NULL});
        if (across > 1)
            plot_image(script, (image_panel){"Valid lenslets", "m", "valid",
                                             d.valid, across, across, 0, pitch,
                                             NAN, 1, 0, 1, LINEAR, NULL});
        end_plot(script);
    }
    sw_image_free_f32(&d.image);
}

const command pupil_command = {
    "pupil",
    "gmt|circle|square|FILE.fits",
    "Draw a pupil, and count its light, lenslets and actuators",
    "skyweave pupil gmt --lenslets 48",
    run,
    NULL};

sw_image_f32 read_pupil(job *j, const char *path, double pixel_scale_m,
                        double width_m)
{
    sw_image_f32 image = {0};
    must(j, sw_fits_read_pupil(j->ctx, path,
                               isnan(width_m) ? fmax(pixel_scale_m, 0) : 1,
                               &image));
    if (!isnan(width_m))
        image.grid.step_m =
            width_m / fmax((double)image.grid.nx, (double)image.grid.ny);
    return image;
}
