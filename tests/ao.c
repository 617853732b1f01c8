/* The closed loop, and its budget. */
#include "harness.h"

static sw_ao_options small_disc(void)
{
    sw_ao_options o = sw_ao_defaults();
    o.pupil = SW_PUPIL_CIRCLE;
    o.diameter_m = 4;
    o.lenslets_across = 8;
    o.pixels_per_lenslet = 4;
    o.settle_frames = 10;
    return o;
}

static sw_ao_summary summary_of(sw_ao *ao)
{
    sw_ao_summary s = {.size = sizeof s};
    OK(sw_ao_summarize(ao, &s));
    return s;
}

static sw_ao_summary run_once(sw_ao_options o, size_t frames,
                              const sw_ao_telemetry *t)
{
    sw_ao *ao;
    OK(sw_ao_create(ctx, &o, &ao));
    OK(sw_ao_run(ao, frames, t));
    sw_ao_summary s = summary_of(ao);
    sw_ao_destroy(ao);
    return s;
}

static sw_ao_options case_of(table t, size_t row, sw_layer *layer)
{
    sw_ao_options o = small_disc();
    *layer = sw_layer_defaults();
    layer->wind_m_s = cell(t, row, "wind");
    o.layers = layer;
    o.layer_count = 1;
    o.diameter_m = cell(t, row, "D");
    o.lenslets_across = (size_t)cell(t, row, "nl");
    o.pixels_per_lenslet = (size_t)cell(t, row, "npx");
    o.turbulence = (sw_turbulence){cell(t, row, "r0"), cell(t, row, "L0")};
    o.rate_hz = cell(t, row, "rate");
    o.gain = cell(t, row, "gain");
    o.delay_frames = cell(t, row, "delay");
    o.settle_frames = 50;
    o.image_every = 0;
    return o;
}

SLOW_TEST(geometric_loops_fall_in_their_windows)
{
    table t = read_table("ao_windows.csv");
    for (size_t row = 0; row < t.rows; row++) {
        sw_layer layer;
        sw_ao_summary s = run_once(case_of(t, row, &layer), 2050, NULL);
        double low = cell(t, row, "geometric_min"),
               high = cell(t, row, "geometric_max");
        EQUAL(s.modes, cell(t, row, "modes"));
        NEAR(s.strehl, (low + high) / 2, (high - low) / 2);
        CLOSE(1e9 * s.residual_rms_m, cell(t, row, "exact_total_nm"), 0.06);
    }
}

SLOW_TEST(diffractive_loops_fall_in_their_windows)
{
    table t = read_table("ao_windows.csv");
    sw_camera_options camera = sw_camera_defaults();
    for (size_t row = 0; row < t.rows; row++) {
        sw_layer layer;
        sw_ao_options o = case_of(t, row, &layer);
        o.camera = &camera;
        double strehl = run_once(o, 1050, NULL).strehl;
        CHECK(strehl > cell(t, row, "diffractive_min") &&
              strehl < cell(t, row, "diffractive_max"));
    }
}

TEST(the_budget_matches_independent_integrals)
{
    table t = read_table("ao_windows.csv");
    for (size_t row = 0; row < t.rows; row++) {
        sw_layer layer;
        sw_ao_options o = case_of(t, row, &layer);
        sw_budget_summary b = {.size = sizeof b};
        layer.direction = row % 2 ? SW_PI / 2 : 0;
        OK(sw_ao_budget(ctx, &o, &b));
        CLOSE(1e9 * b.fitting_m, cell(t, row, "fourier_fitting_nm"), 3e-3);
        CLOSE(1e9 * b.aliasing_m, cell(t, row, "fourier_aliasing_nm"), 3e-3);
        CLOSE(1e9 * b.lag_m, cell(t, row, "fourier_servo_nm"), 3e-3);
        CLOSE(1e9 * b.total_m, cell(t, row, "fourier_total_nm"), 3e-3);
    }
}

/* An open loop leaves Noll's variance, and the quadrature adds 1.3 % to its
 * root. In still air a leak leaves leak / (leak + gain) of the part that the
 * mirror can make. */
