/* Tangled from noweb/3-telescope/reconstructor.nw; edit that file. */
#include "skyweave/basis.h"
#include "skyweave/devices.h"
#include "skyweave/inverse.h"
#include "skyweave/modes.h"
#include "skyweave/statistics.h"
#include "skyweave/zernike.h"
#include "src/lapack.h"
#include "src/loop.h"
#include <omp.h>

static sw_status measure_block(const sw_instrument *x, const sw_sensor_part *s,
                               size_t mirror, size_t stride, float *block)
{
    sw_call call = sw_begin(x->ctx);
    const sw_mirror_part *m = &x->mirrors[mirror];
    sw_viewer v = sw_viewer_of(s);
    if (sw_selects(s->o.mirrors, mirror))
        sw_measure_interaction(&call, &v, m->assumed, stride, block);
    sw_blank_faulty(&call, m, s->signals, stride, block);
    return sw_end(&call);
}

/* Fills the columns of one mirror, which start as zeros. */
static void measure_columns(sw_call *call, const sw_instrument *x,
                            const sw_controller_part *c, size_t mirror,
                            size_t stride, float *columns)
{
    const sw_mirror_part *m = &x->mirrors[mirror];
    if (c->has_interaction && sw_selects(c->o.mirrors, mirror)) {
        sw_copy_view(
            call, c->signals, m->actuators, false,
            (sw_view){c->interaction + m->offset, false, c->actuators, 1},
            (sw_view){columns, false, stride, 1});
        return;
    }
    for (size_t k = 0; k < c->o.sensors.count && sw_ok(call); k++) {
        const sw_sensor_part *s = &x->sensors[c->o.sensors.indices[k]];
        SW_TRY(call, measure_block(x, s, mirror, stride, columns));
        columns += s->signals * stride;
    }
}

static float *columns_of(sw_call *call, const sw_instrument *x,
                         const sw_controller_part *c, size_t mirror)
{
    size_t n = x->mirrors[mirror].actuators;
    float *columns = SW_SCRATCH(call, float, c->signals *n);
    SW_TRY(call, sw_fill_f32(x->ctx, c->signals * n, 0, columns));
    measure_columns(call, x, c, mirror, n, columns);
    return columns;
}

static double rms_of(sw_call *call, size_t n, const float *values)
{
    sw_moments m = {0};
    SW_TRY(call, sw_moments_f32(call->ctx, n, values, NULL, NULL, NULL, &m));
    return hypot(m.mean, m.deviation);
}

/* Changes seen, whose first `controlled` of `all` columns are controlled. */
static sw_status yield_to(const sw_instrument *x, size_t tweeter, size_t woofer,
                          size_t all, size_t controlled, float *seen)
{
    sw_call call = sw_begin(x->ctx);
    const sw_controller_part *c =
        &x->controllers[x->mirrors[tweeter].controller];
    size_t s = c->signals, n = x->mirrors[woofer].actuators, rank = 0;
    float *e = SW_SCRATCH(&call, float, s *n),
          *inverse = SW_SCRATCH(&call, float, n *s),
          *a = SW_SCRATCH(&call, float, n *all),
          *a_inverse = SW_SCRATCH(&call, float, all *n),
          *copied = SW_SCRATCH(&call, float, s *n);
    const sw_mirror_part *w = &x->mirrors[woofer];
    const sw_controller_part *own = &x->controllers[w->controller];
    const float *theirs = columns_of(&call, x, own, woofer),
                *ours = own == c ? theirs : columns_of(&call, x, c, woofer);
    float *modal = SW_SCRATCH(&call, float, own->modes *n),
          *range = SW_SCRATCH(&call, float, own->actuators *n);
    SW_TRY(&call, sw_matmul_f32(x->ctx, 'n', 'n', own->modes, n, own->signals,
                                1, own->reconstructor, theirs, 0,
                                own->o.modal ? modal : range));
    if (own->o.modal)
        SW_TRY(&call,
               sw_matmul_f32(x->ctx, 't', 'n', own->actuators, n, own->modes, 1,
                             own->basis, modal, 0, range));
    SW_TRY(&call, sw_matmul_f32(x->ctx, 'n', 'n', s, n, n, 1, ours,
                                range + w->offset * n, 0, e));
    SW_TRY(&call, sw_pseudo_inverse_f32(x->ctx, s, n, e, 1e-3, inverse, &rank));
    if (!rank)
        return sw_end(&call);
    SW_TRY(&call,
           sw_matmul_f32(x->ctx, 'n', 'n', n, all, s, 1, inverse, seen, 0, a));
    for (size_t k = 0; k < n && controlled < all && sw_ok(&call); k++)
        SW_TRY(&call, sw_fill_f32(x->ctx, all - controlled, 0,
                                  a + k * all + controlled));
    SW_TRY(&call,
           sw_pseudo_inverse_f32(x->ctx, n, all, a, 1e-3, a_inverse, NULL));
    SW_TRY(&call, sw_matmul_f32(x->ctx, 'n', 'n', s, n, all, 1, seen, a_inverse,
                                0, copied));
    double whole = rms_of(&call, s * all, seen);
    float *shared = SW_SCRATCH(&call, float, s *all);
    SW_TRY(&call,
           sw_matmul_f32(x->ctx, 'n', 'n', s, all, n, 1, e, a, 0, shared));
    if (rms_of(&call, s * all, shared) > 1e-4 * whole)
        SW_TRY(&call, sw_matmul_f32(x->ctx, 'n', 'n', s, all, n, -1, copied, a,
                                    1, seen));
    SW_TRY(&call,
           sw_matmul_f32(x->ctx, 'n', 'n', n, all, s, 1, inverse, seen, 0, a));
    SW_TRY(&call,
           sw_matmul_f32(x->ctx, 'n', 'n', s, all, n, -1, e, a, 1, seen));
    if (rms_of(&call, s * all, seen) < 1e-3 * whole)
        sw_fail(&call, SW_EINVAL,
                "mirror %zu can do nothing that mirror %zu does not, as far as "
                "its sensors can tell",
                tweeter, woofer);
    return sw_end(&call);
}

