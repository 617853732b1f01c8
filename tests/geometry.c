/* Vectors, rotations and polygons. */
#include "harness.h"

static double apart(sw_vector a, sw_vector b)
{
    return sw_vector_norm(sw_vector_subtract(a, b));
}

TEST(vector_algebra_is_right_handed)
{
    sw_vector a = {3, 4, 12}, b = {1, -2, 5}, zero = {0, 0, 0};
    EQUAL(apart(sw_vector_cross(a, b), (sw_vector){44, -3, -10}), 0);
    EQUAL(apart(sw_vector_add(a, sw_vector_scale(2, b)), (sw_vector){5, 0, 22}),
          0);
    EQUAL(sw_vector_dot(a, b), 55);
    EQUAL(sw_vector_norm(a), 13);
    CLOSE(sw_vector_unit(a).z, 12.0 / 13, 1e-15);
    EQUAL(sw_vector_norm(sw_vector_unit(zero)), 0);
    EQUAL(sw_vector_radius2(a), 25);
    EQUAL(sw_vector_radius2_about(a, b), 40);
    EQUAL(sw_vector_radius(a), 5);
    EQUAL(sw_vector_radius_over(a, 4), 1.25);
    CLOSE(sw_vector_angle((sw_vector){-1, 1, 9}), 0.75 * SW_PI, 1e-15);
}

TEST(a_tilt_points_the_axis_without_spinning)
{
    sw_rotation third = sw_rotation_about((sw_vector){2, 2, 2}, 2 * SW_PI / 3);
    NEAR(apart(sw_rotate(third, (sw_vector){1, 2, 3}), (sw_vector){3, 1, 2}), 0,
         1e-14);
    for (int k = 0; k < 100; k++) {
        double z = noise(), az = 4 * noise();
        sw_rotation r = sw_rotation_towards(z, az);
        sw_vector hinge = {cos(az), -sin(az), 0},
                  v = {noise(), noise(), noise()};
        sw_vector target = {sin(z) * sin(az), sin(z) * cos(az), cos(z)};
        NEAR(apart(sw_rotate(r, (sw_vector){0, 0, 1}), target), 0, 1e-15);
        NEAR(apart(sw_rotate(r, hinge), hinge), 0, 1e-15);
        NEAR(apart(sw_rotate(sw_rotation_inverse(r), sw_rotate(r, v)), v), 0,
             1e-14);
    }
}

TEST(winding_counts_turns_counter_clockwise)
{
    sw_point star[5], clockwise[] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}, {0, 0}};
    for (int k = 0; k < 5; k++)
        star[k] = (sw_point){cos(0.8 * SW_PI * k), sin(0.8 * SW_PI * k)};
    sw_point points[] = {{0, 0}, {0.9, 0}, {2, 0}, {-2, 0}, {NAN, 0}};
    int32_t w[5];
    OK(sw_windings(ctx, 5, star, 5, points, w));
    CHECK(w[0] == 2 && w[1] == 1 && !w[2] && !w[3] && !w[4]);
    EQUAL(sw_winding(5, clockwise, (sw_point){0.5, 0.5}), -1);
    CHECK(sw_winding(4, clockwise, (sw_point){0, 0}) &&
          !sw_winding(4, clockwise, (sw_point){1, 0.5}) &&
          !sw_winding(4, clockwise, (sw_point){0.5, 1}));
}

TEST(tiles_share_no_point_of_their_edges)
{
    enum {
        N = 3000
    };
    sw_point hub = {0.1, 0.3}, rim[7], *points = NEW(sw_point, N);
    for (int k = 0; k < 7; k++)
        rim[k] =
            (sw_point){3 * cos(2 * SW_PI * k / 7), 3 * sin(2 * SW_PI * k / 7)};
    for (int i = 0; i < N; i++) {
        double t = i ? 0.45 * (noise() + 1) : 0;
        points[i] = (sw_point){hub.x + t * (rim[i % 7].x - hub.x),
                               hub.y + t * (rim[i % 7].y - hub.y)};
    }
    int32_t *w = NEW(int32_t, N), owners[N] = {0};
    for (int k = 0; k < 7; k++) {
        sw_point triangle[] = {hub, rim[k], rim[(k + 1) % 7]};
        OK(sw_windings(ctx, 3, triangle, N, points, w));
        for (int i = 0; i < N; i++)
            owners[i] += w[i];
    }
    for (int i = 0; i < N; i++)
        EQUAL(owners[i], 1);
}