TEST(the_budget_of_an_open_or_leaky_loop_leaves_out_the_piston)
{
    sw_ao_options o = small_disc();
    sw_layer layer = sw_layer_defaults();
    layer.wind_m_s = 0;
    o.layers = &layer;
    o.layer_count = 1;
    o.turbulence.outer_scale_m = INFINITY;
    o.gain = 0;
    sw_budget_summary open = {.size = sizeof open}, leaky = open;
    OK(sw_ao_budget(ctx, &o, &open));
    double noll = cell(read_table("noll.csv"), 0, "residual");
    CLOSE(open.total_m,
          5e-7 / (2 * SW_PI) * sqrt(noll * pow(4 / 0.15, 5 / 3.0)), 0.015);
    o.gain = 0.4;
    o.leak = 0.1;
    OK(sw_ao_budget(ctx, &o, &leaky));
    CLOSE(leaky.lag_m, 0.2 * open.lag_m, 1e-3);
}

SLOW_TEST(the_default_gmt_needs_its_phasing)
{
    sw_ao_options o = sw_ao_defaults();
    o.image_every = 0;
    sw_ao_summary s = run_once(o, 1050, NULL);
    CHECK(s.lenslets == 1316 && s.actuators == 1536 && s.segments == 7);
    NEAR(s.strehl, 0.785, 0.025);
    o.phasing = SW_PHASING_NONE;
    sw_ao_summary loose = run_once(o, 1050, NULL);
    CHECK(loose.strehl < 0.7 &&
          loose.segment_piston_rms_m > 3 * s.segment_piston_rms_m);
    CLOSE(pow(loose.residual_rms_m, 2) - pow(loose.segment_piston_rms_m, 2),
          pow(s.residual_rms_m, 2) - pow(s.segment_piston_rms_m, 2), 1e-4);
}

/* A mirror shape within the controlled modes: the loop's own settled answer. */
static float *controlled_shape(sw_ao_options o)
{
    sw_lenslet_array array = {o.lenslets_across, o.pixels_per_lenslet};
    uint8_t lenslets[64], actuators[81];
    float *commands = NEW(float, 69), *shape = NEW(float, 1024);
    sw_ao *ao;
    OK(sw_ao_create(ctx, &o, &ao));
    OK(sw_ao_run(ao, 5, NULL));
    OK(sw_ao_read(ao, SW_AO_COMMANDS, 69, commands));
    sw_ao_destroy(ao);
    OK(sw_fried_geometry_circle(ctx, array, 0, 0.5, lenslets, actuators));
    memset(shape, 0, 4096);
    plain_mirror(array, actuators, o.coupling, 1, commands, shape);
    return shape;
}

/* Puts the system under one windless layer of that shape. */
static void hold_still(sw_ao_options *o, sw_layer *layer)
{
    *layer = sw_layer_defaults();
    layer->wind_m_s = 0;
    layer->screen_m = controlled_shape(*o);
    layer->screen_grid = (sw_grid){32, 32, 0.125};
    o->layers = layer;
    o->layer_count = 1;
}

TEST(a_still_aberration_decays_as_the_step_response)
{
    table t = read_table("ao_step_response.csv");
    sw_ao_options o = small_disc();
    sw_layer layer;
    hold_still(&o, &layer);
    float *pupil = disc_on(layer.screen_grid, 0), residual[1024];
    double start = plain_moments(1024, layer.screen_m, NULL, NULL, pupil).mean;
    for (size_t row = 0; row < t.rows; row += 12) {
        o.gain = cell(t, row, "gain");
        o.delay_frames = cell(t, row, "delay");
        sw_ao *ao;
        OK(sw_ao_create(ctx, &o, &ao));
        for (size_t k = 0; k < 12; k++) {
            OK(sw_ao_step(ao, NULL));
            OK(sw_ao_read(ao, SW_AO_RESIDUAL, 1024, residual));
            double along = 0, norm = 0;
            for (size_t i = 0; i < 1024; i++) {
                along += pupil[i] * residual[i] * (layer.screen_m[i] - start);
                norm += pupil[i] * pow(layer.screen_m[i] - start, 2);
            }
            NEAR(along / norm, cell(t, row + k, "residual"), 1e-5);
        }
        sw_ao_destroy(ao);
    }
}

