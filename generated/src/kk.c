/* Tangled from noweb/4-matter/kk.nw; edit that file. */
#include "src/kk.cu"
#include "src/fft.h"
#include "src/vendors.h"
#include <cblas.h>
#include <string.h>

struct sw_kk {
    sw_context *ctx;
    sw_kk_options o;
    size_t points, rows,
        length; /* rows of the matrix at once, or the length of the FFT */
    double *t, *matrix;
    even_args even;
    finish_kk_args finish;
};

static void fill_matrix(sw_call *call, const sw_kk *kk, size_t first_row,
                        size_t rows)
{
    far_weights_args a = {kk->t + 1, kk->points, first_row,
                          kk->o.inverse ? -1 : 1, kk->matrix};
    SW_RUN(call, far_weights, kk->points, rows, &a);
    SW_RUN(call, near_weights, kk->points, rows, &a);
}

static void by_matrix(sw_call *call, const sw_kk *kk, size_t count,
                      const double *in, double *out)
{
    const double one = 1, zero = 0;
    for (size_t first = 0; first < kk->points && sw_ok(call);
         first += kk->rows) {
        int rows = (int)sw_min_size(kk->rows, kk->points - first),
            n = (int)kk->points;
        if (kk->rows < kk->points) {
            fill_matrix(call, kk, first, (size_t)rows);
            sw_progress(call, "the transform",
                        (double)(first + (size_t)rows) / n);
        }
        if (sw_on_gpu(call))
            SW_CUBLAS(call, cublasDgemm, CUBLAS_OP_T, CUBLAS_OP_N, rows,
                      (int)count, n, &one, kk->matrix, n, in, n, &zero,
                      out + first, n);
        else if (sw_ok(call))
            SW_OPENBLAS(cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans,
                                    rows, (int)count, n, one, kk->matrix, n, in,
                                    n, zero, out + first, n));
    }
}

static void by_fft(sw_call *call, const sw_kk *kk, size_t count,
                   const double *in, double *out)
{
    size_t most =
        sw_min_size(((size_t)1 << (sw_on_gpu(call) ? 23 : 18)) / kk->length + 1,
                    (count + 1) / 2);
    even_args a = kk->even;
    a.work = SW_SCRATCH(call, sw_complex_f64, most * a.length);
    for (size_t done = 0; done < count && sw_ok(call); done += a.count) {
        a.count = sw_min_size(2 * most, count - done);
        a.in = in + done * a.points;
        a.out = out + done * a.points;
        size_t pairs = (a.count + 1) / 2;
        SW_RUN(call, pack, pairs * a.length, &a);
        sw_transform(call, a.length, pairs, SW_FFT_FORWARD, a.work);
        SW_RUN(call, convolve, pairs * (a.length / 2 + 1), &a);
        sw_transform(call, a.length, pairs, SW_FFT_BACKWARD, a.work);
        SW_RUN(call, unpack, a.count * a.points, &a);
    }
}

sw_status sw_kk_run(sw_kk *kk, size_t count, const double *in, double *out)
{
    if (!kk)
        return SW_EINVAL;
    sw_call call = sw_begin(kk->ctx);
    SW_WITHIN(&call, count, 1, 1e9);
    if (in && in == out)
        sw_fail(&call, SW_EINVAL, "in and out are the same array");
    in = SW_IN(&call, in, count * kk->points);
    sw_check_values(&call, "in", count * kk->points, in, true, -1e100, 1e100);
    finish_kk_args a = kk->finish;
    a.out = SW_OUT(&call, out, count * kk->points);
    (kk->length ? by_fft : by_matrix)(&call, kk, count, in, a.out);
    if (kk->o.anchor_wavenumber != 0) {
        a.n_infs = SW_SCRATCH(&call, double, count);
        SW_RUN(&call, anchors, count, &a);
    }
    SW_RUN(&call, finish_kk, kk->points, count, &a);
    return sw_end(&call);
}

