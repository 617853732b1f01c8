/* Tangled from noweb/7-programs/main.nw; edit that file. */
#pragma once
#include "cli/plots.h"
#include "cli/products.h"

extern const command ao_command, pupil_command, air_command, hartmann_command,
    reduce_command, kk_command, mie_command, sphere_command, fit_command,
    periodogram_command, info_command;

/* A FITS pupil; the scale and the width are NaN unless they override it. */
sw_image_f32 read_pupil(job *j, const char *path, double pixel_scale_m,
                        double width_m);
