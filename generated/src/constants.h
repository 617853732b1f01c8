/* Tangled from noweb/6-files/constants.nw; edit that file. */
#pragma once
#include "src/text.h"

/* Reads a whole file, given as a string, and names the columns of t. */
SW_SHARED void sw_read_constants(sw_call *call, char *file, sw_text *t,
                                 sw_rows *rows);
