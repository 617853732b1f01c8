/* Tangled from noweb/3-telescope/signals.nw; edit that file. */
#pragma once
#include "skyweave/signals.h"
#include "src/instrument.h"

typedef struct sw_watch {
    sw_array what;
    size_t index, n;
    sw_record_fn *record;
    void *user;
    float *film, *fetched; /* the second on the host */
} sw_watch;

SW_SHARED void sw_end_watch(sw_instrument *x, sw_watch *w);
SW_SHARED void sw_feed_watches(sw_call *call, const sw_instrument *x,
                               size_t row, size_t n);