static bool comes_before(const sw_instrument *x, size_t a, size_t b)
{
    return x->mirrors[a].actuators != x->mirrors[b].actuators
               ? x->mirrors[a].actuators < x->mirrors[b].actuators
               : a < b;
}

static bool sees(const sw_instrument *x, size_t controller, size_t mirror)
{
    bool seen = false;
    for (size_t k = 0; controller != SIZE_MAX &&
                       k < x->controllers[controller].o.sensors.count;
         k++)
        seen |= sw_selects(
            x->sensors[x->controllers[controller].o.sensors.indices[k]]
                .o.mirrors,
            mirror);
    return seen;
}

static float *fair_weights(sw_call *call, size_t count, size_t n,
                           const float *modes, size_t first_zernike)
{
    float *weights = SW_HOST_SCRATCH(call, float, count);
    for (size_t k = 0; k < count && weights; k++) {
        int j = (int)(first_zernike ? first_zernike + k : 1),
            order = sw_zernike_n(j), m = sw_zernike_m(j);
        double square = (order + 1) * (order * (order + 2) - m * m);
        for (size_t i = 0; i < n && !first_zernike; i++)
            square += (double)modes[k * n + i] * modes[k * n + i];
        weights[k] = square > 0 ? (float)(1 / sqrt(square)) : 1;
    }
    return weights;
}

static void weigh_rows(sw_call *call, size_t rows, size_t columns,
                       const float *weights, float *matrix)
{
    for (size_t k = 0; k < rows && weights && sw_ok(call); k++)
        SW_TRY(call, sw_scale_f32(call->ctx, columns, weights[k],
                                  matrix + k * columns));
}

