/* Tangled from noweb/7-programs/ao_report.nw; edit that file. */
#pragma once
#include "cli/ao_keys.h"

/* t has every frame's telemetry, or is NULL if there is no -o or --plot. */
void report_ao(job *j, const ao_config *c, sw_ao *ao, const sw_ao_summary *s,
               const sw_budget_summary *b, const sw_ao_telemetry *t);
