/* Tangled from noweb/7-programs/ao_keys.nw; edit that file. */
#pragma once
#include "cli/commands.h"

/* The file, then the assignments, then those of a sweep, which end with NULL.
 * It needs j->ctx. */
sw_parameters *read_parameters(job *j, json_object *sets,
                               const char *const *swept);

/* Makes them the job's parameters. */
void record_parameters(job *j, const sw_parameters *p);

double parameter(job *j, const sw_parameters *p, const char *name);

/* Settling included. */
size_t frames_to_run(job *j, const sw_parameters *p);
