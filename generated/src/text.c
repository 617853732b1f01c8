/* Tangled from noweb/6-files/text.nw; edit that file. */
#include "src/text.h"
#include <csv.h>
#include <ctype.h>
#include <errno.h>

static int is_space(unsigned char c)
{
    return c == ' ';
}

static void fill(sw_call *call, sw_text *t)
{
    t->filled -= t->at;
    memmove(t->buffer, t->buffer + t->at, t->filled);
    t->at = 0;
    t->filled +=
        fread(t->buffer + t->filled, 1, SW_MAX_LINE_BYTES - t->filled, t->file);
    t->buffer[t->filled] = '\0';
    t->ended = t->filled < SW_MAX_LINE_BYTES;
    if (ferror(t->file))
        sw_fail(call, SW_EFILE, "cannot read %s: %s", t->name, strerror(errno));
}

sw_text *sw_text_open(sw_call *call, const char *path, const char *name)
{
    sw_text *t = sw_take_memory(call, sizeof *t, false);
    if (!t)
        return NULL;
    memset(t, 0, offsetof(sw_text, bars));
    t->names.count = t->names.used = t->row.count = 0;
    t->name = name;
    t->file = path ? fopen(path, "rb") : stdin;
    if (t->file)
        fill(call, t);
    else
        sw_fail(call, errno == ENOMEM ? SW_ENOMEM : SW_EFILE,
                "cannot read %s: %s", name, strerror(errno));
    if (sw_ok(call) && !strncmp(t->buffer, "\xef\xbb\xbf", 3))
        t->at = 3;
    return t;
}

void sw_text_close(sw_text *t)
{
    if (t && t->file && t->file != stdin)
        fclose(t->file);
    free(t);
}

static bool is_among(const char *text, const char *words)
{
    for (size_t n = strlen(text); *words; words += strcspn(words, " ") + 1)
        if (strcspn(words, " ") == n && !sw_compare_n(text, words, n))
            return true;
    return false;
}

static bool is_numbered(const char *c)
{
    size_t n = *c == '#' ? 1 + strspn(c + 1, "0123456789") : 0;
    return n > 1 && c[n] && strchr("\" \t,;|", c[n]) &&
           isdigit((unsigned char)c[n + strcspn(c + n, "0123456789\r\n")]);
}

bool sw_is_comment(const sw_text *t, const char *line)
{
    line += strspn(line, " \t");
    if (t->numbered && is_numbered(line + (*line == '"')))
        return false;
    char first[9] = "";
    if (*line == '#')
        snprintf(first, sizeof first, "%.*s", (int)strcspn(line, " \t,;\r\n"),
                 line);
    if (is_among(first, "#n/a #value! #div/0! #ref! #name? #num! #null! "))
        return false; /* a spreadsheet's error */
    return line[*line == '"'] == '#' || *line == '%' || *line == '\\' ||
           *line == '!' || !strncmp(line, "//", 2);
}

/* The record's end, perhaps at a zero byte; NULL for a stray quote. */
static const char *end_of(const char *start, bool comment, size_t *breaks)
{
    const char *c = start + strcspn(start, comment ? "\r\n" : "\"\r\n");
    for (; *c == '"'; c += strcspn(c, "\"\r\n")) {
        bool opens = c == start || strchr(",;\t", c[-1]);
        size_t before = *breaks;
        for (c++; opens && *c && (*c != '"' || c[1] == '"');
             c += 1 + (*c == '"'))
            *breaks += *c == '\n';
        c += opens && *c;
        if (*breaks > before &&
            (!strchr(",;\t\r\n", *c) || (!*c && c[-1] != '"')))
            return *c ? NULL : (*breaks = SIZE_MAX, c);
    }
    return c;
}

bool sw_next_record(sw_call *call, sw_text *t, bool refill, sw_record *r)
{
    while (sw_ok(call) && (t->at < t->filled || !t->ended)) {
        if (!strncmp(t->buffer + t->at, "\xef\xbb\xbf", 3))
            t->at += 3; /* of a file that was joined on */
        const char *start = t->buffer + t->at, *last = t->buffer + t->filled;
        size_t breaks = 0;
        *r = (sw_record){start, 0, t->lines_read + 1, sw_is_comment(t, start)};
        const char *end = end_of(start, r->comment, &breaks);
        if (end && end + 1 >= last && !t->ended) {
            if (t->at == 0)
                sw_fail(call, SW_EFILE,
                        "%s, line %zu: longer than the limit of %d bytes, or a "
                        "quote is not closed",
                        t->name, r->line, SW_MAX_LINE_BYTES);
            if (!refill)
                return false;
            fill(call, t);
            continue;
        }
        if (end && end < last && !*end)
            sw_fail(call, SW_EFILE,
                    "%s, line %zu: a zero byte, so this is binary or UTF-16; "
                    "save it as UTF-8 text or CSV",
                    t->name, r->line);
        if (!end || breaks == SIZE_MAX)
            sw_fail(call, SW_EFILE,
                    "%s, line %zu: a quote is opened and not closed", t->name,
                    r->line);
        if (!end || !sw_ok(call))
            return false;
        r->length = (size_t)(end - start);
        t->at += r->length + (*end != '\0') + (*end == '\r' && end[1] == '\n');
        t->lines_read += 1 + breaks;
        if (strspn(start, " \t,;\"\x1a") < r->length)
            return true;
    }
    return false;
}