static sw_status calibrate_mirror(const sw_instrument *x, size_t mirror)
{
    sw_call call = sw_begin(x->ctx);
    const sw_mirror_part *m = &x->mirrors[mirror];
    sw_controller_part *c = &x->controllers[m->controller];
    size_t s = c->signals, n = m->actuators, all = n,
           controlled = sw_modes_of(x, c, mirror), first = 0, rank = 0;
    for (size_t k = 0; c->o.mirrors.indices[k] != mirror; k++)
        first += sw_modes_of(x, c, c->o.mirrors.indices[k]);
    float *seen = columns_of(&call, x, c, mirror),
          *rows = c->reconstructor + first * s, *inverse = rows,
          *weights = NULL;
    if (c->o.modal || m->o.kind == SW_MIRROR_MODAL) {
        all = n - (m->o.kind == SW_MIRROR_GAUSSIAN);
        float *b = (float *)sw_identity(&call, n), *pokes = seen;
        double outer_m = x->o.turbulence.outer_scale_m;
        if (m->o.kind == SW_MIRROR_GAUSSIAN)
            SW_TRY(&call, sw_mirror_modes(m->assumed, m->assumed->pitch_m,
                                          outer_m, all, b));
        else if (m->o.kind == SW_MIRROR_MAPS ||
                 (m->o.kind == SW_MIRROR_SEGMENTS && controlled < n))
            SW_TRY(&call, sw_mirror_pupil_modes(
                              m->assumed, x->setting.grid.step_m, x->pupil,
                              outer_m, fmax(c->o.svd_cut, 1e-3), all, b, NULL));
        const float *modes = SW_ON_HOST(&call, b, all * n);
        for (size_t k = 0; k < controlled && c->o.modal && sw_ok(&call); k++)
            memcpy(c->basis + (first + k) * c->actuators + m->offset,
                   modes + k * n, n * sizeof *modes);
        if (m->o.kind != SW_MIRROR_GAUSSIAN)
            weights = fair_weights(
                &call, all, n, modes,
                m->o.kind == SW_MIRROR_MODAL ? m->o.first_zernike : 0);
        weigh_rows(&call, all, n, weights, b);
        seen = SW_SCRATCH(&call, float, s *all);
        SW_TRY(&call, sw_matmul_f32(x->ctx, 'n', 't', s, all, n, 1, pokes, b, 0,
                                    seen));
        inverse = pokes;
    }
    for (size_t k = 0; k < x->mirror_count; k++)
        if (comes_before(x, k, mirror) && sees(x, m->controller, k) &&
            sees(x, x->mirrors[k].controller, mirror))
            SW_TRY(&call, yield_to(x, mirror, k, all, controlled, seen));
    SW_TRY(&call, sw_pseudo_inverse_f32(x->ctx, s, all, seen, c->o.svd_cut,
                                        inverse, &rank));
    if (inverse != rows)
        SW_TRY(&call,
               sw_copy(x->ctx, controlled * s * sizeof *rows, inverse, rows));
    weigh_rows(&call, controlled, s, weights, rows);
    if (!rank && (x->mirror_count > 1 || !sees(x, m->controller, mirror) ||
                  m->o.kind != SW_MIRROR_GAUSSIAN))
        sw_fail(&call, SW_EINVAL,
                "no sensor of controller %zu sees mirror %zu move",
                m->controller, mirror);
    c->kept += sw_min_size(rank, controlled);
    return sw_end(&call);
}

static sw_status invert_own_modes(const sw_instrument *x, sw_controller_part *c)
{
    sw_call call = sw_begin(x->ctx);
    float *seen = SW_SCRATCH(&call, float, c->signals * c->modes),
          *b = SW_SCRATCH(&call, float, c->modes * c->actuators),
          *weights = fair_weights(&call, c->modes, c->actuators, c->basis, 0);
    SW_TRY(&call,
           sw_copy(x->ctx, c->modes * c->actuators * sizeof *b, c->basis, b));
    weigh_rows(&call, c->modes, c->actuators, weights, b);
    SW_TRY(&call, sw_matmul_f32(x->ctx, 'n', 't', c->signals, c->modes,
                                c->actuators, 1, c->interaction, b, 0, seen));
    SW_TRY(&call,
           sw_pseudo_inverse_f32(x->ctx, c->signals, c->modes, seen,
                                 c->o.svd_cut, c->reconstructor, &c->kept));
    weigh_rows(&call, c->modes, c->signals, weights, c->reconstructor);
    return sw_end(&call);
}

static void widen(sw_call *call, const sw_controller_part *c, bool subtracts,
                  float *wide)
{
    size_t s = c->signals, n = c->actuators, m = c->modes;
    float *right = subtracts && !c->o.modal ? (float *)sw_identity(call, n)
                                            : SW_SCRATCH(call, float, m *n);
    if (subtracts && c->o.modal) {
        float *inverse = SW_SCRATCH(call, float, n *m);
        SW_TRY(call, sw_pseudo_inverse_f32(call->ctx, m, n, c->basis, 1e-5,
                                           inverse, NULL));
        sw_copy_view(call, m, n, false, (sw_view){inverse, false, 1, m},
                     (sw_view){right, false, n, 1});
    }
    SW_TRY(call,
           sw_matmul_f32(call->ctx, 'n', 'n', m, n, s, 1, c->reconstructor,
                         c->interaction, subtracts ? -1 : 0, right));
    sw_copy_view(call, m, s, false, (sw_view){c->reconstructor, false, s, 1},
                 (sw_view){wide, false, s + n, 1});
    sw_copy_view(call, m, n, false, (sw_view){right, false, n, 1},
                 (sw_view){wide + s, false, s + n, 1});
}

static void need(sw_call *call, sw_instrument *x, float **matrix, size_t n)
{
    if (!*matrix)
        *matrix = SW_KEEP(call, x, float, n, NULL);
}

