/* Tangled from noweb/4-matter/sphere_fit.nw; edit that file. */
#include "skyweave/sphere_fit.h"
#include "src/descent.h"
#include "src/kk.h"
#include "src/sphere.h"
#include "src/vendors.h"
#include <cblas.h>
#include <complex.h>
#include <stdlib.h>
#include <string.h>

enum {
    RADIUS,
    N_INF,
    OWN,
    STARTS = 3
};

typedef struct {
    sw_call *call;
    sw_microscope *scope;
    sw_sphere_fit_options o;
    size_t points, n; /* and of parameters */
    const double *nu, *data;
    sw_complex_f64 *index, *slope;
    double *model, *jacobian; /* a row for each parameter */
    double *low, *high, misfit;
    size_t stride;     /* a free form has a knot at every so many points */
    double *hats, *kk; /* each knot's k, and its n */
    double smoothness;
} fit;

static size_t knot_at(const fit *f, size_t knot)
{
    return sw_min_size(knot * f->stride, f->points - 1);
}

static void make_hats(fit *f)
{
    size_t knots = f->n - OWN, n = f->points;
    f->hats = SW_HOST_SCRATCH(f->call, double, knots *n);
    f->kk = SW_HOST_SCRATCH(f->call, double, knots *n);
    if (!sw_ok(f->call))
        return;
    memset(f->hats, 0, knots * n * sizeof *f->hats);
    for (size_t k = 0; k + 1 < knots; k++)
        for (size_t from = knot_at(f, k), to = knot_at(f, k + 1), j = from;
             j <= to; j++) {
            f->hats[(k + 1) * n + j] =
                (f->nu[j] - f->nu[from]) / (f->nu[to] - f->nu[from]);
            f->hats[k * n + j] = 1 - f->hats[(k + 1) * n + j];
        }
    SW_TRY(f->call, sw_kk_transform(f->scope->ctx, n, f->nu, NULL, knots,
                                    f->hats, f->kk));
}

static void free_index(fit *f, const double *p)
{
    int knots = (int)f->n - OWN, n = (int)f->points;
    for (int j = 0; j < n; j++)
        f->index[j] = (sw_complex_f64){p[N_INF], 0};
    SW_OPENBLAS(cblas_dgemv(CblasRowMajor, CblasTrans, knots, n, 1, f->kk, n,
                            p + OWN, 1, 1, &f->index->re, 2));
    SW_OPENBLAS(cblas_dgemv(CblasRowMajor, CblasTrans, knots, n, 1, f->hats, n,
                            p + OWN, 1, 1, &f->index->im, 2));
}

static void free_slopes(fit *f, SW_SPARE const double *p)
{
    size_t n = f->points;
    for (size_t j = 0; j < n; j++)
        f->jacobian[N_INF * n + j] = f->slope[j].re;
    for (size_t at = 0; at < (f->n - OWN) * n; at += n)
        for (size_t j = 0; j < n; j++)
            f->jacobian[OWN * n + at + j] = f->slope[j].re * f->kk[at + j] +
                                            f->slope[j].im * f->hats[at + j];
}

static double penalty(const fit *f, const double *p, double *h, double *g)
{
    double sum = 0;
    for (size_t k = OWN; k < f->n; k++) {
        double nu = f->nu[knot_at(f, k - OWN)],
               clear = nu >= f->o.clear_window[0] && nu <= f->o.clear_window[1]
                           ? 0.09
                           : 0;
        sum += clear * p[k] * p[k];
        if (h) {
            h[k * f->n + k] += clear;
            g[k] += clear * p[k];
        }
        if (k > OWN && k + 1 < f->n) {
            double below = nu - f->nu[knot_at(f, k - OWN - 1)],
                   above = f->nu[knot_at(f, k - OWN + 1)] - nu,
                   scale = f->smoothness * 128 / (below + above);
            const double c[3] = {scale / below, -scale / below - scale / above,
                                 scale / above};
            double bend = c[0] * p[k - 1] + c[1] * p[k] + c[2] * p[k + 1];
            sum += bend * bend;
            for (size_t i = 0; h && i < 3; i++) {
                g[k - 1 + i] += c[i] * bend;
                for (size_t m = 0; m <= i; m++)
                    h[(k - 1 + i) * f->n + k - 1 + m] += c[i] * c[m];
            }
        }
    }
    return sum;
}

