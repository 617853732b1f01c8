/* Mean and variance. */
#include "harness.h"

static double *widened(size_t n, const float *x)
{
    double *wide = x ? NEW(double, n) : NULL;
    for (size_t i = 0; x && i < n; i++)
        wide[i] = x[i];
    return wide;
}

TEST(moments_match_two_passes_in_every_form)
{
    const size_t sizes[] = {1, 2, 7, 513, 8193, 3000001};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        size_t n = sizes[k];
        float *x = noise_f32(n), *y = noise_f32(n), *w = noise_f32(n);
        uint8_t *mask = NEW(uint8_t, n);
        for (size_t i = 0; i < n; i++) {
            mask[i] = i == n - 1 || noise() > 0 ? 7 : 0;
            w[i] = i == n - 1 ? 0.5f : fmaxf(w[i], 0);
        }
        double *wx = widened(n, x), *wy = widened(n, y), *ww = widened(n, w);
        for (int form = 0; form < 8; form++) {
            const uint8_t *m = form & 2 ? mask : NULL;
            sw_moments narrow, wide,
                expected = plain_moments(n, x, form & 1 ? y : NULL, m,
                                         form & 4 ? w : NULL);
            OK(sw_moments_f32(ctx, n, x, form & 1 ? y : NULL, m,
                              form & 4 ? w : NULL, &narrow));
            OK(sw_moments_f64(ctx, n, wx, form & 1 ? wy : NULL, m,
                              form & 4 ? ww : NULL, &wide));
            for (const sw_moments *found = &narrow; found;
                 found = found == &narrow ? &wide : NULL) {
                CLOSE(found->weight, expected.weight, 1e-12);
                NEAR(found->mean, expected.mean, 1e-12);
                NEAR(found->variance, expected.variance, 1e-12);
                NEAR(found->deviation, expected.deviation, 1e-12);
            }
        }
    }
}

TEST(what_is_masked_out_does_not_matter)
{
    const float x[] = {0, NAN, 9, 11, INFINITY, 9, 11, 1e30f},
                w[] = {0, 2, 2, 0, 2, 2, 0};
    const uint8_t mask[] = {0, 1, 1, 0, 1, 1, 0};
    const float *skewed = (float *)on_device(x, sizeof x) + 1;
    sw_moments m;
    OK(sw_moments_f32(ctx, 7, skewed, NULL, mask, NULL, &m));
    EQUAL(m.weight, 4);
    CLOSE(m.mean, 10, 1e-15);
    CLOSE(m.variance, 1, 1e-14);
    OK(sw_moments_f32(ctx, 7, x + 1, NULL, NULL, w, &m));
    EQUAL(m.weight, 8);
    CLOSE(m.mean, 10, 1e-15);
    CLOSE(m.variance, 1, 1e-14);
    OK(sw_moments_f32(ctx, 7, skewed, NULL, NULL, NULL, &m));
    CHECK(isnan(m.variance));
}

TEST(a_large_mean_costs_no_digits)
{
    enum {
        N = 100000
    };
    float *x = NEW(float, N);
    double *y = NEW(double, N);
    for (size_t i = 0; i < N; i++) {
        x[i] = i % 2 ? 10001 : 9999;
        y[i] = i % 2 ? 1e12 + 1 : 1e12 - 1;
    }
    sw_moments m;
    OK(sw_moments_f32(ctx, N, x, NULL, NULL, NULL, &m));
    CLOSE(m.variance, 1, 1e-12);
    OK(sw_moments_f64(ctx, N, y, NULL, NULL, NULL, &m));
    CLOSE(m.variance, 1, 1e-7);
}

TEST(useless_weights_are_refused)
{
    const float x[] = {1, 2, 3}, none[3] = {0}, negative[] = {1, -1, 1};
    sw_moments *m = NEW(sw_moments, 1);
    REFUSED(sw_moments_f32(ctx, 3, x, NULL, NULL, none, m), "no element");
    REFUSED(sw_moments_f32(ctx, 3, x, NULL, NULL, negative, m), "negative");
    CHECK(is_poisoned(m, sizeof *m));
}
