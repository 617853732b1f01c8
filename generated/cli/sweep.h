/* Tangled from noweb/7-programs/sweep.nw; edit that file. */
#pragma once
#include "cli/ao_keys.h"

/* sweep is key=v1,v2,... and the file and assignments describe the rest. */
void run_sweep(job *j, json_object *sets, const char *sweep);
