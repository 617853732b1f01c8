/* Pupils and screens from FITS files. */
#include "harness.h"
#include <fitsio.h>
#include <unistd.h>

static const float sample[6] = {0, 0.25f, 0.5f, 0.75f, 1, 1};

/* Writes 3 by 2 pixels after an empty unit, with cards that end at a semicolon.
 */
static void write_fits(int type, const float *values, const char *cards)
{
    fitsfile *f;
    int status = 0, kind;
    long size[3] = {3, 2, 1};
    char text[400], card[FLEN_CARD], *rest;
    snprintf(text, sizeof text, "%s", cards);
    unlink(scratch_path);
    fits_create_diskfile(&f, scratch_path, &status);
    fits_create_img(f, BYTE_IMG, 0, NULL, &status);
    fits_create_img(f, type, 3, size, &status);
    for (char *line = strtok_r(text, ";", &rest); line;
         line = strtok_r(NULL, ";", &rest)) {
        fits_parse_template(line, card, &kind, &status);
        fits_write_record(f, card, &status);
    }
    fits_write_img(f, TFLOAT, 1, 6, (float *)values, &status);
    fits_close_file(f, &status);
    EQUAL(status, 0);
}

static void check_image(sw_image_f32 *image, double step_m, double unit,
                        const int order[6])
{
    CHECK(image->grid.nx == 3 && image->grid.ny == 2);
    CLOSE(image->grid.step_m, step_m, 1e-12);
    for (int i = 0; i < 6; i++)
        CLOSE(image->values[i], unit * sample[order ? order[i] : i], 1e-6);
    sw_image_free_f32(image);
}

TEST(every_way_to_state_the_scale_gives_the_same_pupil)
{
    const char *headers[] = {
        "CDELT1 0.2;CDELT2 0.2;CUNIT1 m;CUNIT2 m",
        "CDELT1 200;CUNIT1 mm",
        "CD1_1 20;CD2_2 20;CUNIT1 cm;CUNIT2 cm",
        "PC1_1 0.2;PC2_2 0.2;CDELT1 1;CDELT2 1;CUNIT1 Meters",
        "PUPLSCAL 0.2",
        "PIXSCALE 0.2"};
    sw_image_f32 pupil;
    for (size_t k = 0; k < COUNT(headers); k++) {
        write_fits(k % 2 ? DOUBLE_IMG : FLOAT_IMG, sample, headers[k]);
        OK(sw_fits_read_pupil(ctx, scratch_path, 0, &pupil));
        check_image(&pupil, 0.2, 1, NULL);
    }
    write_fits(BYTE_IMG, (float[]){0, 50, 100, 150, 200, 200}, "");
    FAILS(sw_fits_read_pupil(ctx, scratch_path, 0, &pupil), SW_EFILE,
          "give its pixel scale");
    OK(sw_fits_read_pupil(ctx, scratch_path, 3, &pupil));
    check_image(&pupil, 3, 1, NULL);
    write_fits(FLOAT_IMG, (float[]){NAN, 0.25f, 0.5f, 0.75f, 1, 1},
               "CDELT1 -0.2;CDELT2 0.2");
    for (int given = 0; given < 2; given++) {
        OK(sw_fits_read_pupil(ctx, scratch_path, 0.2 * given, &pupil));
        check_image(&pupil, 0.2, 1, (int[]){2, 1, 0, 5, 4, 3});
    }
}

TEST(a_screen_is_read_in_its_headers_units)
{
    const char *headers[] = {"BUNIT nm", "BUNIT Microns",
                             "BUNIT rad;WAVELEN 5e-7",
                             "BUNIT waves;WAVELEN 2e-6"};
    const double metres[] = {1e-9, 1e-6, 5e-7 / (2 * SW_PI), 2e-6};
    sw_image_f32 screen;
    for (size_t k = 0; k < COUNT(headers); k++) {
        write_fits(FLOAT_IMG, sample, headers[k]);
        OK(sw_fits_read_screen(ctx, scratch_path, 1, 0, &screen));
        check_image(&screen, 1, metres[k], NULL);
    }
    OK(sw_fits_read_screen(ctx, scratch_path, 1, 1e-8, &screen));
    check_image(&screen, 1, 1e-8, NULL);
}

TEST(a_doubtful_file_is_refused_with_its_cause)
{
    const char *cases[][2] = {{"PUPLSCAL 1", "BUNIT is ''"},
                              {"PUPLSCAL 1;BUNIT rad", "WAVELEN"},
                              {"PUPLSCAL 1;BUNIT rad;WAVELEN 500", "WAVELEN"},
                              {"CDELT1 1;CUNIT1 deg", "not a length"},
                              {"CDELT1 1;CDELT2 2", "square"},
                              {"CDELT1 1;CROTA2 30", "rotated"}};
    sw_image_f32 *image = NEW(sw_image_f32, 1);
    for (size_t k = 0; k < COUNT(cases); k++) {
        write_fits(FLOAT_IMG, sample, cases[k][0]);
        FAILS(sw_fits_read_screen(ctx, scratch_path, 0, 0, image), SW_EFILE,
              cases[k][1]);
    }
    write_fits(FLOAT_IMG, (float[]){0, 0, 0, -1, NAN, 0}, "");
    FAILS(sw_fits_read_pupil(ctx, scratch_path, 1, image), SW_EFILE,
          "pixel (1, 2) is -1");
    FAILS(sw_fits_read_screen(ctx, scratch_path, 1, 1e-6, image), SW_EFILE,
          "pixel (2, 2) is nan");
    for (long bytes = 5770; bytes >= 0; bytes -= 1154) {
        CHECK(truncate(scratch_path, bytes) == 0);
        FAILS(sw_fits_read_pupil(ctx, scratch_path, 1, image), SW_EFILE,
              "truncated");
    }
    FAILS(sw_fits_read_pupil(ctx, "pupil.fits[1]", 1, image), SW_EFILE,
          "pupil.fits[1]: No such file");
    CHECK(is_poisoned(image, sizeof *image));
}
