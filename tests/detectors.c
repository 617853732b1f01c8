/* Noise, quad cells and the field stop of a Shack-Hartmann sensor. */
#include "instruments.h"

/* So many frames of a detector of 6400 pixels that sees only its background. */
static array *dark_frames(double mean, const char *more, size_t frames)
{
    sw_instrument *x = INSTRUMENT(
        CALM, "mirrors=[]", "sensor.model=diffractive",
        "sensor.pixels_per_lenslet=5", "sensor.min_lit_fraction=0",
        "star.photons=0", text("sensor.background_e=%g", mean), more);
    array *film = film_of(x, SW_ARRAY_DETECTOR, 0, frames),
          valid = array_of(x, SW_ARRAY_LENSLETS, 0);
    outcome_of(x, frames);
    size_t n = 0;
    for (size_t i = 0; i < film->n; i++)
        if (valid.at[i % 6400 / 800 * 8 + i % 80 / 10] > 0)
            film->at[n++] = film->at[i];
    film->n = n;
    return film;
}

static sw_moments moments_of(const array *a)
{
    return plain_moments(a->n, a->at, NULL, NULL, NULL);
}

TEST(a_pixels_counts_follow_poissons_law)
{
    const double means[] = {0.05, 0.99, 1, 5.9, 6, 20};
    for (size_t k = 0; k < COUNT(means); k++) {
        array *a = dark_frames(means[k], "sensor.read_noise_e=0", 50);
        double counts[100] = {0}, chance = exp(-means[k]), n = (double)a->n;
        for (size_t i = 0; i < a->n; i++)
            counts[(int)a->at[i]]++;
        for (int m = 0; m < 100; chance *= means[k] / ++m)
            NEAR(counts[m], n * chance, 4.5 * sqrt(n * chance) + 2);
    }
    CLOSE(moments_of(dark_frames(1e6, "sensor.read_noise_e=0", 50)).variance,
          1e6, 0.012);
}

TEST(read_noise_is_normal_and_owes_nothing_to_its_neighbours)
{
    array *a = dark_frames(0, "sensor.read_noise_e=1", 100);
    double n = (double)a->n;
    for (int k = -8; k <= 8; k++) {
        double below = 0, chance = erfc(-k / sqrt(8)) / 2;
        for (size_t i = 0; i < a->n; i++)
            below += a->at[i] < 0.5 * k;
        NEAR(below, n * chance, 4.5 * sqrt(n * chance * (1 - chance)));
    }
    const size_t lags[] = {1, 2, 4, 8, 10, 60, 80, a->n / 100};
    for (size_t k = 0; k < COUNT(lags); k++) {
        double sum = 0;
        for (size_t i = lags[k]; i < a->n; i++)
            sum += a->at[i] * a->at[i - lags[k]];
        NEAR(sum, 0, 4.5 * sqrt(n));
    }
    CLOSE(moments_of(dark_frames(3, "sensor.read_noise_e=2", 50)).variance, 7,
          0.012);
}

TEST(an_emccd_doubles_the_photon_variance)
{
    const double means[] = {0.5, 30, 2}, squares[] = {2, 2, 3.5};
    for (size_t k = 0; k < 3; k++) {
        sw_moments m = moments_of(dark_frames(
            means[k], text("sensor.excess_noise=%.9g", sqrt(squares[k])), 100));
        CLOSE(m.mean, means[k], 0.01);
        CLOSE(m.variance, squares[k] * means[k], 0.02);
    }
}

TEST(a_slow_detector_sums_its_light_and_is_read_once)
{
    const char
        *shake =
            "disturbances=[{kind: vibration, rms_m: 3e-7, frequency_hz: 70}]",
        *spots = "sensor.model=diffractive";
    sw_instrument *fast = INSTRUMENT(CALM, "mirrors=[]", spots, shake),
                  *slow = INSTRUMENT(CALM, "mirrors=[]", spots, shake,
                                     "sensor.period_frames=4");
    array *each = film_of(fast, SW_ARRAY_DETECTOR, 0, 70),
          *sum = film_of(slow, SW_ARRAY_DETECTOR, 0, 70);
    outcome_of(fast, 70);
    outcome_of(slow, 70);
    for (size_t n = each->columns, i = 0; i < n; i++) {
        const float *e = each->at + 64 * n + i;
        NEAR(sum->at[69 * n + i], (e[0] + e[n] + e[2 * n] + e[3 * n]) / 4,
             1e-6);
    }
    CLOSE(moments_of(
              dark_frames(0, "sensor={read_noise_e: 1, period_frames: 4}", 400))
              .variance,
          1 - 3 / 400.0, 0.012);
}

