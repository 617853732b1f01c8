/* Tangled from noweb/7-programs/journal.nw; edit that file. */
#pragma once
#include "cli/job.h"

typedef struct journal journal;

/* A digest of a lot's inputs, or 0 if they cannot be recognised. */
typedef uint64_t stamp_fn(void *user, size_t lot);

/* Adds a file's name, size and date to a stamp that began as FIRST_STAMP. */
uint64_t stamp_file(uint64_t stamp, const char *path);
#define FIRST_STAMP 0xcbf29ce484222325u

/* Every rank opens it, and asks about every lot in order. */
journal *open_journal(job *j, size_t lots, stamp_fn *stamp, void *user);
bool takes_lot(journal *log, size_t lot);
bool takes_batch(journal *log, size_t batch);
FILE *begin_entry(journal *log);
void end_entry(journal *log, size_t batch, bool last);

/* Returns on rank 0 alone, which can then read the entries in order. */
void gather(journal *log);
FILE *read_entry(journal *log, size_t k);
void read_back(FILE *file, void *bytes, size_t count);
const char *read_text(FILE *file, char **text, size_t *room);

void remove_journal(const job *j);
