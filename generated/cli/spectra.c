/* Tangled from noweb/7-programs/spectra.nw; edit that file. */
#include "cli/spectra.h"
#include <ctype.h>
#include <strings.h>

setting *spectrum_options(spectrum_request *q, bool transform,
                          const setting *own)
{
    *q = (spectrum_request){.range = {0, DBL_MAX}, NAN, .n_inf = NAN};
    const setting shared[] = {
        {"--wavenumber", TEXT, &q->column[WAVENUMBER], "COL",
         .help = "in 1/cm; a name, or number from 1 (found by name)"},
        {"--wavelength-um", TEXT, &q->column[WAVELENGTH], "COL",
         .help = "or this; in um, unless named as nm or angstroms"},
        {"--range", PAIR, q->range, "A,B",
         "to use; in 1/cm, even with --wavelength-um (all)", 0,
         .high = DBL_MAX},
        {"--absorbance", TEXT, &q->column[ABSORBANCE], "COL",
         .help = "decadic (found by name)"},
        {"--transmittance", TEXT, &q->column[TRANSMITTANCE], "COL",
         .help = "or this; per cent if mostly above 2, or named with %"},
        {transform ? "--thickness-um" : NULL, NUMBER, &q->thickness_um, "D",
         "of the film, to get k from either (none)", ABOVE_ZERO, .high = 1e9},
        {"--n", TEXT, &q->column[INDEX_N], "COL",
         .help = "the refractive index (found by name)"},
        {"--k", TEXT, &q->column[INDEX_K], "COL",
         .help = "the absorption index (found by name)"},
        {"--n-inf", NUMBER, &q->n_inf, "V",
         "n beyond the data, to get n from k", 0, .high = 1e3},
        {"--anchor", PAIR, q->anchor, "WAVENUMBER,N",
         "or the result at one wavenumber, in 1/cm", 0, .high = 1e30},
        {"--rule", CHOICE, &q->rule, "auto|broken-line|alternate",
         .help = "of the integral (auto: alternate on an even grid)"},
        {0}};
    return join_settings(shared, own);
}

sw_kk_options transform_options(const spectrum_request *q, bool inverse)
{
    if (isnan(q->n_inf) == (q->anchor[0] == 0))
        die(WRONG_CALL, "the transform leaves a constant open; give either "
                        "--n-inf V or --anchor WAVENUMBER,N");
    return (sw_kk_options){
        sizeof(sw_kk_options),          inverse,      (sw_kk_rule)q->rule,
        isnan(q->n_inf) ? 0 : q->n_inf, q->anchor[0], q->anchor[1]};
}

double k_from_absorbance(double absorbance, double wavenumber,
                         double thickness_um)
{
    return absorbance * log(10) / (4e-4 * SW_PI * wavenumber * thickness_um);
}

curve_panel spectral_panel(const char *title, const char *y_label, spectrum s,
                           const double *y)
{
    return (curve_panel){title,
                         "wavenumber (1/cm)",
                         y_label,
                         s.points,
                         s.wavenumber,
                         y,
                         1,
                         .extra =
                             s.wavenumber[s.points - 1] > 100 * s.wavenumber[0]
                                 ? "set logscale x"
                                 : NULL};
}

typedef struct {
    source s;
    size_t c[SPECTRUM_COLUMNS];
    /* The roles of the columns that give the wavenumber and what is needed. */
    int axis, from;
    bool guessed_axis;
} chosen;

