/* Tangled from noweb/6-files/drafts.nw; edit that file. */
#pragma once
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *path;
    char name[PATH_MAX + 48];
    FILE *file;
} sw_draft;

static inline bool sw_draft_open(sw_draft *d, const char *path)
{
    const char *slash = strrchr(path, '/');
    int folder = slash ? (int)(slash + 1 - path) : 0;
    d->path = path;
    d->file = NULL;
    errno = folder < PATH_MAX ? EEXIST : ENAMETOOLONG;
    for (int k = 0; !d->file && errno == EEXIST; k++) {
        snprintf(d->name, sizeof d->name, "%.*s.skyweave-%ld-%d", folder, path,
                 (long)getpid(), k);
        d->file = fopen(d->name, "wbx");
    }
    if (!d->file)
        d->name[0] = '\0';
    return d->file != NULL;
}

static inline bool sw_draft_close(sw_draft *d)
{
    bool whole =
        !fflush(d->file) && !ferror(d->file) && !fsync(fileno(d->file));
    whole &= !fclose(d->file);
    d->file = NULL;
    return whole;
}

/* Gives a closed draft its real name. */
static inline bool sw_draft_publish(sw_draft *d)
{
    if (rename(d->name, d->path))
        return false;
    d->name[0] = '\0';
    return true;
}

/* Removes a draft unless it was published. Safe in a signal handler. */
static inline void sw_draft_discard(const sw_draft *d)
{
    if (d->name[0])
        unlink(d->name);
}
