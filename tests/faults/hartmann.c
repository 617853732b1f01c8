/* Scenarios for the Hartmann test. */
#include "faults.h"

enum {
    HOLES = 7,
    SIDE = 64
};
static const sw_grid detector = {SIDE, SIDE, 5e-4};

/* A ring of holes and one within it. The mirror is perfect, as a figure makes
 * spots slow. */
static sw_hartmann *small_test(trial *t)
{
    sw_hole holes[HOLES];
    for (int k = 0; k < HOLES; k++) {
        sw_complex_f64 z = sw_cis_f64(k / 6.0);
        double r = k ? 0.4 : 0;
        holes[k] =
            (sw_hole){{r * z.re, r * z.im}, {0.04, 0.04}, SW_HOLE_ELLIPSE};
    }
    sw_hartmann_options o = sw_hartmann_defaults();
    o.mask = SW_HARTMANN_HOLES;
    o.holes = holes;
    o.hole_count = HOLES;
    sw_hartmann *test = NULL;
    DO(sw_hartmann_create(t->ctx, &o, &test));
    return test;
}

SCENARIO(rays)
{
    sw_hartmann *test = NULL;
    sw_point *starts = NEW(sw_point, 200);
    sw_ray *traced = NEW(sw_ray, 200);
    uint64_t *counts = NEW(uint64_t, 64);
    const double map[16] = {[5] = 1e-8}, zernike[8] = {[7] = 1e-7};
    sw_hartmann_options o = sw_hartmann_defaults();
    o.map_grid = (sw_grid){4, 4, 2};
    o.map_m = map;
    o.zernike_count = 8;
    o.zernike_m = zernike;
    o.roughness_m = 1e-9;
    DO(sw_hartmann_create(t->ctx, &o, &test));
    USE(sw_hartmann_draw(test, (sw_sequence){1, 0, 0}, (sw_point){-2, -2},
                         (sw_point){2, 2}, 200, starts));
    USE(sw_hartmann_trace(test, 23.9, 200, starts, traced));
    DO(sw_rays_bin(t->ctx, (sw_grid){8, 8, 0.004}, 200, traced, counts));
    RESULTS(counts, 64);
    RESULT(sw_hartmann_hole_count(test));
    sw_hartmann_destroy(test);
}

SCENARIO(exposure)
{
    sw_hartmann *test = small_test(t);
    uint64_t *counts = NEW(uint64_t, SIDE * SIDE);
    USE(sw_hartmann_expose(test, (sw_sequence){1, 0, 0}, 23.9, detector, 3e4,
                           counts, NULL));
    RESULTS(counts, SIDE * SIDE);
    sw_hartmann_destroy(test);
}

SCENARIO(finder)
{
    sw_hartmann *test = small_test(t);
    double *image = NEW(double, SIDE *SIDE), *centres = NEW(double, 2 * HOLES);
    sw_spot *spots = NEW(sw_spot, HOLES);
    USE(sw_hartmann_spots(test, 23.9, spots));
    for (int i = 0; i < SIDE * SIDE; i++)
        for (int k = 0; k < HOLES; k++) {
            sw_point p = sw_grid_point(detector, i % SIDE, i / SIDE);
            double x = p.x - spots[k].centre_m.x, y = p.y - spots[k].centre_m.y;
            image[i] += x * x + y * y < 1.5e-6 ? 100 : 0;
        }
    USE(sw_hartmann_find_spots(test, 23.9, detector, 0, image,
                               (void *)centres));
    RESULTS(centres, 2 * HOLES);
    sw_hartmann_destroy(test);
}

SCENARIO(reduction)
{
    sw_hartmann *test = small_test(t);
    const double heights[] = {23.9, 24.15};
    sw_spot *spots = NEW(sw_spot, HOLES);
    sw_point *centres = NEW(sw_point, 2 * HOLES);
    sw_reduced_ray *traced = NEW(sw_reduced_ray, HOLES);
    double *zernike = NEW(double, 8), *errors = NEW(double, 8);
    sw_reduction_summary summary = {.size = sizeof summary};
    for (size_t k = 0; k < 2; k++) {
        USE(sw_hartmann_spots(test, heights[k], spots));
        for (size_t i = 0; i < HOLES; i++)
            centres[k * HOLES + i] = spots[i].centre_m;
    }
    centres[3].x += 1e-5;
    USE(sw_hartmann_reduce(test, heights[0], centres, heights[1],
                           centres + HOLES, 6, zernike, errors, traced,
                           &summary));
    RESULTS(zernike, 8);
    RESULT(summary.hartmann_constant);
    sw_hartmann_destroy(test);
}
