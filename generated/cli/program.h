/* Tangled from noweb/7-programs/program.nw; edit that file. */
#pragma once
#include "cli/team.h"
#include "skyweave/skyweave.h"
#include "src/drafts.h"
#include <signal.h>
#include <stdlib.h>

enum {
    FAILED_JOB = 1,
    WRONG_CALL = 2
};

/* Prints one line on standard error, removes any drafts and exits. */
_Noreturn void die(int code, const char *text, ...)
    __attribute__((format(printf, 2, 3)));

void warn(const char *text);

/* Zeroed memory, and formatted text, that last until the program ends. */
void *lasting(size_t count, size_t size);
char *format(const char *text, ...) __attribute__((format(printf, 1, 2)));

/* The same for memory that the caller frees, where there is much of it. */
void *resized(void *array, size_t count, size_t size);
char *copy_of(const char *text);

bool ends_with(const char *text, const char *ending);

/* A user's text in printable ASCII; and in UTF-8, which is most often itself.
 */
const char *printable(const char *text);
const char *as_utf8(const char *text);

/* The length of the printable text, which is also put in result unless that is
 * NULL. */
size_t escape(const char *text, char *result);

/* The files that a job may write: -o, --plot, and one of its own. */
extern sw_draft output_draft, plot_draft, side_draft;

/* Whether running the command again would resume it. */
extern volatile sig_atomic_t work_is_kept;

/* A file that goes when the program does; and the end of writing one. */
FILE *temporary_file(void);
void turn_to_reading(FILE *file);

/* Sets up the signals and the team; end_program frees the lasting memory. */
void begin_program(char **argv);
void end_program(void);
