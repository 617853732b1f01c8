/* Tangled from noweb/7-programs/ao_keys.nw; edit that file. */
#pragma once
#include "cli/commands.h"
#include "cli/parameters.h"

typedef struct {
    sw_layer layer;
    double direction_deg, pixel_scale_m, unit_m;
    const char *file;
    sw_image image;
    setting keys[9];
} layer_config;

typedef struct {
    sw_ao_options o;
    const char *pupil;
    int phasing, model;
    double diameter_m, obscuration, pixel_scale_m;
    size_t frames;
    sw_image image;
    setting keys[24];
    layer_config layers[SW_MAX_LAYERS];
} ao_config;

ao_config *default_config(void);
void take_key(void *config, const parameter *p);

/* Refuses keys that do not go together, and gives the job the parameters. */
void settle_config(ao_config *c, job *j);

/* Reads the files that are named, and completes c->o. */
void load_config(ao_config *c, job *j);
void free_config(ao_config *c);

void print_config(const ao_config *c);
