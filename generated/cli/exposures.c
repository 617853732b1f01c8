/* Tangled from noweb/7-programs/exposures.nw; edit that file. */
#include "cli/exposures.h"
#include "cli/columns.h"
#include <sys/stat.h>

/* The number under a card, or under an option's name in a comment; or NaN. */
static double stated(const exposure *e, const char *card, const char *option)
{
    if (e->image.values)
        return sw_image_card_number(&e->image, card);
    struct stat about;
    FILE *file = !stat(e->path, &about) && S_ISREG(about.st_mode)
                     ? fopen(e->path, "r")
                     : NULL;
    double value = NAN;
    char line[8192];
    for (int k = 0; file && k < 100 && fgets(line, sizeof line, file); k++) {
        char *at = strstr(line, format("# %s: ", option));
        if (!at || !isnan(value))
            continue;
        at += strlen(option) + 4;
        char *mark = at + strspn(at, "0123456789");
        if (*mark == ',') /* a spreadsheet's decimal mark, or its padding */
            *mark = '.';
        value = strtod(at, NULL);
    }
    if (file)
        fclose(file);
    return value;
}

/* An option, or else the first file, decides; a file that differs gets a
 * warning. */
static void adopt(double *value, const exposure *e, const char *card,
                  const char *option)
{
    double x = stated(e, card, option);
    if (fabs(x - *value) > 1e-6 * *value)
        warn(format("%s has a %s of %g, but %g is used", e->path, option, x,
                    *value));
    *value = isnan(*value) ? x : *value;
}

void open_exposure(job *j, telescope *t, exposure *e)
{
    if (is_fits_name(e->path) && fits_axes(e->path))
        must(j, sw_fits_read_plane(j->ctx, e->path, &e->image));
    if (isnan(e->height_m))
        e->height_m = stated(e, "FOCUS", "detector-height-m");
    adopt(&t->diameter_m, e, "MIRDIAM", "diameter-m");
    adopt(&t->focal_length_m, e, "MIRFOC", "focal-length-m");
}

static void check_file(job *j, const char *path, sw_status status)
{
    if (status != SW_OK)
        die(FAILED_JOB, "%s: %s", path, sw_message(j->ctx));
}

static double metres_in_column(source *s, size_t column)
{
    const char *name =
                   column == NO_COLUMN ? "" : sw_table_name(s->table, column),
               *bracket = strpbrk(name, "(["),
               *units[] = {"m",       "cm",      "mm",     "um",
                           "\u00b5m", "\u03bcm", "micron", "microns"};
    const double metres[] = {1, 1e-2, 1e-3, 1e-6, 1e-6, 1e-6, 1e-6, 1e-6};
    char unit[16] = "";
    if (!bracket)
        return 1;
    sscanf(bracket + 1, " %15[^]) ]", unit);
    for (size_t k = 0; k < sizeof metres / sizeof *metres; k++)
        if (!strcmp(unit, units[k]))
            return metres[k];
    complain(s, FAILED_JOB, "the column \"%s\" must be in m, cm, mm or um",
             name);
    return NAN;
}

void locate_spots(job *j, const telescope *t, sw_hartmann *test,
                  double rotation, exposure *e)
{
    size_t holes = sw_hartmann_hole_count(test);
    e->spots = lasting(holes, sizeof *e->spots);
    if (e->image.values) {
        sw_grid g = e->image.grid;
        double card = sw_image_card_number(&e->image, "XPIXELSZ"),
               camera = 1e-6 * sw_image_card_number(&e->image, "XPIXSZ");
        bool given = !isnan(t->pixel_scale_m) || !isnan(t->size_m);
        g.step_m = given          ? pixel_of(t, g.nx)
                   : g.step_m > 0 ? g.step_m
                   : card > 0     ? card
                                  : camera;
        if (!(g.step_m > 0)) {
            g.step_m = pixel_of(t, g.nx);
            warn(format("%s does not give its pixel's size; taking %.4g um, as "
                        "--pixel-scale-m is not given",
                        e->path, 1e6 * g.step_m));
        }
        check_file(j, e->path,
                   sw_hartmann_find_spots(test, e->height_m, g, rotation,
                                          e->image.values, e->spots));
    } else {
        source s = open_source(j, e->path);
        size_t hole = find_column(&s, NULL, "hole"),
               x = find_column(&s, NULL, "xm|x"),
               y = find_column(&s, NULL, "ym|y"), n = 0;
        size_t width = sw_table_column_count(s.table);
        if (!*sw_table_name(s.table, 0) && x == NO_COLUMN &&
            (width == 2 || width == 3)) {
            hole = width == 3 ? 0 : NO_COLUMN;
            x = width - 2;
            y = width - 1;
        }
        if (x == NO_COLUMN || y == NO_COLUMN)
            complain(&s, FAILED_JOB, "%s needs the columns x_m and y_m",
                     e->path);
        sw_point *found = lasting(2 * holes + 1, sizeof *found), turned, p;
        sw_complex_f64 turn = sw_cis_f64(rotation / (2 * SW_PI));
        sw_point unit = {metres_in_column(&s, x), metres_in_column(&s, y)};
        losses lost = {0};
        for (size_t k = 0; k < holes; k++)
            e->spots[k] = (sw_point){NAN, NAN};
        while (next_row(&s)) {
            double number;
            size_t line = sw_table_line(s.table);
            int reason = read_cell(&s, x, &p.x);
            reason = reason ? reason : (int)read_cell(&s, y, &p.y);
            if (!reason && hole != NO_COLUMN)
                reason = read_cell(&s, hole, &number);
            if (reason) {
                drop(&lost, reason, line);
                continue;
            }
            p = (sw_point){unit.x * p.x, unit.y * p.y};
            turned = (sw_point){turn.re * p.x - turn.im * p.y,
                                turn.im * p.x + turn.re * p.y};
            if (hole == NO_COLUMN && n < 2 * holes)
                found[n++] = turned;
            else if (hole == NO_COLUMN)
                complain(
                    &s, FAILED_JOB,
                    "%s has over twice as many spots as the mask has holes",
                    e->path);
            else if (number < 0 || number >= (double)holes ||
                     number != floor(number))
                complain(&s, FAILED_JOB,
                         "%s, line %zu: there is no hole %g; the mask's are 0 "
                         "to %zu",
                         e->path, line, number, holes - 1);
            else if (!isnan(e->spots[(size_t)number].x))
                complain(&s, FAILED_JOB,
                         "%s, line %zu: hole %g has a second spot", e->path,
                         line, number);
            else
                e->spots[(size_t)number] = turned;
        }
        if (s.exit_code)
            die(s.exit_code, "%s", s.problem);
        if (lost.total)
            warn(format("%s: %s", e->path, describe_losses(&lost)));
        sw_table_destroy(s.table);
        if (hole == NO_COLUMN)
            check_file(
                j, e->path,
                sw_hartmann_match_spots(test, e->height_m, n, found, e->spots));
    }
    sw_image_free_f64(&e->image);
}
