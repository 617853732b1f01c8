/* Tangled from noweb/3-telescope/atmosphere.nw; edit that file. */
#include "src/atmosphere.cu"
#include "src/drift.h"

typedef struct {
    double speed; /* of the window over the screen, in pixels a second */
    int margin;
    int64_t first; /* the tile's first pixel, on the screen */
    double shift;  /* for a star off the axis, in pixels */
} axis;

typedef struct {
    sw_layer given; /* its screen is our own copy */
    sw_screen drawn;
    axis x, y;
    sw_grid tile_grid;
    float *tile;
    bool filled;
} layer_state;

struct sw_atmosphere {
    sw_context *ctx;
    sw_grid grid;
    double *work;
    size_t count;
    layer_state layers[SW_MAX_LAYERS];
};

static void fill_tile(sw_call *call, sw_atmosphere *sky, layer_state *l,
                      int64_t x, int64_t y)
{
    if (l->given.screen_m) {
        sw_point corner = sw_grid_point(sky->grid, 0, 0);
        corner.x += (double)x * sky->grid.step_m;
        corner.y += (double)y * sky->grid.step_m;
        interpolate_tile_args a = {l->given, corner, l->tile_grid, l->tile};
        SW_RUN(call, interpolate_tile, l->tile_grid.nx, l->tile_grid.ny, &a);
    } else {
        sw_draw_window(call, l->drawn, l->tile_grid, x, y, sky->work, l->tile);
    }
    l->x.first = x;
    l->y.first = y;
    l->filled = sw_ok(call);
}

void sw_read_layers(sw_call *call, size_t count, const sw_layer *layers,
                    sw_layer *ours)
{
    sw_check_within(call, "the number of layers", (double)count, 1,
                    SW_MAX_LAYERS);
    SW_GIVEN(call, layers);
    double total = 0;
    bool all_drawn = true;
    for (size_t k = 0; k < count && sw_ok(call); k++) {
        const void *layer = (const char *)layers + k * layers->size;
        sw_layer o = sw_layer_defaults();
        SW_OPTIONS(call, layer, o);
        SW_WITHIN(call, o.fraction, 0, 1);
        SW_WITHIN(call, o.height_m, -1e4, 1e6);
        SW_WITHIN(call, o.wind_m_s, 0, 1e4);
        SW_FINITE(call, o.direction);
        if (o.screen_m)
            (void)SW_GRID(call, o.screen_grid);
        total += o.screen_m ? 0 : o.fraction;
        all_drawn &= !o.screen_m;
        ours[k] = o;
    }
    if (total > 1.02 + 1e-9 || (all_drawn && total < 0.98 - 1e-9))
        sw_fail(call, SW_EINVAL, "the layers' fractions add up to %g, not to 1",
                total);
}

static axis make_axis(double wind_m_s, double cosine, double step_m, size_t n)
{
    double speed = fabs(cosine) < 1e-12 ? 0 : -wind_m_s * cosine / step_m;
    return (axis){speed, speed != 0 ? 2 * (int)(n / 2 + 8) : 0, 0, 0};
}

sw_status sw_atmosphere_create(sw_context *ctx, sw_grid grid,
                               sw_turbulence turbulence, uint64_t seed,
                               size_t layer_count, const sw_layer *layers,
                               sw_atmosphere **atmosphere)
{
    sw_call call = sw_begin(ctx);
    SW_WITHIN(&call, grid.nx, 1, 16000);
    SW_WITHIN(&call, grid.ny, 1, 16000);
    SW_POSITIVE(&call, grid.step_m);
    sw_check_turbulence(&call, turbulence);
    SW_GIVEN(&call, atmosphere);
    sw_layer given[SW_MAX_LAYERS] = {0};
    sw_read_layers(&call, layer_count, layers, given);
    sw_atmosphere *sky = sw_new_plan(&call, sizeof *sky);
    if (!sky)
        return sw_end(&call);

    sky->ctx = ctx;
    sky->grid = grid;
    sky->count = layer_count;
    size_t work = 0;
    for (size_t k = 0; k < layer_count; k++) {
        layer_state *l = &sky->layers[k];
        sw_layer o = l->given = given[k];
        l->x = make_axis(o.wind_m_s, cos(o.direction), grid.step_m, grid.nx);
        l->y = make_axis(o.wind_m_s, sin(o.direction), grid.step_m, grid.ny);
        l->tile_grid = (sw_grid){grid.nx + (size_t)l->x.margin + SW_DRIFT_TAPS,
                                 grid.ny + (size_t)l->y.margin + SW_DRIFT_TAPS,
                                 grid.step_m};
        l->tile =
            SW_KEEP(&call, sky, float, l->tile_grid.nx * l->tile_grid.ny, NULL);
        if (o.screen_m) {
            size_t n = o.screen_grid.nx * o.screen_grid.ny;
            l->given.screen_m = SW_KEEP(&call, sky, float, n, o.screen_m);
            sw_check_values(&call, "screen", n, l->given.screen_m, false, -1,
                            1);
        } else {
            l->drawn = (sw_screen){{turbulence.r0_m * pow(o.fraction, -0.6),
                                    turbulence.outer_scale_m},
                                   seed,
                                   (uint16_t)k};
            size_t needed = sw_screen_workspace(l->tile_grid);
            work = needed > work ? needed : work;
        }
    }
    sky->work = SW_KEEP(&call, sky, double, work, NULL);
    if (work && turbulence.outer_scale_m < 20 * grid.step_m)
        sw_log(&call, SW_LOG_WARNING,
               "the outer scale is under 20 pixels, so the turbulence is not "
               "accurate");
    return SW_END_PLAN(&call, sky, atmosphere, sw_atmosphere_destroy);
}

