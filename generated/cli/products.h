/* Tangled from noweb/7-programs/products.nw; edit that file. */
#pragma once
#include "cli/job.h"

typedef struct {
    const char *name, *unit;
    const float *values; /* NULL to leave the image out */
    size_t nx, ny;
    double step,
        centre; /* the axis is at this pixel, from 0, or if NaN in the middle */
    const char *step_unit;
} product_image;

typedef struct {
    const char *name, *unit;
    const double *values;
} product_column;

/* Both lists end with a null name. */
typedef struct {
    product_image images[8];
    const char *table;
    size_t rows;
    product_column columns[8];
} product;

/* Writes the job's output draft, if -o was given. */
void write_product(job *j, const product *p);
