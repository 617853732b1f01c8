/* Tangled from noweb/7-programs/parameters.nw; edit that file. */
#pragma once
#include "cli/program.h"

typedef struct {
    const char *key, *where;
    /* "" if empty or null; NULL for a list, whose items follow. */
    const char *text;
    size_t items;
    const char *folder; /* to which file names are relative: "" or "a/b/" */
} parameter;

typedef void parameter_fn(void *user, const parameter *p);

/* Each passes on the parameters in order. A path of "-" is standard input. */
void read_parameter_file(const char *path, parameter_fn *take, void *user);
void read_assignment(const char *assignment, parameter_fn *take, void *user);