static chosen choose_spectrum(job *j, const spectrum_request *q, int needed)
{
    static const char *const usual[] = {
        "wavenumber|wavenumbers|wavenumbercm1|nu|wn|cm1|1/cm",
        "wavelengthum|wavelength|wl|lambda|wavelengthnm",
        "n|refractiveindex|index",
        "k|kappa|extinctioncoefficient",
        "absorbance|a|abs",
        "transmittance|transmission|t|%t|t%"};
    chosen r = {.s = open_source(j, j->operand)};
    const char *const *given = q->column;
    size_t *c = r.c, width = sw_table_column_count(r.s.table);
    if ((given[WAVENUMBER] && given[WAVELENGTH]) ||
        (given[ABSORBANCE] && given[TRANSMITTANCE]))
        die(WRONG_CALL, "give one column for the axis, and one of --absorbance "
                        "and --transmittance");
    for (int k = 0; k < SPECTRUM_COLUMNS; k++)
        c[k] = find_column(
            &r.s, given[k],
            k != INDEX_N && k != INDEX_K && given[k ^ 1] ? NULL : usual[k]);
    bool film =
        needed == ABSORBANCE || (needed == INDEX_K && !isnan(q->thickness_um));
    r.axis = c[WAVENUMBER] == NO_COLUMN && c[WAVELENGTH] != NO_COLUMN
                 ? WAVELENGTH
                 : WAVENUMBER;
    r.from = !film ? needed
             : c[ABSORBANCE] == NO_COLUMN && c[TRANSMITTANCE] != NO_COLUMN
                 ? TRANSMITTANCE
                 : ABSORBANCE;
    if (film && given[INDEX_K])
        complain(&r.s, WRONG_CALL, "give --k or --thickness-um, not both");
    if (!film && needed == INDEX_K &&
        (c[INDEX_K] == NO_COLUMN || given[ABSORBANCE] ||
         given[TRANSMITTANCE]) &&
        (c[ABSORBANCE] != NO_COLUMN || c[TRANSMITTANCE] != NO_COLUMN))
        complain(&r.s, WRONG_CALL,
                 "%s has an absorbance or a transmittance; give --thickness-um "
                 "to turn it into k",
                 j->operand);
    bool nameless = !*sw_table_name(r.s.table, 1), unknown = true;
    for (int k = INDEX_N; k < SPECTRUM_COLUMNS; k++)
        unknown &= c[k] == NO_COLUMN;
    r.guessed_axis = c[r.axis] == NO_COLUMN && (nameless || width <= 3);
    c[r.axis] = r.guessed_axis ? 0 : c[r.axis];
    if (unknown && width == 2 && c[r.axis] < 2)
        c[r.from] = 1 - c[r.axis];
    if (unknown && width == 3 && nameless && !film && c[r.axis] == 0)
        memcpy(c + INDEX_N, (size_t[]){1, 2}, 2 * sizeof *c);
    const char *options[] = {"--wavenumber or --wavelength-um", "", "--n",
                             "--k", "--absorbance or --transmittance"};
    if (c[r.axis] == NO_COLUMN || c[r.from] == NO_COLUMN ||
        c[r.axis] == c[r.from])
        complain(&r.s, WRONG_CALL, "%s: give %s; its %zu columns are %s",
                 j->operand, options[c[r.from] == NO_COLUMN ? r.from : 0],
                 width, column_labels(&r.s));
    return r;
}

typedef struct {
    double wavenumber, value, n;
    size_t line;
} sample;

static int by_wavenumber(const void *a, const void *b)
{
    return sw_sign(((const sample *)a)->wavenumber -
                   ((const sample *)b)->wavenumber);
}

/* Micrometres in the unit that a name gives: 0 for no unit, NaN if it is no
 * length that we know. */
static double unit_of(const char *name)
{
    static const struct {
        const char *word;
        double um;
    } known[] = {{"nm", 1e-3},       {"nanomet", 1e-3}, {"um", 1},
                 {"\u00b5m", 1},     {"\u03bcm", 1},    {"micro", 1},
                 {"angstrom", 1e-4}, {"\u00c5", 1e-4}};
    for (const char *at = name; *at; at++)
        for (size_t k = 0; k < sizeof known / sizeof *known; k++)
            if (!strncasecmp(at, known[k].word, strlen(known[k].word)) &&
                (at == name || !isalpha((unsigned char)at[-1]) ||
                 (at - name == 10 && !strncasecmp(name, "wavelength", 10))))
                return known[k].um;
    return strpbrk(name, "([") ? NAN : 0;
}