/* The mirror's commands of frame k - 1/4 are those of k and k - 1, mixed. */
TEST(a_leak_and_a_fraction_of_delay_follow_their_recurrence)
{
    sw_ao_options o = small_disc();
    sw_layer layer;
    hold_still(&o, &layer);
    o.delay_frames = 2.25;
    o.leak = 0.1;
    double rms[40] = {0}, c[43] = {0};
    run_once(
        o, 40,
        &(sw_ao_telemetry){sizeof(sw_ao_telemetry), .residual_rms_m = rms});
    for (size_t k = 0; k < 40; k++) {
        double left = 1 - 0.75 * c[k + 1] - 0.25 * c[k];
        c[k + 3] = 0.9 * c[k + 2] + 0.4 * left;
        NEAR(rms[k] / rms[0], fabs(left), 1e-5);
    }
    sw_ao *ao;
    o.leak = 0;
    /* z^2 + (g/2 - 1) z + g/2 has roots of size 1 at g = 2. */
    o.delay_frames = 1.5;
    o.gain = 2.001;
    FAILS(sw_ao_create(ctx, &o, &ao), SW_EDIVERGED, "below 2");
}

TEST(batches_and_groups_equal_a_frame_at_a_time)
{
    enum {
        FRAMES = 71
    };
    const double delays[] = {1, 2, 3, 6, 40};
    for (size_t k = 0; k < COUNT(delays); k++) {
        sw_ao_options o = small_disc();
        o.pupil = k == 2 ? SW_PUPIL_CIRCLE : SW_PUPIL_GMT;
        o.lenslets_across = 9;
        o.science_wavelength_m = 1e-5;
        o.delay_frames = delays[k];
        o.gain = 0.8 / delays[k];
        double strehl[FRAMES], rms[FRAMES], plain_s[FRAMES], plain_r[FRAMES];
        run_once(o, FRAMES,
                 &(sw_ao_telemetry){.size = sizeof(sw_ao_telemetry),
                                    .strehl = strehl,
                                    .residual_rms_m = rms});
        CHECK(plain_loop(cpu, o, FRAMES, plain_s, plain_r));
        for (size_t f = 0; f < FRAMES; f++) {
            NEAR(strehl[f], plain_s[f], 2e-5);
            CLOSE(rms[f], plain_r[f], 2e-5);
        }
    }
}

TEST(a_run_can_be_split_and_reset_and_allocates_nothing)
{
    sw_ao_options o = small_disc();
    sw_layer layer = sw_layer_defaults();
    layer.wind_m_s = 100; /* a new tile every 60 frames */
    o.layers = &layer;
    o.layer_count = 1;
    sw_ao *ao;
    float whole[104], split[104];
    OK(sw_ao_create(ctx, &o, &ao));
    OK(sw_ao_calibrate(ao));
    CHECK(isnan(summary_of(ao).strehl));
    REFUSED(sw_ao_take_calibration(ao, NULL, &(bool){0}), "donor is NULL");
    REFUSED(sw_ao_read(ao, SW_AO_SLOPES, 104, whole), "no frame");
    size_t allocations = sw_allocation_count(ctx);
    OK(sw_ao_run(ao, 200, NULL));
    EQUAL(sw_allocation_count(ctx), allocations);
    sw_ao_summary first = summary_of(ao);
    OK(sw_ao_read(ao, SW_AO_SLOPES, 104, whole));
    REFUSED(sw_ao_read(ao, SW_AO_SLOPES, 103, whole), "has 104 elements");

    OK(sw_ao_reset(ao));
    OK(sw_ao_run(ao, 33, NULL));
    OK(sw_ao_run(ao, 166, NULL));
    OK(sw_ao_step(ao, NULL));
    sw_ao_summary second = summary_of(ao);
    OK(sw_ao_read(ao, SW_AO_SLOPES, 104, split));
    CHECK(second.total_frames == 200 && second.averaged_frames == 190 &&
          second.imaged_frames == 19);
    CLOSE(second.strehl, first.strehl, 1e-6);
    for (size_t i = 0; i < 104; i++)
        NEAR(split[i], whole[i], 1e-11);
    sw_ao_destroy(ao);
}

