/* Tangled from noweb/4-matter/kk.nw; edit that file. */
#include "src/kk.h"

SW_HOT double phi_series(double p)
{
    double sum = 0;
    SW_UNROLL
    for (int j = 16; j > 0; j--)
        sum = p * (1.0 / (j * (j + 1)) - sum);
    return sum;
}

SW_HOT double phi(double p)
{
    return fabs(p) < 0.1 ? phi_series(p)
           : p == -1     ? -1
                         : (1 + p) * log(fabs(1 + p)) / p - 1;
}

SW_HOT double broken_line(double u, double below, double above)
{
    return u == 0 ? log(above / below) : phi(above / u) - phi(-below / u);
}

typedef struct {
    const double *t; /* t[-1] and t[points] exist */
    size_t points, first_row;
    double sign; /* of the term at +s */
    double *matrix;
} far_weights_args, near_weights_args;

SW_PIXELS(far_weights)
{
    double t = a->t[x], s = a->t[a->first_row + (size_t)y],
           below = t - a->t[x - 1], above = a->t[x + 1] - t;
    double plus = 1 / (t - s), minus = 1 / (t + s);
    a->matrix[(size_t)y * a->points + (size_t)x] =
        (a->sign * (phi_series(above * plus) - phi_series(-below * plus)) +
         phi_series(above * minus) - phi_series(-below * minus)) *
        (1 / SW_PI);
}

SW_PIXELS(near_weights)
{
    double t = a->t[x], s = a->t[a->first_row + (size_t)y],
           below = t - a->t[x - 1], above = a->t[x + 1] - t;
    if (10 * (below + above) >= fabs(t - s))
        a->matrix[(size_t)y * a->points + (size_t)x] =
            (a->sign * broken_line(t - s, below, above) +
             broken_line(t + s, below, above)) /
            SW_PI;
}

typedef struct {
    size_t points, length, count;
    double first, step, sign;
    bool alternate;
    sw_complex_f64 *kernels, *work; /* that of j - i, and then that of j + i */
    const double *in;
    double *out;
} even_args, even_weights_args, pack_args, convolve_args, unpack_args;

SW_KERNEL(even_weights)
{
    size_t m = i < a->length ? i : i - a->length;
    double steps = i >= a->length  ? (double)m
                   : m < a->points ? -(double)m
                                   : (double)(a->length - m);
    double u = steps + (i >= a->length ? 2 * a->first / a->step : 0);
    double w = !a->alternate           ? broken_line(u, 1, 1)
               : fmod(steps, 2.0) != 0 ? 2 / u
                                       : 0;
    a->kernels[i].re =
        w * (i >= a->length ? 1 : a->sign) / (SW_PI * (double)a->length);
    a->kernels[i].im = 0;
}

SW_KERNEL(pack)
{
    size_t j = i % a->length, pair = 2 * (i / a->length);
    a->work[i].re = j < a->points ? a->in[pair * a->points + j] : 0;
    a->work[i].im = j < a->points && pair + 1 < a->count
                        ? a->in[(pair + 1) * a->points + j]
                        : 0;
}

SW_KERNEL(convolve)
{
    size_t half = a->length / 2 + 1,
           k[2] = {i % half, (a->length - i % half) % a->length};
    sw_complex_f64 *row = a->work + i / half * a->length,
                   y[2] = {row[k[0]], row[k[1]]};
    for (int side = 0; side < 2; side++) {
        sw_complex_f64 p = sw_complex_times(y[side], a->kernels[k[side]]),
                       q = sw_complex_times(y[1 - side],
                                            a->kernels[a->length + k[side]]);
        row[k[side]].re = p.re + q.re;
        row[k[side]].im = p.im + q.im;
    }
}

SW_KERNEL(unpack)
{
    size_t j = i % a->points, spectrum = i / a->points;
    sw_complex_f64 z = a->work[spectrum / 2 * a->length + j];
    double gap = a->first / a->step, u = -(double)j, v = (double)j + 2 * gap;
    a->out[i] = spectrum % 2 ? z.im : z.re;
    if (gap < 1 && !a->alternate)
        a->out[i] +=
            a->in[i - j] / SW_PI *
            (a->sign * (broken_line(u, gap, 1) - broken_line(u, 1, 1)) +
             broken_line(v, gap, 1) - broken_line(v, 1, 1));
}

typedef struct {
    size_t points, at; /* the anchor is between at and at + 1 */
    double part, value, n_inf;
    double *base, *n_infs, *out;
} finish_kk_args, anchors_args;

SW_HOT double at_anchor(const finish_kk_args *a, const double *y)
{
    return y[a->at] + a->part * (y[a->at + 1] - y[a->at]);
}

SW_KERNEL(anchors)
{
    a->n_infs[i] = (a->value - at_anchor(a, a->out + i * a->points)) /
                   at_anchor(a, a->base);
}

SW_PIXELS(finish_kk)
{
    a->out[(size_t)y * a->points + (size_t)x] +=
        (a->n_infs ? a->n_infs[y] : a->n_inf) * a->base[x];
}
