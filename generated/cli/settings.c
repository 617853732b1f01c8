/* Tangled from noweb/7-programs/settings.nw; edit that file. */
#include "cli/settings.h"
#include <ctype.h>
#include <strings.h>

static size_t edits(const char *a, const char *b)
{
    size_t row[65], n = strnlen(b, 64);
    for (size_t j = 0; j <= n; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= n; j++) {
            size_t changed =
                diagonal + (tolower((unsigned char)*a) != b[j - 1]);
            diagonal = row[j];
            row[j] = sw_min_size(changed, 1 + sw_min_size(row[j], row[j - 1]));
        }
    }
    return row[n];
}

static const char *last_word(const char *name)
{
    return strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
}

setting *find_setting(setting *const *tables, const char *name,
                      const char *where)
{
    const char *nearest = "";
    size_t least = SIZE_MAX;
    for (; *tables; tables++)
        for (setting *s = *tables; s->name; s++) {
            if (strcmp(s->name, name) == 0)
                return s;
            size_t distance =
                strncmp(s->name, name, strlen(name)) ? edits(name, s->name) : 1;
            distance = sw_min_size(
                distance, 2 + 3 * edits(last_word(name), last_word(s->name)));
            if (distance < least) {
                least = distance;
                nearest = s->name;
            }
        }
    die(WRONG_CALL, "%sunknown %s \"%s\"; the nearest is %s", where,
        name[0] == '-' ? "option" : "key", name, nearest);
}

static double read_number(const setting *s, const char *text, const char *where,
                          char stop)
{
    char *end;
    double x = strtod(text + (strcasecmp(text, ".inf") == 0), &end);
    if (end == text || *end != stop || isnan(x))
        die(WRONG_CALL, "%s%s is \"%s\"; it must be %s", where, s->name, text,
            s->kind == PAIR ? "two numbers, written A,B"
                            : "a plain number, with a point for decimals");
    if (s->kind == WHOLE && x != floor(x))
        die(WRONG_CALL, "%s%s is %s; it must be a whole number", where, s->name,
            text);
    if (x >= s->low && x <= s->high)
        return x;
    if (x <= 0 && s->low == ABOVE_ZERO)
        die(WRONG_CALL, "%s%s is %s; it must be positive", where, s->name,
            text);
    if (isinf(x))
        die(WRONG_CALL, "%s%s is %s; it must be finite", where, s->name, text);
    die(WRONG_CALL, "%s%s is %s; it must be at %s %.12g", where, s->name, text,
        x < s->low ? "least" : "most", x < s->low ? s->low : s->high);
}

static int read_choice(const setting *s, const char *words, const char *text,
                       const char *where)
{
    const char *word = words;
    for (int k = 0; *word; k++) {
        size_t n = strcspn(word, "|");
        if (strlen(text) == n && strncasecmp(text, word, n) == 0)
            return k;
        word += n + (word[n] != '\0');
    }
    die(WRONG_CALL, "%s%s is \"%s\"; it must be one of %s", where, s->name,
        text, words);
}

void assign(setting *s, const char *text, const char *where)
{
    s->given = true;
    if (s->kind == FLAG) {
        *(bool *)s->value =
            read_choice(s, "false|true|no|yes", text, where) % 2;
    } else if (s->kind == WHOLE) {
        double x = read_number(s, text, where, '\0');
        *(size_t *)s->value = text[strspn(text, "0123456789")]
                                  ? (size_t)x
                                  : strtoull(text, NULL, 10);
    } else if (s->kind == NUMBER) {
        *(double *)s->value = read_number(s, text, where, '\0');
    } else if (s->kind == PAIR) {
        ((double *)s->value)[0] = read_number(s, text, where, ',');
        ((double *)s->value)[1] =
            read_number(s, text + strcspn(text, ",") + 1, where, '\0');
    } else if (s->kind == CHOICE) {
        *(int *)s->value = read_choice(s, s->form, text, where);
    } else if (s->kind == LIST) {
        number_list *list = s->value;
        text += *text == '[';
        const double *x =
            read_list(s->name, format("%.*s", (int)strcspn(text, "]"), text),
                      s->low, s->high, &list->n);
        if (list->n > sizeof list->x / sizeof *x)
            die(WRONG_CALL, "%s%s has %zu values; the limit is 16", where,
                s->name, list->n);
        memcpy(list->x, x, list->n * sizeof *x);
    } else if (s->kind == TEXT) {
        *(const char **)s->value = format("%s", text);
    } else {
        json_object_array_add(*(json_object **)s->value,
                              json_object_new_string(text));
    }
}

double *read_list(const char *name, const char *text, double low, double high,
                  size_t *count)
{
    double *values = lasting(strlen(text) + 1, sizeof *values);
    for (*count = 0; text && (*text || !*count);
         text = strchr(text, ',') ? strchr(text, ',') + 1 : NULL)
        assign(&(setting){name, NUMBER, values + (*count)++, "", "", low,
                          .high = high},
               format("%.*s", (int)strcspn(text, ","), text), "");
    return values;
}

setting *join_settings(const setting *first, const setting *second)
{
    size_t n = 0, m = 0;
    while (first[n].name)
        n++;
    while (second[m].name)
        m++;
    setting *all =
        memcpy(lasting(n + m + 1, sizeof *all), first, n * sizeof *all);
    memcpy(all + n, second, m * sizeof *all);
    return all;
}

const char *number_text(double x, char text[32])
{
    snprintf(text, 32, "%.15g", x);
    if (strtod(text, NULL) != x)
        snprintf(text, 32, "%.17g", x);
    return isnan(x) ? "" : text;
}

json_object *number_json(double x)
{
    if (!isfinite(x))
        return isnan(x) ? NULL : json_object_new_string(x > 0 ? "inf" : "-inf");
    char text[32];
    return json_object_new_double_s(x, number_text(x, text));
}

json_object *setting_json(const setting *s)
{
    const double *x = s->value;
    const char *word = s->form;
    switch (s->kind) {
    case FLAG:
        return json_object_new_boolean(*(bool *)s->value);
    case WHOLE:
        return (double)*(size_t *)s->value < s->low
                   ? NULL
                   : json_object_new_uint64(*(size_t *)s->value);
    case NUMBER:
        return number_json(*x);
    case PAIR:
        return !s->given && !(x[0] >= s->low && x[1] < DBL_MAX && x[1] != 0)
                   ? NULL
                   : json_object_new_string(format("%.15g,%.15g", x[0], x[1]));
    case CHOICE:
        for (int k = *(int *)s->value; k > 0; k--)
            word += strcspn(word, "|") + 1;
        return json_object_new_string_len(word, (int)strcspn(word, "|"));
    case LIST:
        word = "";
        for (size_t k = 0; k < ((number_list *)s->value)->n; k++)
            word = format(
                "%s%s%s", word, k ? "," : "",
                number_text(((number_list *)s->value)->x[k], (char[32]){0}));
        return *word ? json_object_new_string(word) : NULL;
    case TEXT:
        word = *(const char **)s->value;
        return word ? json_object_new_string(as_utf8(word)) : NULL;
    default:
        return NULL;
    }
}
