/* Tangled from noweb/3-telescope/reduction.nw; edit that file. */
#include "skyweave/reduction.h"
#include "skyweave/qr.h"
#include "src/hartmann.h"
#include <stdlib.h>

typedef struct {
    size_t hole;
    sw_point x, a;
    double share, radius;
} line;

static int inner_first(const void *a, const void *b)
{
    return sw_sign(((const line *)a)->radius - ((const line *)b)->radius);
}

static void describe_image(double focal_length, size_t n, line *lines,
                           sw_hartmann_ray *rays, sw_hartmann_summary *s)
{
    sw_point x = {0, 0}, a = {0, 0};
    double across = 0, along = 0, within = 0;
    for (const line *l = lines; l < lines + n; l++) {
        x = (sw_point){x.x + l->share * l->x.x, x.y + l->share * l->x.y};
        a = (sw_point){a.x + l->share * l->a.x, a.y + l->share * l->a.y};
    }
    for (line *l = lines; l < lines + n; l++) {
        l->x = (sw_point){l->x.x - x.x, l->x.y - x.y};
        l->a = (sw_point){l->a.x - a.x, l->a.y - a.y};
        across += l->share * (l->x.x * l->a.x + l->x.y * l->a.y);
        along += l->share * (l->a.x * l->a.x + l->a.y * l->a.y);
    }
    s->best_focus_m = focal_length - across / along;
    for (line *l = lines; l < lines + n; l++) {
        sw_point p = {l->x.x - across / along * l->a.x,
                      l->x.y - across / along * l->a.y};
        rays[l->hole].at_focus_m = p;
        l->radius = hypot(p.x, p.y) / focal_length;
        s->hartmann_constant += l->share * l->radius;
    }
    qsort(lines, n, sizeof *lines, inner_first);
    const double fractions[3] = {0.5, 0.8, 0.9};
    for (const line *l = lines; l < lines + n; within += l++->share)
        for (size_t k = 0; k < 3; k++)
            s->encircled[k] =
                within < fractions[k] - 1e-9 ? 2 * l->radius : s->encircled[k];
}

static sw_point moved_by(const sw_hartmann *test, size_t hole, sw_point centre,
                         int j)
{
    const sw_optics *o = &test->optics;
    const sw_hole *h = test->holes_on_host + hole;
    double reach = sqrt(h->shape == SW_HOLE_ELLIPSE ? 0.5 : 2 / 3.0) /
                   (1 - o->mask_height / o->focal_length),
           small = 1e-8 * o->radius;
    sw_point sum = {0, 0};
    for (int k = 0; k < 8; k++) {
        sw_complex_f64 way = sw_cis_f64(k / 4.0);
        sw_point at = {centre.x + reach * way.re * h->radius_m.x,
                       centre.y + reach * way.im * h->radius_m.y};
        sw_height z = sw_zernike(j, at.x / o->radius, at.y / o->radius);
        double amount = k < 4 ? small : -small;
        sw_ray ray =
            sw_reflect(o, at,
                       (sw_height){amount * z.value, amount * z.dx / o->radius,
                                   amount * z.dy / o->radius});
        sw_point p = sw_ray_at(&ray, o->focal_length);
        sum = (sw_point){sum.x + p.x / amount / 8, sum.y + p.y / amount / 8};
    }
    return sum;
}

