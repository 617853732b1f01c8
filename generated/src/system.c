/* Tangled from noweb/3-telescope/system.nw; edit that file. */
#include "src/system.h"
#include "skyweave/gmt.h"

void sw_read_system(sw_call *call, const sw_ao_options *options,
                    sw_system *system)
{
    sw_ao_options o = sw_ao_defaults();
    SW_OPTIONS(call, options, o);
    double width = SW_GMT_DIAMETER_M;
    SW_WITHIN(call, o.pupil, SW_PUPIL_GMT, SW_PUPIL_IMAGE);
    SW_WITHIN(call, o.phasing, SW_PHASING_NONE, SW_PHASING_IDEAL);
    if (o.pupil == SW_PUPIL_CIRCLE) {
        SW_POSITIVE(call, o.diameter_m);
        SW_WITHIN(call, o.obscuration, 0, 1);
        width = o.diameter_m;
    } else if (o.pupil == SW_PUPIL_IMAGE) {
        SW_GIVEN(call, o.pupil_image);
        (void)SW_GRID(call, o.pupil_grid);
        width = fmax((double)o.pupil_grid.nx, (double)o.pupil_grid.ny) *
                o.pupil_grid.step_m;
    }
    sw_check_within(call, "the pupil's width in metres", width, 1e-4, 1e4);
    SW_WITHIN(call, o.lenslets_across, 1, 1024);
    SW_WITHIN(call, o.pixels_per_lenslet, 2, 256);
    sw_check_within(call, "lenslets times pixels_per_lenslet",
                    (double)(o.lenslets_across * o.pixels_per_lenslet), 2,
                    16000);
    SW_WITHIN(call, o.min_lit_fraction, 0, 1);
    SW_WITHIN(call, o.sensor_wavelength_m, 1e-8, 1e-2);
    SW_WITHIN(call, o.science_wavelength_m, 1e-8, 1e-2);
    SW_WITHIN(call, o.coupling, 0.01, 0.9);
    SW_POSITIVE(call, o.rate_hz);
    SW_WITHIN(call, o.gain, 0, DBL_MAX);
    SW_WITHIN(call, o.delay_frames, 1, 100);
    SW_WITHIN(call, o.leak, 0, 1);
    SW_WITHIN(call, o.svd_cut, 0, 1);
    double limit = 0, low = 0, part = o.delay_frames - floor(o.delay_frames);
    for (int k = 1; k < 60; k++) {
        double omega = low + ldexp(SW_PI, -k), c = cos(omega), s = sin(omega),
               kept = 1 - o.leak;
        if (atan2(kept * s, 1 - kept * c) + floor(o.delay_frames) * omega +
                atan2(part * s, 1 - part + part * c) <
            SW_PI)
            low = omega;
        limit = hypot(kept * s, 1 - kept * c) /
                hypot(part * s, 1 - part + part * c);
    }
    if (o.gain >= limit * (1 - 1e-12))
        sw_fail(call, SW_EDIVERGED,
                "the loop diverges: the gain is %g, and with a delay of %g "
                "frames it must be below %.4g",
                o.gain, o.delay_frames, limit);
    sw_check_turbulence(call, o.turbulence);
    SW_WITHIN(call, o.turbulence.r0_m, 1e-4, DBL_MAX);
    SW_WITHIN(call, o.turbulence.outer_scale_m, 1e-3, INFINITY);
    const sw_layer usual = sw_layer_defaults();
    bool given = o.layers || o.layer_count;
    o.layer_count = given ? o.layer_count : 1;
    sw_read_layers(call, o.layer_count, given ? o.layers : &usual,
                   system->layers);
    o.layers = system->layers;

    SW_WITHIN(call, o.zenith, 0, 1.4);
    o.turbulence.r0_m =
        sw_r0_at(o.turbulence.r0_m, SW_R0_WAVELENGTH_M, o.zenith);
    for (size_t k = 0; k < o.layer_count && sw_ok(call); k++)
        system->layers[k].height_m /= cos(o.zenith);
    if (o.camera) {
        sw_camera_options c = sw_camera_defaults();
        SW_OPTIONS(call, o.camera, c);
        SW_WITHIN(call, o.band, 0, SW_BAND_K);
        SW_WITHIN(call, o.throughput, 0, 1);
        if (!isnan(o.magnitude))
            c.photons = sw_star_flux(o.band, o.magnitude) * o.throughput *
                        pow(width / (double)o.lenslets_across, 2) / o.rate_hz;
        c.wavelength_m = o.sensor_wavelength_m;
        c.seed = o.seed;
        sw_read_camera(call, &c, o.pixels_per_lenslet, width / (double)o.lenslets_across, &system->camera);
        o.camera = &system->camera;
    } else if (!isnan(o.magnitude)) {
        sw_fail(call, SW_EINVAL,
                "a magnitude needs a camera, but camera is NULL");
    }
    SW_WITHIN(call, o.off_axis_count, 0, SW_MAX_OFF_AXIS);
    SW_WITHIN(call, o.wavelength_count, 0, SW_MAX_WAVELENGTHS);
    if (o.off_axis_count)
        SW_GIVEN(call, o.off_axis);
    if (o.wavelength_count)
        SW_GIVEN(call, o.wavelengths_m);
    if (o.wavelength_count && !o.image_every)
        sw_fail(call, SW_EINVAL,
                "more wavelengths need images, but image_every is 0");
    for (size_t k = 0; k < o.off_axis_count && sw_ok(call); k++) {
        system->off_axis[k] = o.off_axis[k];
        sw_check_within(call, "a direction's angle in radians",
                        hypot(o.off_axis[k].x, o.off_axis[k].y), 0, 0.01);
    }
    for (size_t k = 0; k < o.wavelength_count && sw_ok(call); k++)
        sw_check_within(call, "a wavelength in metres",
                        system->wavelengths_m[k] = o.wavelengths_m[k], 1e-8,
                        1e-2);
    o.off_axis = system->off_axis;
    o.wavelengths_m = system->wavelengths_m;

    size_t side = o.lenslets_across * o.pixels_per_lenslet;
    system->o = o;
    system->array = (sw_lenslet_array){o.lenslets_across, o.pixels_per_lenslet};
    system->grid = (sw_grid){side, side, width / (double)side};
    system->pitch_m = width / (double)o.lenslets_across;
    double hole = o.pupil == SW_PUPIL_CIRCLE ? o.obscuration : 0;
    double filled =
        o.pupil == SW_PUPIL_GMT ? 0.57 : SW_PI / 4 * (1 - hole * hole);
    system->area_m2 = filled * width * width;
}

