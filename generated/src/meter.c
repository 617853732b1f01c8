/* Tangled from noweb/3-telescope/meter.nw; edit that file. */
#include "src/meter.cu"

static void find_spans(sw_grid grid, const float *pupil, const uint8_t *labels,
                       int next[256], span *list)
{
    span open = {0, 0, 0};
    int nx = (int)grid.nx, n = nx * (int)grid.ny;
    for (int i = 0; i <= n; i++) {
        int label = i == n || (pupil && pupil[i] == 0) ? 0
                    : labels                           ? labels[i]
                                                       : 1;
        if (label != open.label || i % nx == 0 || open.length == 512) {
            if (open.label && list)
                list[next[open.label]] = open;
            next[open.label] += open.label != 0;
            open = (span){i, 0, label};
        }
        open.length++;
    }
}

sw_status sw_meter_create(sw_context *ctx, sw_grid grid, const float *pupil,
                          const uint8_t *labels, sw_meter **meter)
{
    sw_call call = sw_begin(ctx);
    size_t n = SW_GRID(&call, grid);
    SW_GIVEN(&call, meter);
    sw_meter *m = sw_new_plan(&call, sizeof *m);
    if (!m)
        return sw_end(&call);
    *m = (sw_meter){.ctx = ctx, .pixels = n};
    float *kept = SW_KEEP(&call, m, float, n, pupil);
    if (!pupil)
        SW_TRY(&call, sw_fill_f32(ctx, n, 1, kept));
    m->pupil = kept;
    sw_check_values(&call, "pupil", n, kept, false, 0, 1);
    pupil = pupil ? SW_ON_HOST(&call, pupil, n) : NULL;
    labels = labels ? SW_ON_HOST(&call, labels, n) : NULL;
    int next[256] = {0}, first[256] = {0};
    if (sw_ok(&call))
        find_spans(grid, pupil, labels, next, NULL);
    for (size_t label = 1; label < 256; label++) {
        first[label] = first[label - 1] + next[label];
        m->segments = next[label] ? label : m->segments;
        next[label] = first[label - 1];
    }
    m->span_count = (size_t)first[255];
    if (!m->span_count)
        sw_fail(&call, SW_EINVAL, "the pupil has no lit pixel");
    span *list = SW_HOST_SCRATCH(&call, span, m->span_count);
    if (list)
        find_spans(grid, pupil, labels, next, list);
    m->spans = SW_KEEP(&call, m, span, m->span_count, list);
    m->first = SW_KEEP(&call, m, int, 256, first);
    m->sums = SW_KEEP(&call, m, struct span_sums,
                      FRAMES_AT_ONCE * m->span_count, NULL);
    return SW_END_PLAN(&call, m, meter, sw_meter_destroy);
}

sw_status sw_meter_measure(sw_meter *meter, double wavelength_m, size_t count,
                           const float *wavefronts_m, sw_segment *segments)
{
    if (!meter)
        return SW_EINVAL;
    sw_call call = sw_begin(meter->ctx);
    if (wavelength_m != 0)
        SW_WITHIN(&call, wavelength_m, 1e-9, 1);
    wavefronts_m = SW_IN(&call, wavefronts_m, sw_times(count, meter->pixels));
    segments = SW_OUT(&call, segments, sw_times(count, meter->segments));
    for (size_t f = 0; f < count && sw_ok(&call); f += FRAMES_AT_ONCE) {
        measure_args a = {*meter, (int)sw_min_size(FRAMES_AT_ONCE, count - f),
                          wavelength_m != 0 ? (float)(1 / wavelength_m) : 0,
                          wavefronts_m + f * meter->pixels,
                          segments + f * meter->segments};
        SW_RUN(&call, measure, &a);
    }
    return sw_end(&call);
}

size_t sw_meter_segment_count(const sw_meter *meter)
{
    return meter ? meter->segments : 0;
}

void sw_meter_destroy(sw_meter *meter)
{
    if (meter)
        sw_free_owned(meter->ctx, meter);
}
