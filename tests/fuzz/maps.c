/* Figure maps in text. */
#include "fuzz/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sw_image_f64 map;
    if (is_fits(data, size) ||
        !accepted(sw_figure_read(context(), as_file(data, size), 6, &map)))
        return 0;
    size_t n = map.grid.nx;
    REQUIRE(n >= 4 && map.grid.ny == n &&
            map.grid.step_m == 6 / (double)(n - 1));
    /* ASan fills new memory with 0xbe, so this finds a height that was never
     * set. */
    for (size_t k = 0; k < n * n; k++)
        REQUIRE(!isinf(map.values[k]) &&
                map.values[k] != -0x1.ebebebebebebep-20 * 1e-6);
    sw_image_free_f64(&map);
    return 0;
}