sw_status sw_hartmann_reduce(sw_hartmann *test, double first_height_m,
                             const sw_point *first_m, double second_height_m,
                             const sw_point *second_m, size_t modes,
                             double *zernike_m, sw_hartmann_ray *rays,
                             sw_hartmann_summary *summary)
{
    if (!test)
        return SW_EINVAL;
    sw_call call = sw_begin(test->ctx);
    const sw_optics *o = &test->optics;
    SW_GIVEN(&call, first_m);
    SW_GIVEN(&call, second_m);
    SW_GIVEN(&call, zernike_m);
    SW_GIVEN(&call, summary);
    SW_WITHIN(&call, modes, 4, SW_MAX_ZERNIKE);
    sw_check_detector(&call, test, first_height_m);
    sw_check_detector(&call, test, second_height_m);
    if (first_height_m == second_height_m)
        sw_fail(&call, SW_EINVAL, "both planes are at %g m; they must differ",
                first_height_m);
    size_t holes = o->holes.count, n = 0;
    sw_spot *expected = SW_HOST_SCRATCH(&call, sw_spot, holes);
    line *lines = SW_HOST_SCRATCH(&call, line, holes);
    SW_TRY(&call, sw_hartmann_spots(test, o->focal_length, expected));
    double light = 0, seen = 0, due = 0;
    for (size_t k = 0; k < holes && sw_ok(&call); k++) {
        sw_point p = first_m[k], q = second_m[k],
                 from = expected[k].on_mirror_m;
        double apart = second_height_m - first_height_m,
               run = o->focal_length - first_height_m;
        sw_point a = {(q.x - p.x) / apart, (q.y - p.y) / apart};
        if (!isfinite(a.x + a.y + from.x))
            continue;
        lines[n++] = (line){k,
                            {p.x + run * a.x, p.y + run * a.y},
                            a,
                            .share = expected[k].area_m2};
        light += expected[k].area_m2;
        sw_point base = expected[lines->hole].on_mirror_m;
        double drop = o->focal_length - (from.x * from.x + from.y * from.y) /
                                            (4 * o->focal_length);
        seen -= (a.x - lines->a.x) * (from.x - base.x) +
                (a.y - lines->a.y) * (from.y - base.y);
        due += (pow(from.x - base.x, 2) + pow(from.y - base.y, 2)) / drop;
    }
    if (2 * n <= modes)
        sw_fail(&call, SW_EINVAL,
                "%zu holes have both spots, which is too few for %zu modes", n,
                modes);
    if (!(seen > 0.1 * due))
        sw_fail(&call, SW_EINVAL,
                "the spots do not converge from the lower plane to the upper; "
                "are the two the same, or swapped?");
    if (fabs(seen / due - 1) > 0.05)
        sw_log(&call, SW_LOG_WARNING,
               "the spots converge %.3g times as fast as the heights imply; "
               "check the heights and the pixel's size",
               seen / due);
    double *design = SW_HOST_SCRATCH(&call, double, 2 * n * (modes + 1)),
           fit[SW_MAX_ZERNIKE], left = 0;
    rays = rays ? rays : SW_HOST_SCRATCH(&call, sw_hartmann_ray, holes);
    if (!sw_ok(&call))
        return sw_end(&call);
    double *shifts = design + 2 * n * modes;
#pragma omp parallel for
    for (size_t k = 0; k < n; k++) {
        const sw_spot *spot = &expected[lines[k].hole];
        double *rows = design + 2 * k * modes;
        rows[0] = -spot->on_mirror_m.y;
        rows[modes] = spot->on_mirror_m.x;
        for (size_t m = 1; m < modes; m++) {
            sw_point move =
                moved_by(test, lines[k].hole, spot->on_mirror_m, (int)m + 1);
            rows[m] = move.x;
            rows[modes + m] = move.y;
        }
        shifts[2 * k] = lines[k].x.x - spot->centre_m.x;
        shifts[2 * k + 1] = lines[k].x.y - spot->centre_m.y;
    }
    sw_status status =
        sw_least_squares_f64(test->ctx, 2 * n, modes, design, 1, shifts, fit);
    if (status == SW_ESINGULAR)
        sw_fail(&call, status,
                "these holes cannot tell %zu modes apart; ask for fewer",
                modes);
    SW_TRY(&call, status);
    if (!sw_ok(&call))
        return sw_end(&call);
    for (size_t k = 0; k < holes; k++)
        rays[k] = (sw_hartmann_ray){{NAN, NAN}, {NAN, NAN}, {NAN, NAN}, NAN};
    for (size_t k = 0; k < n; k++) {
        const double *x = design + 2 * k * modes, *y = x + modes;
        double unit = 2 / o->radius / (x[1] * y[2] - x[2] * y[1]);
        double dx = shifts[2 * k] - fit[0] * x[0],
               dy = shifts[2 * k + 1] - fit[0] * y[0];
        rays[lines[k].hole] = (sw_hartmann_ray){
            expected[lines[k].hole].on_mirror_m,
            {unit * (dx * y[2] - dy * x[2]), unit * (dy * x[1] - dx * y[1])},
            .share = lines[k].share /= light};
        for (size_t m = 1; m < modes; m++) {
            dx -= fit[m] * x[m];
            dy -= fit[m] * y[m];
        }
        left += pow(unit * (dx * y[2] - dy * x[2]), 2) +
                pow(unit * (dy * x[1] - dx * y[1]), 2);
    }
    sw_hartmann_summary s = {
        sizeof s, n, .residual_slope_rms = sqrt(left / (double)(2 * n))};
    for (size_t m = 0; m < modes; m++) {
        zernike_m[m] = m ? fit[m] : 0;
        s.figure_rms_m = m < 4 ? 0 : hypot(s.figure_rms_m, fit[m]);
    }
    describe_image(o->focal_length, n, lines, rays, &s);
    SW_RESULTS(&call, summary, s);
    return sw_end(&call);
}
