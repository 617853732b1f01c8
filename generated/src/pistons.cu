/* Tangled from noweb/3-telescope/pistons.nw; edit that file. */
#include "skyweave/pistons.h"
#include "src/grids.h"

typedef struct {
    size_t segments;
    float factor;
    const uint8_t *labels;
    const float *pistons;
    float *wavefront;
} add_pistons_args;

SW_KERNEL(add_pistons)
{
    size_t label = a->labels[i];
    float path = a->wavefront[i];
    bool listed = label >= 1 && label <= a->segments;
    a->wavefront[i] = path + (listed ? a->factor * a->pistons[label - 1] : 0);
}
