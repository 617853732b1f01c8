/* Fourier transforms. */
#include "harness.h"

static sw_complex_f64 direct(size_t nx, size_t ny, const double *z, size_t k,
                             int sign)
{
    sw_complex_f64 sum = {0, 0};
    for (size_t i = 0; i < nx * ny; i++) {
        size_t turns = i % nx * (k % nx) * ny + i / nx * (k / nx) * nx;
        double angle =
            sign * 2 * SW_PI * (double)(turns % (nx * ny)) / (double)(nx * ny);
        sum.re += z[2 * i] * cos(angle) - z[2 * i + 1] * sin(angle);
        sum.im += z[2 * i] * sin(angle) + z[2 * i + 1] * cos(angle);
    }
    return sum;
}

TEST(transforms_match_the_direct_sum)
{
    const size_t shapes[][3] = {
        {1, 1, 1}, {17, 1, 3}, {12, 5, 2}, {1, 6, 1}, {32, 16, 1}};
    for (size_t k = 0; k < 2 * COUNT(shapes); k++) {
        size_t nx = shapes[k / 2][0], ny = shapes[k / 2][1],
               count = shapes[k / 2][2], each = nx * ny, n = each * count;
        sw_fft_direction sign = k % 2 ? SW_FFT_BACKWARD : SW_FFT_FORWARD;
        double *given = noise_f64(2 * n);
        sw_complex_f64 *wide = on_host(given, 16 * n);
        sw_complex_f32 *narrow =
            (sw_complex_f32 *)on_device(NULL, 8 * n + 8) + k % 2;
        OK(sw_convert_to_f32(ctx, 2 * n, given, (float *)narrow));
        sw_fft *f64, *f32;
        OK(sw_fft_create_f64(ctx, nx, ny, count, &f64));
        OK(sw_fft_create_f32(ctx, nx, ny, count, &f32));
        OK(sw_fft_run_f64(f64, sign, wide));
        OK(sw_fft_run_f32(f32, sign, narrow));
        REFUSED(sw_fft_run_f64(f32, sign, wide), "planned in f32");
        REFUSED(sw_fft_run_f64(f64, 0, wide), "direction is 0");
        narrow = on_host(narrow, 8 * n);
        for (size_t i = 0; i < n; i++) {
            sw_complex_f64 z =
                direct(nx, ny, given + 2 * (i - i % each), i % each, sign);
            NEAR(hypot(wide[i].re - z.re, wide[i].im - z.im), 0, 1e-12);
            NEAR(hypot(narrow[i].re - z.re, narrow[i].im - z.im), 0, 2e-5);
        }
        sw_fft_destroy(f64);
        sw_fft_destroy(f32);
    }
}

TEST(good_sizes_are_even_and_smooth)
{
    const size_t pairs[][2] = {{0, 2},       {3, 4},     {13, 16},
                               {960, 960},   {962, 972}, {1025, 1080},
                               {SIZE_MAX, 0}};
    for (size_t k = 0; k < COUNT(pairs); k++)
        EQUAL(sw_fft_good_size(pairs[k][0]), pairs[k][1]);
}
