/* Paths that trade a little precision for speed, against those that do not. */
#include "curves.h"

/* The lengths lie about the ends of the three levels of the float sums. */
TEST(a_direct_sum_in_floats_keeps_its_tolerance_at_any_length)
{
    const size_t lengths[] = {6, 64, 65, 8192, 8193, 20000};
    sw_frequencies grid = {0.6, 1e-4, .count = 1030};
    sw_periodogram_options o = sw_periodogram_defaults();
    o.method = SW_PERIODOGRAM_DIRECT;
    o.tolerance = 1e-5;
    double *power = NEW(double, grid.count);
    for (size_t i = 0; i < COUNT(lengths); i++) {
        sw_curve curve = sine_sample(lengths[i]).curve;
        OK(sw_periodogram(ctx, curve, grid, &o, power));
        for (size_t k = 0; k < grid.count; k += 49)
            NEAR(power[k],
                 plain_power(curve, grid.first + (double)k * grid.step, 1,
                             false),
                 o.tolerance);
    }
}

/* A roughness of 0.1 nm is enough to need the whole bicubic, and moves a ray by
 * about a five-hundredth of a pixel. */
TEST(gentle_cells_put_photons_where_whole_polynomials_do)
{
    enum {
        SIDE = 1024,
        PIXELS = SIDE * SIDE
    };
    uint64_t *counts = NEW(uint64_t, 2 * PIXELS);
    sw_exposure_summary s = {.size = sizeof s};
    for (size_t k = 0; k < 2; k++) {
        sw_hartmann_options o = sw_hartmann_defaults();
        o.zernike_count = 8;
        o.zernike_m = (const double[8]){[5] = 1e-6, [7] = 5e-7};
        o.roughness_m = k ? 1e-10 : 1e-18;
        sw_hartmann *test;
        OK(sw_hartmann_create(ctx, &o, &test));
        sw_status status = sw_hartmann_expose(
            test, (sw_sequence){.seed = 1}, 23.9, (sw_grid){SIDE, SIDE, 31e-6},
            2e7, counts + k * PIXELS, &s);
        sw_hartmann_destroy(test);
        OK(status);
    }
    double moved = 0;
    for (size_t k = 0; k < PIXELS; k++)
        moved += fabs((double)counts[k] - (double)counts[PIXELS + k]) / 2;
    CHECK(moved > 0 && moved < 0.004 * (double)s.detected);
}