static void keep_interaction(sw_call *call, sw_instrument *x,
                             sw_controller_part *c)
{
    need(call, x, &c->interaction, c->signals * c->actuators);
    if (!c->has_interaction)
        sw_whole_interaction(call, x, c, c->interaction);
    c->has_interaction |= sw_ok(call);
}

static sw_status finish(sw_instrument *x, sw_controller_part *c)
{
    sw_call call = sw_begin(x->ctx);
    size_t wide = c->actuators * (c->signals + c->actuators);
    for (int subtracts = 0; subtracts < 2; subtracts++)
        if (subtracts ? c->o.pseudo_open_loop : c->o.optimize_frames > 0) {
            keep_interaction(&call, x, c);
            need(&call, x, subtracts ? &c->fed_back : &c->open_loop, wide);
            widen(&call, c, subtracts, subtracts ? c->fed_back : c->open_loop);
        }
    if (c->o.modal &&
        (c->folded == c->reconstructor || c->folded == c->fed_back))
        c->folded = NULL;
    if (c->o.modal)
        need(&call, x, &c->folded,
             (c->actuators + c->filtered) * sw_input_count(c));
    sw_fold_gains(&call, x, c);
    SW_TRY(&call, sw_synchronize(x->ctx));
    c->ready = sw_ok(&call);
    return sw_end(&call);
}

void sw_whole_interaction(sw_call *call, const sw_instrument *x,
                          const sw_controller_part *c, float *matrix)
{
    SW_TRY(call, sw_fill_f32(x->ctx, c->signals * c->actuators, 0, matrix));
    for (size_t k = 0; k < c->o.mirrors.count && sw_ok(call); k++)
        measure_columns(call, x, c, c->o.mirrors.indices[k], c->actuators,
                        matrix + x->mirrors[c->o.mirrors.indices[k]].offset);
}

void sw_fold_gains(sw_call *call, sw_instrument *x, sw_controller_part *c)
{
    size_t n = c->actuators, channels = n + c->filtered;
    float *source = c->o.pseudo_open_loop ? c->fed_back : c->reconstructor;
    if (!c->o.modal) {
        c->folded = source;
        SW_TRY(call, sw_convert_to_f32(x->ctx, n, c->gains, c->scales));
        return;
    }
    float *fold = SW_HOST_SCRATCH(call, float, channels * c->modes),
          *spread = SW_HOST_SCRATCH(call, float, (n + 1) * c->filtered);
    sw_filter *filters = SW_HOST_SCRATCH(call, sw_filter, c->filtered);
    if (!filters)
        return;
    memset(fold, 0, channels * c->modes * sizeof *fold);
    for (size_t m = 0, k = 0; m < c->modes; m++) {
        const float *mode = c->basis + m * n;
        if (sw_filter_of(c, m) == &c->filter) {
            for (size_t i = 0; i < n; i++)
                fold[m * channels + i] = (float)c->gains[m] * mode[i];
            continue;
        }
        double limit = INFINITY;
        for (size_t j = 0; j < c->o.mirrors.count; j++) {
            const sw_mirror_part *part = &x->mirrors[c->o.mirrors.indices[j]];
            for (size_t i = part->offset; i < part->offset + part->actuators;
                 i++)
                limit = fmin(limit,
                             part->o.stroke_m /
                                 fabsf(spread[i * c->filtered + k] = mode[i]));
        }
        spread[n * c->filtered + k] = (float)limit;
        fold[m * channels + n + k] = (float)c->gains[m];
        filters[k++] = *sw_filter_of(c, m);
    }
    SW_TRY(call, sw_matmul_f32(x->ctx, 't', 'n', channels, sw_input_count(c),
                               c->modes, 1, fold, source, 0, c->folded));
    SW_TRY(call, sw_fill_f32(x->ctx, n, 1, c->scales));
    if (c->filtered) {
        SW_TRY(call, sw_copy(x->ctx, c->filtered * sizeof *filters, filters,
                             c->mode_filters));
        SW_TRY(call, sw_copy(x->ctx, (n + 1) * c->filtered * sizeof *spread,
                             spread, c->spread));
    }
}

double sw_calibration_bytes(double signals, double actuators)
{
    return 24 * signals * actuators + 40 * actuators * actuators;
}

void sw_room_for_matrices(sw_call *call, sw_instrument *x,
                          sw_controller_part *c)
{
    need(call, x, &c->reconstructor, c->actuators * c->signals);
    if (c->o.modal && !c->basis)
        c->basis =
            SW_KEEP_ON_HOST(call, x, float, c->actuators * c->actuators, NULL);
}

