/* Tangled from noweb/3-telescope/atmosphere.nw; edit that file. */
#pragma once
#include "skyweave/grids.h"
#include "skyweave/karman.h"

typedef struct {
    size_t size;
    double fraction; /* of the turbulence, 0 to 1 */
    double height_m;
    double wind_m_s;
    double direction; /* that the pattern moves in: radians from +x to +y */
    const float *screen_m; /* optical path, or NULL to draw the layer */
    bool periodic;         /* the screen may be repeated beyond its edges */
    sw_grid screen_grid;
} sw_layer;

SW_INLINE sw_layer sw_layer_defaults(void)
{
    sw_layer layer = {sizeof layer, 1, 0, 10, 0, NULL, false, {0, 0, 0}};
    return layer;
}

#define SW_MAX_LAYERS 100

typedef struct sw_atmosphere sw_atmosphere;

/* An atmosphere over a grid of at most 16000 a side. If all the layers are
 * drawn, their fractions must add up to 1, within 0.02. Screens are copied. */
SW_API sw_status sw_atmosphere_create(sw_context *ctx, sw_grid grid,
                                      sw_turbulence turbulence, uint64_t seed,
                                      size_t count, const sw_layer *layers,
                                      sw_atmosphere **atmosphere);
SW_API void sw_atmosphere_destroy(sw_atmosphere *atmosphere);

/* The wavefronts, in metres, at count times from start_s, interval_s apart.
 * With an outer scale above 1 km their piston is arbitrary, and may jump. */
SW_API sw_status sw_atmosphere_sample(sw_atmosphere *atmosphere, double start_s,
                                      double interval_s, size_t count,
                                      float *wavefronts);

/* Looks this many radians off the axis from now on, up to 0.01 each way.
 * Atmospheres with the same seed and layers are views of the same air. */
SW_API sw_status sw_atmosphere_look(sw_atmosphere *atmosphere, sw_point angle);

/* SW_OK if the grid is still on every layer's screen at this time. */
SW_API sw_status sw_atmosphere_check(sw_atmosphere *atmosphere, double time_s);
