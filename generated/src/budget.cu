/* Tangled from noweb/3-telescope/budget.nw; edit that file. */
#include "skyweave/budget.h"
#include "src/system.h"

enum {
    CELLS = 128,
    ALIASES = 5
};

typedef struct {
    sw_turbulence air;
    double pitch_m, gain, delay, leak, fraction;
    double area_m2;
    double highest; /* the square of the highest controlled frequency */
    double coupling, cut;
    double stop;       /* the highest frequency that a field stop passes */
    sw_point travel_m; /* of the wind in one frame */
    sw_point shift_m;  /* of the layer, off the axis */
    /* Each has a term of its sum for each cell. */
    double *lag, *aliasing, *unfitted, *noise, *noise_gain, *apart, *together;
} integrands_args, noise_integrand_args, field_integrands_args;

/* N, at so many turns a frame. */
SW_HOT sw_complex_f64 response(const integrands_args *a, double turns)
{
    double part = a->delay - floor(a->delay), half = sin(SW_PI * turns);
    sw_complex_f64 z = sw_cis_f64(-turns),
                   mix = {a->gain * (1 - part + part * z.re),
                          a->gain * part * z.im};
    sw_complex_f64 top =
        sw_complex_times(sw_cis_f64(-turns * floor(a->delay)), mix);
    double re = 2 * half * half + a->leak * z.re + top.re,
           im = top.im - (1 - a->leak) * z.im,
           size = re * re + im * im + 1e-300;
    sw_complex_f64 over = {re / size, -im / size};
    return sw_complex_times(top, over);
}

/* |E|^2 for a true error, and otherwise |N|^2. */
SW_HOT double passed(const integrands_args *a, double fx, double fy,
                     bool true_error)
{
    sw_complex_f64 n = response(a, fx * a->travel_m.x + fy * a->travel_m.y);
    return (n.re - true_error) * (n.re - true_error) + n.im * n.im;
}

/* The share that is not piston; 0 if the frequency is not controlled. */
SW_HOT double not_piston(const integrands_args *a, double f2)
{
    double x = 2 * sqrt(SW_PI * f2 * a->area_m2), piston = 2 * j1(x) / x;
    return f2 > a->highest ? 0 : 1 - piston * piston;
}

/* A cell's frequency, and its area. */
SW_HOT double cell_at(const integrands_args *a, int x, int y, double *fx,
                      double *fy)
{
    double du = 2.0 / CELLS, u = (x + 0.5) * du - 1, v = (y + 0.5) * du,
           edge = 0.5 / a->pitch_m;
    *fx = edge * u * u * u;
    *fy = edge * v * v * v;
    return 2 * (3 * edge * u * u * du) * (3 * edge * v * v * du);
}

SW_PIXELS(integrands)
{
    double fx, fy, area = a->fraction * cell_at(a, x, y, &fx, &fy),
                   f2 = fx * fx + fy * fy;
    double variance = area * sw_karman_spectrum(a->air, sqrt(f2));
    if (f2 > a->highest) {
        a->unfitted[y * CELLS + x] += variance;
        return;
    }
    double aliased = 0;
    for (int m = -ALIASES; m <= ALIASES; m++)
        for (int n = -ALIASES; n <= ALIASES; n++) {
            double gx = fx + m / a->pitch_m, gy = fy + n / a->pitch_m;
            double ratio = (fx * gx + fy * gy) / f2 * (fx / gx) * (fy / gy);
            if ((m || n) && fmax(fabs(gx), fabs(gy)) < a->stop)
                aliased += ratio * ratio * passed(a, gx, gy, false) *
                           sw_karman_spectrum(a->air, sqrt(gx * gx + gy * gy));
        }
    a->aliasing[y * CELLS + x] += area * aliased;
    double piston = passed(a, 0, 0, true) * (1 - not_piston(a, f2));
    a->lag[y * CELLS + x] += variance * (passed(a, fx, fy, true) - piston);
}

/* The square of the slopes that a wave of commands gives, and of its shape. */
SW_HOT double slopes_of_wave(const integrands_args *a, double fx, double fy,
                             double *shape)
{
    double x = 0, y = 0;
    *shape = 0;
    for (int m = -1; m <= 1; m++)
        for (int n = -1; n <= 1; n++) {
            double u = SW_PI * (fx * a->pitch_m + m),
                   v = SW_PI * (fy * a->pitch_m + n),
                   size = exp((u * u + v * v) / log(a->coupling));
            double both = ((m + n) % 2 ? -2 : 2) * size * sin(u) * sin(v);
            x += both / v;
            y += both / u;
            *shape += size * size;
        }
    return x * x + y * y;
}

SW_PIXELS(noise_integrand)
{
    double fx, fy,
        area = cell_at(a, x, y, &fx, &fy), shape,
        f = fmin(sqrt(-log(a->coupling) / 2), 1.0) / (SW_PI * a->pitch_m);
    double most = slopes_of_wave(a, f, 1e-6 * f, &shape),
           slopes = slopes_of_wave(a, fx, fy, &shape);
    sw_complex_f64 n = response(a, (y * CELLS + x + 0.5) / (CELLS * CELLS));
    a->noise[y * CELLS + x] = slopes > a->cut * a->cut * most
                                  ? area * not_piston(a, fx * fx + fy * fy) *
                                        pow(a->pitch_m, 4.0) * shape / slopes
                                  : 0;
    a->noise_gain[y * CELLS + x] =
        (n.re * n.re + n.im * n.im) * 2 / (CELLS * CELLS);
}

SW_PIXELS(field_integrands)
{
    double fx, fy, area = a->fraction * cell_at(a, x, y, &fx, &fy),
                   f2 = fx * fx + fy * fy;
    double variance =
               area * sw_karman_spectrum(a->air, sqrt(f2)) * not_piston(a, f2),
           turns = fx * a->shift_m.x + fy * a->shift_m.y;
    sw_complex_f64 n = response(a, fx * a->travel_m.x + fy * a->travel_m.y);
    double fall = 2 * sin(SW_PI * turns) * sin(SW_PI * turns);
    a->apart[y * CELLS + x] += variance * 2 * fall;
    a->together[y * CELLS + x] +=
        variance * 2 * (n.re * fall + n.im * sin(2 * SW_PI * turns));
}
