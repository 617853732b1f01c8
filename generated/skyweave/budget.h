/* Tangled from noweb/3-telescope/budget.nw; edit that file. */
#pragma once
#include "skyweave/system.h"

/* Each length is an rms optical path. Set size before asking. */
typedef struct {
    size_t size;
    double fitting_m, aliasing_m, lag_m;
    double total_m; /* those three and the noise, in quadrature */
    double strehl;  /* from the total, by Marechal's approximation */
    double noise_m; /* 0 without a camera and a star */
    /* For each of the options' off_axis directions, and then 0. Its total is
     * not a sum in quadrature, as anisoplanatism and lag are correlated. */
    double anisoplanatism_m[SW_MAX_OFF_AXIS];
    double off_axis_total_m[SW_MAX_OFF_AXIS], off_axis_strehl[SW_MAX_OFF_AXIS];
} sw_budget_summary;

/* The analytic budget of a system; options may be NULL for the defaults. */
SW_API sw_status sw_ao_budget(sw_context *ctx, const sw_ao_options *options,
                              sw_budget_summary *budget);