void sw_add_field(void *text, size_t n, void *fields)
{
    sw_fields *f = fields;
    const char *c = text;
    for (size_t k; n && (k = *c == ' ' || *c == '\t'              ? 1
                             : n > 1 && !memcmp(c, "\xc2\xa0", 2) ? 2
                                                                  : 0);
         n -= k)
        c += k;
    while (n && (c[n - 1] == ' ' || c[n - 1] == '\t' ||
                 (n > 1 && !memcmp(c + n - 2, "\xc2\xa0", 2))))
        n -= 1 + (c[n - 1] == '\xa0');
    if (f->count++ >= SW_MAX_COLUMNS)
        return;
    f->start[f->count - 1] = (uint32_t)f->used;
    if (n)
        memcpy(f->bytes + f->used, c, n);
    f->used += n;
    f->bytes[f->used++] = '\0';
}

size_t sw_plus_minus(const char *text)
{
    return !strncmp(text, "+/-", 3)                                   ? 3
           : !strncmp(text, "+-", 2) || !strncmp(text, "\xc2\xb1", 2) ? 2
                                                                      : 0;
}

void sw_split(sw_call *call, const sw_text *t, char delimiter, sw_record r,
              sw_fields *fields)
{
    char *c = (char *)r.start, *end = c + r.length;
    fields->count = fields->used = 0;
    if (delimiter == ' ') {
        while ((c += strspn(c, " \t")) < end &&
               (*c != '#' || (t->numbered && !fields->count))) {
            char *error = c + sw_plus_minus(c);
            error += strspn(error, " \t");
            c = error < end && isdigit((unsigned char)error[*error == '.'])
                    ? error
                    : c;
            char *close =
                *c == '"' ? memchr(c + 1, '"', (size_t)(end - c - 1)) : NULL;
            char *stop = close ? close : c + strcspn(c, " \t\r\n");
            if (!close && sw_is_letter(*c) && stop[0] == ' ' &&
                (stop[1] == '(' || stop[1] == '[')) {
                stop += strcspn(stop, ")]\r\n");
                stop += stop < end;
            }
            stop = stop < end ? stop : end;
            c += close != NULL;
            sw_add_field(c, (size_t)(stop - c), fields);
            /* Past the quote, or a blank, or a quoted line break. */
            c = stop + (stop < end);
        }
    } else if (delimiter) {
        struct csv_parser parser;
        csv_init(&parser, 0);
        csv_set_delim(&parser, (unsigned char)delimiter);
        csv_set_space_func(&parser, is_space);
        /* Or a long field is copied over and over. */
        csv_set_blk_size(&parser, r.length + 2);
        if (csv_parse(&parser, c, r.length, sw_add_field, NULL, fields) <
                r.length ||
            csv_fini(&parser, sw_add_field, NULL, fields))
            sw_fail(call, SW_ENOMEM, "no memory for line %zu of %s", r.line,
                    t->name);
        csv_free(&parser);
    } else {
        for (size_t k = 0; k < t->columns; k++) {
            size_t from = sw_min_size(t->bars[k] + (k || *c == '|'), r.length);
            size_t to = sw_min_size(t->bars[k + 1] + (*c != '|'), r.length);
            sw_add_field(c + from, to - from, fields);
        }
    }
    if (fields->count > SW_MAX_COLUMNS)
        sw_fail(call, SW_EFILE, "%s, line %zu: %zu fields; the limit is %d",
                t->name, r.line, fields->count, SW_MAX_COLUMNS);
}

static double value_of(char *digits, size_t n, long exponent)
{
    if (n > 16 || labs(exponent) > 22) {
        snprintf(digits + n, 32, "e%ld", exponent);
        return strtod(digits, NULL);
    }
    int64_t whole = 0;
    double power = 1, sign = *digits == '-' ? -1 : 1;
    for (size_t k = 1; k < n; k++)
        whole = 10 * whole + (digits[k] - '0');
    for (long k = labs(exponent); k > 0; k--)
        power *= 10;
    return sign *
           (exponent < 0 ? (double)whole / power : (double)whole * power);
}

