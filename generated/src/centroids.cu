/* Tangled from noweb/3-telescope/centroids.nw; edit that file. */
#include "src/centroids.h"
#include "src/random.h"

#ifdef __CUDACC__
#define TOGETHER 1
#define COMMON __shared__
typedef float together;
#else
#define TOGETHER 8
#define COMMON
typedef float together __attribute__((vector_size(32), aligned(4), may_alias));
#endif

typedef struct {
    sw_sensor s;
    sw_camera_plan c;
    sw_shot kind;
    size_t count;
    const float *wavefronts;
    float *slopes;
} shoot_args, count_frames_args;

/* Sums over k the products of a[k * step] and a vector at b[k * stride]. */
SW_HOT void products(int n, const float *a_re, const float *a_im, size_t step,
                     const float *b_re, const float *b_im, size_t stride,
                     float *re, float *im)
{
    together rr = {0}, ii = {0}, ri = {0}, ir = {0};
    for (size_t k = 0; k < (size_t)n; k++) {
        together x = *(const together *)(b_re + k * stride),
                 y = *(const together *)(b_im + k * stride);
        rr += a_re[k * step] * x;
        ii += a_im[k * step] * y;
        ri += a_re[k * step] * y;
        ir += a_im[k * step] * x;
    }
    *(together *)re = rr - ii;
    *(together *)im = ri + ir;
}

SW_HOT void intensity(const float *re, const float *im, float *to)
{
    together x = *(const together *)re, y = *(const together *)im;
    *(together *)to = x * x + y * y;
}

/* k / d, for k below 4096 and d up to 64. */
SW_HOT unsigned over(size_t k, unsigned d)
{
    return (unsigned)k * (1048576 / d + 1) / 1048576;
}

SW_TEAM(shoot, 128)
{
    COMMON float field[2][SW_MOST_ACROSS * SW_MOST_ACROSS],
        rows[2 * SW_MOST_ACROSS * SW_MOST_SAMPLES],
        fine[SW_MOST_SAMPLES * SW_MOST_SAMPLES];
    const sw_camera_plan *c = &a->c;
    unsigned n = c->n, stride = c->stride, p = c->pixels,
             across = a->s.array.across, side = n * across;
    unsigned lenslet = (unsigned)i % (unsigned)a->s.valid,
             frame = (unsigned)i / (unsigned)a->s.valid,
             cell = (unsigned)a->s.cells[lenslet];
    size_t corner =
        (size_t)(cell / across * n) * side + (size_t)(cell % across * n);
    const float *w = a->wavefronts + (size_t)frame * side * side + corner,
                *pupil = a->s.pupil + corner;
    float middle = w[n / 2 * side + n / 2],
          waves = (float)(1 / c->o.wavelength_m);
    SW_EACH (k, (size_t)n * n) {
        unsigned at = over(k, n) * (side - n) + (unsigned)k;
        field[0][k] = pupil[at];
        field[1][k] = (w[at] - middle) * waves;
    }
    SW_SIMD
    SW_EACH (k, (size_t)n * n) {
        sw_complex_f32 z = sw_cis_f32(field[1][k]);
        field[1][k] = field[0][k] * z.im;
        field[0][k] *= z.re;
    }
    sw_team_wait();
    unsigned groups = (c->samples + TOGETHER - 1) / TOGETHER;
    float *rows_im = rows + (size_t)n * stride, re[TOGETHER], im[TOGETHER];
    SW_EACH (k, (size_t)n * groups) {
        size_t y = over(k, groups), u = (k - y * groups) * TOGETHER;
        products(c->n, field[0] + y * n, field[1] + y * n, 1, c->re + u,
                 c->im + u, stride, re, im);
        *(together *)(rows + y * stride + u) = *(together *)re;
        *(together *)(rows_im + y * stride + u) = *(together *)im;
    }
    sw_team_wait();
    SW_EACH (k, (size_t)c->samples * groups) {
        size_t y = over(k, groups), u = (k - y * groups) * TOGETHER;
        products(c->n, c->re + y, c->im + y, stride, rows + u, rows_im + u,
                 stride, re, im);
        intensity(re, im, fine + y * stride + u);
    }
    sw_team_wait();
    bool live = a->kind == SW_SHOOT_LIVE,
         noisy = live && c->o.photons < DBL_MAX;
    float *image = rows, light = 0, peak = 0;
    SW_EACH (k, (size_t)p * p) {
        unsigned y = over(k, p), x = (unsigned)k - y * p;
        /* cppcheck-suppress uninitvar ; the transform has filled fine */
        float value = c->bin == 1 ? fine[y * stride + x] : 0;
        for (int j = 0; j < c->bin && c->bin > 1; j++)
            for (int m = 0; m < c->bin; m++)
                value += fine[(y * c->bin + j) * stride + x * c->bin + m];
        light += value;
        if (noisy) {
            sw_sequence sequence = {c->o.seed, 0, 0};
            uint64_t number =
                ((c->counts[0] + frame) * a->s.valid + lenslet) * p * p + k;
            sw_bits bits = sw_draw(sequence, number, SW_FOR_READ_NOISE, 0);
            value =
                (float)(sw_poisson(sequence, number, SW_FOR_CAMERA,
                                   c->o.photons * value + c->o.background_e) +
                        c->o.read_noise_e *
                            sw_normal_pair_f32(bits.word[0], bits.word[1]).re);
        }
        if (live && frame + 1 == a->count)
            c->detector[((size_t)(cell / across) * p + y) * across * p +
                        (size_t)(cell % across) * p + x] = value;
        image[k] = value - (noisy ? (float)c->o.background_e : 0);
        peak = image[k] > peak ? image[k] : peak;
    }
    bool cut = c->o.centroid == SW_CENTROID_THRESHOLDED;
    float level = cut ? (float)(c->o.threshold * sw_team_max(peak)) : 0,
          sums[3] = {0, 0, 0};
    SW_EACH (k, (size_t)p * p) {
        unsigned y = over(k, p), x = (unsigned)k - y * p;
        float value = cut && image[k] < level
                          ? 0
                          : (image[k] - level) * c->weights[x] * c->weights[y];
        sums[0] += value * ((float)x - c->axis);
        sums[1] += value * ((float)y - c->axis);
        sums[2] += value;
    }
    for (int m = 0; m < 3; m++)
        sums[m] = (float)sw_team_sum(sums[m]);
    light = (float)sw_team_sum(light);
    if (SW_LANE == 0) {
        float *usual = c->usual + (size_t)5 * lenslet, half = 0.5f * (float)p;
        for (size_t m = 0; m < 2; m++) {
            float raw = sums[2] > 0
                            ? fminf(fmaxf(sums[m] / sums[2], -half), half)
                            : usual[1 + m];
            a->slopes[(2 * (size_t)frame + m) * a->s.valid + lenslet] =
                a->kind == SW_SHOOT_RAW ? raw
                                        : (raw - usual[1 + m]) * usual[3 + m];
        }
        if (a->kind == SW_SHOOT_RAW && frame == 0)
            usual[0] = light;
        if (live && light < 0.7f * usual[0])
            sw_count(c->counts + 1, 1);
    }
}

SW_KERNEL(count_frames)
{
    a->c.counts[i] += a->count;
}
