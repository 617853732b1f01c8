/* Screens and the moving atmosphere. */
#include "harness.h"

static const double rad2_per_m2 = 4 * SW_PI * SW_PI / (5e-7 * 5e-7);
static const sw_turbulence usual = {0.15, 25};

static double mean_square_step(const float *w, int n, int dx, int dy)
{
    double sum = 0;
    for (int y = 0; y + dy < n; y++)
        for (int x = 0; x + dx < n; x++) {
            double d = w[(y + dy) * n + x + dx] - w[y * n + x];
            sum += d * d;
        }
    return rad2_per_m2 * sum / ((n - dx) * (n - dy));
}

/* Frames are far apart, and fall on every fraction of a pixel. */
static void check_structure(double outer_scale_m, double degrees, int screens)
{
    enum {
        N = 32
    };
    const int steps[][2] = {{2, 0}, {0, 2},  {2, 2},  {3, 0},  {0, 5},  {8, 0},
                            {9, 9}, {0, 16}, {31, 0}, {0, 31}, {22, 22}};
    sw_turbulence air = {0.15, outer_scale_m};
    sw_layer layer = sw_layer_defaults();
    layer.direction = sw_from_degrees(degrees);
    sw_atmosphere *sky;
    OK(sw_atmosphere_create(ctx, (sw_grid){N, N, 0.25}, air, 5, 1, &layer,
                            &sky));
    float *w = NEW(float, (size_t)screens *N *N);
    OK(sw_atmosphere_sample(sky, 0, 1e5 * sqrt(2), screens, w));
    for (size_t k = 0; k < COUNT(steps); k++) {
        double sum = 0;
        for (size_t s = 0; s < (size_t)screens; s++)
            sum += mean_square_step(w + s * N * N, N, steps[k][0], steps[k][1]);
        CLOSE(sum / screens,
              sw_karman_structure(air, 0.25 * hypot(steps[k][0], steps[k][1])),
              0.03);
    }
    sw_atmosphere_destroy(sky);
}

SLOW_TEST(the_structure_function_is_within_three_percent)
{
    check_structure(25, 0, 12000);
    check_structure(25, 11.25, 12000);
}

/* The standard error of this mean is 0.8 %. */
SLOW_TEST(a_disc_of_diameter_r0_holds_one_radian_squared)
{
    enum {
        N = 16,
        SCREENS = 12000
    };
    sw_grid grid = {N, N, 0.15 / N};
    float *pupil = disc_on(grid, 0), w[N * N];
    double variance = 0, across = 0,
           lit = plain_moments(COUNT(w), pupil, NULL, NULL, pupil).weight;
    grid.step_m = 0.15 / sqrt(4 * lit / SW_PI); /* the area of the true disc */
    for (uint64_t seed = 0; seed < SCREENS; seed++) {
        OK(sw_screen_draw(ctx, (sw_screen){{0.15, INFINITY}, seed, 0}, grid, 0,
                          0, w));
        variance += rad2_per_m2 *
                    plain_moments(COUNT(w), w, NULL, NULL, pupil).variance /
                    SCREENS;
        across +=
            (mean_square_step(w, N, 15, 0) + mean_square_step(w, N, 0, 15)) /
            2 / SCREENS;
    }
    CLOSE(variance, cell(read_table("noll.csv"), 0, "residual"), 0.03);
    CLOSE(across, 6.88388 * pow(15 * grid.step_m / 0.15, 5.0 / 3), 0.03);
}

TEST(half_a_pixel_of_motion_does_not_smooth_the_screen)
{
    enum {
        N = 256
    };
    sw_layer layer = sw_layer_defaults();
    layer.direction = SW_PI / 4;
    layer.wind_m_s = 0.02 * sqrt(2);
    sw_atmosphere *sky;
    float *w = NEW(float, 6 * N * N);
    OK(sw_atmosphere_create(ctx, (sw_grid){N, N, 0.02}, usual, 1, 1, &layer,
                            &sky));
    OK(sw_atmosphere_sample(sky, 0, 0.1, 6, w));
    for (size_t k = 1; k < 6; k++)
        CLOSE(mean_square_step(w + k * N * N, N, 2, 0),
              mean_square_step(w, N, 2, 0), 0.01);
    sw_atmosphere_destroy(sky);
}

TEST(windows_of_one_seed_agree_on_both_processors)
{
    const int64_t far = SW_MAX_SCREEN_OFFSET / 2;
    float *big = NEW(float, 6300), *part = NEW(float, 221);
    for (int k = 0; k < 4; k++) {
        sw_screen screen = {{0.15, k % 2 ? INFINITY : 25}, 9, 2};
        int64_t x = k < 2 ? -41 : far, y = k < 2 ? -30 : -far;
        OK(sw_screen_draw(cpu, screen, (sw_grid){90, 70, 0.05}, x, y, big));
        OK(sw_screen_draw(ctx, screen, (sw_grid){17, 13, 0.05}, x + 33, y + 22,
                          part));
        double piston = k % 2 ? part[0] - big[22 * 90 + 33] : 0;
        for (int i = 0; i < 221; i++)
            NEAR(part[i] - piston, big[(22 + i / 17) * 90 + 33 + i % 17],
                 2e-11);
    }
}

