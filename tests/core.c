/* Contexts, devices, memory, whole-array operations and scalar helpers. */
#include "harness.h"
#include <omp.h>

static const size_t sizes[] = {1, 3, 257, 4097, 100003};

static void count_log(void *user, sw_log_level level, const char *text)
{
    *(int *)user += level == SW_LOG_INFO && strstr(text, "using the CPU");
}

TEST(a_context_says_what_it_took_and_why)
{
    int heard = 0;
    sw_context *c;
    sw_context_options o = {.size = sizeof o,
                            .job_bytes = SIZE_MAX,
                            .log = count_log,
                            .user = &heard};
    OK(sw_context_create(&o, &c));
    CHECK(strcmp(sw_context_device(c), "cpu") == 0 && !sw_context_stream(c));
    EQUAL(heard, 1);
    sw_context_destroy(c);
    OK(sw_context_create(NULL, &c));
    CHECK(strcmp(sw_context_device(c), sw_gpu_count() ? "cuda:0" : "cpu") == 0);
    sw_context_destroy(c);
}

TEST(a_wrong_device_is_named)
{
    const char *names[] = {"gpu",     "cuda:", "cuda:-1",
                           "cuda:0x", "",      "cuda:999"};
    for (size_t k = 0; k < COUNT(names); k++) {
        sw_context *c;
        sw_context_options o = {.size = sizeof o, .device = names[k]};
        EQUAL(sw_context_create(&o, &c), k == 5 ? SW_ENODEVICE : SW_EINVAL);
        CHECK(strstr(sw_message(c), k == 5 ? "there is no" : names[k]));
        sw_context_destroy(c);
    }
}

TEST(options_may_be_older_or_newer_than_the_library)
{
    struct {
        sw_gmt_options known;
        double later;
    } o = {sw_gmt_defaults(), 0};
    uint8_t old[81], usual[81];
    sw_grid grid = {9, 9, 2.8};
    OK(sw_mask_gmt(ctx, grid, NULL, usual));
    o.known.size = sizeof o;
    OK(sw_mask_gmt(ctx, grid, &o.known, old));
    o.later = 1;
    REFUSED(sw_mask_gmt(ctx, grid, &o.known, old), "unknown to version");
    o.known.size = offsetof(sw_gmt_options, rotation);
    o.known.rotation = NAN;
    OK(sw_mask_gmt(ctx, grid, &o.known, old));
    CHECK(memcmp(old, usual, sizeof old) == 0);
    o.known.size = 0;
    REFUSED(sw_mask_gmt(ctx, grid, &o.known, old), "size is 0");

    sw_device_info *info = NEW(sw_device_info, 1);
    info->size = offsetof(sw_device_info, free_bytes);
    OK(sw_context_describe(ctx, info));
    CHECK(info->multiprocessors > 0 && is_poisoned(&info->free_bytes, 16));
}

TEST(the_callers_thread_count_is_put_back)
{
    sw_context *c;
    sw_context_options o = {.size = sizeof o, .device = "cpu", .threads = 5};
    sw_device_info info = {.size = sizeof info};
    int before = omp_get_max_threads();
    OK(sw_context_create(&o, &c));
    OK(sw_context_describe(c, &info));
    EQUAL(info.multiprocessors, 5);
    EQUAL(omp_get_max_threads(), before);
    sw_context_destroy(c);
}

TEST(too_much_memory_is_a_status_and_the_context_lives_on)
{
    sw_device_info info = {.size = sizeof info};
    void *p = NULL;
    OK(sw_context_describe(ctx, &info));
    CHECK(info.name[0] && info.free_bytes > 0 &&
          info.free_bytes <= info.total_bytes);
    OK(sw_memory_check(ctx, 1000));
    FAILS(sw_memory_check(ctx, info.total_bytes + 1), SW_ENOMEM, "GB free");
    FAILS(sw_alloc(ctx, SIZE_MAX, &p), SW_ENOMEM, "cannot allocate");
    FAILS(sw_gpu_describe(ctx, sw_gpu_count(), &info), SW_ENODEVICE,
          "there is no");
    CHECK(!p);
    float x = 0;
    OK(sw_fill_f32(ctx, 1, 2, &x));
    EQUAL(x, 2);
}

