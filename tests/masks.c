/* Shapes, operations on masks, the GMT and its pistons. */
#include "harness.h"

static size_t lit(size_t n, const uint8_t *mask)
{
    size_t count = SIZE_MAX;
    OK(sw_mask_count(ctx, n, mask, &count));
    return count;
}

static bool looks_like(const uint8_t *mask, const char *picture)
{
    for (size_t i = 0; picture[i]; i++)
        if (mask[i] != (picture[i] == '.' ? 0 : picture[i] - '0'))
            return false;
    return true;
}

TEST(a_disc_fills_its_grid_edge_to_edge)
{
    sw_grid grid = {400, 400, 8.0 / 400};
    uint8_t *mask = NEW(uint8_t, 160000);
    double area;
    OK(sw_mask_circle(ctx, grid, 8, 0.25, mask));
    OK(sw_mask_area(ctx, grid, mask, &area));
    CLOSE(area, 15 * SW_PI, 1e-3);
    CHECK(mask[200] && mask[80399] && !mask[80200]);
    OK(sw_mask_circle(ctx, grid, 4, 0, mask));
    CLOSE(lit(160000, mask), 1e4 * SW_PI, 1e-3);
}

TEST(squares_are_placed_and_turned_in_radians)
{
    sw_grid grid = {4, 4, 0.1};
    sw_point origin = {0, 0}, corner = {0.1, -0.1};
    uint8_t m[16];
    OK(sw_mask_square(ctx, grid, 0.4, origin, 0, origin, m));
    EQUAL(lit(16, m), 16);
    OK(sw_mask_square(ctx, grid, 0.2, corner, 0, origin, m));
    CHECK(looks_like(m, "..11..11........"));
    OK(sw_mask_square(ctx, grid, 0.2, corner, SW_PI / 2, origin, m));
    CHECK(looks_like(m, "..........11..11"));
    OK(sw_mask_square(ctx, grid, 0.2, corner, SW_PI, (sw_point){0, -0.1}, m));
    CHECK(looks_like(m, "11..11.........."));
    OK(sw_mask_square(ctx, grid, 0.3, origin, 0, origin, m));
    CHECK(looks_like(m, "111.111.111....."));
    const sw_point triangle[] = {{-0.2, -0.2}, {-0.2, 0.21}, {0.21, -0.2}};
    OK(sw_mask_polygon(ctx, grid, 3, triangle, m));
    CHECK(looks_like(m, "1111111.11..1..."));
}

TEST(counts_are_exact_past_a_float_and_never_stale)
{
    const size_t n = 16777216 + 3;
    uint8_t *mask = on_device(NULL, n + 1);
    OK(sw_mask_fill(ctx, n, true, mask + 1));
    EQUAL(lit(n, mask + 1), n);
    OK(sw_mask_fill(ctx, n, false, mask));
    EQUAL(lit(n + 1, mask), 1);
}

TEST(the_index_list_is_in_order_and_no_longer_than_the_count)
{
    const size_t sizes[] = {1, 2, 63, 4097, 1048577};
    for (size_t k = 0; k < 2 * COUNT(sizes); k++) {
        size_t n = sizes[k / 2], count = 0, next = 0;
        uint8_t *mask = NEW(uint8_t, n);
        for (size_t i = 0; i < n; i++)
            mask[i] = noise() > 0 ? (uint8_t)(1 + i % 255) : 0;
        size_t *indices =
            k % 2 ? on_device(NULL, 8 * n + 8) : NEW(size_t, n + 1);
        OK(sw_mask_indices(ctx, n, mask, indices, &count));
        indices = on_host(indices, 8 * n + 8);
        for (size_t i = 0; i < n; i++)
            if (mask[i])
                EQUAL(indices[next++], i);
        CHECK(count == next && lit(n, mask) == next &&
              is_poisoned(indices + count, 8));
    }
}