/* How far the window can move each way along an axis, in its own pixels. */
static double slack(const layer_state *l, size_t screen_n, size_t n)
{
    if (!l->given.screen_m || l->given.periodic)
        return 0.5 * (double)SW_MAX_SCREEN_OFFSET;
    double width =
        (double)screen_n * l->given.screen_grid.step_m / l->tile_grid.step_m;
    return (width - (double)(n - 1)) / 2 + 1e-6;
}

sw_status sw_atmosphere_check(sw_atmosphere *atmosphere, double time_s)
{
    if (!atmosphere)
        return SW_EINVAL;
    sw_call call = sw_begin(atmosphere->ctx);
    SW_FINITE(&call, time_s);
    sw_grid grid = atmosphere->grid;
    for (size_t k = 0; k < atmosphere->count; k++) {
        const layer_state *l = &atmosphere->layers[k];
        sw_grid s = l->given.screen_grid;
        double x = slack(l, s.nx, grid.nx) - fabs(l->x.shift),
               y = slack(l, s.ny, grid.ny) - fabs(l->y.shift);
        if (x < 0 || y < 0)
            sw_fail(
                &call, SW_EINVAL,
                "the screen of layers[%zu] is %.4g by %.4g m, too small for a "
                "pupil %.4g m wide; use a larger one, or make it periodic",
                k, (double)s.nx * s.step_m, (double)s.ny * s.step_m,
                (double)grid.nx * grid.step_m);
        double lasts_s = fmin(x / fabs(l->x.speed), y / fabs(l->y.speed));
        if (fabs(time_s) > lasts_s)
            sw_fail(&call, SW_EINVAL,
                    "the wind blows layers[%zu] past the edge of its screen "
                    "after %.4g s, and %.4g s are needed; use a larger screen "
                    "or less wind, or make it periodic",
                    k, lasts_s, fabs(time_s));
    }
    return sw_end(&call);
}

static int64_t locate(axis a, double time_s, int *offset, float *weights)
{
    double position = a.speed * time_s + a.shift, whole = floor(position);
    int64_t start = a.margin
                        ? llrint(whole / a.margin) * a.margin - a.margin / 2
                        : (int64_t)whole;
    *offset = (int)((int64_t)whole - start);
    sw_drift_weights(position - whole, weights);
    return start - 3;
}

static void sample_layer(sw_call *call, sw_atmosphere *sky, layer_state *l,
                         double start_s, double interval_s, size_t count,
                         float *wavefronts)
{
    size_t n = sky->grid.nx * sky->grid.ny;
    sw_drift d = {.tile = l->tile,
                  .tile_nx = (int)l->tile_grid.nx,
                  .nx = (int)sky->grid.nx,
                  .ny = (int)sky->grid.ny,
                  .add = l != sky->layers,
                  .wavefronts = wavefronts};
    for (size_t f = 0; f < count && sw_ok(call); f++) {
        sw_offset o;
        int i, j;
        double time_s = start_s + (double)f * interval_s;
        int64_t x = locate(l->x, time_s, &i, o.wx),
                y = locate(l->y, time_s, &j, o.wy);
        bool stale = !l->filled || x != l->x.first || y != l->y.first;
        if (d.count && (stale || d.count == SW_DRIFT_FRAMES)) {
            sw_cut_windows(call, &d);
            d.count = 0;
            d.wavefronts = wavefronts + f * n;
        }
        if (stale)
            fill_tile(call, sky, l, x, y);
        o.corner = j * d.tile_nx + i;
        d.offsets[d.count++] = o;
    }
    sw_cut_windows(call, &d);
}

sw_status sw_atmosphere_sample(sw_atmosphere *atmosphere, double start_s,
                               double interval_s, size_t count,
                               float *wavefronts_m)
{
    if (!atmosphere)
        return SW_EINVAL;
    sw_call call = sw_begin(atmosphere->ctx);
    SW_FINITE(&call, start_s);
    SW_FINITE(&call, interval_s);
    wavefronts_m =
        SW_OUT(&call, wavefronts_m,
               sw_times(count, atmosphere->grid.nx * atmosphere->grid.ny));
    SW_TRY(&call, sw_atmosphere_check(atmosphere, start_s));
    SW_TRY(&call, sw_atmosphere_check(
                      atmosphere, start_s + (double)(count - 1) * interval_s));
    for (size_t k = 0; k < atmosphere->count; k++)
        sample_layer(&call, atmosphere, &atmosphere->layers[k], start_s,
                     interval_s, count, wavefronts_m);
    return sw_end(&call);
}

sw_status sw_atmosphere_look(sw_atmosphere *atmosphere, sw_point angle)
{
    if (!atmosphere)
        return SW_EINVAL;
    sw_call call = sw_begin(atmosphere->ctx);
    SW_WITHIN(&call, angle.x, -0.01, 0.01);
    SW_WITHIN(&call, angle.y, -0.01, 0.01);
    for (layer_state *l = atmosphere->layers;
         l < atmosphere->layers + atmosphere->count && sw_ok(&call); l++) {
        l->x.shift = l->given.height_m * angle.x / atmosphere->grid.step_m;
        l->y.shift = l->given.height_m * angle.y / atmosphere->grid.step_m;
    }
    return sw_end(&call);
}

void sw_atmosphere_destroy(sw_atmosphere *atmosphere)
{
    if (atmosphere)
        sw_free_owned(atmosphere->ctx, atmosphere);
}
