/* Tangled from noweb/5-time/sums.nw; edit that file. */
#include "src/sums.h"

typedef sw_round any_sum_args, three_sums_args, float_sums_args;

SW_KERNEL(any_sum)
{
    size_t length = a->pieces * a->modes, k = i % length;
    sw_channel c = sw_channel_at(a, i / length);
    size_t n = k < sw_round_length(a, c.series) ? c.series->n : 0;
    double f = n ? sw_frequency_at(&a->batch, c.series, a->first + k) : 0,
           re = 0, im = 0;
    for (size_t from = 0; from < n; from += 16) {
        double x[16], y[16];
        size_t some = sw_min_size(16, n - from);
        sw_terms(&a->batch, c, from, some, f, x, y);
        for (size_t j = 0; j < some; j++) {
            re += x[j];
            im += y[j];
        }
    }
    a->sums[i].re = re;
    a->sums[i].im = im;
}

SW_HOT void store_three(const sw_round *r, size_t series, size_t k,
                        const double sums[6])
{
    for (size_t c = 0; c < 3; c++) {
        sw_complex_f64 z = {sums[2 * c], sums[2 * c + 1]};
        r->sums[(3 * series + c) * r->pieces * r->modes + k] = z;
    }
}

SW_KERNEL(three_sums)
{
    size_t length = a->pieces * a->modes, k = i % length;
    const sw_batch *b = &a->batch;
    const sw_series *s = b->series + a->first_series + i / length;
    const double *t = b->t + s->times_at, *w = b->w + s->at, *y = b->y + s->at;
    size_t n = k < sw_round_length(a, s) ? s->n : 0;
    double f = n ? sw_frequency_at(b, s, a->first + k) : 0;
    double yc = 0, ys = 0, c = 0, sn = 0, cc = 0, cs = 0;
    SW_SUMMING(yc, ys, c, sn, cc, cs)
    for (size_t j = 0; j < n; j++) {
        sw_complex_f64 z = sw_cis_f64(sw_turns(f, t[j]));
        double wc = w[j] * z.re, ws = w[j] * z.im;
        yc += wc * y[j];
        ys += ws * y[j];
        c += wc;
        sn += ws;
        cc += wc * z.re;
        cs += wc * z.im;
    }
    const double sums[6] = {yc, ys, c, sn, 2 * cc - 1, 2 * cs};
    store_three(a, i / length, k, sums);
}

#ifdef __CUDACC__
static __global__ void __launch_bounds__(128)
    float_sums_grid(SW_FIXED sw_round r)
{
    __shared__ double times[128];
    __shared__ float4 points[128]; /* root of w, that times y, the rotation */
    const sw_batch *b = &r.batch;
    const sw_series s = b->series[r.first_series + blockIdx.y];
    size_t k = 8 * (blockIdx.x * (size_t)128 + threadIdx.x);
    double f = sw_frequency_at(b, &s, r.first + k + 4), total[8][6] = {};
    for (size_t from = 0; from < s.n; from += 128) {
        size_t mine = sw_min_size(from + threadIdx.x, s.n - 1);
        double t = b->t[s.times_at + mine], root = sqrt(b->w[s.at + mine]);
        sw_complex_f64 turn = sw_cis_f64(sw_turns(s.step, t));
        __syncthreads();
        times[threadIdx.x] = t;
        points[threadIdx.x] =
            make_float4(root, root * b->y[s.at + mine], turn.re, turn.im);
        __syncthreads();
        float part[8][6] = {};
        int n = (int)sw_min_size(128, s.n - from);
#pragma unroll 4
        for (int j = 0; j < n; j++) {
            float4 p = points[j];
            float c[8], sn[8], twice = 2 * p.z;
            __sincosf(2 * (float)SW_PI * (float)sw_turns(f, times[j]), &sn[4],
                      &c[4]);
            c[4] *= p.x;
            sn[4] *= p.x;
            c[3] = c[4] * p.z + sn[4] * p.w;
            sn[3] = sn[4] * p.z - c[4] * p.w;
            for (int m = 0; m < 3; m++) {
                c[5 + m] = twice * c[4 + m] - c[3 + m];
                sn[5 + m] = twice * sn[4 + m] - sn[3 + m];
                c[2 - m] = twice * c[3 - m] - c[4 - m];
                sn[2 - m] = twice * sn[3 - m] - sn[4 - m];
            }
            for (int m = 0; m < 8; m++) {
                part[m][0] += p.y * c[m];
                part[m][1] += p.y * sn[m];
                part[m][2] += p.x * c[m];
                part[m][3] += p.x * sn[m];
                part[m][4] += c[m] * c[m];
                part[m][5] += c[m] * sn[m];
            }
        }
        for (int q = 0; q < 48; q++)
            total[q / 6][q % 6] += part[q / 6][q % 6];
    }
#pragma unroll
    for (int m = 0; m < 8; m++) {
        total[m][4] = 2 * total[m][4] - 1;
        total[m][5] *= 2;
        store_three(&r, blockIdx.y, k + m, total[m]);
    }
}

SW_TUNED(float_sums)
{
    sw_launch(call, float_sums_grid,
              dim3(sw_blocks(a->pieces * a->modes, 1024), (unsigned)a->series),
              128, *a);
}
#else
SW_TUNED(float_sums)
{
    three_sums_cpu(a->series * a->pieces * a->modes, a);
}
#endif

typedef struct {
    sw_round r;
    size_t from, points;
    sw_complex_f64 *tables;
} fill_tables_args;

SW_PIXELS(fill_tables)
{
    const sw_round *r = &a->r;
    unsigned rows = (unsigned)(r->pieces + r->modes), row = (unsigned)y % rows;
    sw_channel c = sw_channel_at(r, (unsigned)y / rows);
    const sw_series *s = c.series;
    size_t j = a->from + (size_t)x;
    sw_complex_f64 z = {0, 0};
    if (j < s->n && row < r->pieces)
        z = sw_term(&r->batch, c, j,
                    sw_frequency_at(&r->batch, s, r->first + row * r->modes));
    else if (j < s->n)
        z = sw_cis_f64(c.harmonic *
                       sw_turns((double)(row - r->pieces) * s->step,
                                r->batch.t[s->times_at + j]));
    a->tables[(size_t)y * a->points + (size_t)x] = z;
}