TEST(the_images_centre_is_the_strehl_ratio_of_its_frames)
{
    sw_ao_options o = small_disc();
    o.pupil = SW_PUPIL_GMT;
    o.lenslets_across = 12;
    o.science_wavelength_m = 5e-6;
    o.image_every = 7;
    double strehl[80], rms[80], expected = 0;
    float *image = NEW(float, 9216), *blurred = NEW(float, 9216),
          *residual = NEW(float, 2304), *pupil = NEW(float, 2304);
    sw_ao *ao;
    OK(sw_ao_create(ctx, &o, &ao));
    OK(sw_ao_run(ao, 80,
                 &(sw_ao_telemetry){.size = sizeof(sw_ao_telemetry),
                                    .strehl = strehl,
                                    .residual_rms_m = rms}));
    OK(sw_ao_read(ao, SW_AO_IMAGE, 9216, image));
    OK(sw_ao_read(ao, SW_AO_UNCORRECTED_IMAGE, 9216, blurred));
    OK(sw_ao_read(ao, SW_AO_RESIDUAL, 2304, residual));
    OK(sw_ao_read(ao, SW_AO_PUPIL, 2304, pupil));
    for (size_t k = 10; k < 80; k += 7)
        expected += strehl[k] / 10;
    NEAR(image[48 * 96 + 48], expected, 1e-5);
    CHECK(blurred[48 * 96 + 48] < expected / 2);
    CLOSE(plain_moments(2304, residual, NULL, NULL, pupil).deviation, rms[79],
          1e-5);
    NEAR(plain_moments(2304, residual, NULL, NULL, NULL).mean, 0, 1e-12);
    sw_ao_destroy(ao);
}

TEST(divergence_is_reported)
{
    sw_ao_options o = small_disc();
    sw_ao *ao = NULL;
    o.gain = 1.001;
    FAILS(sw_ao_create(ctx, &o, &ao), SW_EDIVERGED, "must be below 1");
    o.gain = 0.99999; /* stable, but it rings for ever */
    o.rate_hz = 10;
    OK(sw_ao_create(ctx, &o, &ao));
    sw_status status = SW_OK;
    for (int k = 0; k < 500 && status == SW_OK; k++)
        status = sw_ao_run(ao, 32, NULL);
    FAILS(status, SW_EDIVERGED, "diverged: at frame");
    sw_ao_destroy(ao);
}

static bool stop_in_the_loop(void *user, const char *task, double fraction)
{
    *(double *)user = fraction;
    return strcmp(task, "the loop") != 0;
}

TEST(progress_can_cancel_and_the_run_goes_on)
{
    double fraction = 0;
    sw_context *c;
    sw_context_options how = {.size = sizeof how,
                              .device = sw_context_device(ctx),
                              .progress = stop_in_the_loop,
                              .user = &fraction};
    sw_ao_options o = small_disc();
    o.image_every = 0;
    sw_ao *ao;
    OK(sw_context_create(&how, &c));
    OK(sw_ao_create(c, &o, &ao));
    EQUAL(sw_ao_run(ao, 1000000, NULL), SW_ECANCELLED);
    size_t done = summary_of(ao).total_frames;
    CHECK(done > 0 && done < 10000 && strstr(sw_message(c), "cancelled"));
    CLOSE(fraction, 1e-6 * (double)done, 1e-12);
    sw_ao_run(ao, 10, NULL);
    CLOSE(summary_of(ao).strehl, run_once(o, done + 10, NULL).strehl, 1e-6);
    sw_ao_destroy(ao);
    sw_context_destroy(c);
}

TEST(an_impossible_system_is_refused_with_its_cause)
{
    sw_ao *ao = NULL;
    sw_ao_options o = small_disc();
    o.turbulence.r0_m = -0.1;
    REFUSED(sw_ao_create(ctx, &o, &ao), "r0_m is -0.1");
    o.turbulence.r0_m = 1e-40;
    REFUSED(sw_ao_create(ctx, &o, &ao), "at least 0.0001");
    o = small_disc();
    o.magnitude = 12;
    REFUSED(sw_ao_create(ctx, &o, &ao), "needs a camera");
    o = small_disc();
    o.obscuration = 0.99;
    REFUSED(sw_ao_create(ctx, &o, &ao), "no lenslet is lit");
    o.lenslets_across = 1000;
    FAILS(sw_ao_create(ctx, &o, &ao), SW_ENOMEM, "GB of memory");
    o.delay_frames = 0.5;
    REFUSED(sw_ao_create(ctx, &o, &ao), "delay_frames");
    CHECK(!ao);
}