/* A quad cell reads the light on one side of an edge, less that on the other.
 * The figures are SciPy's integrals of a sampled square's pattern over the two.
 * The midpoint rule makes the gain at the edge too high by pi^2 / 144. */
TEST(a_quad_cell_saturates_as_the_spot_leaves_the_edge)
{
    const size_t sides[] = {24, 100};
    for (size_t k = 0; k < 2; k++) {
        sw_camera_options quad = sw_camera_defaults();
        size_t n = sides[k];
        quad.detector_pixels = 2;
        quad.pixel_angle = 3e-6 * (double)n / 2;
        float *open = NEW(float, n *n), *w = NEW(float, n *n), slopes[2];
        sw_sensor *s;
        OK(sw_fill_f32(ctx, n * n, 1, open));
        OK(sw_sensor_create_diffractive(ctx, (sw_lenslet_array){1, n}, 0.2,
                                        open, &(uint8_t){1}, &quad, &s));
        const double tilts[] = {0.01, 1, 3},
                     due[2][3] = {{0.01, 0.450829, 0.481338},
                                  {0.01, 0.451378, 0.483105}};
        for (size_t t = 0; t < 3; t++) {
            for (size_t i = 0; i < n * n; i++)
                w[i] = (float)(3e-6 * tilts[t] * 0.2 * (double)(i % n) /
                               (double)n);
            OK(sw_sensor_measure(s, 1, w, slopes));
            CLOSE(slopes[0] / 3e-6,
                  due[k][t] / (t ? 1 + SW_PI * SW_PI / 144 : 1), 0.01);
            NEAR(slopes[1] / 3e-6, 0, 1e-4);
        }
        sw_sensor_destroy(s);
    }
}

/* In an open loop the sensor is shown only what a mirror would leave: ripples
 * too short for the lenslets, of half a radian rms in all. */
TEST(a_field_stop_at_least_halves_the_aliasing)
{
    const sw_grid grid = {128, 128, 0.025};
    float *open = disc_on(grid, 0), *w = NEW(float, 16384), slopes[512];
    uint8_t lenslets[256], corners[289];
    OK(sw_fried_geometry(ctx, (sw_lenslet_array){16, 8}, open, 0.5, lenslets,
                         corners));
    OK(sw_fill_f32(ctx, 16384, 0, w));
    for (int k = 0; k < 400; k++) {
        double fx = 10 * noise(), fy = 10 * noise(), phase = SW_PI * noise();
        for (int i = 0; i < 16384 && fmax(fabs(fx), fabs(fy)) > 2.5; i++) {
            sw_point p = sw_grid_point(grid, i % 128, i / 128);
            w[i] += (float)(9e-8 * pow(hypot(fx, fy), -11 / 6.0) *
                            sin(2 * SW_PI * (fx * p.x + fy * p.y) + phase));
        }
    }
    double variance[2];
    for (int k = 0; k < 2; k++) {
        sw_camera_options camera = sw_camera_defaults();
        sw_sensor *s;
        camera.field_stop = k ? 1.1 : 0;
        OK(sw_sensor_create_diffractive(ctx, (sw_lenslet_array){16, 8}, 0.2,
                                        open, lenslets, &camera, &s));
        OK(sw_sensor_measure(s, 1, w, slopes));
        variance[k] = pow(rms_of(sw_sensor_slope_count(s), slopes), 2);
        sw_sensor_destroy(s);
    }
    CHECK(variance[1] < 0.5 * variance[0]);
}

TEST(a_filtered_loop_leaves_less)
{
    const char *sensor = "sensor={model: diffractive, lenslets: 16, "
                         "pixels_per_lenslet: 6, wavelength_m: 8e-7}",
               *air = "atmosphere={r0_m: 0.25, layers: [{wind_m_s: 5}]}";
    double plain = outcome_of(INSTRUMENT(sensor, air), 300).residual_rms_m,
           filtered =
               outcome_of(INSTRUMENT(sensor, air, "sensor.field_stop=1.2"), 300)
                   .residual_rms_m;
    CHECK(filtered < 0.95 * plain);
}