void sw_make_ready(sw_call *call, sw_instrument *x)
{
    bool ready = true;
    for (size_t k = 0; k < x->controller_count; k++)
        ready &= x->controllers[k].ready;
    if (ready || !sw_ok(call))
        return;
    double start = omp_get_wtime();
    sw_progress(call, "calibration", 0);
    sw_forget_batch(x);
    for (sw_controller_part *c = x->controllers;
         c < x->controllers + x->controller_count; c++) {
        if (c->ready || c->own_reconstructor)
            continue;
        SW_TRY(call, sw_memory_check(x->ctx, (size_t)sw_calibration_bytes(
                                                 (double)c->signals,
                                                 (double)c->actuators)));
        sw_room_for_matrices(call, x, c);
        SW_TRY(call,
               sw_fill_f32(x->ctx, c->modes * c->signals, 0, c->reconstructor));
        c->kept = 0;
        if (c->own_basis || c->o.pseudo_open_loop || c->o.optimize_frames)
            keep_interaction(call, x, c);
        if (c->own_basis)
            SW_TRY(call, invert_own_modes(x, c));
    }
    for (size_t place = 0; place < x->mirror_count; place++)
        for (size_t k = 0; k < x->mirror_count; k++) {
            size_t earlier = 0, index = x->mirrors[k].controller;
            for (size_t j = 0; j < x->mirror_count; j++)
                earlier += comes_before(x, j, k);
            const sw_controller_part *c = earlier == place && index != SIZE_MAX
                                              ? &x->controllers[index]
                                              : NULL;
            if (c && !c->ready && !c->own_reconstructor && !c->own_basis)
                SW_TRY(call, calibrate_mirror(x, k));
        }
    for (sw_controller_part *c = x->controllers;
         c < x->controllers + x->controller_count; c++)
        if (!c->ready)
            SW_TRY(call, finish(x, c));
    sw_progress(call, "calibration", 1);
    sw_memory_trim(x->ctx);
    x->calibration_s = omp_get_wtime() - start;
}

sw_status sw_instrument_calibrate(sw_instrument *instrument)
{
    sw_instrument *x = instrument;
    if (!x)
        return SW_EINVAL;
    sw_call call = sw_begin(x->ctx);
    sw_assemble(&call, x);
    for (size_t k = 0; k < x->controller_count && sw_ok(&call); k++)
        x->controllers[k].ready = false;
    sw_make_ready(&call, x);
    return sw_end(&call);
}

/* 0 if the calibration is partly the caller's. */
static uint64_t fingerprint_of(const sw_instrument *x)
{
    uint64_t f = x->fingerprint;
    for (const sw_controller_part *c = x->controllers;
         c < x->controllers + x->controller_count; c++) {
        if (c->own_interaction || c->own_basis || c->own_reconstructor)
            return 0;
        f = sw_mix(f, c->o.sensors.indices,
                   c->o.sensors.count * sizeof(size_t));
        f = sw_mix(f, c->o.mirrors.indices,
                   c->o.mirrors.count * sizeof(size_t));
        f = SW_MIX(f, (double)c->signals, (double)c->modes, c->o.svd_cut,
                   c->o.modal ? x->o.turbulence.outer_scale_m : 0);
    }
    return f;
}

sw_status sw_instrument_take_calibration(sw_instrument *instrument,
                                         const sw_instrument *donor,
                                         bool *taken)
{
    sw_instrument *x = instrument;
    sw_call call = sw_begin_on(x);
    SW_GIVEN(&call, donor);
    SW_GIVEN(&call, taken);
    if (!x || !donor || !taken)
        return sw_end(&call);
    sw_assemble(&call, x);
    bool alike = donor != x && donor->ctx == x->ctx &&
                 donor->controller_count == x->controller_count &&
                 fingerprint_of(x) &&
                 fingerprint_of(x) == fingerprint_of(donor);
    for (size_t k = 0; alike && k < x->controller_count; k++)
        alike = donor->controllers[k].ready;
    for (size_t k = 0; alike && k < x->controller_count && sw_ok(&call); k++) {
        sw_controller_part *c = &x->controllers[k];
        const sw_controller_part *d = &donor->controllers[k];
        c->ready = false;
        c->kept = d->kept;
        sw_room_for_matrices(&call, x, c);
        SW_TRY(&call, sw_copy(x->ctx, c->modes * c->signals * sizeof(float),
                              d->reconstructor, c->reconstructor));
        if (c->o.modal)
            SW_TRY(&call,
                   sw_copy(x->ctx, c->modes * c->actuators * sizeof(float),
                           d->basis, c->basis));
        SW_TRY(&call, finish(x, c));
    }
    *taken = alike && sw_ok(&call);
    return sw_end(&call);
}