static bool read_decimal(const char *c, double *value, char *point)
{
    char digits[400], mark = 0;
    size_t n = 0;
    long exponent = 0;
    bool minus = !strncmp(c, "\xe2\x88\x92", 3);
    digits[n++] = minus || *c == '-' ? '-' : '+';
    for (c += minus ? 3 : *c == '-' || *c == '+'; n < sizeof digits - 32; c++) {
        if (isdigit((unsigned char)*c)) {
            digits[n++] = *c;
            exponent -= mark != 0;
        } else if (!mark &&
                   (*c == '.' || (*c == ',' && isdigit((unsigned char)c[1])))) {
            mark = *c;
        } else {
            break;
        }
    }
    if (*c && strchr("eEdD", *c) &&
        isdigit((unsigned char)c[1 + (c[1] == '-' || c[1] == '+')]))
        exponent += (long)fmax(
            -99999, fmin(99999, (double)strtol(c + 1, (char **)&c, 10)));
    if (n == 1 || *c)
        return false;
    *value = value_of(digits, n, exponent);
    *point = mark;
    return true;
}

bool sw_may_be_thousands(const char *text)
{
    text += strcspn(text, "0123456789,");
    size_t n = strspn(text, "0123456789");
    return n >= 1 && n <= 3 && *text != '0' && text[n] == ',' &&
           strspn(text + n + 1, "0123456789") == 3 && !text[n + 4];
}

bool sw_is_grouped(const char *text)
{
    text += *text == '-' || *text == '+';
    size_t n = strspn(text, "0123456789"), groups = 0;
    if (n < 1 || n > 3)
        return false;
    /* The last five bytes spell the two kinds of no-break space. */
    for (text += n; (n = strspn(text, ",.' \xc2\xa0\xe2\x80\xaf")) &&
                    strspn(text + n, "0123456789") == 3;
         text += n + 3)
        groups++;
    text += *text == '.' || *text == ',';
    return groups && !text[strspn(text, "0123456789")];
}

sw_cell_kind sw_read_cell(const char *text, double *value, char *point)
{
    if (read_decimal(text, value, point))
        return isfinite(*value) ? SW_CELL_NUMBER : SW_CELL_NOT_FINITE;
    if ((*text == '<' || *text == '>') &&
        read_decimal(text + 1 + strspn(text + 1, " ="), value, point))
        return SW_CELL_LIMIT;
    if (!*text || is_among(text, "na n/a #n/a null none - -- ... indef "))
        return SW_CELL_EMPTY;
    return is_among(text + (*text == '-' || *text == '+'), "nan inf infinity ")
               ? SW_CELL_NOT_FINITE
               : SW_CELL_TEXT;
}

char *sw_text_whole(sw_call *call, sw_text *t, size_t limit, size_t *bytes)
{
    char *all = NULL;
    for (*bytes = 0; sw_ok(call); fill(call, t)) {
        size_t total = *bytes + t->filled;
        char *longer = total <= limit ? realloc(all, total + 1) : NULL;
        if (!longer) {
            sw_fail(call, total > limit ? SW_EFILE : SW_ENOMEM,
                    "%s must be read whole, and %s %zu MB", t->name,
                    total > limit ? "is over the limit of"
                                  : "there is no memory past",
                    sw_min_size(total, limit) >> 20);
            break;
        }
        all = longer;
        memcpy(all + *bytes, t->buffer, t->filled + 1);
        *bytes = total;
        t->at = t->filled;
        if (t->ended)
            return all;
    }
    free(all);
    return NULL;
}

void sw_add_row(sw_call *call, sw_rows *rows, double a, double b, double c)
{
    size_t n = rows->count;
    if (n == SW_MAX_HELD_ROWS)
        sw_fail(call, SW_EFILE,
                "the spectrum has more points than the limit of %zu", n);
    double *values =
        !sw_ok(call)  ? NULL
        : n & (n - 1) ? rows->values
                      : realloc(rows->values, (2 * n + 1) * 3 * sizeof *values);
    if (!values) {
        sw_fail(call, SW_ENOMEM, "no memory for %zu rows", 2 * n);
        return;
    }
    memcpy(values + 3 * n, (double[]){a, b, c}, 3 * sizeof *values);
    *rows = (sw_rows){n + 1, values};
}

void sw_name_columns(sw_text *t, const char *a, const char *b, const char *c)
{
    const char *names[] = {a, b, c};
    for (t->columns = 0; t->columns < 3; t->columns++)
        sw_add_field((char *)names[t->columns], strlen(names[t->columns]),
                     &t->names);
}
