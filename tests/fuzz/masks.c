/* Hartmann masks in JSON. */
#include "fuzz/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sw_holes mask;
    if (!accepted(sw_holes_read(context(), as_file(data, size), &mask)))
        return 0;
    REQUIRE(mask.count >= 1 && mask.count <= SW_MAX_HOLES &&
            isfinite(mask.height_m));
    for (const sw_hole *h = mask.holes; h < mask.holes + mask.count; h++) {
        REQUIRE(isfinite(h->centre_m.x) && isfinite(h->centre_m.y));
        REQUIRE(isfinite(h->radius_m.x) && isfinite(h->radius_m.y));
        REQUIRE(h->radius_m.x > 0 && h->radius_m.y > 0);
    }
    sw_holes_free(&mask);
    return 0;
}
