/* Bicubic and area resampling, and the gradient of a map. */
#include "harness.h"

static double quadratic(double x, double y)
{
    return 1 + 0.3 * x - 0.2 * y + 0.05 * x * y + 0.02 * x * x - 0.03 * y * y;
}

static float *sample_quadratic(int nx, int ny)
{
    float *map = NEW(float, nx *ny);
    for (int y = 0; y < ny; y++)
        for (int x = 0; x < nx; x++)
            map[y * nx + x] = (float)quadratic(x, y);
    return map;
}

TEST(bicubic_resampling_keeps_corners_and_quadratics)
{
    const int sizes[][4] = {
        {9, 8, 25, 30}, {9, 8, 4, 5}, {9, 8, 1, 1}, {9, 8, 300, 70}};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        int nx = sizes[k][0], ny = sizes[k][1], mx = sizes[k][2],
            my = sizes[k][3];
        float *from = sample_quadratic(nx, ny), *to = NEW(float, mx *my);
        OK(sw_resample_bicubic(ctx, nx, ny, from, mx, my, to));
        for (int j = 0; j < my; j++)
            for (int i = 0; i < mx; i++) {
                double x = (nx - 1) * (mx > 1 ? i / (mx - 1.0) : 0.5),
                       y = (ny - 1) * (my > 1 ? j / (my - 1.0) : 0.5);
                bool inner = x >= 1 && x <= nx - 2 && y >= 1 && y <= ny - 2;
                if (inner || (x == floor(x) && y == floor(y)))
                    NEAR(to[j * mx + i], quadratic(x, y), 3e-6);
                NEAR(to[j * mx + i],
                     sw_bicubic(nx, ny, from, false, (sw_point){x, y}), 3e-6);
            }
    }
    const float ramp[] = {0, 1, 2};
    float halves[5];
    OK(sw_resample_bicubic(ctx, 3, 1, ramp, 5, 1, halves));
    EQUAL(halves[1], 7.0 / 16); /* (-0 + 9 * 0 + 9 * 1 - 2) / 16 */
    EQUAL(sw_bicubic(3, 1, ramp, true, (sw_point){-3000.5, 7}), 1);
}

TEST(bicubic_resampling_of_rough_maps_matches_each_point)
{
    const int sizes[][4] = {{200, 150, 201, 149}, {300, 200, 37, 19},
                            {1, 1, 70, 40},       {130, 90, 100, 64},
                            {9, 400, 65, 3},      {5, 3, 2, 700}};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        int nx = sizes[k][0], ny = sizes[k][1], mx = sizes[k][2],
            my = sizes[k][3];
        float *from = noise_f32((size_t)nx * ny), *to = NEW(float, mx *my);
        OK(sw_resample_bicubic(ctx, nx, ny, from, mx, my, to));
        for (int j = 0; j < my; j++)
            for (int i = 0; i < mx; i++)
                NEAR(to[j * mx + i],
                     sw_bicubic(nx, ny, from, false,
                                (sw_point){i * (nx - 1.0) / (mx - 1),
                                           j * (ny - 1.0) / (my - 1)}),
                     2e-6);
    }
}

TEST(averaging_by_area_keeps_the_light_and_the_centre)
{
    const float middle[9] = {[4] = 1};
    float quarters[4];
    OK(sw_resample_area(ctx, (sw_grid){3, 3, 2}, middle, (sw_grid){2, 2, 3},
                        quarters));
    for (int i = 0; i < 4; i++)
        CLOSE(quarters[i], 1.0 / 9, 1e-7);
    float *from = noise_f32(481), *to = NEW(float, 10000);
    for (size_t side = 7; side <= 100; side += 31) {
        double step = 3.7 / (double)side;
        OK(sw_resample_area(ctx, (sw_grid){37, 13, 0.1}, from,
                            (sw_grid){side, side, step}, to));
        NEAR(plain_moments(side * side, to, NULL, NULL, NULL).mean * 3.7 * 3.7,
             plain_moments(481, from, NULL, NULL, NULL).mean * 4.81, 1e-7);
        EQUAL(to[0], 0);
    }
}

TEST(the_gradient_is_not_halved_at_the_border)
{
    const int sizes[][2] = {{2, 2}, {3, 2}, {67, 19}, {132, 35}};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        int nx = sizes[k][0], ny = sizes[k][1];
        float *map = NEW(float, nx *ny), *dx = NEW(float, nx *ny),
              *dy = NEW(float, nx *ny);
        for (int i = 0; i < nx * ny; i++)
            map[i] = (float)(3 * (i % nx) - 2 * floor((double)i / nx));
        OK(sw_map_gradient(ctx, (sw_grid){nx, ny, 0.5}, map, dx, dy));
        for (int i = 0; i < nx * ny; i++) {
            CLOSE(dx[i], 6, 1e-6);
            CLOSE(dy[i], -4, 1e-6);
        }
    }
}

TEST(the_gradient_weighs_diagonals_by_root_a_half)
{
    const float spike[25] = {[12] = 1};
    float dx[25], dy[25];
    OK(sw_map_gradient(ctx, (sw_grid){5, 5, 1}, spike, dx, dy));
    double side = 1 / (2 + 2 * sqrt(2));
    CLOSE(dx[11], side, 1e-6);
    CLOSE(dy[17], -side, 1e-6);
    CLOSE(dx[18], -side / sqrt(2), 1e-6);
    CLOSE(dy[8], side / sqrt(2), 1e-6);
}
