/* Tangled from noweb/7-programs/pupils.nw; edit that file. */
#pragma once
#include "cli/commands.h"

typedef struct {
    size_t pixels, lenslets; /* across; no sensor if lenslets is 0 */
    double diameter_m, pixel_scale_m, obscuration, obscuration_m;
    double min_lit_fraction, outer_hole_m, shadow, rotation_deg;
    int secondary; /* 0 for none, 1 for adaptive, 2 for steering */
    enum {
        GMT,
        CIRCLE,
        SQUARE,
        IMAGE
    } kind;
    sw_image_f32 image;
    sw_grid grid;

    /* From draw_pupil. Only the GMT has segments. */
    float *pupil, *segments;
    size_t lit_pixels;
    double area_m2;

    /* From count_lenslets: 1 for each valid lenslet and actuator. */
    float *valid, *actuators;
    size_t valid_count, actuator_count;
} design;

void draw_pupil(job *j, design *d);
void count_lenslets(job *j, design *d);
