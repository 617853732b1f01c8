/* Matrix products, the pseudo-inverse and least squares. */
#include "harness.h"

static float *narrowed(size_t n, const double *x)
{
    float *narrow = NEW(float, n);
    for (size_t i = 0; i < n; i++)
        narrow[i] = (float)x[i];
    return narrow;
}

static double *product(bool ta, bool tb, size_t m, size_t n, size_t k,
                       const double *a, const double *b)
{
    double *c = NEW(double, m *n);
    for (size_t i = 0; i < m * n; i++) {
        c[i] = 0;
        for (size_t p = 0; p < k; p++)
            c[i] += a[ta ? p * m + i / n : i / n * k + p] *
                    b[tb ? i % n * k + p : p * n + i % n];
    }
    return c;
}

TEST(matrix_times_vectors_matches_the_sum)
{
    const size_t shapes[][3] = {
        {1, 1, 1}, {17, 129, 1}, {33, 1028, 2}, {5, 516, 4}, {40, 30, 5}};
    for (size_t k = 0; k < 4 * COUNT(shapes); k++) {
        size_t rows = shapes[k / 4][0], columns = shapes[k / 4][1],
               count = shapes[k / 4][2];
        bool t = k % 2, update = k & 2;
        size_t in = t ? rows : columns, out = t ? columns : rows,
               n = count * out;
        double *a = noise_f64(rows * columns), *x = noise_f64(count * in),
               *old = noise_f64(n);
        double *y = on_device(update ? old : NULL, 8 * n),
               *expected = product(false, !t, count, out, in, x, a);
        float *f = update ? narrowed(n, old) : NEW(float, n);
        OK(sw_matvec_f64(ctx, t ? 'T' : 'n', rows, columns, 2, a, count, x,
                         update ? 3 : 0, y));
        OK(sw_matvec_f32(ctx, t ? SW_OP_ADJOINT : SW_OP_NONE, rows, columns, 2,
                         narrowed(rows * columns, a), count,
                         narrowed(count * in, x), update ? 3 : 0, f));
        y = on_host(y, 8 * n);
        for (size_t i = 0; i < n; i++) {
            NEAR(y[i], 2 * expected[i] + 3 * update * old[i], 1e-12);
            NEAR(f[i], y[i], 1e-4);
        }
    }
}

TEST(matrix_times_matrix_matches_the_sum)
{
    const size_t m = 7, n = 12, k = 5;
    double *a = noise_f64(m * k), *b = noise_f64(k * n);
    for (int form = 0; form < 4; form++) {
        sw_op ta = form & 1 ? 't' : 'n', tb = form & 2 ? 't' : 'n';
        double *c = NEW(double, m *n),
               *expected = product(form & 1, form & 2, m, n, k, a, b);
        float *f = narrowed(m * n, expected);
        OK(sw_matmul_f64(ctx, ta, tb, m, n, k, 2, a, b, 0, c));
        OK(sw_matmul_f32(ctx, ta, tb, m, n, k, 1, narrowed(m * k, a),
                         narrowed(k * n, b), 1, f));
        for (size_t i = 0; i < m * n; i++) {
            NEAR(c[i], 2 * expected[i], 1e-14);
            NEAR(f[i], 2 * expected[i], 1e-5);
        }
    }
}

/* Element i of the kth of n orthonormal sine waves. */
static double wave(size_t n, size_t k, size_t i)
{
    return sqrt(2 / ((double)n + 1)) *
           sin(SW_PI * (double)((k + 1) * (i + 1)) / ((double)n + 1));
}

/* The first `rank` terms of a known decomposition, with values ratio^k. */
static double *known_matrix(size_t rows, size_t columns, size_t rank,
                            double ratio)
{
    double *a = NEW(double, rows *columns);
    for (size_t i = 0; i < rows * columns; i++) {
        a[i] = 0;
        for (size_t k = 0; k < rank; k++)
            a[i] += pow(ratio, (double)k) * wave(rows, k, i / columns) *
                    wave(columns, k, i % columns);
    }
    return a;
}

TEST(the_pseudo_inverse_drops_what_is_below_the_cut)
{
    const size_t shapes[][2] = {{23, 11}, {11, 23}, {9, 9}};
    for (size_t k = 0; k < 2 * COUNT(shapes); k++) {
        size_t m = shapes[k / 2][0], n = shapes[k / 2][1], kept = k % 2 ? 8 : 6,
               rank = 0;
        double cut = k % 2 ? 0 : 0.03, *a = known_matrix(m, n, 8, 0.5),
               *expected = known_matrix(n, m, kept, 2);
        double *r = NEW(double, m *n);
        float *f = NEW(float, m *n);
        OK(sw_pseudo_inverse_f64(ctx, m, n, a, cut, r, &rank));
        EQUAL(rank, kept);
        OK(sw_pseudo_inverse_f32(ctx, m, n, narrowed(m * n, a), cut, f, &rank));
        EQUAL(rank, kept);
        for (size_t i = 0; i < m * n; i++) {
            NEAR(r[i], expected[i], 1e-10);
            NEAR(f[i], expected[i], 1e-3);
        }
    }
    float zero[6] = {0}, inverse[6];
    size_t rank = 9;
    OK(sw_pseudo_inverse_f32(ctx, 3, 2, zero, 0.03, inverse, &rank));
    CHECK(rank == 0 && inverse[0] == 0 && inverse[5] == 0);
}

