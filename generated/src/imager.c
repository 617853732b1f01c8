/* Tangled from noweb/3-telescope/imager.nw; edit that file. */
#include "src/imager.cu"
#include "skyweave/statistics.h"

sw_status sw_imager_create(sw_context *ctx, sw_grid grid, const float *pupil,
                           double wavelength_m, sw_imager **imager)
{
    sw_call call = sw_begin(ctx);
    size_t n = SW_GRID(&call, grid),
           longer = grid.nx > grid.ny ? grid.nx : grid.ny;
    sw_check_within(&call, "the grid's side", (double)longer, 1,
                    0.5 * SW_MAX_SIDE);
    SW_WITHIN(&call, wavelength_m, 1e-9, 1);
    SW_GIVEN(&call, pupil);
    SW_GIVEN(&call, imager);
    sw_imager *m = sw_new_plan(&call, sizeof *m);
    if (!m)
        return sw_end(&call);

    *m = (sw_imager){.ctx = ctx,
                     .grid = grid,
                     .side = sw_fft_good_size(2 * longer),
                     .wavelength_m = wavelength_m};
    m->pupil = SW_KEEP(&call, m, float, n, pupil);
    sw_check_values(&call, "pupil", n, m->pupil, false, 0, 1);
    sw_moments light = {0};
    SW_TRY(&call, sw_moments_f32(ctx, n, m->pupil, NULL, NULL, NULL, &light));
    m->weight = light.mean * light.weight;
    if (m->weight == 0)
        sw_fail(&call, SW_EINVAL, "the pupil has no lit pixel");
    m->field = SW_KEEP(&call, m, sw_complex_f32, m->side * m->side, NULL);
    m->sum = SW_KEEP(&call, m, double, m->side * m->side, NULL);
    SW_TRY(&call, sw_fft_create_f32(ctx, m->side, m->side, 1, &m->fft));
    return SW_END_PLAN(&call, m, imager, sw_imager_destroy);
}

sw_status sw_imager_add(sw_imager *imager, const float *wavefront_m)
{
    if (!imager)
        return SW_EINVAL;
    sw_call call = sw_begin(imager->ctx);
    size_t n = imager->side * imager->side, nx = imager->grid.nx,
           ny = imager->grid.ny;
    light_pupil_args a = {*imager, SW_IN(&call, wavefront_m, nx * ny)};
    SW_TRY(&call, sw_fill_f32(call.ctx, 2 * n, 0, (float *)imager->field));
    SW_RUN(&call, light_pupil, nx, ny, &a);
    SW_TRY(&call, sw_fft_run_f32(imager->fft, SW_FFT_FORWARD, imager->field));
    SW_RUN(&call, expose, n, 0, imager->field, imager->sum);
    imager->frames += sw_ok(&call);
    return sw_end(&call);
}

sw_status sw_imager_read(sw_imager *imager, float *image)
{
    if (!imager)
        return SW_EINVAL;
    sw_call call = sw_begin(imager->ctx);
    size_t n = imager->side * imager->side;
    if (!imager->frames)
        sw_fail(&call, SW_EINVAL, "no frame has been added to the image");
    image = SW_OUT(&call, image, n);
    double perfect = (double)imager->frames * imager->weight * imager->weight;
    SW_RUN(&call, develop, n, 1 / perfect, imager->sum, image);
    return sw_end(&call);
}

sw_status sw_imager_reset(sw_imager *imager)
{
    if (!imager)
        return SW_EINVAL;
    imager->frames = 0;
    return sw_fill_f64(imager->ctx, imager->side * imager->side, 0,
                       imager->sum);
}

size_t sw_imager_side(const sw_imager *imager)
{
    return imager ? imager->side : 0;
}

double sw_imager_pixel_angle(const sw_imager *imager)
{
    return imager ? imager->wavelength_m /
                        ((double)imager->side * imager->grid.step_m)
                  : 0;
}

void sw_imager_destroy(sw_imager *imager)
{
    if (!imager)
        return;
    sw_fft_destroy(imager->fft);
    sw_free_owned(imager->ctx, imager);
}