static sample *read_samples(job *j, const spectrum_request *q, chosen *r,
                            size_t *count)
{
    const char *axis = format("%s", column_label(&r->s, r->c[r->axis]));
    double unit = unit_of(axis), per = unit > 0 ? round(1e4 / unit) : 1e4,
           low = fmin(q->range[0], q->range[1]),
           high = fmax(q->range[0], q->range[1]), least = DBL_MAX, most = 0;
    losses lost = {0};
    sample *rows = NULL;
    size_t n = 0;
    while (next_row(&r->s)) {
        sample x = {.line = sw_table_line(r->s.table)};
        int reason = read_cell(&r->s, r->c[r->axis], &x.wavenumber);
        reason = reason ? reason : x.wavenumber <= 0 ? AXIS_NOT_POSITIVE : 0;
        least = reason ? least : fmin(least, x.wavenumber);
        most = reason ? most : fmax(most, x.wavenumber);
        x.wavenumber =
            r->axis == WAVELENGTH ? per / x.wavenumber : x.wavenumber;
        if (!reason && (x.wavenumber < low || x.wavenumber > high))
            continue;
        reason =
            reason ? reason : (int)read_cell(&r->s, r->c[r->from], &x.value);
        reason = reason                                     ? reason
                 : r->from == TRANSMITTANCE && x.value <= 0 ? NO_LIGHT
                                                            : 0;
        if (reason) {
            drop(&lost, reason, x.line);
            continue;
        }
        read_cell(&r->s, r->c[r->from == INDEX_N ? INDEX_K : INDEX_N], &x.n);
        if (n == SW_MAX_KK_EVEN)
            complain(&r->s, FAILED_JOB, "%s has more rows than the limit of %d",
                     j->operand, SW_MAX_KK_EVEN);
        rows = n & (n - 1) ? rows : resized(rows, 2 * n + 1, sizeof *rows);
        rows[n++] = x;
    }
    bool foreign = r->axis == WAVELENGTH ? isnan(unit)
                                         : unit != 0 && !strstr(axis, "cm") &&
                                               !strstr(axis, "CM");
    if (foreign && !q->column[r->axis])
        complain(&r->s, WRONG_CALL,
                 "%s: what unit is \"%s\" in? Give it as --wavenumber if 1/cm, "
                 "or as --wavelength-um if um, nm or angstroms",
                 j->operand, axis);
    if (r->guessed_axis && most < 100 && n)
        complain(
            &r->s, WRONG_CALL,
            "%s: is %s a wavelength? Give --wavelength-um 1, or --wavenumber 1",
            j->operand, axis);
    if (r->axis == WAVELENGTH && !q->column[WAVELENGTH] && least > 150 && n &&
        unit == 0)
        complain(&r->s, WRONG_CALL,
                 "%s: is %s in nanometres? Call it wavelength_nm, or give "
                 "--wavelength-um",
                 j->operand, axis);
    if (!n)
        complain(&r->s, FAILED_JOB, "%s has no rows that can be used%s",
                 j->operand,
                 lost.total ? format(": %s", describe_losses(&lost))
                            : " in --range");
    if (r->s.exit_code || !rows)
        die(r->s.exit_code, "%s", r->s.problem);
    if (lost.total)
        warn(format("%s: %s", j->operand, describe_losses(&lost)));
    result(j, "points_used", (double)n);
    result(j, "points_dropped", (double)lost.total);
    qsort(rows, *count = n, sizeof *rows, by_wavenumber);
    return rows;
}