TEST(masks_combine_with_arrays_and_each_other)
{
    const float values[] = {0.5f, 0, -1, NAN, 2, 1};
    uint8_t m[12], labels[] = {3, 3, 3, 0, 0, 5};
    float array[6], spoilt[] = {7, NAN, 7, 7, 7, 7};
    OK(sw_mask_from_array(ctx, 6, values, m));
    CHECK(looks_like(m, "1...11"));
    OK(sw_mask_multiply(ctx, 6, values, labels));
    CHECK(looks_like(labels, "3....5"));
    OK(sw_mask_to_array(ctx, 6, labels, array));
    OK(sw_mask_apply(ctx, 6, labels, spoilt));
    for (int i = 0; i < 6; i++)
        CHECK(array[i] == (labels[i] != 0) && spoilt[i] == 7 * array[i]);

    sw_grid part = {3, 2, 1}, grid = {4, 3, 1};
    OK(sw_mask_fill(ctx, 12, false, m));
    OK(sw_mask_unite(ctx, part, labels, 1, 1, grid, m));
    CHECK(looks_like(m, ".....3.....5"));
    OK(sw_mask_unite_array(ctx, part, values, 0, 0, grid, m));
    CHECK(looks_like(m, "1....31....5"));
    OK(sw_mask_unite(ctx, (sw_grid){4, 1, 1}, labels, 0, 2, grid, m));
    CHECK(looks_like(m, "1....31.3..5"));
    REFUSED(sw_mask_unite(ctx, part, labels, 2, 0, grid, m), "column is 2");
}

TEST(a_union_lands_exactly_at_any_offset)
{
    const sw_grid grid = {1035, 11, 1};
    const size_t n = grid.nx * grid.ny;
    for (size_t k = 0; k < 12; k++) {
        sw_grid small = {k < 6 ? k + 1 : 1015 + k, 1 + k % 7, 1};
        size_t x0 = k % 5, y0 = k % 3;
        uint8_t *part = NEW(uint8_t, n), *mask = NEW(uint8_t, n);
        for (size_t i = 0; i < n; i++) {
            part[i] = noise() > 0 ? 200 : 0;
            mask[i] = noise() > 0 ? 5 : 0;
        }
        uint8_t *expected = on_host(mask, n);
        for (size_t i = 0; i < small.nx * small.ny; i++) {
            uint8_t *pixel =
                expected + (y0 + i / small.nx) * grid.nx + x0 + i % small.nx;
            *pixel = *pixel ? *pixel : part[i];
        }
        OK(sw_mask_unite(ctx, small, part, x0, y0, grid, mask));
        CHECK(memcmp(mask, expected, n) == 0);
    }
}

enum {
    SIDE = 961,
    PIXELS = SIDE * SIDE
};
static const sw_grid fine = {SIDE, SIDE, 26.0 / SIDE};

/* Checks each segment's area, centre and radial and tangential extent. */
static void check_segments(const uint8_t *labels, double turn)
{
    table t = read_table("gmt_segments.csv");
    for (size_t k = 0; k < 7; k++) {
        double azimuth = atan2(cell(t, k, "y_m"), cell(t, k, "x_m")) + turn;
        double distance = hypot(cell(t, k, "x_m"), cell(t, k, "y_m")), n = 0,
               u1 = 0, v1 = 0, u2 = 0, v2 = 0;
        for (int i = 0; i < PIXELS; i++) {
            if (labels[i] != k + 1)
                continue;
            sw_point p = sw_grid_point(fine, i % SIDE, i / SIDE);
            double u = p.x * cos(azimuth) + p.y * sin(azimuth) - distance,
                   v = p.y * cos(azimuth) - p.x * sin(azimuth);
            n++;
            u1 += u;
            v1 += v;
            u2 += u * u;
            v2 += v * v;
        }
        CLOSE(n * fine.step_m * fine.step_m, cell(t, k, "area_m2"), 2e-3);
        NEAR(hypot(u1, v1) / n, 0, 2e-3);
        CLOSE(2 * sqrt(u2 / n), cell(t, k, "semi_radial_m"), 1e-3);
        CLOSE(2 * sqrt(v2 / n), cell(t, k, "semi_tangential_m"), 1e-3);
    }
}

