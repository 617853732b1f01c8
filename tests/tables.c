/* The table reader's numbers, against the C library's. */
#include "harness.h"

TEST(decimals_are_rounded_as_strtod_rounds_them)
{
    FILE *file = fopen(scratch_path, "w");
    CHECK(file != NULL);
    fputs("x\n-0.0\n999999999999999e22\n999999999999999e-"
          "22\n9007199254740993\n1e23\n",
          file);
    for (int k = 0; k < 20000; k++)
        fprintf(file, k % 2 ? "%.*e\n" : "%.*f\n", k / 2 % 19,
                noise() * pow(10, (k % 2 ? 30 : 8) * noise()));
    fclose(file);
    sw_table *t;
    OK(sw_table_create(ctx, scratch_path, &t));
    size_t rows = 0, wrong = 0;
    for (bool more = false; !sw_table_next(t, &more) && more; rows++) {
        double x = NAN, expected = strtod(sw_table_text(t, 0), NULL);
        sw_cell_kind kind;
        wrong += sw_table_number(t, 0, &x, &kind) || x != expected ||
                 !signbit(x) != !signbit(expected);
    }
    sw_table_destroy(t);
    EQUAL(rows, 20005);
    EQUAL(wrong, 0);
}
