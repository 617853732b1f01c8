/* Statistics, masks, dense and sparse algebra, and the streaming kernels. */
#include "bench.h"

void bench_variance(void)
{
    const size_t n = (size_t)1 << 26;
    float *x = random_array(n);
    uint8_t *mask = device_array(n);
    must(sw_mask_from_array(ctx, n, random_array(n), mask));
    sw_moments m;
    double t;
    TIME(t, 5, sw_moments_f32(ctx, n, x, NULL, mask, NULL, &m));
    sw_moments plain =
        plain_moments(n, host_copy(x, 4 * n), NULL, host_copy(mask, n), NULL);
    show("masked variance of 2^26 floats", t, 5 * (double)n,
         fabs(m.variance / plain.variance - 1));
}

void bench_indices(void)
{
    const size_t n = (size_t)1 << 20;
    uint8_t *mask = device_array(n);
    size_t *indices = device_array(8 * n), count = 0, next = 0, wrong = 0;
    must(sw_mask_circle(ctx, (sw_grid){1024, 1024, 1}, 1024, 0, mask));
    double t;
    TIME(t, 20, sw_mask_indices(ctx, n, mask, indices, &count));
    mask = host_copy(mask, n);
    indices = host_copy(indices, 8 * n);
    for (size_t i = 0; i < n; i++)
        wrong += mask[i] && indices[next++] != i;
    show("index list of a 1024^2 disc", t, (double)(n + 8 * count),
         (double)(wrong + (next != count)));
}

void bench_matvec(void)
{
    enum {
        ROWS = 1500,
        COLUMNS = 2800,
        CELLS = ROWS * COLUMNS
    };
    float *a = random_array(CELLS), *x = random_array(COLUMNS),
          *y = random_array(ROWS);
    double t, plain[ROWS], error = 0, norm = 0;
    TIME(t, 200, sw_matvec_f32(ctx, 'n', ROWS, COLUMNS, 1, a, 1, x, 0, y));
    plain_matvec(ROWS, COLUMNS, host_copy(a, sizeof *a * CELLS),
                 host_copy(x, sizeof *x * COLUMNS), plain);
    y = host_copy(y, sizeof *y * ROWS);
    for (size_t i = 0; i < ROWS; i++) {
        error = hypot(error, y[i] - plain[i]);
        norm = hypot(norm, plain[i]);
    }
    show("1500 x 2800 floats, queued", t, 4.0 * CELLS, error / norm);
}

#define STREAM(what, bytes_each, statement) \
    TIME(t, on_gpu ? 3 : 1, statement);     \
    show(what, t, (bytes_each) * (double)n, NAN)

