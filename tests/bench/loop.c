/* The adaptive-optics loop, its calibration and its stages. */
#include "bench.h"

static sw_ao_options eight_metres(size_t lenslets)
{
    sw_ao_options o = sw_ao_defaults();
    o.pupil = SW_PUPIL_CIRCLE;
    o.lenslets_across = lenslets;
    o.image_every = 0;
    return o;
}

/* The error is the worst in any of the first frames' Strehl ratios. */
static void time_loop(const char *what, sw_ao_options o, size_t checked)
{
    double strehl[64], plain[64], rms[64], seconds, error = checked ? 0 : NAN;
    size_t frames = on_gpu ? 8192 : 200;
    sw_ao *ao;
    must(sw_ao_create(ctx, &o, &ao));
    must(sw_ao_run(
        ao, 64,
        &(sw_ao_telemetry){.size = sizeof(sw_ao_telemetry), .strehl = strehl}));
    TIME(seconds, 1, sw_ao_run(ao, frames, NULL));
    sw_ao_destroy(ao);
    if (checked && !plain_loop(ctx, o, checked, plain, rms))
        must(SW_EBACKEND);
    for (size_t k = 0; k < checked; k++)
        error = fmax(error, fabs(strehl[k] - plain[k]));
    char line[80];
    snprintf(line, sizeof line, "%s: %.0f frames/s", what,
             (double)frames / seconds);
    show(line, seconds / (double)frames, 0, error);
}

void bench_ao(void)
{
    sw_ao_options o = eight_metres(40);
    time_loop("40 x 40", o, 12);
    o.delay_frames = 1;
    time_loop("40 x 40, delay 1", o, 4);
    time_loop("GMT with images", sw_ao_defaults(), 4);
    if (on_gpu)
        time_loop("80 x 80", eight_metres(80), 4);
}

void bench_diffractive(void)
{
    sw_camera_options camera = sw_camera_defaults();
    sw_ao_options o = eight_metres(40);
    o.camera = &camera;
    time_loop("40 x 40", o, 0);
    o.magnitude = 8;
    camera.read_noise_e = 1;
    time_loop("40 x 40, with noise", o, 0);
    o.magnitude = NAN;
    camera.read_noise_e = 0;
    o.lenslets_across = 80;
    if (on_gpu)
        time_loop("80 x 80", o, 0);
}

void bench_diffractive_calibration(void)
{
    sw_camera_options camera = sw_camera_defaults();
    sw_ao_options o = eight_metres(40);
    o.camera = &camera;
    sw_ao *ao;
    double seconds;
    must(sw_ao_create(ctx, &o, &ao));
    TIME(seconds, 1, sw_ao_calibrate(ao));
    show("40 x 40", seconds, 0, NAN);
    sw_ao_destroy(ao);
}

void bench_calibration(void)
{
    for (size_t n = 40; n <= (on_gpu ? 80 : 40); n += 40) {
        sw_ao_options o = eight_metres(n);
        sw_ao *ao;
        double seconds;
        must(sw_ao_create(ctx, &o, &ao));
        TIME(seconds, 1, sw_ao_calibrate(ao));
        sw_ao_destroy(ao);
        show(n == 40 ? "40 x 40" : "80 x 80", seconds, 0, NAN);
    }
}

/* Each stage at 40 x 40 as the loop calls it, but launched singly; per frame.
 */
void bench_stages(void)
{
    const size_t n = 160000, batch = on_gpu ? 32 : 2;
    sw_grid grid = {400, 400, 0.02};
    sw_lenslet_array array = {40, 10};
    sw_layer layer = sw_layer_defaults();
    uint8_t *mask = device_array(n), *lenslets = device_array(1600),
            *actuators = device_array(1681);
    float *pupil = device_array(4 * n), *w = device_array(4 * n * batch),
          *slopes = random_array(5056);
    float *r = random_array((size_t)1345 * 2528),
          *commands = random_array(2690);
    sw_segment *sums = device_array(batch * sizeof *sums);
    sw_atmosphere *sky;
    sw_sensor *sensor;
    sw_mirror *mirror;
    sw_meter *meter;
    must(sw_mask_circle(ctx, grid, 8, 0, mask));
    must(sw_mask_to_array(ctx, n, mask, pupil));
    must(sw_fried_geometry(ctx, array, pupil, 0.5, lenslets, actuators));
    must(sw_atmosphere_create(ctx, grid, (sw_turbulence){0.15, 25}, 1, 1,
                              &layer, &sky));
    must(sw_sensor_create(ctx, array, 0.2, pupil, lenslets, &sensor));
    must(sw_mirror_create(ctx, array, actuators, 0.3, &mirror));
    must(sw_meter_create(ctx, grid, pupil, NULL, &meter));

    double t, clock_s = 0, frames = (double)batch;
    TIME(t, 50, sw_atmosphere_sample(sky, 0, 1e-3, batch, w));
    show("turbulence", t / frames, 0, NAN);
    TIME(t, 2, sw_atmosphere_sample(sky, clock_s += 10, 0, 1, w));
    show("a new tile, each 832 frames", t / 832, 0, NAN);
    TIME(t, 50, sw_meter_measure(meter, 0, batch, w, sums));
    show("its rms", t / frames, 0, NAN);
    TIME(t, 50, sw_meter_measure(meter, 1.65e-6, batch, w, sums));
    show("Strehl ratio and residual", t / frames, 0, NAN);
    TIME(t, 50, sw_mirror_add(mirror, 2, 1e-7f, commands, w));
    show("mirror", t / 2, 0, NAN);
    TIME(t, 50, sw_sensor_measure(sensor, 2, w, slopes));
    show("sensor", t / 2, 0, NAN);
    for (int noisy = 0; noisy < 2; noisy++) {
        sw_camera_options camera = sw_camera_defaults();
        camera.photons = noisy ? 140 : INFINITY;
        sw_sensor *diffractive;
        must(sw_sensor_create_diffractive(ctx, array, 0.2, pupil, lenslets,
                                          &camera, &diffractive));
        TIME(t, 10, sw_sensor_measure(diffractive, 2, w, slopes));
        show(noisy ? "the same, with noise" : "diffractive sensor", t / 2, 0,
             NAN);
        sw_sensor_destroy(diffractive);
    }
    sw_fft *fft;
    sw_complex_f32 *padded = device_array(sizeof *padded * 400 * 2528);
    must(sw_fft_create_f32(ctx, 20, 20, 2528, &fft));
    TIME(t, 10, sw_fft_run_f32(fft, SW_FFT_FORWARD, padded));
    show("for comparison, its padded FFTs alone", t / 2, 0, NAN);
    sw_fft_destroy(fft);
    TIME(t, 50,
         sw_matvec_f32(ctx, 'n', 1345, 2528, 1, r, 2, slopes, 0, commands));
    show("reconstructor", t / 2, 0, NAN);
    sw_meter_destroy(meter);
    sw_mirror_destroy(mirror);
    sw_sensor_destroy(sensor);
    sw_atmosphere_destroy(sky);
}
