/* Tangled from noweb/3-telescope/imager.nw; edit that file. */
#include "skyweave/fft.h"
#include "skyweave/imager.h"
#include "src/grids.h"

struct sw_imager {
    sw_context *ctx;
    sw_grid grid;
    size_t side, frames;
    double wavelength_m, weight;
    const float *pupil;
    sw_complex_f32 *field;
    double *sum;
    sw_fft *fft;
};

typedef struct {
    sw_imager m;
    const float *wavefront;
} light_pupil_args;

SW_PIXELS(light_pupil)
{
    int at = y * (int)a->m.grid.nx + x;
    float p = a->m.pupil[at], path = a->wavefront[at];
    sw_complex_f32 z =
        sw_cis_f32(p > 0 ? path * (float)(1 / a->m.wavelength_m) : 0);
    p = (x + y) % 2 ? -p : p;
    a->m.field[y * (int)a->m.side + x].re = p * z.re;
    a->m.field[y * (int)a->m.side + x].im = p * z.im;
}

/* clang-format off */
SW_MAP(expose, sw_complex_f32, double) { return y + x.re * x.re + x.im * x.im; }
SW_MAP(develop, double, float) { return (float)(a * x); }
/* clang-format on */
