/* Tangled from noweb/3-telescope/actuator_grid.nw; edit that file. */
#include "src/mirror_kinds.h"

typedef struct {
    const int *first;
    const float
        *weights; /* eight together for a turned mirror; else in eight rows */
} tap_table;

typedef struct {
    int side,
        across; /* of the pixels, and of the actuators padded to 8 or more */
    size_t valid,
        depth; /* the actuators, and the frames that are shaped at once */
    bool turned;
    const int *slots; /* each place's command, or -1 */
    tap_table x, y;
    float *laid, *rows; /* the commands in their places, and the inner sums */
} bumps;

typedef struct {
    bumps b;
    float factor;
    const float *commands;
    float *wavefronts;
} lay_commands_args, sum_along_args, sum_down_args, sum_turned_args;

SW_PIXELS(lay_commands)
{
    int slot = a->b.slots[x];
    float command =
        a->commands[(size_t)y * a->b.valid + (size_t)(slot < 0 ? 0 : slot)];
    a->b.laid[y * a->b.across * a->b.across + x] =
        slot < 0 ? 0 : a->factor * command;
}

SW_PIXELS(sum_along)
{
    int at = y * a->b.across + a->b.x.first[x];
    float sum = 0;
    SW_UNROLL
    for (int t = 0; t < 8; t++)
        sum += a->b.x.weights[t * a->b.side + x] * a->b.laid[at + t];
    a->b.rows[(size_t)y * a->b.side + x] = sum;
}

SW_PIXELS(sum_down)
{
    int side = a->b.side, row = y % side;
    const float *rows =
        a->b.rows + (size_t)(y / side * a->b.across + a->b.y.first[row]) * side;
    float sum = 0;
    SW_UNROLL
    for (int t = 0; t < 8; t++)
        sum += a->b.y.weights[t * side + row] * rows[t * side + x];
    a->wavefronts[(size_t)y * side + x] += sum;
}

SW_TEAM(sum_turned, 256)
{
    size_t side = (size_t)a->b.side, across = (size_t)a->b.across;
    SW_EACH (x, side) {
        size_t k = i % side * side + x;
        const float *c = a->b.laid +
                         (i / side * across + a->b.y.first[k]) * across +
                         a->b.x.first[k],
                    *wx = a->b.x.weights + 8 * k, *wy = a->b.y.weights + 8 * k;
        float sum = 0;
        SW_SUMMING(sum)
        for (size_t t = 0; t < 8; t++) {
            float column = 0;
            SW_UNROLL
            for (size_t j = 0; j < 8; j++)
                column += wy[j] * c[j * across + t];
            sum += wx[t] * column;
        }
        a->wavefronts[i * side + x] += sum;
    }
}
