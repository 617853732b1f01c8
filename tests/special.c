/* Chebyshev series, K_nu, and the statistics of turbulence. */
#include "harness.h"
#include <float.h>

TEST(a_chebyshev_series_halves_its_first_coefficient)
{
    const double c[] = {3, -1, 0.5, 0, 2};
    double x[21], y[21];
    for (int i = 0; i < 21; i++)
        x[i] = 2 + i * 0.25;
    OK(sw_chebyshev_array(ctx, 5, c, 2, 7, 21, x, y));
    for (int i = 0; i < 21; i++) {
        double theta = acos((x[i] - 4.5) / 2.5);
        NEAR(y[i], 1.5 - cos(theta) + 0.5 * cos(2 * theta) + 2 * cos(4 * theta),
             1e-14);
    }
    EQUAL(sw_chebyshev(1, c, 0, 1, 0.3), 1.5);
    REFUSED(sw_chebyshev_array(ctx, 5, c, 2, 6, 21, x, y), "x[17] is 6.25");
}

/* The table has K_100(1), K_500(750) and negative orders. */
TEST(bessel_k_matches_fifty_digits_in_three_forms)
{
    const char *columns[] = {"k", "k_scaled", "ln_k"};
    table t = read_table("bessel_k.csv");
    for (size_t row = 0; row < t.rows; row++)
        for (int form = 0; form < 3; form++) {
            double nu = cell(t, row, "nu"), x = cell(t, row, "x"), k,
                   expected = cell(t, row, columns[form]);
            OK(sw_bessel_k_array(ctx, (sw_bessel_form)form, nu, 1, &x, &k, NULL,
                                 NULL));
            NEAR(k, expected, 1e-12 * fabs(expected) + DBL_TRUE_MIN);
            NEAR(sw_bessel_k((sw_bessel_form)form, nu, x), expected,
                 1e-12 * fabs(expected) + DBL_TRUE_MIN);
        }
}

/* K of order 1/2, 3/2 and 5/2 is sqrt(pi / 2x) exp(-x) times a polynomial. */
TEST(the_next_order_and_the_derivative_match_closed_forms)
{
    double x[] = {1e-20, 0.01, 0.9, 2, 2.1, 40, 600}, k[7], next[7], slope[7];
    for (int form = 0; form < 3; form++)
        for (int sign = -1; sign <= 1; sign += 2) {
            OK(sw_bessel_k_array(ctx, (sw_bessel_form)form, 1.5 * sign, 7, x, k,
                                 next, slope));
            for (size_t i = 0; i < 7; i++) {
                double u = 1 / x[i],
                       half = sqrt(SW_PI * u / 2) *
                              (form == SW_BESSEL_SCALED ? 1 : exp(-x[i]));
                double above = sign > 0 ? half * (1 + 3 * u + 3 * u * u) : half;
                double derivative = -half * (1 + 1.5 * u + 1.5 * u * u);
                CLOSE(next[i], form == SW_BESSEL_LOG ? log(above) : above,
                      1e-13);
                CLOSE(slope[i],
                      form == SW_BESSEL_LOG ? derivative / (half * (1 + u))
                                            : derivative,
                      1e-13);
            }
        }
    CHECK(isnan(sw_bessel_k(SW_BESSEL_PLAIN, 1, 0)) &&
          isnan(sw_bessel_k(SW_BESSEL_LOG, NAN, 1)));
    CLOSE(sw_bessel_k(SW_BESSEL_LOG, 2, 0x1p-1074), 2149 * log(2), 1e-14);
    EQUAL(sw_bessel_k(SW_BESSEL_PLAIN, 3, 1e300), 0);
}

TEST(von_karman_statistics_match_fifty_digits)
{
    table t = read_table("von_karman.csv");
    for (size_t row = 0; row < t.rows; row++) {
        sw_turbulence air = {cell(t, row, "r0_m"), cell(t, row, "L0_m")};
        double r = cell(t, row, "r_m"), covariance, structure;
        OK(sw_karman_array(ctx, air, 1, &r, &covariance, &structure));
        CLOSE(sw_karman_covariance(air, 0), cell(t, row, "variance"), 1e-10);
        CLOSE(covariance, cell(t, row, "covariance"), 1e-10);
        CLOSE(structure, cell(t, row, "structure"), 1e-10);
        air.outer_scale_m = INFINITY;
        OK(sw_karman_array(ctx, air, 1, &r, NULL, &structure));
        CLOSE(structure, cell(t, row, "kolmogorov"), 1e-10);
    }
}
