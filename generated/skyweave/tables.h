/* Tangled from noweb/6-files/tables.nw; edit that file. */
#pragma once
#include "skyweave/context.h"

typedef struct sw_table sw_table;

typedef enum {
    SW_CELL_NUMBER,
    SW_CELL_EMPTY, /* or a mark such as NA, null or -- */
    SW_CELL_NOT_FINITE,
    SW_CELL_LIMIT, /* a number after < or > */
    SW_CELL_TEXT,
    SW_CELL_ADRIFT /* in a row that lacks a field, with no telling which */
} sw_cell_kind;

#define SW_MAX_COLUMNS 16384
#define SW_MAX_LINE_BYTES 1048576

/* Opens a file, or standard input if path is "-", and finds its columns. */
SW_API sw_status sw_table_create(sw_context *ctx, const char *path,
                                 sw_table **table);
SW_API void sw_table_destroy(sw_table *table);

/* Columns count from 0. A name is "" if there is no header. */
SW_API size_t sw_table_column_count(const sw_table *table);
SW_API const char *sw_table_name(const sw_table *table, size_t column);

/* Finds a column by its name, in any letter case and with or without a unit in
 * brackets, or by its number from 1. SW_EINVAL if there is none, and SW_EFILE
 * if there are two. */
SW_API sw_status sw_table_find(sw_table *table, const char *name,
                               size_t *column);

/* Moves to the next row, or to the first; *more is false after the last. */
SW_API sw_status sw_table_next(sw_table *table, bool *more);

/* The row's line in a text file, or else its number, from 1. */
SW_API size_t sw_table_line(const sw_table *table);

/* A cell of this row, trimmed and unquoted; valid until the next call. */
SW_API const char *sw_table_text(sw_table *table, size_t column);

/* A cell's kind and its value, which is NaN unless it is a number. It fails if
 * the table mixes decimal points and decimal commas, or if its commas may all
 * stand for thousands, or for a number with marks that surely do. */
SW_API sw_status sw_table_number(sw_table *table, size_t column, double *value,
                                 sw_cell_kind *kind);
