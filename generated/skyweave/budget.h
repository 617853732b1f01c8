/* Tangled from noweb/3-telescope/budget.nw; edit that file. */
#pragma once
#include "skyweave/system.h"

/* Each is an rms optical path in metres. Set size before asking. */
typedef struct {
    size_t size;
    double fitting_m, aliasing_m, lag_m;
    double total_m; /* those three and the noise, in quadrature */
    double strehl;  /* from the total, by Marechal's approximation */
    double noise_m;
    double anisoplanatism_m[SW_MAX_OFF_AXIS];
    double off_axis_total_m[SW_MAX_OFF_AXIS], off_axis_strehl[SW_MAX_OFF_AXIS];
} sw_budget_summary;

/* The analytic budget of a system; options may be NULL for the defaults. */
SW_API sw_status sw_ao_budget(sw_context *ctx, const sw_ao_options *options,
                              sw_budget_summary *budget);