sw_status sw_kk_create(sw_context *ctx, size_t points, const double *wavenumber,
                       const sw_kk_options *options, sw_kk **kk)
{
    sw_call call = sw_begin(ctx);
    sw_kk_options o = sw_kk_defaults();
    SW_GIVEN(&call, kk);
    SW_OPTIONS(&call, options, o);
    SW_WITHIN(&call, points, 2, SW_MAX_KK_EVEN);
    SW_WITHIN(&call, o.rule, 0, SW_KK_ALTERNATE);
    SW_FINITE(&call, o.n_inf);
    SW_FINITE(&call, o.anchor_value);
    const double *t = SW_ON_HOST(&call, wavenumber, points);
    sw_check_wavenumbers(&call, points, t);
    if (sw_ok(&call) && o.anchor_wavenumber != 0)
        sw_check_within(&call, "the anchor's wavenumber", o.anchor_wavenumber,
                        t[0], t[points - 1]);
    sw_kk *p = sw_new_plan(&call, sizeof *p);
    if (!p)
        return sw_end(&call);
    double step = (t[points - 1] - t[0]) / (double)(points - 1), uneven = 0;
    for (size_t j = 0; j < points; j++)
        uneven = fmax(uneven, fabs(t[j] - t[0] - (double)j * step));
    if (o.rule == SW_KK_ALTERNATE && uneven > 0.01 * step)
        sw_fail(&call, SW_EINVAL,
                "the alternate rule needs even wavenumbers, and these are out "
                "by %.3g steps; use the broken line",
                uneven / step);
    o.rule = o.rule                 ? o.rule
             : uneven > 0.01 * step ? SW_KK_BROKEN_LINE
                                    : SW_KK_ALTERNATE;
    *p = (sw_kk){ctx, o, points,
                 .finish = {points, .value = o.anchor_value, o.n_inf}};
    if (o.rule == SW_KK_ALTERNATE || uneven < 1e-15 * t[points - 1]) {
        p->length = sw_fft_good_size(2 * points);
        p->even = (even_args){
            points,
            p->length,
            0,
            t[0],
            step,
            o.inverse ? -1 : 1,
            o.rule == SW_KK_ALTERNATE,
            .kernels = SW_KEEP(&call, p, sw_complex_f64, 2 * p->length, NULL)};
        SW_RUN(&call, even_weights, 2 * p->length, &p->even);
        for (size_t k = 0; k < 2 && sw_ok(&call); k++)
            sw_transform(&call, p->length, 1, SW_FFT_FORWARD,
                         p->even.kernels + k * p->length);
    } else {
        sw_check_within(&call, "the number of uneven wavenumbers",
                        (double)points, 2, SW_MAX_KK_UNEVEN);
        double *ends = SW_HOST_SCRATCH(&call, double, points + 2);
        if (ends) {
            memcpy(ends + 1, t, points * sizeof *t);
            ends[0] = fmax(0, 2 * t[0] - t[1]);
            ends[points + 1] = 2 * t[points - 1] - t[points - 2];
        }
        p->t = SW_KEEP(&call, p, double, points + 2, ends);
        p->rows =
            points <= 4096
                ? points
                : ((size_t)1 << (sw_on_gpu(&call) ? 24 : 21)) / points + 1;
        p->matrix = SW_KEEP(&call, p, double, p->rows *points, NULL);
        if (p->rows == points && sw_ok(&call))
            fill_matrix(&call, p, 0, points);
    }
    finish_kk_args *f = &p->finish;
    f->base = SW_KEEP(&call, p, double, points, NULL);
    double *flat = o.inverse ? SW_SCRATCH(&call, double, points) : f->base,
           near[2] = {1, 1};
    SW_TRY(&call, sw_fill_f64(ctx, points, o.inverse ? -1 : 1, flat));
    if (o.inverse)
        (p->length ? by_fft : by_matrix)(&call, p, 1, flat, f->base);
    while (f->at + 2 < points && t[f->at + 1] < o.anchor_wavenumber)
        f->at++;
    f->part = (o.anchor_wavenumber - t[f->at]) / (t[f->at + 1] - t[f->at]);
    if (o.anchor_wavenumber != 0)
        SW_TRY(&call, sw_copy(ctx, sizeof near, f->base + f->at, near));
    if (fabs(near[0] + f->part * (near[1] - near[0])) < 0.05)
        sw_fail(
            &call, SW_EINVAL,
            "k at %g does not depend on n_inf; put the anchor nearer an end",
            o.anchor_wavenumber);
    return SW_END_PLAN(&call, p, kk, sw_kk_destroy);
}

void sw_check_wavenumbers(sw_call *call, size_t points, const double *t)
{
    for (size_t j = 0; j < points && sw_ok(call); j++)
        if (!(t[j] > (j ? t[j - 1] : 0) && t[j] < 1e30))
            sw_fail(call, SW_EINVAL, "wavenumber[%zu] is %.12g; %s", j, t[j],
                    j && t[j] == t[j - 1]
                        ? "it is repeated"
                        : "they must be positive, finite and rising");
}

void sw_kk_destroy(sw_kk *kk)
{
    if (kk)
        sw_free_owned(kk->ctx, kk);
}

sw_kk_rule sw_kk_rule_taken(const sw_kk *kk)
{
    return kk ? kk->o.rule : SW_KK_AUTO;
}

sw_status sw_kk_transform(sw_context *ctx, size_t points,
                          const double *wavenumber,
                          const sw_kk_options *options, size_t count,
                          const double *in, double *out)
{
    sw_kk *kk = NULL;
    sw_status status = sw_kk_create(ctx, points, wavenumber, options, &kk);
    status = status ? status : sw_kk_run(kk, count, in, out);
    sw_kk_destroy(kk);
    return status;
}