spectrum read_spectrum(job *j, const spectrum_request *q, int needed)
{
    if (!j->operand)
        die(WRONG_CALL,
            "name a file, or - for standard input; see skyweave %s --help",
            j->command->name);
    chosen r = choose_spectrum(j, q, needed);
    spectrum s = {.points = 0};
    sample *rows = read_samples(j, q, &r, &s.points);
    size_t n = s.points, above = 0, others = 0;
    double *value = (s.wavenumber = lasting(n, 3 * sizeof *value)) + n,
           *other = value + n;
    for (size_t i = 0; i < n; i++) {
        if (i && rows[i].wavenumber == rows[i - 1].wavenumber)
            die(FAILED_JOB,
                "%s, lines %zu and %zu: the wavenumber %.12g is repeated",
                j->operand, sw_min_size(rows[i - 1].line, rows[i].line),
                rows[i - 1].line + rows[i].line -
                    sw_min_size(rows[i - 1].line, rows[i].line),
                rows[i].wavenumber);
        above += rows[i].value > 2;
        others += !isnan(rows[i].n);
    }
    bool percent =
        r.from == TRANSMITTANCE &&
        (2 * above > n || strchr(column_label(&r.s, r.c[r.from]), '%'));
    for (size_t i = 0; i < n; i++) {
        s.wavenumber[i] = rows[i].wavenumber;
        other[i] = rows[i].n;
        value[i] = r.from == TRANSMITTANCE
                       ? -log10(rows[i].value / (percent ? 100 : 1))
                       : rows[i].value;
        value[i] =
            r.from > INDEX_K && needed == INDEX_K
                ? k_from_absorbance(value[i], s.wavenumber[i], q->thickness_um)
                : value[i];
    }
    *(needed == INDEX_N ? &s.k : &s.n) = others ? other : NULL;
    *(needed == INDEX_N   ? &s.n
      : needed == INDEX_K ? &s.k
                          : &s.absorbance) = value;
    const char *roles[] = {"wavenumber", "wavelength", "n",
                           "k",          "absorbance", "transmittance"},
               *axis = format("%s", column_label(&r.s, r.c[r.axis]));
    json_object_object_add(j->parameters, "file",
                           json_object_new_string(as_utf8(j->operand)));
    say(j, "columns", "%s: %s; %s%s: %s", roles[r.axis], axis, roles[r.from],
        percent ? " in per cent" : "", column_label(&r.s, r.c[r.from]));
    say(j, "spectrum", "%zu points, from %.6g to %.6g 1/cm", n, s.wavenumber[0],
        s.wavenumber[n - 1]);
    free(rows);
    sw_table_destroy(r.s.table);
    return s;
}

sw_complex_f64 *read_index(job *j, const spectrum_request *q, spectrum *s)
{
    *s = read_spectrum(j, q, INDEX_K);
    if (!s->n || !isnan(q->n_inf) || q->anchor[0] != 0) {
        sw_kk_options o = transform_options(q, false);
        s->n = lasting(s->points, sizeof *s->n);
        must(j, sw_kk_transform(j->ctx, s->points, s->wavenumber, &o, 1, s->k,
                                s->n));
    }
    sw_complex_f64 *index = lasting(s->points, sizeof *index);
    size_t raised = 0;
    for (size_t i = 0; i < s->points; i++) {
        if (isnan(s->n[i]))
            die(FAILED_JOB,
                "%s has no n at %.9g 1/cm; narrow --range, or give --n-inf",
                j->operand, s->wavenumber[i]);
        if (s->k[i] < 0 && isnan(q->thickness_um))
            die(FAILED_JOB,
                "%s: k is %g at %.9g 1/cm; our sign convention is n + ik with "
                "k >= 0",
                j->operand, s->k[i], s->wavenumber[i]);
        raised += s->k[i] < 0;
        index[i] = (sw_complex_f64){s->n[i], fmax(s->k[i], 0)};
    }
    if (raised)
        warn(format("k was raised to 0 at %zu points where the film transmits "
                    "more than 1",
                    raised));
    return index;
}
