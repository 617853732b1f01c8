/* Tangled from noweb/3-telescope/budget.nw; edit that file. */
#include "src/budget.cu"
#include "skyweave/statistics.h"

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

static double total(sw_call *call, size_t n, const double *cells)
{
    sw_moments m = {0};
    SW_TRY(call, sw_moments_f64(call->ctx, n, cells, NULL, NULL, NULL, &m));
    return m.weight * m.mean;
}

sw_status sw_ao_budget(sw_context *ctx, const sw_ao_options *options,
                       sw_budget *budget)
{
    sw_call call = sw_begin(ctx);
    sw_system s;
    sw_read_system(&call, options, &s);
    size_t n = CELLS * CELLS / 2;
    integrands_args a = {.air = s.o.turbulence,
                         .pitch_m = s.pitch_m,
                         .gain = s.o.gain,
                         .delay = s.o.delay_frames,
                         .lag = SW_SCRATCH(&call, double, n),
                         .aliasing = SW_SCRATCH(&call, double, n)};
    SW_TRY(&call, sw_fill_f64(ctx, n, 0, a.lag));
    SW_TRY(&call, sw_fill_f64(ctx, n, 0, a.aliasing));
    double fractions = 0;
    for (size_t k = 0; k < s.o.layer_count && sw_ok(&call); k++) {
        double travel = s.layers[k].wind_m_s / s.o.rate_hz,
               direction = s.layers[k].direction;
        a.travel_m.x = travel * cos(direction);
        a.travel_m.y = travel * sin(direction);
        fractions += a.fraction = s.layers[k].fraction;
        SW_RUN(&call, integrands, CELLS, CELLS / 2, &a);
    }
    const double metres = SW_R0_WAVELENGTH_M / (2 * SW_PI);
    sw_budget b = {.fitting_m =
                       metres * sqrt(fractions * fitting(a.air, a.pitch_m)),
                   .aliasing_m = metres * sqrt(total(&call, n, a.aliasing)),
                   .lag_m = metres * sqrt(total(&call, n, a.lag))};
    if (a.gain == 0 && isinf(a.air.outer_scale_m))
        b.lag_m = INFINITY; /* which no quadrature would find */
    b.total_m = hypot(b.fitting_m, hypot(b.aliasing_m, b.lag_m));
    b.strehl = exp(-pow(2 * SW_PI * b.total_m / s.o.science_wavelength_m, 2));
    SW_RESULTS(&call, budget, b);
    return sw_end(&call);
}
