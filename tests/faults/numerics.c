/* Scenarios for the core and the numerical toolbox. */
#include "faults.h"

SCENARIO(memory_and_time)
{
    sw_context *c = t->ctx;
    sw_device_info info = {.size = sizeof info};
    sw_stopwatch *watch = NULL;
    void *array = NULL;
    double *x = some_f64(t, 40), *y = NEW(double, 40), seconds = 0;
    DO(sw_context_describe(c, &info));
    if (sw_context_stream(c))
        DO(sw_gpu_describe(c, 0, &info));
    DO(sw_memory_check(c, 1000));
    DO(sw_stopwatch_create(c, &watch));
    USE(sw_stopwatch_reset(watch));
    DO(sw_alloc(c, 320, &array));
    DO(sw_copy(c, 320, x, array));
    DO(sw_copy(c, 320, array, y));
    DO(sw_zero(c, 80, y));
    DO(sw_synchronize(c));
    USE(sw_stopwatch_read(watch, &seconds));
    RESULTS(y, 40);
    RESULT(sw_allocation_count(c) > 0 && *sw_context_device(c));
    sw_free(c, array);
    sw_stopwatch_destroy(watch);
    sw_memory_trim(c);
}

SCENARIO(arrays_and_random_numbers)
{
    sw_context *c = t->ctx;
    const size_t n = 300;
    float *f = some_f32(t, n), *g = NEW(float, n);
    double *x = some_f64(t, n), *y = NEW(double, n);
    uint32_t *counts = NEW(uint32_t, n);
    sw_sequence from = {7, 1, 0};
    sw_moments m = {0};
    DO(sw_fill_f32(c, n, 2, g));
    DO(sw_scale_f32(c, n, 3, g));
    DO(sw_axpy_f32(c, n, 2, f, g));
    DO(sw_convert_to_f64(c, n, g, y));
    RESULTS(y, n);
    DO(sw_fill_f64(c, n, 2, y));
    DO(sw_scale_f64(c, n, 3, y));
    DO(sw_axpy_f64(c, n, 2, x, y));
    DO(sw_convert_to_f32(c, n, y, g));
    DO(sw_random_poisson(c, from, n, g, counts));
    RESULTS(counts, n);
    DO(sw_random_uniform_f32(c, from, n, 1, g));
    DO(sw_random_normal_f32(c, from, n, 1, f));
    DO(sw_moments_f32(c, n, f, NULL, NULL, g, &m));
    RESULT(m.variance);
    DO(sw_random_uniform_f64(c, from, n, 1, y));
    DO(sw_random_normal_f64(c, from, n, 1, x));
    DO(sw_moments_f64(c, n, x, y, NULL, y, &m));
    RESULT(m.variance);
}

SCENARIO(functions_and_maps)
{
    sw_context *c = t->ctx;
    sw_grid grid = {8, 8, 1}, coarse = {5, 5, 1.6};
    double *x = some_f64(t, 64), *y = NEW(double, 192);
    float *map = NEW(float, 64), *out = NEW(float, 128);
    int32_t *windings = NEW(int32_t, 32);
    const sw_point corners[] = {{0, 0}, {1, 0}, {0, 1}};
    DO(sw_chebyshev_array(c, 5, x, 0, 1, 64, x, y));
    RESULTS(y, 64);
    DO(sw_bessel_k_array(c, SW_BESSEL_PLAIN, 1.5, 64, x, y, y + 64, y + 128));
    RESULTS(y, 192);
    DO(sw_windings(c, 3, corners, 32, (void *)x, windings));
    RESULTS(windings, 32);
    DO(sw_zernike_map(c, grid, 8, 10, x, 0, map));
    DO(sw_map_gradient(c, grid, map, out, out + 64));
    RESULTS(out, 128);
    DO(sw_resample_bicubic(c, 8, 8, map, 11, 11, out));
    RESULTS(out, 121);
    DO(sw_resample_area(c, grid, map, coarse, out));
    RESULTS(out, 25);
}

/* Large enough for OpenBLAS and FFTW to use their threads. */
SCENARIO(products)
{
    sw_context *c = t->ctx;
    const size_t n = 128;
    float *f = some_f32(t, n * n), *g = NEW(float, n *n);
    double *x = some_f64(t, n * n), *y = NEW(double, n *n);
    DO(sw_matmul_f32(c, 'n', 't', n, n, n, 1, f, f, 0, g));
    DO(sw_matvec_f32(c, 'n', n, n, 1, f, 2, f, 1, g));
    DO(sw_matvec_f32(c, 't', n, n, 1, f, 1, f, 1, g));
    RESULTS(g, n * n);
    DO(sw_matmul_f64(c, 't', 'n', n, n, n, 1, x, x, 0, y));
    DO(sw_matvec_f64(c, 'n', n, n, 1, x, 9, x, 1, y));
    RESULTS(y, n * n);
}