double sw_calibration_bytes(double slopes, double actuators)
{
    return 24 * slopes * actuators + 40 * actuators * actuators;
}

size_t sw_most_frames(sw_grid grid)
{
    size_t frames = ((size_t)1 << 26) / (grid.nx * grid.ny);
    return frames < 4 ? 4 : sw_min_size(frames, 32);
}

sw_status sw_ao_estimate_bytes(sw_context *ctx, const sw_ao_options *options,
                               size_t *bytes)
{
    sw_call call = sw_begin(ctx);
    sw_system s;
    SW_GIVEN(&call, bytes);
    sw_read_system(&call, options, &s);
    if (!sw_ok(&call))
        return sw_end(&call);
    double n = (double)s.o.lenslets_across,
           pixels = pow((double)s.grid.nx + 16, 2);
    double valid = (s.o.pupil == SW_PUPIL_GMT ? 0.58 : SW_PI / 4) * n * n;
    double frames = 4 * (double)sw_most_frames(s.grid),
           tiles = 64 + 16 * (double)s.o.layer_count;
    double each = 60 + frames + tiles; /* bytes for a pixel */
    if (s.o.image_every)
        each += 100 * (2 + (double)s.o.wavelength_count);
    if (s.o.off_axis_count)
        each += frames + (double)s.o.off_axis_count * tiles;
    if (s.o.camera)
        each += 40 + 4 * pow((double)s.camera.detector_pixels /
                                 (double)s.o.pixels_per_lenslet,
                             2);
    double total =
        each * pixels + sw_calibration_bytes(2 * valid, valid + 5 * n);
    for (size_t k = 0; k < s.o.layer_count; k++)
        if (s.layers[k].screen_m)
            total += 4 * (double)(s.layers[k].screen_grid.nx *
                                  s.layers[k].screen_grid.ny);
    *bytes = (size_t)total;
    return sw_end(&call);
}
