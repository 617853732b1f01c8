/* Tangled from noweb/7-programs/curves.nw; edit that file. */
#include "cli/curves.h"
#include <search.h>
#include <strings.h>

enum {
    TIME,
    VALUE,
    ERROR,
    OFFSET,
    GROUP
};

typedef struct held held;

typedef struct {
    source s;
    size_t column[5], rows, excluded;
    bool error_by_place;
    char labels[3][128];
    void *names; /* a search tree of every curve met */
    held *first, **last;
    size_t open;
    const char *path;
    curve_fn *take;
    void *user;
} reading;

static void choose_columns(reading *r, const curve_request *q)
{
    source *s = &r->s;
    size_t *c = r->column, width = sw_table_columns(s->table);
    c[OFFSET] = find_column(s, q->offset_by, NULL);
    c[GROUP] = find_column(s, q->group_by, NULL);
    c[TIME] = find_column(s, q->time,
                          "bjd|bjdtdb|hjd|btjd|bkjd|hmjd|bmjd|time|jd|rjd|mjd|"
                          "obsmjd|mjdobs|t|epoch|days|day");
    c[VALUE] = find_column(s, q->value,
                           "mag|magnitude|magpsf|pdcsapflux|flux|sapflux|rv|"
                           "vrad|mnvel|vel|velocity|rate|counts|value|y");
    bool named =
        *sw_table_name(s->table, width - 1) || *sw_table_name(s->table, 0);
    bool by_place = c[VALUE] == NO_COLUMN || (!named && c[VALUE] == 1);
    size_t spare[3], spares = 0, used = 0;
    for (size_t k = 0; k < width && spares < 3; k++)
        if (k != c[TIME] && k != c[VALUE] && k != c[OFFSET] && k != c[GROUP] &&
            (!named || *sw_table_name(s->table, k)))
            spare[spares++] = k;
    for (size_t k = TIME; k <= VALUE; k++) {
        if (c[k] != NO_COLUMN)
            continue;
        if (used == spares || (named && width > 3u + (c[OFFSET] != NO_COLUMN) +
                                                    (c[GROUP] != NO_COLUMN))) {
            sw_table_find(s->table, k ? "mag" : "time", &c[k]);
            complain(s, WRONG_CALL, "which column is the %s? Give %s. %s",
                     k ? "value" : "time", k ? "--value" : "--time",
                     sw_message(s->j->ctx));
            return;
        }
        c[k] = spare[used++];
    }
    if (c[TIME] == c[VALUE])
        complain(s, WRONG_CALL, "the time and the value are both %s",
                 column_label(s, c[TIME]));
    char usual[1024];
    const char *v = sw_table_name(s->table, c[VALUE]);
    int n = (int)sw_min_size(strcspn(v, "(["), 60);
    snprintf(usual, sizeof usual,
             "%.*serr|%.*serror|e%.*s|err%.*s|d%.*s|sigma%.*s|%.*sunc|%.*"
             "ssigma|s%.*s|%serr|error|errors|sigma|uncertainty|unc|dy",
             n, v, n, v, n, v, n, v, n, v, n, v, n, v, n, v, n, v,
             strncasecmp(v, "mag", 3) ? strcasecmp(v, "mnvel") ? "" : "errvel|"
                                      : "magerr|merr|sigmapsf|");
    bool none = q->error && strcasecmp(q->error, "none") == 0;
    c[ERROR] = none ? NO_COLUMN : find_column(s, q->error, usual);
    r->error_by_place = !q->error && c[ERROR] == NO_COLUMN && by_place &&
                        used < spares && spare[used] == c[VALUE] + 1 &&
                        (!named || used == 2);
    if (r->error_by_place)
        c[ERROR] = spare[used];
    for (size_t k = 0; k < 3; k++)
        snprintf(r->labels[k], sizeof r->labels[k], "%s",
                 column_label(s, c[k]));
    for (size_t k = 0; k < q->conditions; k++)
        q->where[k].column = find_column(s, q->where[k].name, NULL);
}

typedef struct {
    double t, y, dy;
    size_t line;
    uint8_t error_kind, offset;
} row;

struct held {
    char *name;
    struct held *next;
    struct points {
        size_t n, room, offsets;
        row *rows;
        losses lost;
        bool too_many_offsets;
        char *offset_names[SW_MAX_GROUPS];
    } * points; /* NULL once it has been handed on */
};

static bool is_mark(double x)
{
    return fabs(fabs(x) - 99.995) < 0.006 || fabs(x) == 99 ||
           fabs(fabs(x) - 99.9) < 1e-4;
}

