/* Light curves for the suites of periodograms and false alarms. */
#pragma once
#include "harness.h"

typedef struct {
    sw_curve curve;
    double *t, *y, *dy;
} sample;

static inline sample empty_sample(size_t n)
{
    sample s = {.t = NEW(double, n), NEW(double, n), NEW(double, n)};
    s.curve = (sw_curve){n, s.t, s.y, .dy = s.dy};
    return s;
}

/* Random times over 100 days, and a sine at 0.7 cycles a day under noise. */
static inline sample sine_sample(size_t n)
{
    sample s = empty_sample(n);
    for (size_t j = 0; j < n; j++) {
        s.t[j] = 50 + 50 * noise();
        s.dy[j] = 0.2 + 0.1 * noise();
        s.y[j] = 15 + sin(2 * SW_PI * 0.7 * s.t[j]) + s.dy[j] * noise();
    }
    return s;
}

static inline table reference_table(const char *curve, const char *kind)
{
    char name[64];
    snprintf(name, sizeof name, "%s_%s.csv", curve, kind);
    return read_table(name);
}

static inline sw_curve reference_curve(const char *name)
{
    table rows = reference_table(name, "curve");
    sample s = empty_sample(rows.rows);
    for (size_t j = 0; j < rows.rows; j++) {
        s.t[j] = cell(rows, j, "t");
        s.y[j] = cell(rows, j, "y");
        s.dy[j] = cell(rows, j, "dy");
    }
    s.curve.dy = isnan(s.dy[0]) ? NULL : s.dy;
    return s.curve;
}

static inline bool is_classical(table t, size_t row)
{
    return strcmp(t.cells[(row + 1) * t.columns], "classical") == 0;
}

static const char *const reference_curves[] = {"plain", "julian"};
