/* Tangled from noweb/6-files/layout.nw; edit that file. */
#include "src/layout.h"

enum {
    SAMPLE = 1000,
    COMMENTS = 8
};

typedef struct {
    sw_call *call;
    sw_text *t;
    size_t count;
    sw_record lines[SAMPLE + COMMENTS];
    size_t weight[SW_MAX_COLUMNS + 1]; /* of each number of fields */
    int numeric[SW_MAX_COLUMNS];       /* numbers less words, in each column */
} sample;

static sw_cell_kind kind_of(const sw_text *t, size_t column)
{
    return sw_read_cell(sw_field(&t->row, column), &(double){0}, &(char){0});
}

static const sw_fields *split(sample *s, char delimiter, sw_record r)
{
    sw_split(s->call, s->t, delimiter, r, &s->t->row);
    return &s->t->row;
}

static size_t score(sample *s, char delimiter, size_t *width)
{
    size_t widest = *width = 0;
    memset(s->weight, 0, sizeof s->weight);
    for (size_t i = 0; i < s->count; i++) {
        const sw_fields *f =
            s->lines[i].comment ? NULL : split(s, delimiter, s->lines[i]);
        if (!f || !sw_ok(s->call) || (f->count < 2 && delimiter != ' '))
            continue;
        for (size_t k = 0; k < f->count; k++)
            if (kind_of(s->t, k) == SW_CELL_NUMBER)
                s->weight[f->count] += strlen(sw_field(f, k)) + 1;
        widest = f->count > widest ? f->count : widest;
    }
    size_t total = 0;
    for (size_t n = 1; n <= widest; n++) {
        total += s->weight[n];
        *width = s->weight[n] > s->weight[*width] ? n : *width;
    }
    return delimiter == '\t' || delimiter == ' ' ? s->weight[*width] : total;
}

static void choose_delimiter(sample *s)
{
    sw_text *t = s->t;
    size_t best = 0, width;
    for (const char *d = "\t;|, "; *d; d++) {
        size_t points = score(s, *d, &width);
        if (points > best) {
            best = points;
            t->delimiter = *d;
            t->columns = width;
        }
    }
    if (!best)
        sw_fail(s->call, SW_EFILE, "%s has no rows of numbers%s", t->name,
                t->ended && s->count < SAMPLE ? "" : " near its start");
}

static bool find_bars(sample *s, size_t *header, size_t *first)
{
    size_t i = 0, n = 0;
    while (i < s->count && s->lines[i].comment)
        i++;
    *header = i;
    while (i < s->count && *s->lines[i].start == '|')
        i++;
    if (i == *header || i == s->count)
        return false;
    sw_record r = s->lines[*header];
    for (size_t k = 0; k < r.length && n <= SW_MAX_COLUMNS; k++)
        if (r.start[k] == '|')
            s->t->bars[n++] = (uint32_t)k;
    s->t->columns = n - 1;
    *first = i;
    return n > 1;
}

typedef struct {
    size_t numbers, words, units, expected;
} tally;

static bool is_unit(const char *text)
{
    static const char *const units[] = {
        "d",      "day",   "days", "s",   "mjd",  "mag",  "mmag",
        "jy",     "mjy",   "um",   "nm",  "m",    "cm-1", "%",
        "double", "float", "real", "int", "long", "n",    NULL};
    const char *const *unit = units;
    while (*unit && sw_compare(text, *unit) != 0)
        unit++;
    return *unit || *text == '(' || *text == '[' || strchr(text, '/') ||
           !text[strspn(text, "-=_:")];
}

static tally judge(sample *s, char delimiter, sw_record r)
{
    const sw_fields *f = split(s, delimiter, r);
    tally n = {0};
    for (size_t k = 0; k < s->t->columns; k++) {
        sw_cell_kind kind = kind_of(s->t, k);
        if (s->numeric[k] <= 0)
            continue;
        n.expected++;
        n.numbers += kind != SW_CELL_TEXT && kind != SW_CELL_EMPTY;
        n.words += kind == SW_CELL_TEXT;
        n.units += kind == SW_CELL_TEXT && is_unit(sw_field(f, k));
    }
    return n;
}

