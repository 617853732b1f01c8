/* Tangled from noweb/3-telescope/budget.nw; edit that file. */
#include "src/budget.cu"
#include "skyweave/statistics.h"
#include "src/centroids.h"
#include <string.h>

static double fitting(sw_turbulence air, double pitch_m)
{
    double sum = 0, step = SW_PI / 4 / 256;
    for (int k = 0; k < 256; k++) {
        double f = 1 / (2 * pitch_m * cos((k + 0.5) * step));
        sum += 0.6 * (f * f + pow(air.outer_scale_m, -2)) *
               sw_karman_spectrum(air, f);
    }
    return 8 * sum * step;
}

static double slope_variance(sw_call *call, const sw_system *s)
{
    const size_t n = s->array.pixels, side = 32 * n, slopes = 2048;
    if (!sw_ok(call) || !s->o.camera || isinf(s->camera.photons))
        return 0;
    float *w = SW_HOST_SCRATCH(call, float, side *side),
          *found = SW_SCRATCH(call, float, 5 * slopes);
    uint8_t all[1024];
    sw_sensor *sensor = NULL;
    sw_moments m = {0};
    sw_camera_options camera = s->camera;
    camera.field_stop = 0;
    SW_TRY(call, sw_fill_f32(call->ctx, side * side, 1, w));
    SW_TRY(call, sw_sensor_create_diffractive(
                     call->ctx, (sw_lenslet_array){32, n}, s->pitch_m, w,
                     memset(all, 1, sizeof all), &camera, &sensor));
    sw_atmosphere *sky = NULL;
    sw_layer layer = sw_layer_defaults();
    layer.wind_m_s = 0;
    sw_turbulence air = {
        s->o.turbulence.r0_m,
        fmax(s->o.turbulence.outer_scale_m, 20 * s->grid.step_m)};
    SW_TRY(call, sw_atmosphere_create(call->ctx,
                                      (sw_grid){side, side, s->grid.step_m},
                                      air, 1, 1, &layer, &sky));
    SW_TRY(call, sw_atmosphere_sample(sky, 0, 0, 1, w));
    sw_atmosphere_destroy(sky);
    for (size_t l = 0; l < 1024 && sw_ok(call); l++) {
        float *cell = w + l / 32 * n * side + l % 32 * n;
        double tilt_x = 0, tilt_y = 0,
               norm = (double)(n * n * (n * n - 1)) / 12;
        for (size_t k = 0; k < 2 * n * n; k++) {
            size_t x = k % n, y = k / n % n;
            sw_point p = sw_grid_point((sw_grid){n, n, 1}, (int)x, (int)y);
            if (k < n * n) {
                tilt_x += cell[y * side + x] * p.x / norm;
                tilt_y += cell[y * side + x] * p.y / norm;
            } else {
                cell[y * side + x] -= (float)(tilt_x * p.x + tilt_y * p.y);
            }
        }
    }
    const float *there = SW_IN(call, w, side * side);
    for (size_t k = 0; k < 5 && sensor; k++) {
        sw_shoot(call, sensor, k ? SW_SHOOT_LIVE : SW_SHOOT_QUIET, 1, there,
                 found + k * slopes);
        if (k)
            SW_TRY(call, sw_axpy_f32(call->ctx, slopes, -1, found,
                                     found + k * slopes));
    }
    SW_TRY(call, sw_moments_f32(call->ctx, 4 * slopes, found + slopes, NULL,
                                NULL, NULL, &m));
    sw_sensor_destroy(sensor);
    return m.variance;
}

static double total(sw_call *call, size_t n, const double *cells)
{
    sw_moments m = {0};
    SW_TRY(call, sw_moments_f64(call->ctx, n, cells, NULL, NULL, NULL, &m));
    return m.weight * m.mean;
}

