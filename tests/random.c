/* Counter-based random numbers. Statistical limits are five standard errors. */
#include "harness.h"

enum {
    N = 200001
};

TEST(philox_gives_its_known_answer)
{
    sw_bits b = sw_philox(0, (sw_bits){{0, 0, 0, 0}});
    CHECK(b.word[0] == 0x6627e8d5 && b.word[1] == 0xe169c58d &&
          b.word[2] == 0xbc57ac4c && b.word[3] == 0x9b00dbd8);
    float u;
    OK(sw_random_uniform_f32(ctx, (sw_sequence){0}, 1, 16777216, &u));
    EQUAL(u, 0x6627e8);
}

/* Kolmogorov and Smirnov's distance, looked for at 39 places. */
static void check_distribution(const double *x, bool normal, double scale)
{
    for (int k = 1; k < 40; k++) {
        double at = normal ? (k - 20) / 5.0 : k / 40.0, below = 0;
        for (size_t i = 0; i < N; i++)
            below += x[i] < at * scale;
        double p = normal ? erfc(-at / sqrt(2)) / 2 : at;
        NEAR(below / N, p, 5 * sqrt(p * (1 - p) / N));
    }
    for (size_t lag = 1; lag <= 4; lag++) {
        double product = 0, mean = normal ? 0 : 0.5;
        for (size_t i = lag; i < N; i++)
            product += (x[i] / scale - mean) * (x[i - lag] / scale - mean);
        NEAR(product / N * (normal ? 1 : 12), 0, 5 / sqrt(N));
    }
}

TEST(draws_have_their_distribution_at_amplitudes_above_one)
{
    sw_sequence s = {.seed = 42, .stream = 3};
    float *f = NEW(float, N);
    double *x = NEW(double, N);
    for (int normal = 0; normal < 2; normal++) {
        OK((normal ? sw_random_normal_f32 : sw_random_uniform_f32)(ctx, s, N, 7,
                                                                   f));
        OK(sw_convert_to_f64(ctx, N, f, x));
        check_distribution(x, normal, 7);
        OK((normal ? sw_random_normal_f64 : sw_random_uniform_f64)(ctx, s, N, 7,
                                                                   x));
        check_distribution(x, normal, 7);
    }
}

TEST(any_part_of_a_sequence_is_the_same_on_both_processors)
{
    float f[1000], g[1000];
    double x[1000], y[1000];
    for (size_t first = 0; first < 10; first++) {
        bool normal = first >= 5;
        sw_sequence whole = {UINT64_MAX, 1, 1ull << 40},
                    part = {UINT64_MAX, 1, (1ull << 40) + first};
        OK((normal ? sw_random_normal_f32 : sw_random_uniform_f32)(cpu, whole,
                                                                   1000, 1, f));
        OK((normal ? sw_random_normal_f32 : sw_random_uniform_f32)(ctx, part,
                                                                   903, 1, g));
        OK((normal ? sw_random_normal_f64 : sw_random_uniform_f64)(cpu, whole,
                                                                   1000, 1, x));
        OK((normal ? sw_random_normal_f64 : sw_random_uniform_f64)(ctx, part,
                                                                   903, 1, y));
        for (size_t i = 0; i < 903; i++) {
            NEAR(g[i], f[first + i], normal ? 1e-5 : 0);
            NEAR(y[i], x[first + i], normal ? 1e-13 : 0);
        }
    }
    OK(sw_random_uniform_f64(ctx, (sw_sequence){1, 0, 0}, 1, 1, x));
    OK(sw_random_uniform_f64(ctx, (sw_sequence){1, 1, 0}, 1, 1, x + 1));
    OK(sw_random_uniform_f64(ctx, (sw_sequence){1 + (1ull << 32), 0, 0}, 1, 1,
                             x + 2));
    CHECK(x[0] != x[1] && x[0] != x[2]);
}

TEST(poisson_counts_follow_their_law_in_both_methods)
{
    const float means[] = {0, 0.05f, 3, 9.99f, 10, 47, 1e4f, 1e9f};
    float *mean = NEW(float, N);
    uint32_t *k = NEW(uint32_t, N), *other = NEW(uint32_t, N);
    for (size_t c = 0; c < COUNT(means); c++) {
        double mu = means[c], sum = 0, squares = 0, histogram[100] = {0};
        OK(sw_fill_f32(ctx, N, means[c], mean));
        OK(sw_random_poisson(ctx, (sw_sequence){.seed = c}, N, mean, k));
        OK(sw_random_poisson(cpu, (sw_sequence){.seed = c, .first = 5}, 1000,
                             mean, other));
        CHECK(memcmp(k + 5, other, 4000) == 0);
        for (size_t i = 0; i < N; i++) {
            sum += k[i] - mu;
            squares += (k[i] - mu) * (k[i] - mu);
            histogram[k[i] < 99 ? k[i] : 99]++;
        }
        NEAR(sum / N, 0, 5 * sqrt(mu / N));
        NEAR(squares / N, mu, 5 * sqrt((mu + 2 * mu * mu) / N));
        double p = exp(-mu);
        for (int j = 0; j < 99; j++) {
            if (N * p > 20)
                NEAR(histogram[j], N * p, 5 * sqrt(N * p));
            p *= mu / (j + 1);
        }
    }
}
