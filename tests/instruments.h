/* Small instruments for the tests, made from assignments. */
#pragma once
#include "harness.h"
#include <stdarg.h>

/* A 4 m disc with 8 by 8 lenslets of 4 pixels, unless the changes say
 * otherwise. The list ends with NULL. */
static inline sw_status try_instrument(const char *const *changes,
                                       sw_instrument **x)
{
    sw_parameters *p;
    bool listed = false;
    OK(sw_parameters_create(ctx, &p));
    OK(sw_parameters_set(ctx, p, "telescope={pupil: circle, diameter_m: 4}"));
    OK(sw_parameters_set(ctx, p, "science.image_every=0"));
    for (const char *const *c = changes; *c; c++)
        listed |= strncmp(*c, "sensors", 7) == 0;
    sw_status status =
        listed ? SW_OK
               : sw_parameters_set(
                     ctx, p, "sensor={lenslets: 8, pixels_per_lenslet: 4}");
    for (; *changes && !status; changes++)
        status = sw_parameters_set(ctx, p, *changes);
    status = status ? status : sw_parameters_build(ctx, p, 1, x);
    sw_parameters_destroy(p);
    return status;
}

static inline sw_instrument *make_instrument(const char *const *changes)
{
    sw_instrument *x = NULL;
    OK(try_instrument(changes, &x));
    return x;
}

#define CHANGES(...) ((const char *[]){__VA_ARGS__, NULL})
#define INSTRUMENT(...) make_instrument(CHANGES(__VA_ARGS__))
#define TRY_INSTRUMENT(...) \
    try_instrument(CHANGES(__VA_ARGS__), &(sw_instrument *){NULL})
#define CALM "atmosphere.profile=none"

static inline sw_target_summary target_of(sw_instrument *x, size_t index)
{
    sw_target_summary s = {.size = sizeof s};
    OK(sw_instrument_summarize_target(x, index, &s));
    return s;
}

/* Runs it, destroys it, and gives the axis. */
static inline sw_target_summary outcome_of(sw_instrument *x, size_t frames)
{
    OK(sw_instrument_run(x, frames));
    sw_target_summary s = target_of(x, 0);
    sw_instrument_destroy(x);
    return s;
}

typedef struct {
    size_t rows, columns, n;
    float *at;
} array;

static inline array array_of(sw_instrument *x, sw_array what, size_t index)
{
    array a;
    OK(sw_instrument_shape(x, what, index, &a.rows, &a.columns));
    a.n = a.rows * a.columns;
    a.at = NEW(float, a.n);
    OK(sw_instrument_read(x, what, index, a.rows, a.columns, a.at));
    return a;
}

static inline bool keep_frame(void *user, size_t frame, const float *values)
{
    array *a = user;
    if (frame < a->rows)
        memcpy(a->at + frame * a->columns, values, a->columns * sizeof *values);
    return frame < a->rows;
}

/* Gets a row for each frame, as the instrument runs. */
static inline array *film_of(sw_instrument *x, sw_array what, size_t index,
                             size_t frames)
{
    array *a = NEW(array, 1);
    OK(sw_instrument_shape(x, what, index, &a->rows, &a->columns));
    *a = (array){frames, a->rows * a->columns, frames * a->rows * a->columns,
                 NULL};
    a->at = NEW(float, a->n);
    OK(sw_instrument_record(x, what, index, keep_frame, a));
    return a;
}

static inline double rms_of(size_t n, const float *x)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += (double)x[i] * x[i];
    return sqrt(sum / (double)n);
}

__attribute__((format(printf, 1, 2))) static inline const char *
text(const char *form, ...)
{
    char *room = NEW(char, 400);
    va_list values;
    va_start(values, form);
    vsnprintf(room, 400, form, values);
    va_end(values);
    return room;
}
