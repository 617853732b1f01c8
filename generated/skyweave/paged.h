/* Tangled from noweb/6-files/paged.nw; edit that file. */
#pragma once
#include "skyweave/context.h"

typedef enum {
    SW_PAGE_F32,
    SW_PAGE_COMPLEX_F32,
    SW_PAGE_I32,
    SW_PAGE_BYTE
} sw_page_type;

/* Writes pages that lie one after another in data, on the host or the device,
 * replacing any file of that name once all is written. counts is on the host;
 * a page may be empty. Each number is below 2^31. */
SW_API sw_status sw_pages_write(sw_context *ctx, const char *path,
                                sw_page_type type, size_t pages,
                                const size_t *counts, const void *data);

/* The same for one page, or several of the same count. */
SW_API sw_status sw_pages_write_even(sw_context *ctx, const char *path,
                                     sw_page_type type, size_t pages,
                                     size_t count, const void *data);

/* The contents of a file, in host memory. */
typedef struct {
    size_t pages, *counts;
    size_t total; /* of the counts */
    void *data;
} sw_pages;

/* Reads a whole file; SW_EFILE unless its counts account for every byte. */
SW_API sw_status sw_pages_read(sw_context *ctx, const char *path,
                               sw_page_type type, sw_pages *contents);

/* Frees the arrays of contents that were read, or ignores NULL. */
SW_API void sw_pages_free(sw_pages *contents);
