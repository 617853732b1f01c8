/* Tangled from noweb/7-programs/survey.nw; edit that file. */
#include "cli/periodogram_command.h"

enum {
    CURVES = 2048,
    POINTS = 1 << 19,
    TEXTS_IN_ROW = 3,
    COUNTS = 2
};

typedef struct {
    period_job *p;
    size_t figures; /* in a row */
    size_t held, room, starts[CURVES + 1], groups, dropped[CURVES];
    double *t, *y, *dy;
    uint8_t *group;
    char *texts[CURVES][TEXTS_IN_ROW]; /* file, curve and problem */
    sw_frequencies grids[CURVES];
    sw_peak *peaks;
    double *maxima, *row;
    FILE *rows;
    size_t curves, failed, used, widths[TEXTS_IN_ROW];
    losses lost;
    bool doubted[3];
    const char *first_problem, *columns;
    int exit_code;
    char *shown[TEXTS_IN_ROW];
    size_t capacities[TEXTS_IN_ROW];
} survey;

static sw_curve curve_in(const survey *s, size_t from, size_t to)
{
    size_t at = s->starts[from];
    return (sw_curve){s->starts[to] - at,
                      s->t + at,
                      s->y + at,
                      s->dy + at,
                      s->groups ? s->group + at : NULL,
                      s->groups};
}

static void search_held(survey *s)
{
    const period_job *p = s->p;
    job *j = p->j;
    sw_status statuses[CURVES];
    if (s->held)
        must(j, sw_periodogram_batch(j->ctx, s->held, s->starts,
                                     curve_in(s, 0, s->held),
                                     p->listed.list ? 1 : s->held,
                                     p->listed.list ? &p->listed : s->grids,
                                     &p->o, p->peaks, s->peaks, statuses));
    for (size_t i = 0; i < s->held; i++) {
        sw_curve curve = curve_in(s, i, i + 1);
        const char *texts[] = {s->texts[i][0], s->texts[i][1], s->texts[i][2]};
        if (statuses[i] && !*texts[2] &&
            sw_curve_summarize(j->ctx, curve, &p->o,
                               &(sw_curve_summary){.size = sizeof(size_t)}))
            texts[2] = sw_message(j->ctx);
        if (!statuses[i] && p->resamples)
            must(j, sw_periodogram_bootstrap(j->ctx, curve, s->grids[i], &p->o,
                                             (sw_sequence){.seed = j->seed},
                                             p->resamples, NULL, s->maxima));
        if (statuses[i] && !s->failed++)
            s->first_problem =
                format("%s%s%s: %s", texts[0], *texts[1] ? ", " : "", texts[1],
                       texts[2]);
        texts[2] = statuses[i] ? texts[2] : "ok";
        s->row[0] = statuses[i] ? 0 : (double)curve.n;
        s->row[1] = (double)s->dropped[i];
        s->used += statuses[i] ? 0 : curve.n;
        for (size_t k = 0; k < p->peaks; k++)
            peak_figures(p, curve, s->peaks[i * p->peaks + k], s->maxima,
                         s->row + COUNTS + k * PEAK_FIGURES);
        fwrite(s->row, sizeof *s->row, s->figures, s->rows);
        for (size_t k = 0; k < TEXTS_IN_ROW; k++) {
            fprintf(s->rows, "%s%c", texts[k], 0);
            size_t width = escape(texts[k], NULL);
            s->widths[k] = width > s->widths[k] ? width : s->widths[k];
        }
        for (size_t k = 0; k < TEXTS_IN_ROW; k++)
            free(s->texts[i][k]);
    }
    s->held = s->groups = 0;
    if (fflush(s->rows) || ferror(s->rows))
        die(FAILED_JOB, "cannot write a temporary file: %s", strerror(errno));
}

static void take(void *user, const light_curve *c)
{
    survey *s = user;
    size_t i = s->held++, at = s->starts[i];
    const char *problem =
        c->problem ? c->problem : choose_grid(s->p, c->curve, &s->grids[i]);
    size_t n = problem ? 0 : c->curve.n;
    if (problem)
        s->grids[i] = (sw_frequencies){.count = 1};
    if (at + n >= s->room) {
        s->room = at + n + POINTS;
        s->t = resized(s->t, s->room, sizeof *s->t);
        s->y = resized(s->y, s->room, sizeof *s->y);
        s->dy = resized(s->dy, s->room, sizeof *s->dy);
        s->group = resized(s->group, s->room, 1);
    }
    for (size_t k = 0; k < n; k++) {
        s->t[at + k] = c->curve.t[k];
        s->y[at + k] = c->curve.y[k];
        s->dy[at + k] = c->curve.dy ? c->curve.dy[k] : 1;
        s->group[at + k] = c->curve.group ? c->curve.group[k] : 0;
    }
    s->groups = n && c->curve.groups > s->groups ? c->curve.groups : s->groups;
    s->starts[i + 1] = at + n;
    s->dropped[i] = c->lost.total;
    s->texts[i][0] = copy_of(c->file);
    s->texts[i][1] = copy_of(c->name);
    s->texts[i][2] = copy_of(problem ? problem : "");
    add_losses(&s->lost, &c->lost);
    for (size_t k = 0; k < sizeof s->doubted / sizeof *s->doubted; k++)
        if (!problem && *c->doubts[k] && !s->doubted[k]) {
            s->doubted[k] = true;
            warn(printable(
                format("%s, and perhaps others: %s", c->file, c->doubts[k])));
        }
    if (!s->curves++)
        s->exit_code = c->exit_code ? c->exit_code : FAILED_JOB;
    if (!s->columns && !problem)
        s->columns = format("time: %s; value: %s; error: %s", c->labels[0],
                            c->labels[1], c->labels[2]);
    if (s->held == CURVES || at + n >= POINTS)
        search_held(s);
}