static void set_layer(integrands_args *a, const sw_system *s, size_t k,
                      sw_point angle)
{
    const sw_layer *l = &s->layers[k];
    a->fraction = l->fraction;
    a->travel_m = (sw_point){l->wind_m_s / s->o.rate_hz * cos(l->direction),
                             l->wind_m_s / s->o.rate_hz * sin(l->direction)};
    a->shift_m = (sw_point){l->height_m * angle.x, l->height_m * angle.y};
}

sw_status sw_ao_budget(sw_context *ctx, const sw_ao_options *options,
                       sw_budget_summary *budget)
{
    sw_call call = sw_begin(ctx);
    sw_system s;
    sw_read_system(&call, options, &s);
    size_t n = CELLS * CELLS / 2;
    double *cells = SW_SCRATCH(&call, double, 7 * n), fractions = 0;
    if (!cells)
        return sw_end(&call);
    double waves = pow(sqrt((double)s.o.modes + 1.49) - 0.7, 2); /* K */
    integrands_args a = {.air = s.o.turbulence,
                         .pitch_m = s.pitch_m,
                         .gain = s.o.gain,
                         .delay = s.o.delay_frames,
                         .leak = s.o.leak,
                         .area_m2 = s.area_m2,
                         .highest =
                             s.o.modes ? waves / (SW_PI * s.area_m2) : INFINITY,
                         .coupling = s.o.coupling,
                         .cut = s.o.svd_cut,
                         .stop = s.o.camera && s.camera.field_stop > 0
                                     ? s.camera.field_stop / (2 * s.pitch_m)
                                     : INFINITY,
                         .lag = cells,
                         .aliasing = cells + n,
                         .unfitted = cells + 2 * n,
                         .noise = cells + 3 * n,
                         .noise_gain = cells + 4 * n,
                         .apart = cells + 5 * n,
                         .together = cells + 6 * n};
    SW_TRY(&call, sw_fill_f64(ctx, 7 * n, 0, cells));
    for (size_t k = 0; k < s.o.layer_count; k++) {
        set_layer(&a, &s, k, (sw_point){0, 0});
        fractions += a.fraction;
        SW_RUN(&call, integrands, CELLS, CELLS / 2, &a);
    }
    SW_RUN(&call, noise_integrand, CELLS, CELLS / 2, &a);
    const double metres = SW_R0_WAVELENGTH_M / (2 * SW_PI);
    sw_budget_summary b = {
        .fitting_m = metres * sqrt(fractions * fitting(a.air, a.pitch_m) +
                                   total(&call, n, a.unfitted)),
        .aliasing_m = metres * sqrt(total(&call, n, a.aliasing)),
        .lag_m = metres * sqrt(total(&call, n, a.lag))};
    b.noise_m = sqrt(slope_variance(&call, &s) * total(&call, n, a.noise) *
                     total(&call, n, a.noise_gain));
    b.total_m =
        hypot(hypot(b.fitting_m, b.noise_m), hypot(b.aliasing_m, b.lag_m));
    b.strehl = exp(-pow(2 * SW_PI * b.total_m / s.o.science_wavelength_m, 2));
    for (size_t d = 0; d < s.o.off_axis_count; d++) {
        SW_TRY(&call, sw_fill_f64(ctx, 2 * n, 0, a.apart));
        for (size_t k = 0; k < s.o.layer_count; k++) {
            set_layer(&a, &s, k, s.off_axis[d]);
            SW_RUN(&call, field_integrands, CELLS, CELLS / 2, &a);
        }
        b.anisoplanatism_m[d] = metres * sqrt(total(&call, n, a.apart));
        b.off_axis_total_m[d] =
            sqrt(b.total_m * b.total_m +
                 metres * metres * total(&call, n, a.together));
        b.off_axis_strehl[d] = exp(-pow(
            2 * SW_PI * b.off_axis_total_m[d] / s.o.science_wavelength_m, 2));
    }
    SW_RESULTS(&call, budget, b);
    return sw_end(&call);
}
