/* Tangled from noweb/3-telescope/screens.nw; edit that file. */
#include "src/random.h"
#include "src/screens.h"

typedef struct {
    uint64_t x, y;
    int nx, ny;
} window;

typedef struct {
    int shift;         /* 1 if it doubles the resolution */
    double taps[2][7]; /* for even and for odd points */
} filter;

typedef struct {
    filter f;
    int parity, from_nx, to_nx;
    const double *from;
    double *to;
} blur_rows_args, blur_columns_args;

SW_HOT double blur(const filter *f, int i, const double *from, int stride)
{
    double sum = 0;
    SW_UNROLL
    for (int t = 0; t < 7; t++)
        sum += (i & f->shift ? f->taps[1][t] : f->taps[0][t]) *
               from[(size_t)((i >> f->shift) + t) * stride];
    return sum;
}

SW_PIXELS(blur_rows)
{
    a->to[(size_t)y * a->to_nx + x] =
        blur(&a->f, x + a->parity, a->from + (size_t)y * a->from_nx, 1);
}

SW_PIXELS(blur_columns)
{
    a->to[(size_t)y * a->to_nx + x] =
        blur(&a->f, y + a->parity, a->from + x, a->from_nx);
}

typedef struct {
    sw_screen screen;
    window w;
    uint32_t stage;
    double amplitude;
    double *field;
} add_noise_args;

SW_PIXELS(add_noise)
{
    uint64_t u = a->w.x / 4 + (uint64_t)x, v = a->w.y + (uint64_t)y;
    sw_bits counter = {
        {(uint32_t)u, (uint32_t)v, (uint32_t)(u >> 32 | v >> 32 << 16),
         SW_FOR_TURBULENCE << 24 | a->stage << 16 | a->screen.layer}};
    sw_bits bits = sw_philox(a->screen.seed, counter);
    sw_complex_f32 p = sw_normal_pair_f32(bits.word[0], bits.word[1]);
    sw_complex_f32 q = sw_normal_pair_f32(bits.word[2], bits.word[3]);
    const float noise[4] = {p.re, p.im, q.re, q.im};
    for (int k = 0; k < 4; k++) {
        int i = 4 * x + k - (int)(a->w.x % 4);
        if (i >= 0 && i < a->w.nx)
            a->field[(size_t)y * a->w.nx + i] += a->amplitude * noise[k];
    }
}

typedef struct {
    const double *field, *datum;
    float *wavefront;
} level_args;

SW_KERNEL(level)
{
    a->wavefront[i] = (float)(a->field[i] - (a->datum ? *a->datum : 0));
}
