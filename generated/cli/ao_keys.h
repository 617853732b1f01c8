/* Tangled from noweb/7-programs/ao_keys.nw; edit that file. */
#pragma once
#include "cli/commands.h"
#include "cli/parameters.h"

typedef struct {
    sw_layer layer;
    double direction_deg, pixel_scale_m, unit_m;
    const char *file;
    sw_image_f32 image;
    setting keys[9];
} layer_config;

typedef struct {
    sw_ao_options o;
    const char *pupil;
    int phasing, model, centre, centroid, band;
    sw_camera_options camera;
    double photons, zenith_deg;
    number_list off_axis, azimuth, wavelengths;
    sw_point directions[SW_MAX_OFF_AXIS];
    double diameter_m, obscuration, pixel_scale_m;
    size_t frames;
    sw_image_f32 image;
    setting keys[42];
    layer_config layers[SW_MAX_LAYERS];
} ao_config;

/* The file, then the assignments, then one more if it is not NULL. The job is
 * given the parameters. */
ao_config *read_config(job *j, json_object *sets, const char *last);

/* Reads the files that are named, and completes c->o. */
void load_config(ao_config *c, job *j);
void free_config(ao_config *c);

void print_config(const ao_config *c);
