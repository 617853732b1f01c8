/* Tangled from noweb/4-matter/kk.nw; edit that file. */
#pragma once
#include "skyweave/context.h"

typedef enum {
    SW_KK_AUTO, /* alternate points on an even grid, or else the broken line */
    SW_KK_BROKEN_LINE, /* any grid */
    SW_KK_ALTERNATE    /* a grid that is even to 1 % of a step */
} sw_kk_rule;

/* Start from sw_kk_defaults. */
typedef struct {
    size_t size;
    bool inverse; /* from n to k, not from k to n */
    sw_kk_rule rule;
    double n_inf; /* n far above the data; 1 */
    double anchor_wavenumber,
        anchor_value; /* if the first is not 0, these take the place of n_inf */
} sw_kk_options;

SW_INLINE sw_kk_options sw_kk_defaults(void)
{
    sw_kk_options o = {sizeof o, false, SW_KK_AUTO, 1, 0, 0};
    return o;
}

#define SW_MAX_KK_EVEN 16777216 /* points in a spectrum */
#define SW_MAX_KK_UNEVEN 262144

/* Transforms count spectra of so many points, which lie one after another. The
 * wavenumbers are positive and rising. in must be finite, and must not overlap
 * out. */
SW_API sw_status sw_kk_transform(sw_context *ctx, size_t points,
                                 const double *wavenumber,
                                 const sw_kk_options *options, size_t count,
                                 const double *in, double *out);

/* The same with a plan, for many calls on one grid. */
typedef struct sw_kk sw_kk;
SW_API sw_status sw_kk_create(sw_context *ctx, size_t points,
                              const double *wavenumber,
                              const sw_kk_options *options, sw_kk **kk);
SW_API sw_status sw_kk_run(sw_kk *kk, size_t count, const double *in,
                           double *out);
SW_API void sw_kk_destroy(sw_kk *kk);

/* The rule that the plan took. */
SW_API sw_kk_rule sw_kk_rule_taken(const sw_kk *kk);
