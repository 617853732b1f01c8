/* What the fuzzing targets share. Beyond the sanitizers' checks, each requires
 * that a reader either refuses with a message or keeps its header's promises.
 */
#pragma once
#include "skyweave/skyweave.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(x) ((x) ? (void)0 : broken(__FILE__, __LINE__, #x))
_Noreturn void broken(const char *file, int line, const char *promise);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

sw_context *context(void);

/* The name of a file that holds these bytes until the next call. */
const char *as_file(const void *data, size_t size);

/* Whether a reader succeeded. If not, it must have blamed the file. */
bool accepted(sw_status status);

/* Whether the table reader would hand these bytes to CFITSIO. */
bool is_fits(const uint8_t *data, size_t size);

/* Reads the names and cells of a table. */
void read_table(const char *path);