/* The narrow array is out of alignment, which takes scratch. */
SCENARIO(transforms)
{
    sw_fft *narrow = NULL, *wide = NULL;
    float *f = some_f32(t, 62) + 2;
    double *x = some_f64(t, 10240);
    DO(sw_fft_create_f32(t->ctx, 15, 1, 2, &narrow));
    DO(sw_fft_create_f64(t->ctx, 80, 64, 1, &wide));
    USE(sw_fft_run_f32(narrow, SW_FFT_FORWARD, (void *)f));
    USE(sw_fft_run_f64(wide, SW_FFT_BACKWARD, (void *)x));
    RESULTS(f, 60);
    RESULTS(x, 10240);
    sw_fft_destroy(narrow);
    sw_fft_destroy(wide);
}

#define ALGEBRA(type, suffix)                                                  \
    SCENARIO(inverses_##suffix)                                                \
    {                                                                          \
        type *a = some_##suffix(t, 60), *x = NEW(type, 60);                    \
        size_t rank = 0;                                                       \
        DO(sw_pseudo_inverse_##suffix(t->ctx, 12, 5, a, 1e-2, x, &rank));      \
        RESULTS(x, 60);                                                        \
        DO(sw_pseudo_inverse_##suffix(t->ctx, 5, 12, a, 1e-6, x, &rank));      \
        RESULTS(x, 60);                                                        \
        RESULT(rank);                                                          \
    }                                                                          \
    SCENARIO(least_squares_##suffix)                                           \
    {                                                                          \
        type *a = some_##suffix(t, 60), *b = some_##suffix(t, 24),             \
             *x = NEW(type, 24);                                               \
        sw_qr *qr = NULL;                                                      \
        DO(sw_least_squares_##suffix(t->ctx, 12, 5, a, 2, b, x));              \
        RESULTS(x, 10);                                                        \
        DO(sw_qr_create_##suffix(t->ctx, 12, 5, a, &qr));                      \
        USE(sw_qr_solve_##suffix(qr, 2, b, x));                                \
        RESULTS(x, 10);                                                        \
        USE(sw_qr_apply_qt_##suffix(qr, 2, b, x));                             \
        RESULTS(x, 24);                                                        \
        RESULT(sw_qr_rank(qr));                                                \
        sw_qr_destroy(qr);                                                     \
    }                                                                          \
    SCENARIO(sparse_##suffix)                                                  \
    {                                                                          \
        int32_t starts[] = {0, 3, 3, 5}, indices[] = {2, 0, 2, 1, 3};          \
        type *values = some_##suffix(t, 5), *x = some_##suffix(t, 4),          \
             *y = NEW(type, 4);                                                \
        sw_sparse *a = NULL, *sum = NULL;                                      \
        DO(sw_sparse_create_##suffix(t->ctx, 3, 4, 5, starts, indices, values, \
                                     &a));                                     \
        USE(sw_sparse_create_sum(1, a, 2, a, &sum));                           \
        USE(sw_sparse_matvec_##suffix(sum, 'n', 1, 4, x, 0, 3, y));            \
        USE(sw_sparse_matvec_##suffix(sum, 't', 1, 3, x, 1, 4, y));            \
        USE(sw_sparse_read_##suffix(sum, starts, indices, values));            \
        RESULTS(y, 4);                                                         \
        RESULTS(values, sw_sparse_entry_count(sum));                           \
        sw_sparse_destroy(sum);                                                \
        sw_sparse_destroy(a);                                                  \
    }
ALGEBRA(float, f32)
ALGEBRA(double, f64)

SCENARIO(sparse_operators)
{
    sw_lenslet_array array = {3, 2};
    sw_sparse *shift = NULL, *slopes = NULL;
    float *x = some_f32(t, 81), *y = NEW(float, 49), *z = NEW(float, 18);
    uint8_t *lit = NEW(uint8_t, 49);
    DO(sw_mask_fill(t->ctx, 49, true, lit));
    DO(sw_sparse_create_bilinear(t->ctx, (sw_grid){9, 9, 1}, (sw_grid){7, 7, 1},
                                 (sw_point){0.3, 0.6}, lit, &shift));
    DO(sw_sparse_create_edge_slopes(t->ctx, array, 1, 1, lit, &slopes));
    USE(sw_sparse_matvec_f32(shift, 'n', 1, sw_sparse_column_count(shift), x, 0,
                             sw_sparse_row_count(shift), y));
    USE(sw_sparse_matvec_f32(slopes, 'n', 1, 49, y, 0, 18, z));
    RESULTS(z, 18);
    DO(sw_edge_slopes(t->ctx, array, 1, 1, lit, y, z));
    RESULTS(z, 18);
    sw_sparse_destroy(shift);
    sw_sparse_destroy(slopes);
}