static sw_oscillator band_of(const double *p, size_t b)
{
    return (sw_oscillator){p[OWN + 3 * b], exp(p[OWN + 3 * b + 1]),
                           exp(p[OWN + 3 * b + 2])};
}

static void banded_index(fit *f, const double *p)
{
    sw_oscillator bands[SW_MAX_OSCILLATORS];
    for (size_t b = 0; b < f->o.band_count; b++)
        bands[b] = band_of(p, b);
    for (size_t j = 0; j < f->points; j++)
        f->index[j] =
            sw_oscillator_index(p[N_INF], f->o.band_count, bands, f->nu[j]);
}

static void banded_slopes(fit *f, const double *p)
{
    for (size_t j = 0, n = f->points; j < n; j++) {
        double complex along = (f->slope[j].re - I * f->slope[j].im) /
                               (2 * (f->index[j].re + I * f->index[j].im));
        f->jacobian[N_INF * n + j] = creal(along * 2 * p[N_INF]);
        for (size_t b = 0; b < f->o.band_count; b++) {
            sw_oscillator o = band_of(p, b);
            sw_complex_f64 t = sw_oscillator_term(o, f->nu[j]);
            double complex term = t.re + I * t.im,
                           over_d = term / (o.strength * o.centre * o.centre);
            double *row = f->jacobian + (OWN + 3 * b) * n + j;
            row[0] =
                creal(along * term * (2 / o.centre - 2 * o.centre * over_d));
            row[n] = creal(along * term);
            row[2 * n] = creal(along * term * over_d * I * o.width * f->nu[j]);
        }
    }
}

static double cost(void *user, const double *p, double *h, double *g)
{
    fit *f = user;
    size_t n = f->points;
    (f->o.band_count ? banded_index : free_index)(f, p);
    for (size_t j = 0; j < n; j++)
        f->index[j] = (sw_complex_f64){fmin(fmax(f->index[j].re, 0.05), 50),
                                       fmin(f->index[j].im, 50)};
    const double radii[3] = {p[RADIUS], p[RADIUS] * (1 + 1e-6),
                             p[RADIUS] * (1 - 1e-6)};
    SW_TRY(f->call, sw_absorb(f->scope, false, n, f->nu, f->index, h ? 3 : 1,
                              radii, f->model, h ? f->slope : NULL));
    if (!sw_ok(f->call))
        return INFINITY;
    double *residual = f->model + 3 * n, weight = 1 / (double)f->stride;
    for (size_t j = 0; j < n; j++)
        residual[j] = f->model[j] - f->data[j];
    SW_OPENBLAS(f->misfit = cblas_ddot((int)n, residual, 1, residual, 1));
    if (h) {
        for (size_t j = 0; j < n; j++)
            f->jacobian[j] =
                (f->model[n + j] - f->model[2 * n + j]) / (radii[1] - radii[2]);
        (f->o.band_count ? banded_slopes : free_slopes)(f, p);
        SW_OPENBLAS(cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans,
                                (int)f->n, (int)n, weight, f->jacobian, (int)n,
                                0, h, (int)f->n));
        SW_OPENBLAS(cblas_dgemv(CblasRowMajor, CblasNoTrans, (int)f->n, (int)n,
                                weight, f->jacobian, (int)n, residual, 1, 0, g,
                                1));
    }
    return weight * f->misfit + (f->o.band_count ? 0 : penalty(f, p, h, g));
}