void bench_streams(void)
{
    const size_t side = on_gpu ? 16384 : 4096, n = side * side;
    const sw_grid grid = {side, side, 1};
    float *x = random_array(n), *y = random_array(n), *z = random_array(n);
    double t, *u = device_array(8 * n), *v = device_array(8 * n);
    uint8_t *mask = device_array(n), *other = device_array(n);
    size_t count;
    sw_moments m;
    sw_sequence s = {.seed = 1};
    STREAM("fill f32", 4, sw_fill_f32(ctx, n, 1, z));
    STREAM("scale f32", 8, sw_scale_f32(ctx, n, -1, y));
    STREAM("axpy f32", 12, sw_axpy_f32(ctx, n, 0.1f, x, y));
    STREAM("convert to f64", 12, sw_convert_to_f64(ctx, n, x, u));
    STREAM("axpy f64", 24, sw_axpy_f64(ctx, n, 0.1, u, v));
    STREAM("convert to f32", 12, sw_convert_to_f32(ctx, n, u, z));
    STREAM("uniform f32", 4, sw_random_uniform_f32(ctx, s, n, 1, z));
    STREAM("uniform f64", 8, sw_random_uniform_f64(ctx, s, n, 1, v));
    STREAM("moments f64", 8, sw_moments_f64(ctx, n, u, NULL, NULL, NULL, &m));
    STREAM("weighted moments of a difference", 12,
           sw_moments_f32(ctx, n, x, y, NULL, z, &m));
    STREAM("mask fill", 1, sw_mask_fill(ctx, n, true, other));
    STREAM("mask from array", 5, sw_mask_from_array(ctx, n, x, mask));
    STREAM("mask to array", 5, sw_mask_to_array(ctx, n, mask, z));
    STREAM("mask multiply", 6, sw_mask_multiply(ctx, n, y, other));
    STREAM("mask apply", 9, sw_mask_apply(ctx, n, mask, z));
    STREAM("mask union", 3, sw_mask_unite(ctx, grid, mask, 0, 0, grid, other));
    STREAM("mask union at an offset", 3,
           sw_mask_unite(ctx, (sw_grid){side - 3, side - 3, 1}, mask, 1, 2,
                         grid, other));
    STREAM("mask count", 1, sw_mask_count(ctx, n, mask, &count));
    STREAM("add pistons", 9, sw_pistons_add(ctx, grid, mask, 7, 1, x, z));
    STREAM("map gradient", 12, sw_map_gradient(ctx, grid, x, y, z));
    STREAM("bicubic resampling", 8,
           sw_resample_bicubic(ctx, side, side, x, side - 32, side - 32, z));
    STREAM("edge slopes, 8 pixels", 4.125,
           sw_edge_slopes(ctx, (sw_lenslet_array){side / 8 - 1, 8}, 1, 1, NULL,
                          x, z));
    puts("and, bound by arithmetic:");
    STREAM("normal f32", 4, sw_random_normal_f32(ctx, s, n, 1, z));
    STREAM("disc", 1, sw_mask_circle(ctx, grid, (double)side, 0.2, mask));
}

static sw_status build_operator(bool gradient, size_t side)
{
    sw_sparse *s = NULL;
    sw_grid from = {side, side, 1}, to = {side, side, 0.9};
    sw_status status =
        gradient ? sw_sparse_create_edge_slopes(
                       ctx, (sw_lenslet_array){side / 4, 4}, 1, 1, NULL, &s)
                 : sw_sparse_create_bilinear(ctx, from, to,
                                             (sw_point){0.3, 0.1}, NULL, &s);
    sw_sparse_destroy(s);
    return status;
}

void bench_sparse(void)
{
    double t;
    char what[64];
    for (int gradient = 0; gradient < 2; gradient++)
        for (size_t side = 1024; side <= 4096; side *= 2) {
            TIME(t, 1, build_operator(gradient, side));
            snprintf(what, sizeof what, "build %s, %zu^2",
                     gradient ? "gradient" : "interpolation", side);
            show(what, t, 0, NAN);
        }
    const size_t n = (size_t)1 << 24;
    float *x = random_array(n), *y = random_array(n);
    sw_sparse *s;
    must(sw_sparse_create_bilinear(ctx, (sw_grid){4096, 4096, 1},
                                   (sw_grid){4096, 4096, 0.9},
                                   (sw_point){0.3, 0.1}, NULL, &s));
    STREAM("interpolate 4096^2", 44,
           sw_sparse_matvec_f32(s, 'n', 1, n, x, 0, n, y));
    STREAM("its transpose", 44, sw_sparse_matvec_f32(s, 't', 1, n, x, 0, n, y));
    sw_sparse_destroy(s);
    for (size_t pixels = 3; pixels <= 15; pixels += 4) {
        must(sw_sparse_create_edge_slopes(
            ctx, (sw_lenslet_array){4095 / pixels, pixels}, 1, 1, NULL, &s));
        size_t rows = sw_sparse_row_count(s),
               points = sw_sparse_column_count(s);
        TIME(t, 3, sw_sparse_matvec_f32(s, 'n', 1, points, x, 0, rows, y));
        snprintf(what, sizeof what, "gradient, %zu entries a row",
                 2 * pixels + 2);
        show(what, t,
             (double)(8 * (sw_sparse_entry_count(s) + rows) + 4 * points), NAN);
        sw_sparse_destroy(s);
    }
}
