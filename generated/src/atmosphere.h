/* Tangled from noweb/3-telescope/atmosphere.nw; edit that file. */
#pragma once
#include "skyweave/atmosphere.h"
#include "src/screens.h"

/* Checks the caller's layers, and copies them into SW_MAX_LAYERS of ours. */
SW_SHARED void sw_read_layers(sw_call *call, size_t count,
                              const sw_layer *layers, sw_layer *ours);