static void fit_free(fit *f, const sw_descent *d, double *p)
{
    const double stages[] = {30, 10, 3, 1, 0.3, 0.1, 0.03, 0.01},
                 low[OWN] = {f->low[0], f->low[1]},
                 high[OWN] = {f->high[0], f->high[1]};
    for (size_t stage = 0; stage < sizeof stages / sizeof *stages; stage++) {
        f->smoothness = stages[stage];
        memcpy(f->low, f->smoothness < 1 ? low : p, sizeof low);
        memcpy(f->high, f->smoothness < 1 ? high : p, sizeof high);
        sw_descend(f->call, d, 25, 1e-3, p);
    }
}

static void fit_bands(fit *f, const sw_descent *d, double *p)
{
    double trial[OWN + 3 * SW_MAX_OSCILLATORS], best = INFINITY;
    const double strengths[] = {0.003, 0.015, 0.06};
    for (size_t k = 0; k <= 6 * f->o.band_count; k++) {
        memcpy(trial, p, f->n * sizeof *p);
        for (size_t b = 0; b < f->o.band_count; b++)
            if (k == 0 || b == (k - 1) / 3 % f->o.band_count)
                memcpy(
                    trial + OWN + 3 * b,
                    (double[]){f->o.bands[b], log(strengths[k % 3]), log(30)},
                    3 * sizeof *p);
        double found = sw_descend(f->call, d, 40, 1e-4, trial);
        if (found < best)
            memcpy(p, trial, f->n * sizeof *p);
        best = fmin(best, found);
    }
    sw_descend(f->call, d, 100, 1e-10, p);
}

static size_t find_starts(fit *f, double starts[STARTS][OWN])
{
    enum {
        INDICES = 50,
        PICKED = 32
    };
    double nu[PICKED], data[PICKED],
        scores[STARTS] = {INFINITY, INFINITY, INFINITY};
    sw_complex_f64 index[PICKED];
    size_t first = 0, within = 0;
    for (size_t j = 0; j < f->points; j++) {
        first += f->nu[j] < f->o.clear_window[0];
        within += f->nu[j] >= f->o.clear_window[0] &&
                  f->nu[j] <= f->o.clear_window[1];
    }
    size_t n = sw_min_size(within, PICKED);
    if (n < 5) {
        sw_fail(
            f->call, SW_EINVAL,
            "the clear window, %g to %g, holds %zu points; it needs at least 5",
            f->o.clear_window[0], f->o.clear_window[1], n);
        return 0;
    }
    for (size_t j = 0; j < n; j++) {
        nu[j] = f->nu[first + j * (within - 1) / (n - 1)];
        data[j] = f->data[first + j * (within - 1) / (n - 1)];
    }
    double step = fmin(0.1, f->o.radius_um[0] / 2),
           span = f->o.radius_um[1] - f->o.radius_um[0];
    size_t radii = (size_t)fmin(span / step + 2, 1000), found = 0;
    double *radius = SW_HOST_SCRATCH(f->call, double, radii *(1 + INDICES + n)),
           *misfit = radius + radii, *model = misfit + radii * INDICES;
    for (size_t r = 0; r < radii && sw_ok(f->call); r++)
        radius[r] = f->o.radius_um[0] + span * (double)r / (double)(radii - 1);
    for (size_t i = 0; i < INDICES && sw_ok(f->call); i++) {
        for (size_t j = 0; j < n; j++)
            index[j] =
                (sw_complex_f64){f->scope->medium + 0.02 * (double)(i + 1), 0};
        SW_TRY(f->call, sw_absorb(f->scope, false, n, nu, index, radii, radius,
                                  model, NULL));
        for (size_t r = 0; r < radii && sw_ok(f->call); r++) {
            misfit[i * radii + r] = 0;
            for (size_t j = 0; j < n; j++)
                misfit[i * radii + r] += pow(model[r * n + j] - data[j], 2);
        }
    }
    for (size_t i = 0, k = 0; i < INDICES && sw_ok(f->call); i++)
        for (size_t r = 0; r < radii; r++, k++) {
            size_t place = 0;
            bool least = true;
            for (size_t way = 0; way < 9; way++)
                if (r + way % 3 - 1 < radii && i + way / 3 - 1 < INDICES)
                    least &=
                        misfit[(i + way / 3 - 1) * radii + r + way % 3 - 1] >=
                        misfit[k];
            while (place < STARTS && scores[place] <= misfit[k])
                place++;
            if (!least || place == STARTS)
                continue;
            memmove(scores + place + 1, scores + place,
                    (STARTS - 1 - place) * sizeof *scores);
            memmove(starts + place + 1, starts + place,
                    (STARTS - 1 - place) * sizeof *starts);
            scores[place] = misfit[k];
            starts[place][RADIUS] = radius[r];
            starts[place][N_INF] = f->scope->medium + 0.02 * (double)(i + 1);
            found++;
        }
    return sw_min_size(found, STARTS);
}

