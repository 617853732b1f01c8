/* Tangled from noweb/4-matter/microscope.nw; edit that file. */
#pragma once
#include "skyweave/context.h"

typedef struct sw_microscope sw_microscope;

/* Start from sw_microscope_defaults. */
typedef struct {
    size_t size;
    double condenser_na[2],
        objective_na[2]; /* inner and outer, up to the medium's index */
    double medium_index; /* real, round the sphere */
} sw_microscope_options;

/* Both cones from 0.2 to 0.6, in vacuum. */
SW_INLINE sw_microscope_options sw_microscope_defaults(void)
{
    sw_microscope_options o = {sizeof o, {0.2, 0.6}, {0.2, 0.6}, 1};
    return o;
}

SW_API sw_status sw_microscope_create(sw_context *ctx,
                                      const sw_microscope_options *options,
                                      sw_microscope **scope);
SW_API void sw_microscope_destroy(sw_microscope *scope);

/* The intensity with no sphere, which is 0 in dark field. */
SW_API double sw_microscope_background(const sw_microscope *scope);

/* The condenser's weights, for orders 0 to orders - 1. */
SW_API sw_status sw_microscope_weights(sw_microscope *scope, size_t orders,
                                       double *alpha);
