/* Tangled from noweb/3-telescope/budget.nw; edit that file. */
#include "skyweave/budget.h"
#include "src/system.h"

enum {
    CELLS = 128,
    ALIASES = 5
};

typedef struct {
    sw_turbulence air;
    double pitch_m, gain, delay, fraction;
    sw_point travel_m; /* of the wind in one frame */
    double *lag, *aliasing;
} integrands_args;

SW_HOT double passed(const integrands_args *a, double fx, double fy,
                     bool true_error)
{
    if (a->gain == 0)
        return true_error;
    double omega = 2 * SW_PI * (fx * a->travel_m.x + fy * a->travel_m.y);
    double half = sin(omega / 2);
    double re = 2 * half * half + a->gain * cos(omega * a->delay);
    double im = sin(omega) - a->gain * sin(omega * a->delay);
    return (true_error ? 4 * half * half : a->gain * a->gain) /
           (re * re + im * im);
}

SW_PIXELS(integrands)
{
    double du = 2.0 / CELLS, u = (x + 0.5) * du - 1, v = (y + 0.5) * du;
    double edge = 0.5 / a->pitch_m, fx = edge * u * u * u,
           fy = edge * v * v * v;
    double area = 2 * (3 * edge * u * u * du) * (3 * edge * v * v * du),
           f2 = fx * fx + fy * fy;
    double aliased = 0;
    for (int m = -ALIASES; m <= ALIASES; m++)
        for (int n = -ALIASES; n <= ALIASES; n++) {
            double gx = fx + m / a->pitch_m, gy = fy + n / a->pitch_m;
            double ratio = (fx * gx + fy * gy) / f2 * (fx / gx) * (fy / gy);
            if (m || n)
                aliased += ratio * ratio * passed(a, gx, gy, false) *
                           sw_karman_spectrum(a->air, sqrt(gx * gx + gy * gy));
        }
    a->aliasing[y * CELLS + x] += a->fraction * area * aliased;
    a->lag[y * CELLS + x] += a->fraction * area * passed(a, fx, fy, true) *
                             sw_karman_spectrum(a->air, sqrt(f2));
}
