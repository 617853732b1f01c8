/* Tangled from noweb/3-telescope/sharpness.nw; edit that file. */
#include "skyweave/sharpness.h"
#include "skyweave/fft.h"
#include "src/pool.h"
#include <string.h>

/* The rings in each step of frequency. */
enum {
    RINGS = 32
};

/* The share of the light within r pixels, or else the fall from the axis. */
static double share(size_t side, const double *rings, bool encircled, double r)
{
    double sum = 0, whole = 0;
    for (size_t k = 0; k < RINGS * side; k++) {
        double x = 2 * SW_PI * r * (double)k / (double)(RINGS * side);
        if (rings[k] != 0)
            sum += rings[k] * (!encircled ? j0(x) : k ? 2 * j1(x) / x : 1);
        whole += rings[k];
    }
    return encircled ? sum * SW_PI * r * r / ((double)(side * side) * *rings)
                     : 1 - sum / whole;
}

static double width_for(size_t side, const double *rings, bool encircled,
                        double wanted)
{
    double low = 0, high = 0.5;
    while (high < 0.5 * (double)side &&
           share(side, rings, encircled, high) < wanted) {
        low = high;
        high *= 1.3;
    }
    for (int k = 0; k < 14; k++) {
        double middle = (low + high) / 2;
        *(share(side, rings, encircled, middle) < wanted ? &low : &high) =
            middle;
    }
    return low + high < (double)side ? low + high : NAN;
}

sw_status sw_image_sharpness(sw_context *ctx, size_t side, double pixel_angle,
                             const float *image, sw_sharpness *sharpness)
{
    sw_call call = sw_begin(ctx);
    SW_WITHIN(&call, side, 2, SW_MAX_SIDE);
    SW_POSITIVE(&call, pixel_angle);
    if (side % 2)
        sw_fail(&call, SW_EINVAL, "side is %zu; it must be even", side);
    image = SW_ON_HOST(&call, image, side * side);
    sw_complex_f32 *t = SW_HOST_SCRATCH(&call, sw_complex_f32, side * side);
    double *rings = SW_HOST_SCRATCH(&call, double, RINGS *side);
    sw_fft *fft = NULL;
    for (size_t k = 0; k < side * side && sw_ok(&call); k++)
        t[k] = (sw_complex_f32){image[k], 0};
    SW_TRY(&call, sw_fft_create_f32(ctx, side, side, 1, &fft));
    SW_TRY(&call, sw_fft_run_f32(fft, SW_FFT_FORWARD, t));
    sw_fft_destroy(fft);
    if (sw_ok(&call))
        memset(rings, 0, RINGS * side * sizeof *rings);
    for (size_t k = 0; k < side * side && sw_ok(&call); k++) {
        size_t x = sw_min_size(k % side, side - k % side),
               y = sw_min_size(k / side, side - k / side);
        rings[lrint(RINGS * sqrt((double)(x * x + y * y)))] +=
            (x + y) % 2 ? -t[k].re : t[k].re;
    }
    if (sw_ok(&call) && !(rings[0] > 0 && isfinite(rings[0])))
        sw_fail(
            &call, SW_EINVAL,
            "the image adds up to %g; it must hold some light, and be finite",
            rings[0]);
    if (sw_ok(&call)) {
        sw_sharpness ours = {sizeof ours, image[side / 2 * (side + 1)],
                             pixel_angle * width_for(side, rings, false, 0.5),
                             pixel_angle * width_for(side, rings, true, 0.5),
                             pixel_angle * width_for(side, rings, true, 0.8)};
        SW_RESULTS(&call, sharpness, ours);
    }
    return sw_end(&call);
}