static int best_first(const void *a, const void *b)
{
    return sw_sign(**(double *const *)a - **(double *const *)b);
}

sw_status sw_sphere_fit(sw_microscope *scope, size_t points,
                        const double *wavenumber, const double *absorbance,
                        const sw_sphere_fit_options *options,
                        sw_complex_f64 *index, double *model,
                        sw_sphere_fit_summary *summary)
{
    if (!scope)
        return SW_EINVAL;
    sw_call call = sw_begin(scope->ctx);
    sw_sphere_fit_options o = sw_sphere_fit_defaults();
    SW_OPTIONS(&call, options, o);
    SW_WITHIN(&call, points, 8, SW_MAX_FIT_POINTS);
    SW_GIVEN(&call, wavenumber);
    SW_GIVEN(&call, absorbance);
    SW_GIVEN(&call, index);
    SW_GIVEN(&call, model);
    SW_GIVEN(&call, summary);
    sw_check_wavenumbers(&call, points, wavenumber);
    SW_WITHIN(&call, o.band_count, 0,
              sw_min_size(SW_MAX_OSCILLATORS, points / 4));
    if (o.band_count)
        SW_GIVEN(&call, o.bands);
    if (!sw_ok(&call))
        return sw_end(&call);
    for (size_t j = 0; j < points; j++)
        if (!(fabs(absorbance[j]) < 100))
            sw_fail(&call, SW_EINVAL, "absorbance[%zu] is %g", j,
                    absorbance[j]);
    for (size_t b = 0; b < o.band_count; b++)
        sw_check_within(&call, "a band's centre", o.bands[b], wavenumber[0] / 2,
                        2 * wavenumber[points - 1]);
    double largest =
        0.999 * SW_MAX_MICROSCOPE_SIZE_PARAMETER /
        sw_size_parameter(1, wavenumber[points - 1], scope->medium);
    if (o.clear_window[1] == 0)
        memcpy(o.clear_window, (double[]){1950, 2700}, sizeof o.clear_window);
    if (o.radius_um[1] == 0)
        memcpy(o.radius_um, (double[]){0.5, fmin(25, largest)},
               sizeof o.radius_um);
    SW_WITHIN(&call, o.radius_um[0], 0.01, largest);
    SW_WITHIN(&call, o.radius_um[1], o.radius_um[0], largest);
    fit f = {&call,
             scope,
             o,
             points,
             .nu = wavenumber,
             absorbance,
             .stride = o.band_count ? 1 : 1 + (points - 1) / 500};
    f.n = OWN + (o.band_count ? 3 * o.band_count : (points - 2) / f.stride + 2);
    f.index = SW_HOST_SCRATCH(&call, sw_complex_f64, points);
    f.slope = SW_HOST_SCRATCH(&call, sw_complex_f64, 3 * points);
    f.model = SW_HOST_SCRATCH(&call, double, 4 * points);
    f.jacobian = SW_HOST_SCRATCH(&call, double, f.n *points);
    f.low = SW_HOST_SCRATCH(&call, double, f.n);
    f.high = SW_HOST_SCRATCH(&call, double, f.n);
    double *all = SW_HOST_SCRATCH(&call, double, STARTS *(f.n + 1));
    sw_descent d = {
        f.n,   cost,   &f,
        f.low, f.high, SW_HOST_SCRATCH(&call, double, 2 * f.n * (f.n + 2))};
    if (!o.band_count)
        make_hats(&f);
    if (!sw_ok(&call))
        return sw_end(&call);
    for (size_t k = OWN; k < f.n; k++) {
        double centre = o.band_count ? o.bands[(k - OWN) / 3] : 0;
        const double bounds[4][2] = {
            {fmax(centre - 60, centre / 2), centre + 60},
            {log(1e-7), log(10)},
            {log(1), log(1000)},
            {0, 10}};
        f.low[k] = bounds[o.band_count ? (k - OWN) % 3 : 3][0];
        f.high[k] = bounds[o.band_count ? (k - OWN) % 3 : 3][1];
    }
    memcpy(f.low, (double[]){o.radius_um[0] / 2, 0.5}, OWN * sizeof *f.low);
    memcpy(f.high, (double[]){fmin(2 * o.radius_um[1], largest), 12},
           OWN * sizeof *f.high);
    double starts[STARTS][OWN],
        *ends[STARTS]; /* each is a misfit, and then the parameters */
    size_t count = find_starts(&f, starts);
    for (size_t s = 0; s < count && sw_ok(&call); s++) {
        double *p = 1 + (ends[s] = memset(all + s * (f.n + 1), 0,
                                          (f.n + 1) * sizeof *all));
        memcpy(p, starts[s], sizeof *starts);
        (o.band_count ? fit_bands : fit_free)(&f, &d, p);
        cost(&f, p, NULL, NULL);
        *ends[s] = f.misfit;
        sw_progress(&call, "the fit", (double)(s + 1) / (double)count);
    }
    if (sw_ok(&call) && count) {
        sw_sphere_fit_summary ours = {.size = sizeof ours};
        qsort(ends, count, sizeof *ends, best_first);
        for (size_t s = 0; s < count; s++) {
            const double *p = ends[s] + 1;
            sw_sphere_solution found = {p[RADIUS], p[N_INF],
                                        sqrt(*ends[s] / (double)points), 0};
            cost(&f, p, NULL, NULL);
            if (s == 0)
                memcpy(index, f.index, points * sizeof *index);
            for (size_t j = 0; j < points; j++)
                found.k_difference =
                    fmax(found.k_difference, fabs(f.index[j].im - index[j].im));
            bool fresh = true;
            for (const sw_sphere_solution *old = ours.solutions;
                 old < ours.solutions + ours.solution_count; old++)
                fresh &= fabs(found.radius_um / old->radius_um - 1) > 0.002 ||
                         fabs(found.k_difference - old->k_difference) > 0.01;
            if (fresh)
                ours.solutions[ours.solution_count++] = found;
        }
        for (size_t b = 0; b < o.band_count; b++)
            ours.bands[b] = band_of(ends[0] + 1, b);
        if (ours.solution_count > 1 &&
            ours.solutions[1].residual < 2 * ours.solutions[0].residual)
            sw_log(&call, SW_LOG_WARNING,
                   "a rival solution, of radius %.4g um, fits nearly as well; "
                   "its k differs by up to %.2g",
                   ours.solutions[1].radius_um, ours.solutions[1].k_difference);
        SW_TRY(&call, sw_absorb(scope, true, points, wavenumber, index, 1,
                                &ours.solutions[0].radius_um, model, NULL));
        SW_RESULTS(&call, summary, ours);
    }
    return sw_end(&call);
}
