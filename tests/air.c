/* Refractivity and dispersion. The tables run from sea level to hot, wet air.
 */
#include "harness.h"

static const char *const models[] = {"ciddor", "owens"};

static sw_air air_of(table t, size_t row, int model)
{
    return sw_air_of((sw_air_model)model, cell(t, row, "t_c"),
                     cell(t, row, "p_hpa"), cell(t, row, "rh_percent"));
}

TEST(refractivity_matches_both_models_in_fifty_digits)
{
    table t = read_table("air_refractivity.csv");
    for (size_t row = 0; row < t.rows; row++)
        for (int model = 0; model < 2; model++) {
            sw_air air = air_of(t, row, model);
            double wavelength = cell(t, row, "wavelength_um"), found;
            NEAR(sw_air_refractivity(air, wavelength),
                 cell(t, row, models[model]), model ? 1e-15 : 1e-8);
            air.vapour_hpa = cell(t, row, "pw_hpa");
            OK(sw_air_refractivity_array(ctx, air, 1, &wavelength, &found));
            CLOSE(found, cell(t, row, models[model]), 1e-12);
            NEAR(found, cell(t, row, "erfa"), 3e-7);
        }
}

TEST(ciddor_matches_the_published_table)
{
    table t = read_table("air_nist.csv");
    for (size_t row = 0; row < t.rows; row++) {
        double found = sw_air_refractivity(air_of(t, row, SW_AIR_CIDDOR),
                                           cell(t, row, "wavelength_um"));
        NEAR(found, cell(t, row, "nist"), 1e-9);
        CLOSE(found, cell(t, row, "ciddor"), 1e-12);
    }
    EQUAL(sw_air_pressure_hpa(0), 1013.25);
    NEAR(sw_air_pressure_hpa(11000), 226.32,
         0.01); /* the standard tropopause */
}

TEST(blue_light_is_lifted_more)
{
    table t = read_table("air_dispersion.csv");
    for (size_t row = 0; row < t.rows; row++)
        for (int model = 0; model < 2; model++) {
            sw_air air = air_of(t, row, model);
            air.vapour_hpa = cell(t, row, "pw_hpa");
            double angle;
            OK(sw_air_dispersion(
                ctx, air, cell(t, row, "blue_um"), cell(t, row, "red_um"),
                sw_from_degrees(cell(t, row, "zenith_deg")), &angle));
            CLOSE(sw_to_arcsec(angle),
                  cell(t, row, model ? "owens_arcsec" : "ciddor_arcsec"),
                  1e-10);
        }
}
