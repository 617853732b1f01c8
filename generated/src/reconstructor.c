/* Tangled from noweb/3-telescope/reconstructor.nw; edit that file. */
#include "skyweave/calibration.h"
#include "skyweave/devices.h"
#include "skyweave/inverse.h"
#include "skyweave/modes.h"
#include "src/ao.h"
#include <omp.h>
#include <string.h>

sw_status sw_ao_calibrate(sw_ao *ao)
{
    if (!ao)
        return SW_EINVAL;
    sw_call call = sw_begin(ao->ctx);
    double start = omp_get_wtime();
    size_t slopes = 2 * ao->summary.lenslets, actuators = ao->summary.actuators;
    sw_progress(&call, "calibration", 0);
    SW_TRY(&call,
           sw_memory_check(ao->ctx, (size_t)sw_calibration_bytes(
                                        (double)slopes, (double)actuators)));
    if (!ao->reconstructor)
        ao->reconstructor = SW_KEEP(&call, ao, float, actuators *slopes, NULL);
    float *pokes = SW_SCRATCH(&call, float, slopes *actuators);
    SW_TRY(&call, sw_poke_matrix(ao->sensor, ao->mirror, pokes));
    const sw_ao_options *o = &ao->system.o;
    if (o->modes) {
        size_t m = actuators - 1;
        float *b = SW_SCRATCH(&call, float, m *actuators),
              *seen = SW_SCRATCH(&call, float, slopes *m);
        sw_check_within(&call, "modes", (double)o->modes, 0, (double)m);
        SW_TRY(&call, sw_mirror_modes(ao->mirror, ao->system.pitch_m,
                                      o->turbulence.outer_scale_m, m, b));
        SW_TRY(&call, sw_matmul_f32(ao->ctx, 'n', 't', slopes, m, actuators, 1,
                                    pokes, b, 0, seen));
        float *inverse = pokes;
        SW_TRY(&call,
               sw_pseudo_inverse_f32(ao->ctx, slopes, m, seen, o->svd_cut,
                                     inverse, &ao->summary.modes));
        SW_TRY(&call,
               sw_matmul_f32(ao->ctx, 't', 'n', actuators, slopes, o->modes, 1,
                             b, inverse, 0, ao->reconstructor));
        ao->summary.modes = sw_min_size(ao->summary.modes, o->modes);
    } else {
        SW_TRY(&call, sw_pseudo_inverse_f32(ao->ctx, slopes, actuators, pokes,
                                            o->svd_cut, ao->reconstructor,
                                            &ao->summary.modes));
    }
    SW_TRY(&call, sw_synchronize(ao->ctx));
    ao->calibrated |= sw_ok(&call);
    sw_progress(&call, "calibration", 1);
    sw_end(&call);
    sw_memory_trim(ao->ctx);
    ao->summary.calibration_s = omp_get_wtime() - start;
    return call.status;
}

static bool calibrate_alike(const sw_ao_options *a, const sw_ao_options *b)
{
    const sw_camera_options *c = a->camera, *d = b->camera;
    bool cameras = !c || !d
                       ? c == d
                       : c->wavelength_m == d->wavelength_m &&
                             c->detector_pixels == d->detector_pixels &&
                             c->sampling == d->sampling &&
                             c->on_a_pixel == d->on_a_pixel &&
                             c->centroid == d->centroid &&
                             c->threshold == d->threshold &&
                             c->weight_fwhm_pixels == d->weight_fwhm_pixels;
    return cameras && a->lenslets_across == b->lenslets_across &&
           a->pixels_per_lenslet == b->pixels_per_lenslet &&
           a->min_lit_fraction == b->min_lit_fraction &&
           a->coupling == b->coupling && a->svd_cut == b->svd_cut &&
           a->modes == b->modes &&
           (!a->modes ||
            a->turbulence.outer_scale_m == b->turbulence.outer_scale_m);
}

sw_status sw_ao_take_calibration(sw_ao *ao, const sw_ao *donor, bool *taken)
{
    if (!ao)
        return SW_EINVAL;
    sw_call call = sw_begin(ao->ctx);
    SW_GIVEN(&call, donor);
    SW_GIVEN(&call, taken);
    if (!sw_ok(&call))
        return sw_end(&call);
    *taken = donor != ao && donor->ctx == ao->ctx && donor->calibrated &&
             donor->system.pitch_m == ao->system.pitch_m &&
             calibrate_alike(&ao->system.o, &donor->system.o);
    if (*taken) {
        const void *ours = SW_ON_HOST(&call, ao->pupil, ao->pixels),
                   *theirs = SW_ON_HOST(&call, donor->pupil, ao->pixels);
        *taken = sw_ok(&call) &&
                 memcmp(ours, theirs, ao->pixels * sizeof(float)) == 0;
    }
    if (*taken) {
        size_t n = 2 * ao->summary.lenslets * ao->summary.actuators;
        if (!ao->reconstructor)
            ao->reconstructor = SW_KEEP(&call, ao, float, n, NULL);
        SW_TRY(&call, sw_copy(ao->ctx, n * sizeof(float), donor->reconstructor,
                              ao->reconstructor));
        ao->summary.modes = donor->summary.modes;
        ao->calibrated |= *taken = sw_ok(&call);
    }
    return sw_end(&call);
}
