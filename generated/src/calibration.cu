/* Tangled from noweb/3-telescope/calibration.nw; edit that file. */
#include "src/calibration.h"

enum {
    SPACING = 10,
    PATTERNS = SPACING * SPACING
};

typedef struct {
    sw_sensor sensor;
    sw_mirror mirror;
    float *commands, *slopes; /* one row of each for every pattern */
    float *matrix;
    size_t stride;
} set_patterns_args, sort_responses_args;

SW_HOT int pattern_of(int column, int row)
{
    return row % SPACING * SPACING + column % SPACING;
}

SW_PIXELS(set_patterns)
{
    int corners = (int)a->mirror.array.across + 1,
        cell = (int)a->mirror.cells[x];
    a->commands[y * a->mirror.valid + x] =
        pattern_of(cell % corners, cell / corners) == y ? 1.0f : 0.0f;
}

SW_PIXELS(sort_responses)
{
    int n = (int)a->sensor.array.across;
    size_t valid = a->sensor.valid;
    int actuator = (int)a->mirror.cells[x], lenslet = (int)a->sensor.cells[y];
    int column = actuator % (n + 1), row = actuator / (n + 1);
    int dx = column - lenslet % n, dy = row - lenslet / n;
    bool near = dx >= -4 && dx <= 5 && dy >= -4 && dy <= 5;
    const float *response = a->slopes + 2 * valid * pattern_of(column, row);
    a->matrix[y * a->stride + x] = near ? response[y] : 0;
    a->matrix[(valid + y) * a->stride + x] = near ? response[valid + y] : 0;
}