static bool is_row(sample *s, sw_record r, bool whole)
{
    if (r.comment)
        return false;
    tally n = judge(s, s->t->delimiter, r);
    bool wide = s->t->row.count >= s->t->needed;
    if (whole)
        return wide && !n.words && 2 * n.numbers > n.expected;
    return n.numbers && (wide ? n.numbers >= n.words : !n.words);
}

static bool is_familiar(sw_record r)
{
    static const char *const stems[] = {"jd",   "time", "date", "mag",
                                        "flux", "rv",   "vel",  "err",
                                        "sig",  "wave", NULL};
    size_t words = 0, known = 0;
    for (size_t at = 0, n; at < r.length; at += n + 1) {
        n = strcspn(r.start + at, " \t,;#\r\n");
        bool found = false;
        for (size_t k = 0; k < n && !found; k++)
            for (const char *const *stem = stems; *stem; stem++)
                found |= !sw_compare_n(r.start + at + k, *stem, strlen(*stem));
        words += found || n > 2;
        known += found;
    }
    return known > 1 && 4 * known >= 3 * words;
}

static bool lacks_label(const sample *s, sw_record header, sw_record row,
                        size_t names)
{
    return *header.start == '"' && *row.start == '"' &&
           names + 1 == s->t->columns;
}

static int rank_as_header(sample *s, sw_record *r, sw_record row,
                          char *delimiter)
{
    r->comment |= *r->start == ';' && s->t->delimiter != ';';
    size_t skip = r->comment ? strspn(r->start, " \t#%!/;") : 0;
    r->start += skip;
    r->length -= skip;
    bool familiar = is_familiar(*r);
    *delimiter = s->t->delimiter;
    if ((r->comment || familiar) && !memchr(r->start, *delimiter, r->length))
        *delimiter = memchr(r->start, ',', r->length) ? ',' : ' ';
    tally n = judge(s, *delimiter, *r);
    size_t count = s->t->row.count + lacks_label(s, *r, row, s->t->row.count);
    bool fits =
        *delimiter == ' ' || r->comment
            ? count >= s->t->needed &&
                  count <= s->t->columns + (s->t->needed < s->t->columns ||
                                            *delimiter != ' ')
            : count >= s->t->needed;
    if (!fits || n.numbers || 2 * n.words <= n.expected)
        return 0;
    return n.units == n.words ? 1 : r->comment ? 2 + familiar : 4;
}

static bool hides_row(sw_call *call, sw_text *t, sw_record r)
{
    if (!t->delimiter || r.length < 2 || strchr(" \t", r.start[1]))
        return false;
    sw_split(call, t, t->delimiter,
             (sw_record){r.start + 1, r.length - 1, .line = r.line}, &t->row);
    size_t numbers = 0;
    for (size_t k = 0; k < t->columns; k++)
        numbers += kind_of(t, k) == SW_CELL_NUMBER;
    return t->row.count == t->columns && numbers > 1;
}

static bool starts_rows(sample *s, sw_record r, bool named)
{
    if (r.comment)
        return named && hides_row(s->call, s->t, r);
    size_t numbers = judge(s, s->t->delimiter, r).numbers;
    return (numbers && s->t->row.count == s->t->columns &&
            (named || kind_of(s->t, 0) == SW_CELL_NUMBER)) ||
           is_row(s, r, false);
}