static void hand_on(reading *r, held *h)
{
    struct points *p = h->points;
    bool weighted = false, small = true;
    for (size_t j = 0; j < p->n; j++) {
        int kind = p->rows[j].error_kind;
        weighted |= kind == SW_CELL_NUMBER ||
                    (kind == SW_CELL_TEXT && !r->error_by_place);
        small &= fabs(p->rows[j].y) < 50 || is_mark(p->rows[j].y);
    }
    light_curve c = {
        r->path,
        h->name,
        .lost = p->lost,
        r->excluded,
        {r->labels[0], r->labels[1], weighted ? r->labels[2] : "none"},
        .offset_names = p->offset_names};
    for (const char *at = r->labels[VALUE]; *at; at++)
        c.magnitudes |= strncasecmp(at, "mag", 3) == 0;
    bool marked = c.magnitudes ||
                  (small && !*sw_table_name(r->s.table, r->column[VALUE]));
    double *t = resized(NULL, p->n + 1, 3 * sizeof *t + 1), *y = t + p->n,
           *dy = y + p->n;
    uint8_t *offset = (uint8_t *)(dy + p->n);
    size_t n = 0;
    for (const row *x = p->rows; x && x < p->rows + p->n; x++) {
        int reason = marked && (is_mark(x->y) || (is_mark(x->dy) && weighted))
                         ? MARKED_MISSING
                     : !weighted     ? 0
                     : x->error_kind ? x->error_kind
                     : x->dy <= 0    ? ERROR_NOT_POSITIVE
                                     : 0;
        if (reason) {
            drop(&c.lost, reason, x->line);
            continue;
        }
        t[n] = x->t;
        y[n] = x->y;
        dy[n] = x->dy;
        offset[n++] = x->offset;
    }
    c.curve = (sw_curve){
        n, t, y, weighted ? dy : NULL, p->offsets ? offset : NULL, p->offsets};
    source fault = r->s;
    if (p->too_many_offsets)
        complain(&fault, WRONG_CALL,
                 "--offset-by has more than %d different values",
                 SW_MAX_GROUPS);
    if (!n && c.lost.total)
        complain(&fault, FAILED_JOB, "no row can be used: %s%s",
                 describe_losses(&c.lost),
                 p->n ? "; --error none ignores the errors" : "");
    if (!n)
        complain(&fault, FAILED_JOB,
                 r->excluded ? "no row passes --where" : "there are no rows");
    c.problem = fault.exit_code ? fault.problem : NULL;
    c.exit_code = fault.exit_code;
    r->take(r->user, &c);
    for (size_t k = 0; k < p->offsets; k++)
        free(p->offset_names[k]);
    free(t);
    free(p->rows);
    free(p);
    h->points = NULL;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const held *)a)->name, ((const held *)b)->name);
}

static void hand_on_all(reading *r)
{
    for (held *h = r->first; h; h = h->next)
        hand_on(r, h);
    r->first = NULL;
    r->last = &r->first;
    r->rows = r->open = 0;
}

static struct points *points_of(reading *r, const char *name)
{
    held *const *found =
        tfind(&(held){.name = (char *)name}, &r->names, by_name);
    if (found && !(*found)->points)
        die(FAILED_JOB,
            "%s, line %zu: \"%s\" comes again after other curves; sort a table "
            "this large by its --group-by column",
            r->path, sw_table_line(r->s.table), printable(name));
    if (found)
        return (*found)->points;
    held *h = resized(NULL, 1, sizeof *h);
    *h = (held){copy_of(name), NULL, resized(NULL, 1, sizeof *h->points)};
    *h->points = (struct points){0};
    if (r->rows > 4000000 || r->open >= 100000)
        hand_on_all(r);
    if (!tsearch(h, &r->names, by_name))
        die(FAILED_JOB, "no memory for the names of the curves");
    *r->last = h;
    r->last = &h->next;
    r->open++;
    return h->points;
}

static void read_row(reading *r)
{
    source *s = &r->s;
    struct points *p = points_of(r, sw_table_text(s->table, r->column[GROUP]));
    row x = {.line = sw_table_line(s->table)};
    int reason = read_cell(s, r->column[TIME], &x.t);
    reason = reason ? reason : (int)read_cell(s, r->column[VALUE], &x.y);
    if (reason) {
        drop(&p->lost, reason, x.line);
        return;
    }
    x.error_kind = (uint8_t)read_cell(s, r->column[ERROR], &x.dy);
    if (r->column[OFFSET] != NO_COLUMN) {
        const char *name = sw_table_text(s->table, r->column[OFFSET]);
        while (x.offset < p->offsets &&
               strcmp(p->offset_names[x.offset], name) != 0)
            x.offset++;
        if (x.offset == SW_MAX_GROUPS)
            p->too_many_offsets = true;
        else if (x.offset == p->offsets)
            p->offset_names[p->offsets++] = copy_of(name);
    }
    if (p->n == SW_MAX_POINTS)
        complain(s, FAILED_JOB, "a curve has more points than the limit of %d",
                 SW_MAX_POINTS);
    if (p->n == p->room)
        p->rows = resized(p->rows, p->room = 2 * p->room + 16, sizeof x);
    p->rows[p->n++] = x;
    r->rows++;
}

void read_curves(job *j, const curve_request *request, const char *path,
                 curve_fn *take, void *user)
{
    reading r = {open_source(j, path), .path = path, take, user};
    r.last = &r.first;
    if (!r.s.exit_code)
        choose_columns(&r, request);
    while (next_row(&r.s)) {
        bool wanted = true;
        for (size_t k = 0; k < request->conditions && wanted; k++)
            wanted = holds(&r.s, &request->where[k]);
        r.excluded += !wanted;
        if (wanted)
            read_row(&r);
    }
    if (!r.first)
        points_of(&r, "");
    hand_on_all(&r);
    while (r.names) {
        held *h = *(held **)r.names;
        tdelete(h, &r.names, by_name);
        free(h->name);
        free(h);
    }
    sw_table_close(r.s.table);
}
