/* Tangled from noweb/3-telescope/apertures.nw; edit that file. */
#pragma once
#include "skyweave/apertures.h"
#include "src/grids.h"

/* Returns the pupil's width in metres. */
SW_SHARED double sw_read_pupil(sw_call *call, const sw_pupil_options *options,
                               sw_pupil_options *ours);
