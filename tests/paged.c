/* The paged array file. */
#include "harness.h"

static size_t slurp(unsigned char bytes[256])
{
    FILE *file = fopen(scratch_path, "rb");
    size_t n = file ? fread(bytes, 1, 256, file) : 0;
    if (file)
        fclose(file);
    return n;
}

static void spill(const void *bytes, size_t n)
{
    FILE *file = fopen(scratch_path, "wb");
    size_t written = file ? fwrite(bytes, 1, n, file) : 0;
    CHECK(file && !fclose(file) && written == n);
}

/* Pages of 1.0f and -2.0f; nothing; 0.5f. */
static const unsigned char sample[] = {3,    0,    0, 0, 2, 0,    0, 0,   0, 0,
                                       0x80, 0x3f, 0, 0, 0, 0xc0, 0, 0,   0, 0,
                                       1,    0,    0, 0, 0, 0,    0, 0x3f};

TEST(the_bytes_are_as_specified)
{
    const float data[] = {1, -2, 0.5f};
    const size_t counts[] = {2, 0, 1};
    unsigned char bytes[256];
    OK(sw_pages_write(ctx, scratch_path, SW_PAGE_F32, 3, counts,
                      on_device(data, sizeof data)));
    CHECK(slurp(bytes) == sizeof sample &&
          memcmp(bytes, sample, sizeof sample) == 0);
    OK(sw_pages_write_even(ctx, scratch_path, SW_PAGE_BYTE, 2, 3, "abcdef"));
    CHECK(slurp(bytes) == 18 &&
          memcmp(bytes, "\2\0\0\0\3\0\0\0abc\3\0\0\0def", 18) == 0);

    sw_pages p;
    spill(sample, sizeof sample);
    OK(sw_pages_read(ctx, scratch_path, SW_PAGE_F32, &p));
    CHECK(p.pages == 3 && p.total == 3 &&
          memcmp(p.counts, counts, sizeof counts) == 0);
    CHECK(memcmp(p.data, (const void *)data, sizeof data) == 0);
    sw_pages_free(&p);
}

TEST(every_type_makes_the_round_trip_under_a_long_name)
{
    const size_t widths[] = {4, 8, 4, 1};
    void *data = noise_f64(1000);
    char path[400];
    snprintf(path, sizeof path, "%s%0250d", scratch_path, 0);
    for (int type = 0; type < 4; type++) {
        sw_pages p;
        OK(sw_pages_write_even(ctx, path, (sw_page_type)type, 1, 1000, data));
        OK(sw_pages_read(ctx, path, (sw_page_type)type, &p));
        CHECK(p.pages == 1 && p.counts[0] == 1000 &&
              memcmp(p.data, data, 1000 * widths[type]) == 0);
        sw_pages_free(&p);
    }
    CHECK(remove(path) == 0);
    FAILS(
        sw_pages_write_even(ctx, "/no/such/folder/x", SW_PAGE_I32, 1, 1, data),
        SW_EFILE, "/no/such/folder/x: No such");
}

TEST(a_truncated_or_inconsistent_file_is_refused)
{
    sw_pages *p = NEW(sw_pages, 1);
    unsigned char bytes[sizeof sample + 1] = {0};
    FAILS(sw_pages_read(ctx, scratch_path, SW_PAGE_F32, p), SW_EFILE,
          "No such file");
    for (size_t n = 0; n < sizeof sample; n++) {
        spill(sample, n);
        FAILS(sw_pages_read(ctx, scratch_path, SW_PAGE_F32, p), SW_EFILE,
              "truncated");
    }
    memcpy(bytes, sample, sizeof sample);
    spill(bytes, sizeof bytes);
    FAILS(sw_pages_read(ctx, scratch_path, SW_PAGE_F32, p), SW_EFILE,
          "1 bytes follow its last page");
    FAILS(sw_pages_read(ctx, scratch_path, SW_PAGE_COMPLEX_F32, p), SW_EFILE,
          scratch_path);
    for (size_t k = 0; k < 4; k++) {
        memcpy(bytes, sample, sizeof sample);
        bytes[k % 2 ? 3 : 7] =
            k / 2 ? 0x7f : 0xff; /* a huge or negative count */
        spill(bytes, sizeof sample);
        FAILS(sw_pages_read(ctx, scratch_path, SW_PAGE_F32, p), SW_EFILE,
              "the count at byte");
    }
    CHECK(is_poisoned(p, sizeof *p));
}