static void find_rows(sample *s, size_t *first)
{
    sw_text *t = s->t;
    for (size_t i = 0; i < s->count; i++) {
        if (s->lines[i].comment ||
            split(s, t->delimiter, s->lines[i])->count != t->columns)
            continue;
        size_t numbers = 0;
        for (size_t k = 0; k < t->columns; k++) {
            const char *text = sw_field(&t->row, k);
            char point = 0;
            numbers +=
                sw_read_cell(text, &(double){0}, &point) == SW_CELL_NUMBER;
            t->commas |= point == ',' &&
                         (t->delimiter == ';' || !sw_may_be_thousands(text));
        }
        for (size_t k = 0; k < t->columns && numbers; k++) {
            sw_cell_kind kind = kind_of(t, k);
            s->numeric[k] += (kind == SW_CELL_NUMBER) - (kind == SW_CELL_TEXT);
        }
    }
    for (size_t k = 0; k < t->columns; k++)
        t->needed = s->numeric[k] > 0 ? k + 1 : t->needed;
    size_t end = 0, header = SIZE_MAX;
    while (end < s->count && !is_row(s, s->lines[end], true))
        end++;
    for (size_t i = 0, best = 1; i < end && end < s->count; i++) {
        sw_record r = s->lines[i];
        char delimiter;
        size_t rank = (size_t)rank_as_header(s, &r, s->lines[end], &delimiter);
        if (rank >= best) {
            best = rank;
            header = i;
            sw_split(s->call, t, delimiter, r, &t->names);
            if (lacks_label(s, r, s->lines[end], t->names.count)) {
                uint32_t *start = t->names.start;
                memmove(start + 1, start, t->names.count++ * sizeof *start);
                *start = (uint32_t)t->names.used - 1; /* an empty name */
            }
        }
    }
    t->columns = t->names.count > t->columns ? t->names.count : t->columns;
    for (*first = header + 1;
         *first < end && !starts_rows(s, s->lines[*first], header != SIZE_MAX);)
        ++*first;
    if (end == s->count)
        sw_fail(s->call, SW_EFILE, "%s has no rows of numbers", t->name);
    else if (header == SIZE_MAX && *first && !s->lines[*first - 1].comment)
        sw_log(s->call, SW_LOG_WARNING,
               "%s, line %zu: taken for a title, as it does not name the %zu "
               "columns",
               t->name, s->lines[*first - 1].line, t->columns);
    if (header == SIZE_MAX && sw_ok(s->call)) {
        sw_record r = s->lines[end];
        bool digits = t->delimiter == ',' && t->columns > 3;
        for (size_t i = end; i < s->count && digits; i++)
            digits = s->lines[i].comment ||
                     strspn(s->lines[i].start, "0123456789,- ") >=
                         s->lines[i].length;
        if (digits)
            sw_fail(s->call, SW_EFILE,
                    "%s, line %zu: \"%.*s\" may be whole numbers or have "
                    "decimal commas; add a header, or use decimal points",
                    t->name, r.line, (int)sw_min_size(r.length, 60), r.start);
    }
}

void sw_find_layout(sw_call *call, sw_text *t)
{
    sample *s = sw_new_plan(call, sizeof *s);
    if (!s)
        return;
    s->call = call;
    s->t = t;
    size_t run = 0, header, first = 0;
    while (s->count < SAMPLE &&
           sw_next_record(call, t, false, &s->lines[s->count])) {
        run = s->lines[s->count++].comment ? run + 1 : 0;
        if (run > COMMENTS) {
            sw_record *old = s->lines + --s->count - COMMENTS;
            size_t keep = is_familiar(old[0]) && !is_familiar(old[1]);
            memmove(old + keep, old + keep + 1,
                    (COMMENTS - keep) * sizeof *old);
        }
    }
    if (find_bars(s, &header, &first)) {
        sw_split(call, t, 0, s->lines[header], &t->names);
    } else {
        choose_delimiter(s);
        if (sw_ok(call))
            find_rows(s, &first);
    }
    if (sw_ok(call)) {
        t->at = (size_t)(s->lines[first].start - t->buffer);
        t->lines_read = s->lines[first].line - 1;
    }
    t->row.count = 0;
    sw_free_owned(call->ctx, s);
}

bool sw_next_row(sw_call *call, sw_text *t)
{
    sw_record r;
    t->row.count = 0;
    do {
        if (!sw_next_record(call, t, true, &r))
            return false;
        if (r.comment && !t->warned && hides_row(call, t, r)) {
            t->warned = true;
            sw_log(call, SW_LOG_WARNING,
                   "%s, line %zu: has the shape of a row, but is skipped as a "
                   "comment, as are any others that start with %c",
                   t->name, r.line, *r.start);
        }
        t->row.count = 0;
    } while (r.comment);
    sw_split(call, t, t->delimiter, r, &t->row);
    t->line = r.line;
    t->adrift = t->delimiter == ' ' && t->row.count < t->needed;
    bool remark = t->delimiter == ' ' &&
                  (t->needed < t->columns || kind_of(t, 0) == SW_CELL_TEXT);
    if (t->row.count > t->columns && !remark &&
        kind_of(t, t->columns) == SW_CELL_NUMBER)
        sw_fail(call, SW_EFILE,
                "%s, line %zu: %zu fields, where the table has %zu columns",
                t->name, r.line, t->row.count, t->columns);
    return sw_ok(call);
}
