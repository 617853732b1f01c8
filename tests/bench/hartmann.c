/* The BTA's mask, a figure of 65 by 65 nodes and a detector of 1024 by 1024. */
#include "bench.h"

/* The largest distance of a spot's centroid from the quadrature's, in metres.
 */
static double worst_centroid(sw_hartmann *test, sw_grid g,
                             const uint64_t *counts)
{
    sw_spot spots[SW_BTA_HOLES];
    must(sw_hartmann_spots(test, 23.9, spots));
    double worst = 0;
    for (size_t k = 0; k < SW_BTA_HOLES; k++) {
        sw_point c = spots[k].centre_m, at = sw_grid_locate(g, c);
        double n = 0, dx = 0, dy = 0;
        for (int y = (int)at.y - 11; y <= (int)at.y + 12; y++)
            for (int x = (int)at.x - 11; x <= (int)at.x + 12; x++) {
                double count = (double)counts[(size_t)y * g.nx + (size_t)x];
                n += count;
                dx += count * (sw_grid_point(g, x, y).x - c.x);
                dy += count * (sw_grid_point(g, x, y).y - c.y);
            }
        worst = fmax(worst, hypot(dx, dy) / n);
    }
    return worst;
}

void bench_hartmann(void)
{
    static double map[65 * 65];
    sw_hartmann_options o = sw_hartmann_defaults();
    o.map_grid = (sw_grid){65, 65, 6.0 / 64};
    o.map_m = map;
    for (int k = 0; k < 65 * 65; k++) {
        sw_point p = sw_grid_point(o.map_grid, k % 65, k / 65);
        map[k] = sw_zernike_sum(
                     5, 4, (const double[]){-1.6e-7, 4.1e-7, 1.1e-7, 1.8e-7},
                     p.x / 3, p.y / 3)
                     .value;
    }
    sw_hartmann *test;
    must(sw_hartmann_create(ctx, &o, &test));
    sw_grid g = {1024, 1024, 31e-6};
    uint64_t *counts = device_array(g.nx * g.ny * sizeof *counts);
    sw_exposure_summary totals = {.size = sizeof totals};
    for (int k = 0; k < (on_gpu ? 4 : 1); k++) {
        double seconds, wanted = 1e8 * pow(10, k);
        TIME(seconds, 1,
             sw_hartmann_expose(test, (sw_sequence){.seed = 1}, 23.9, g,
                                wanted / 0.0575, counts, &totals));
        char what[64];
        snprintf(what, sizeof what, "%.0e photons detected",
                 (double)totals.detected);
        show(what, seconds, 0,
             worst_centroid(test, g,
                            host_copy(counts, g.nx * g.ny * sizeof *counts)));
        printf("%40s %10.3g photons/s\n", "",
               (double)totals.detected / seconds);
    }
    sw_hartmann_destroy(test);
    double seconds, wanted = on_gpu ? 1e10 : 1e8;
    o.roughness_m = 1e-8;
    must(sw_hartmann_create(ctx, &o, &test));
    TIME(seconds, 1,
         sw_hartmann_expose(test, (sw_sequence){.seed = 1}, 23.9, g,
                            wanted / 0.0575, counts, &totals));
    printf("%40s %10.3g photons/s\n", "with 10 nm of roughness",
           (double)totals.detected / seconds);
    sw_hartmann_destroy(test);
}
