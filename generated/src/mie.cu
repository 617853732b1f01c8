/* Tangled from noweb/4-matter/mie.nw; edit that file. */
#include "skyweave/mie.h"
#include "src/waves.h"

typedef struct {
    const sw_complex_f64 *m;
    const double *x;
    sw_mie_efficiency *q;
    size_t count;
} efficiencies_args;

typedef struct {
    double scattered, absorbed, forward;
    sw_complex_f64 back;
} mie_sums;

SW_HOT double overlap(sw_complex_f64 p, sw_complex_f64 q)
{
    return p.re * q.re + p.im * q.im;
}

SW_HOT mie_sums sum_waves(sw_complex_f64 m, double x)
{
    double kept[SW_KEPT_CHI];
    mie_sums s = {0, 0, 0, {0, 0}};
    sw_complex_f64 a_above = {0, 0}, b_above = {0, 0};
    for (sw_waves w = sw_first_wave(m, x, kept); w.l > 0;
         sw_next_wave(&w, kept)) {
        sw_coefficient a = sw_wave_a(&w), b = sw_wave_b(&w);
        double l = w.l, weight = 2 * l + 1;
        s.scattered +=
            weight * (overlap(a.value, a.value) + overlap(b.value, b.value));
        s.absorbed += weight * (a.absorbed + b.absorbed);
        s.back.re = weight * (a.value.re - b.value.re) - s.back.re;
        s.back.im = weight * (a.value.im - b.value.im) - s.back.im;
        s.forward +=
            (l * l * (l + 2) *
                 (overlap(a.value, a_above) + overlap(b.value, b_above)) +
             weight * overlap(a.value, b.value)) /
            (l * (l + 1));
        a_above = a.value;
        b_above = b.value;
    }
    return s;
}

SW_HOT void efficiency_of(const efficiencies_args *a, size_t i)
{
    sw_mie_efficiency q = {0, 0, 0, 0, 0};
    if (!sw_is_invisible(a->m[i])) {
        mie_sums s = sum_waves(a->m[i], a->x[i]);
        double area = a->x[i] * a->x[i];
        q.qsca = 2 * s.scattered / area;
        q.qabs = 2 * fmax(s.absorbed, 0.0) / area;
        q.qext = q.qsca + q.qabs;
        q.qback = overlap(s.back, s.back) / area;
        q.g = s.scattered > 0 ? 2 * s.forward / s.scattered : 0;
    }
    a->q[i] = q;
}

SW_TEAM(efficiencies, 64)
{
    size_t from = (a->count - 1) / 64 * 64 -
                  64 * i; /* the last, and likely largest, first */
    SW_EACH(j, sw_min_size(64, a->count - from))
    efficiency_of(a, from + j);
}

typedef struct {
    const double *x, *angles;
    size_t orders, angle_count;
    sw_complex_f64 *a, *b, *s1, *s2;
} amplitudes_args;

SW_KERNEL(amplitudes)
{
    size_t sphere = i / a->angle_count;
    double mu = cos(a->angles[i % a->angle_count]), pi = 1, below = 0;
    sw_complex_f64 s1 = {0, 0}, s2 = {0, 0};
    for (int l = 1, last = sw_sphere_order(a->x[sphere]);
         l <= last && (size_t)l < a->orders; l++) {
        sw_complex_f64 p = a->a[sphere * a->orders + (size_t)l],
                       q = a->b[sphere * a->orders + (size_t)l];
        double weight = (2 * l + 1.0) / (l * (l + 1.0)),
               tau = l * mu * pi - (l + 1) * below;
        double above = ((2 * l + 1) * mu * pi - (l + 1) * below) / l;
        s1.re += weight * (p.re * pi + q.re * tau);
        s1.im += weight * (p.im * pi + q.im * tau);
        s2.re += weight * (p.re * tau + q.re * pi);
        s2.im += weight * (p.im * tau + q.im * pi);
        below = pi;
        pi = above;
    }
    a->s1[i] = s1;
    a->s2[i] = s2;
}