TEST(a_screen_does_not_repeat_at_any_power_of_two)
{
    sw_grid grid = {8, 8, 0.5};
    sw_screen screen = {usual, 1, 0};
    float home[64], w[64];
    OK(sw_screen_draw(ctx, screen, grid, 0, 0, home));
    for (int bit = 6; bit <= 46; bit++)
        for (int64_t x = 0; x < 2; x++) {
            OK(sw_screen_draw(ctx, screen, grid, x << bit, (1 - x) << bit, w));
            /* Even the finest stage must differ: compare second differences. */
            double change = 0;
            for (int i = 1; i < 7; i++)
                change += fabsf((w[i - 1] - 2 * w[i] + w[i + 1]) -
                                (home[i - 1] - 2 * home[i] + home[i + 1]));
            CHECK(change > 2e-7);
        }
}

TEST(layers_add_and_move_with_their_winds)
{
    const size_t n = 1200, frames = 70; /* past several tiles */
    sw_grid grid = {40, 30, 0.1};
    sw_layer layers[] = {sw_layer_defaults(), sw_layer_defaults()};
    layers[0].fraction = 0.7;
    layers[0].wind_m_s = 5;
    layers[0].direction = atan2(4, 3);
    layers[1].fraction = 0.3;
    layers[1].wind_m_s = 1;
    layers[1].direction = SW_PI;
    sw_atmosphere *sky;
    float *w = NEW(float, frames *n), *first = NEW(float, n),
          *second = NEW(float, n);
    OK(sw_atmosphere_create(ctx, grid, usual, 3, 2, layers, &sky));
    OK(sw_atmosphere_sample(sky, 0, 0.1, frames, w));
    for (int64_t k = 0; k < (int64_t)frames; k += 3) {
        OK(sw_screen_draw(cpu, (sw_screen){{0.15 * pow(0.7, -0.6), 25}, 3, 0},
                          grid, -3 * k, -4 * k, first));
        OK(sw_screen_draw(cpu, (sw_screen){{0.15 * pow(0.3, -0.6), 25}, 3, 1},
                          grid, k, 0, second));
        for (size_t i = 0; i < n; i++)
            NEAR(w[k * n + i], first[i] + second[i], 2e-11);
    }
    sw_atmosphere_destroy(sky);
    layers[1].fraction = 0.5;
    REFUSED(sw_atmosphere_create(ctx, grid, usual, 3, 2, layers, &sky),
            "add up to 1.2");
}

static double bowl(double x, double y)
{
    return 1e-7 * (x - 2 * y + 0.3 * x * x + 0.2 * x * y);
}

TEST(a_given_screen_is_centred_and_ends_unless_periodic)
{
    sw_grid grid = {10, 10, 0.25};
    sw_layer layer = sw_layer_defaults();
    layer.screen_grid = (sw_grid){81, 60, 0.15};
    layer.direction = 0.4;
    float *screen = NEW(float, 4860), w[500];
    for (int i = 0; i < 4860; i++) {
        sw_point p = sw_grid_point(layer.screen_grid, i % 81, i / 81);
        screen[i] = (float)bowl(p.x, p.y);
    }
    layer.screen_m = screen;
    sw_atmosphere *sky;
    OK(sw_atmosphere_create(ctx, grid, usual, 1, 1, &layer, &sky));
    OK(sw_atmosphere_sample(sky, 0, 0.071, 5, w));
    for (int i = 0; i < 500; i++) {
        sw_point p = sw_grid_point(grid, i % 10, i / 10 % 10);
        double travel = 0.71 * floor(i / 100.0);
        NEAR(w[i], bowl(p.x - travel * cos(0.4), p.y - travel * sin(0.4)),
             2e-12);
    }
    OK(sw_atmosphere_check(sky,
                           0.53)); /* (6.075 - 1.125) / (10 cos 0.4) = 0.537 */
    REFUSED(sw_atmosphere_sample(sky, 0, 0.135, 5, w), "past the edge");
    sw_atmosphere_destroy(sky);

    layer.periodic = true;
    layer.direction = 0;
    OK(sw_atmosphere_create(ctx, grid, usual, 1, 1, &layer, &sky));
    OK(sw_atmosphere_sample(sky, 0, 1215.0 + 1.215, 2, w));
    for (int i = 0; i < 100; i++)
        NEAR(w[100 + i], w[i], 2e-12);
    sw_atmosphere_destroy(sky);
}
