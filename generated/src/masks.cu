/* Tangled from noweb/3-telescope/masks.nw; edit that file. */
#include "skyweave/masks.h"
#include "src/grids.h"

/* clang-format off */
SW_MAP(fill_mask, uint8_t, uint8_t) { return a != 0; }
SW_MAP(from_array, float, uint8_t) { return x > 0; }
SW_MAP(to_array, uint8_t, float) { return x ? 1.0f : 0.0f; }
SW_MAP(filter_mask, float, uint8_t) { return x > 0 ? y : 0; }
SW_MAP(apply_mask, uint8_t, float) { return x ? y : 0; }
SW_MAP(unite, uint8_t, uint8_t) { return y ? y : x; }
/* clang-format on */

typedef struct {
    size_t part_nx, nx;
    const uint8_t *part;
    uint8_t *corner;
} stamp_args;

SW_PIXELS(stamp)
{
    uint8_t *pixel = a->corner + y * a->nx + x;
    *pixel = unite_at(0, a->part[y * a->part_nx + x], *pixel);
}