TEST(copies_go_in_every_direction)
{
    double *x = noise_f64(100), *a = on_device(x, 800),
           *b = on_device(NULL, 800);
    OK(sw_copy(ctx, 800, a, b));
    OK(sw_zero(ctx, 8, b + 99));
    x[99] = 0;
    CHECK(memcmp(on_host(on_host(b, 800), 800), (void *)x, 800) == 0);
    OK(sw_zero(ctx, 8, x));
    CHECK(x[0] == 0 && x[1] != 0);
}

TEST(maps_cover_any_size_and_alignment)
{
    for (size_t k = 0; k < 2 * COUNT(sizes); k++) {
        size_t n = sizes[k / 2], skew = k % 2;
        double *x = noise_f64(n + 2), *dx = on_device(x, 8 * (n + 2)),
               *dy = on_device(NULL, 8 * (n + 2));
        float *fx = on_device(NULL, 4 * (n + 2)),
              *fy = on_device(NULL, 4 * (n + 2));
        OK(sw_convert_to_f32(ctx, n, dx + skew, fx + skew));
        OK(sw_fill_f32(ctx, n, 3, fy + skew));
        OK(sw_scale_f32(ctx, n, 0.5f, fy + skew));
        OK(sw_axpy_f32(ctx, n, 2, fx + skew, fy + skew));
        OK(sw_convert_to_f64(ctx, n, fy + skew, dy + skew));
        double *y = on_host(dy, 8 * (n + 2)), *z = NEW(double, n);
        OK(sw_fill_f64(ctx, n, 3, z));
        OK(sw_scale_f64(ctx, n, 0.5, z));
        OK(sw_axpy_f64(ctx, n, 2, x + skew, z));
        for (size_t i = 0; i < n; i++) {
            EQUAL(y[i + skew], 1.5f + 2 * (float)x[i + skew]);
            EQUAL(z[i], 1.5 + 2 * x[i + skew]);
        }
        CHECK(is_poisoned(y + n + skew, 8) && (!skew || is_poisoned(y, 8)));
    }
}

TEST(a_repeated_call_on_host_arrays_allocates_nothing)
{
    float *x = noise_f32(50000), *y = noise_f32(50000);
    size_t before = 0;
    sw_moments m;
    for (int k = 0; k < 5; k++) {
        before = k == 2 ? sw_allocation_count(ctx) : before;
        OK(sw_axpy_f32(ctx, 50000, 1, x, y));
        OK(sw_moments_f32(ctx, 30000, x, y, NULL, NULL, &m));
    }
    EQUAL(sw_allocation_count(ctx), before);
}

TEST(the_stopwatch_lies_within_the_wall_clock)
{
    sw_stopwatch *watch;
    double first, second, start = omp_get_wtime();
    OK(sw_stopwatch_create(ctx, &watch));
    OK(sw_fill_f32(ctx, 100000, 1, NEW(float, 100000)));
    OK(sw_stopwatch_read(watch, &first));
    OK(sw_stopwatch_read(watch, &second));
    CHECK(first > 0 && second >= first && second <= omp_get_wtime() - start);
    start = omp_get_wtime();
    OK(sw_stopwatch_reset(watch));
    OK(sw_stopwatch_read(watch, &second));
    CHECK(second <= omp_get_wtime() - start);
    sw_stopwatch_destroy(watch);
}

TEST(scalar_helpers_hold_at_their_limits)
{
    const size_t top = SIZE_MAX / 2 + 1;
    CHECK(sw_next_power_of_two(0) == 1 && sw_next_power_of_two(1) == 1);
    CHECK(sw_next_power_of_two(1024) == 1024 &&
          sw_next_power_of_two(1025) == 2048);
    CHECK(sw_next_power_of_two(top) == top &&
          sw_next_power_of_two(top + 1) == 0);
    CHECK(sw_sign(-1e-300) == -1 && sw_sign(-0.0) == 0 && sw_sign(3) == 1 &&
          sw_sign(NAN) == 0);
    CLOSE(1 / sw_from_arcsec(0.25 + 0.75), 206264.80624709636, 1e-15);
    CLOSE(sw_to_arcsec(sw_from_degrees(2)), 7200, 1e-15);
    CLOSE(sw_to_degrees(1), 57.29577951308232, 1e-15);
    for (int k = 0; k < 20000; k++) {
        float turns = (float)(noise() * (k % 2 ? 1000 : 1));
        NEAR(sw_cis_f32(turns).re, cos(2 * SW_PI * turns), 1e-6);
        NEAR(sw_cis_f32(turns).im, sin(2 * SW_PI * turns), 1e-6);
    }
}