static size_t next_of_survey(void *user)
{
    survey *s = user;
    if (fread(s->row, sizeof *s->row, s->figures, s->rows) < s->figures)
        return 0;
    for (size_t k = 0; k < TEXTS_IN_ROW; k++)
        if (getdelim(&s->shown[k], &s->capacities[k], '\0', s->rows) < 0)
            die(FAILED_JOB, "cannot read a temporary file: %s",
                strerror(errno));
    return 1;
}

static const char *const text_keys[] = {"file", "curve", "status"},
                         *const count_keys[] = {"points_used",
                                                "points_dropped"};

static json_object *next_json(void *user)
{
    survey *s = user;
    if (!next_of_survey(s))
        return NULL;
    json_object *row = json_object_new_object();
    for (size_t k = 0; k < TEXTS_IN_ROW; k++)
        json_object_object_add(row, text_keys[k],
                               json_object_new_string(as_utf8(s->shown[k])));
    for (size_t k = 0; k < COUNTS; k++)
        json_object_object_add(row, count_keys[k], number_json(s->row[k]));
    json_object_object_add(row, "peaks",
                           peaks_json(s->p->peaks, s->row + COUNTS));
    return row;
}

static void write_rows(survey *s)
{
    product_column *columns =
                       lasting(TEXTS_IN_ROW + s->figures + 1, sizeof *columns),
                   *c = columns;
    for (size_t k = 0; k < TEXTS_IN_ROW; k++)
        *c++ = (product_column){text_keys[k], "", .texts = &s->shown[k],
                                s->widths[k]};
    for (size_t k = 0; k < s->figures; k++) {
        size_t peak = k < COUNTS ? 0 : (k - COUNTS) / PEAK_FIGURES;
        const char *key =
            k < COUNTS ? count_keys[k] : peak_keys[(k - COUNTS) % PEAK_FIGURES];
        *c++ = (product_column){peak ? format("%s_%zu", key, peak + 1) : key,
                                "", .values = s->row + k};
    }
    rewind(s->rows);
    write_product(s->p->j, &(product){.table = "PEAKS",
                                      .columns = columns,
                                      .refill = next_of_survey,
                                      s});
}

void run_survey(period_job *p)
{
    job *j = p->j;
    if (p->peaks > 100)
        die(WRONG_CALL, "--peaks is %zu; in a survey it must be at most 100",
            p->peaks);
    static survey state; /* the JSON is printed after we return */
    static period_job kept;
    survey *s = &state;
    kept = *p;
    *s = (survey){&kept, COUNTS + p->peaks * PEAK_FIGURES, .rows = tmpfile()};
    if (!s->rows)
        die(FAILED_JOB, "cannot write a temporary file: %s", strerror(errno));
    s->peaks = lasting(CURVES * p->peaks, sizeof *s->peaks);
    s->maxima = lasting(p->resamples, sizeof *s->maxima);
    s->row = lasting(s->figures, sizeof *s->row);
    for (size_t k = 0; k < j->operand_count; k++)
        read_curves(j, &p->columns, j->operands[k], take, s);
    if (p->list_of_files) {
        FILE *list = strcmp(p->list_of_files, "-")
                         ? fopen(p->list_of_files, "r")
                         : stdin;
        if (!list) {
            die(FAILED_JOB, "cannot read %s: %s", p->list_of_files,
                strerror(errno));
            return;
        }
        char *line = NULL;
        for (size_t room = 0; getline(&line, &room, list) > 0;) {
            char *name = line + (strncmp(line, "\xef\xbb\xbf", 3) ? 0 : 3);
            name[strcspn(name, "\r\n")] = '\0';
            if (*name && *name != '#')
                read_curves(j, &p->columns, name, take, s);
        }
        if (ferror(list))
            die(FAILED_JOB, "cannot read %s: %s", p->list_of_files,
                strerror(errno));
        free(line);
        fclose(list);
    }
    search_held(s);
    if (s->failed == s->curves)
        die(s->curves ? s->exit_code : FAILED_JOB,
            "no curve could be searched: %s",
            s->curves ? s->first_problem : "the list is empty");
    write_rows(s);
    if (s->lost.total)
        warn(describe_losses(&s->lost));
    if (s->failed)
        warn(format("%zu of %zu curves could not be searched; the first is %s",
                    s->failed, s->curves, s->first_problem));
    result(j, "curves_searched", (double)(s->curves - s->failed));
    result(j, "curves_failed", (double)s->failed);
    result(j, "points_used", (double)s->used);
    result(j, "points_dropped", (double)s->lost.total);
    say(j, "columns", "%s", s->columns);
    say(j, "curves", "%zu searched, %zu failed", s->curves - s->failed,
        s->failed);
    say(j, "", "%-15s %-10s %-10s %s", "period", "power", "log10 FAP", "curve");
    rewind(s->rows);
    for (int k = 0; k < 20 && next_of_survey(s); k++)
        say(j, "", "%-15.9g %-10.5g %-10.2f %s", s->row[COUNTS + 1],
            s->row[COUNTS + 2], s->row[COUNTS + 5],
            s->shown[*s->shown[1] != '\0']);
    if (s->curves > 20)
        say(j, "", "and %zu more; -o or --json gives them all", s->curves - 20);
    say(j, "",
        "the peaks are refined; each FAP is that of its power on the grid");
    rewind(s->rows);
    j->long_list = (long_list){"curves", next_json, s};
}
