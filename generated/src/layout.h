/* Tangled from noweb/6-files/layout.nw; edit that file. */
#pragma once
#include "src/text.h"

/* Finds the delimiter, columns and names, and stops before the first row. */
SW_SHARED void sw_find_layout(sw_call *call, sw_text *t);
SW_SHARED bool sw_next_row(sw_call *call, sw_text *t);