TEST(least_squares_finds_what_was_put_in_and_keeps_its_inputs)
{
    const size_t m = 41, n = 9, count = 3;
    double *a = known_matrix(m, n, n, 0.7), *truth = noise_f64(count * n);
    double *b = product(false, true, count, m, n, truth, a);
    for (size_t i = 0; i < count * m; i++)
        b[i] += 0.25 * wave(m, 20, i % m); /* orthogonal to every column */
    double *db = on_device(b, 8 * count * m), *x = NEW(double, count *n),
           *y = NEW(double, count *m);
    float *fa = narrowed(m * n, a), *fb = narrowed(count * m, b),
          *f = NEW(float, count *n), *g = NEW(float, count *m);
    sw_qr *wide, *narrow;
    OK(sw_qr_create_f64(ctx, m, n, a, &wide));
    OK(sw_qr_create_f32(ctx, m, n, fa, &narrow));
    CHECK(sw_qr_rank(wide) == n && sw_qr_rank(narrow) == n);
    for (int once = 0; once < 2; once++) {
        OK(once ? sw_least_squares_f64(ctx, m, n, a, count, db, x)
                : sw_qr_solve_f64(wide, count, db, x));
        OK(once ? sw_least_squares_f32(ctx, m, n, fa, count, fb, f)
                : sw_qr_solve_f32(narrow, count, fb, f));
        for (size_t i = 0; i < count * n; i++) {
            NEAR(x[i], truth[i], 1e-12);
            NEAR(f[i], truth[i], 1e-4);
        }
    }
    CHECK(memcmp(on_host(db, 8 * count * m), (void *)b, 8 * count * m) == 0);

    size_t allocations = sw_allocation_count(ctx);
    OK(sw_qr_solve_f64(wide, count, db, x));
    EQUAL(sw_allocation_count(ctx), allocations);
    OK(sw_qr_apply_qt_f64(wide, count, b, y));
    OK(sw_qr_apply_qt_f32(narrow, count, fb, g));
    double left = 0, left32 = 0;
    for (size_t i = 2 * m + n; i < 3 * m; i++) {
        left += y[i] * y[i];
        left32 += g[i] * g[i];
    }
    CLOSE(left, 0.0625, 1e-12);
    CLOSE(left32, 0.0625, 1e-5);
    REFUSED(sw_qr_apply_qt_f64(wide, count, b, NULL), "y is NULL");
    REFUSED(sw_qr_solve_f32(wide, count, fb, f), "made in f64");
    sw_qr_destroy(wide);
    sw_qr_destroy(narrow);
}

TEST(the_rank_does_not_depend_on_the_columns_units)
{
    const float a[] = {1, 1e-9f, 1, -1e-9f, 1, 0}, b[] = {5, -1, 2};
    float x[2];
    OK(sw_least_squares_f32(ctx, 3, 2, a, 1, b, x));
    CLOSE(x[0], 2, 1e-6);
    CLOSE(x[1], 3e9, 1e-6);
}

TEST(a_deficient_rank_is_reported)
{
    double *a = known_matrix(30, 8, 5, 0.9), *b = noise_f64(60),
           *x = NEW(double, 60), zero[8] = {0};
    FAILS(sw_least_squares_f64(ctx, 30, 8, a, 1, b, x), SW_ESINGULAR,
          "rank 5, less than its 8");
    FAILS(sw_least_squares_f32(ctx, 30, 8, narrowed(240, a), 1, narrowed(30, b),
                               NEW(float, 8)),
          SW_ESINGULAR, "rank 5");
    FAILS(sw_least_squares_f64(ctx, 4, 2, zero, 1, b, x), SW_ESINGULAR,
          "rank 0");

    double *triangle = NEW(double, 3600); /* nothing small on its diagonal */
    for (size_t i = 0; i < 3600; i++)
        triangle[i] = i % 60 == i / 60 ? 1 : i % 60 > i / 60 ? -1 : 0;
    FAILS(sw_least_squares_f64(ctx, 60, 60, triangle, 1, b, x), SW_ESINGULAR,
          "rank 59");
    CHECK(is_poisoned(x, 480));
}