TEST(gmt_segments_are_shortened_radially_only)
{
    uint8_t *labels = NEW(uint8_t, PIXELS);
    sw_gmt_options o = sw_gmt_defaults();
    o.obscuration_m = 0;
    for (int k = 0; k < 2; k++) {
        o.rotation = 0.3 * k;
        OK(sw_mask_gmt(ctx, fine, &o, labels));
        check_segments(labels, o.rotation);
    }
}

static double gmt_area(sw_grid grid, sw_gmt_options o)
{
    double area = NAN;
    uint8_t *labels = NEW(uint8_t, grid.nx * grid.ny);
    OK(sw_mask_gmt(ctx, grid, &o, labels));
    OK(sw_mask_area(ctx, grid, labels, &area));
    return area;
}

TEST(gmt_area_follows_its_holes)
{
    table t = read_table("gmt_area.csv");
    sw_gmt_options o = sw_gmt_defaults();
    for (size_t row = 0; row < t.rows; row++) {
        o.obscuration_m = cell(t, row, "obscuration_m");
        CLOSE(gmt_area((sw_grid){481, 481, 0.053125}, o),
              cell(t, row, "area_m2"), 2e-3);
        CLOSE(SW_GMT_DIAMETER_M, cell(t, row, "outer_diameter_m"), 1e-15);
    }
    double whole = gmt_area(fine, o);
    o.outer_hole_m = SW_GMT_ADAPTIVE_HOLE_M;
    CLOSE(whole - gmt_area(fine, o),
          6 * SW_PI * 0.559 * 0.559 / 4 * cos(sw_from_degrees(13.601685)),
          0.02);
    o.outer_hole_m = 0;
    o.tilt = 0;
    o.centre_m = 8.774;
    CLOSE(gmt_area(fine, o), SW_PI / 4 * (7 * 8.365 * 8.365 - 3.6 * 3.6), 1e-3);
}

TEST(the_secondarys_shadow_is_a_small_copy_without_labels)
{
    sw_grid centre = {SIDE, SIDE, 4.0 / SIDE};
    sw_gmt_options o = sw_gmt_defaults();
    o.obscuration_m = 0;
    o.shadow = SW_GMT_STEERING_SHADOW;
    CLOSE(16 - gmt_area(centre, o), 375.4500072 * pow(1.049 / 8.365, 2), 2e-3);

    uint8_t *labels = NEW(uint8_t, PIXELS);
    o.obscuration_m = 2.3;
    o.shadow = SW_GMT_ADAPTIVE_SHADOW;
    OK(sw_mask_gmt(ctx, centre, &o, labels));
    /* 1.4 m out: under the small segment 1 on +y, but between two on +x. */
    CHECK(labels[816 * SIDE + 480] == 0 && labels[480 * SIDE + 816] == 7);
}

TEST(pistons_are_added_and_measured_by_segment)
{
    sw_grid grid = {65, 65, 0.4};
    const float given[7] = {1e-7f, -2e-7f, 3e-7f, 0, 5e-7f, 6e-7f, -7e-7f};
    float found[8], *w = NEW(float, 4225);
    uint8_t *labels = NEW(uint8_t, 4225);
    OK(sw_mask_gmt(ctx, grid, NULL, labels));
    OK(sw_fill_f32(ctx, 4225, 1e-6f, w));
    OK(sw_pistons_add(ctx, grid, labels, 7, 2, given, w));
    OK(sw_pistons_measure(ctx, grid, labels, 8, w, found));
    for (int k = 0; k < 7; k++)
        NEAR(found[k], 1e-6 + 2 * given[k], 1e-12);
    CHECK(found[7] == 0 && w[0] == 1e-6f);
}
