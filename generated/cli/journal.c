/* Tangled from noweb/7-programs/journal.nw; edit that file. */
#include "cli/journal.h"
#include <dirent.h>
#include <fnmatch.h>
#include <omp.h>
#include <sys/stat.h>

typedef struct {
    uint64_t lot, batch, last, stamp, length, check;
} entry;

typedef struct {
    entry head;
    off_t at; /* where its bytes are in the spool */
} place;

struct journal {
    job *j;
    stamp_fn *stamp;
    void *user;
    const char *identity;
    FILE *mine, *spool, *open_entry;
    char *bytes; /* of the open entry */
    size_t length, count, lots, lot, turn;
    uint64_t lot_stamp;
    place *places; /* of finished batches */
    bool whole_lots;
    double synced_s;
};

static const char magic[] = "skyweave journal 1\n";

static uint64_t digest(uint64_t sum, const void *bytes, size_t count)
{
    for (size_t k = 0; k < count; k++)
        sum = (sum ^ ((const unsigned char *)bytes)[k]) * 0x100000001b3u;
    return sum;
}

static uint64_t check_of(const entry *e, const void *bytes)
{
    return digest(digest(FIRST_STAMP, bytes, e->length), e,
                  offsetof(entry, check));
}

uint64_t stamp_file(uint64_t stamp, const char *path)
{
    struct stat about = {.st_mode = S_IFREG};
    stat(path, &about);
    if (!stamp || !S_ISREG(about.st_mode) || strcmp(path, "-") == 0)
        return 0;
    const int64_t facts[] = {about.st_size, about.st_mtim.tv_sec,
                             about.st_mtim.tv_nsec};
    return digest(digest(stamp, path, strlen(path)), facts, sizeof facts);
}

static const char *next_part(DIR *parts, const char *folder)
{
    const struct dirent *e = readdir(parts);
    while (e && fnmatch("part-??????", e->d_name, 0))
        e = readdir(parts);
    return e ? format("%s/%s", folder, e->d_name) : NULL;
}

void remove_journal(const job *j)
{
    DIR *parts = j->journal_path ? opendir(j->journal_path) : NULL;
    work_is_kept = false;
    if (!parts)
        return;
    for (const char *path; (path = next_part(parts, j->journal_path));)
        unlink(path);
    closedir(parts);
    rmdir(j->journal_path);
}

static FILE *open_part(const journal *log)
{
    const char *folder = log->j->journal_path;
    FILE *file = folder ? NULL : temporary_file();
    if (folder && (mkdir(folder, 0777) == 0 || errno == EEXIST)) {
        int handle = mkstemp(format("%s/part-XXXXXX", folder));
        file = handle < 0 ? NULL : fdopen(handle, "w+b");
    }
    if (!file)
        die(FAILED_JOB, "cannot write in %s: %s", folder, strerror(errno));
    fprintf(file, "%s%s", magic, log->identity);
    return file;
}

FILE *begin_entry(journal *log)
{
    log->open_entry = open_memstream(&log->bytes, &log->length);
    if (!log->open_entry)
        die(FAILED_JOB, "no memory for the rows of a batch");
    return log->open_entry;
}

void end_entry(journal *log, size_t batch, bool last)
{
    if (ferror(log->open_entry) | fclose(log->open_entry))
        die(FAILED_JOB, "no memory for the rows of a batch");
    entry e = {log->lot, batch, last, log->lot_stamp, .length = log->length};
    e.check = check_of(&e, log->bytes);
    FILE *file = log->mine = log->mine ? log->mine : open_part(log);
    fwrite(&e, sizeof e, 1, file);
    fwrite(log->bytes, 1, log->length, file);
    free(log->bytes);
    const char *folder = log->j->journal_path;
    bool due = folder && omp_get_wtime() > log->synced_s + 1;
    if (fflush(file) || ferror(file) || (due && fsync(fileno(file))))
        die(FAILED_JOB, "cannot write %s: %s",
            folder ? folder : "a temporary file", strerror(errno));
    log->synced_s = due ? omp_get_wtime() : log->synced_s;
    work_is_kept = folder != NULL;
}

static bool read_line(FILE *file, const char *expected)
{
    char *line = NULL;
    size_t room = 0;
    bool same = getline(&line, &room, file) < 0 || feof(file) ||
                strcmp(line, expected) == 0;
    free(line);
    return same;
}

/* Gives false if the file is of another job. */
static bool spool_part(journal *log, FILE *file)
{
    if (!read_line(file, magic) || !read_line(file, log->identity))
        return false;
    struct stat about = {0};
    fstat(fileno(file), &about);
    char *bytes = NULL;
    for (entry e;
         fread(&e, sizeof e, 1, file) && e.length < (uint64_t)about.st_size;) {
        bytes = resized(bytes, e.length + 1, 1);
        if (fread(bytes, 1, e.length, file) < e.length ||
            e.check != check_of(&e, bytes))
            break;
        if (!(log->count & (log->count - 1)))
            log->places =
                resized(log->places, 2 * log->count + 1, sizeof(place));
        log->places[log->count++] = (place){e, ftello(log->spool)};
        fwrite(bytes, 1, e.length, log->spool);
    }
    free(bytes);
    return true;
}

static int by_place(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    return a->lot != b->lot ? (a->lot > b->lot) - (a->lot < b->lot)
                            : (a->batch > b->batch) - (a->batch < b->batch);
}

static void sort_places(journal *log)
{
    if (log->count)
        qsort(log->places, log->count, sizeof(place), by_place);
}

static const entry *finished(const journal *log, size_t lot, size_t batch)
{
    entry key = {lot, .batch = batch};
    return log->count
               ? bsearch(&key, log->places, log->count, sizeof(place), by_place)
               : NULL;
}

static bool is_whole(const journal *log, size_t lot)
{
    const entry *e = NULL;
    for (size_t batch = 0; (e = finished(log, lot, batch)) && !e->last;)
        batch++;
    return e != NULL;
}

static void read_earlier_runs(journal *log)
{
    const char *folder = log->j->journal_path;
    DIR *parts = folder ? opendir(folder) : NULL;
    for (const char *path; parts && (path = next_part(parts, folder));) {
        FILE *file = fopen(path, "rb");
        if (!file)
            die(FAILED_JOB, "cannot read %s: %s", path, strerror(errno));
        bool ours = spool_part(log, file);
        fclose(file);
        if (!ours && !log->j->force)
            die(WRONG_CALL,
                "%s has work done with other options, which are on the second "
                "line of %s; repeat those, or add --force to start afresh",
                folder, path);
    }
    if (parts)
        closedir(parts);
    sort_places(log);
    size_t kept = 0, lot = SIZE_MAX;
    uint64_t stamp = 0;
    bool changed = false;
    for (size_t k = 0; k < log->count; k++) {
        const place *p = &log->places[k];
        if (p->head.lot != lot) {
            lot = p->head.lot;
            stamp = lot < log->lots ? log->stamp(log->user, lot) : 0;
        }
        if (!stamp || p->head.stamp != stamp)
            changed = true;
        else if (!kept || by_place(p, &log->places[kept - 1]))
            log->places[kept++] = *p;
    }
    log->count = kept;
    work_is_kept = kept > 0;
    if (changed)
        warn(format("some work in %s is not used, as its input has changed or "
                    "is a pipe",
                    folder));
}

journal *open_journal(job *j, size_t lots, stamp_fn *stamp, void *user)
{
    journal *log = lasting(1, sizeof *log);
    *log = (journal){j, stamp, user, .lots = lots};
    log->identity =
        format("{\"command\":\"%s\",\"seed\":%zu,\"parameters\":%s}\n",
               j->command->name, j->seed,
               json_object_to_json_string_ext(
                   j->parameters,
                   JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE));
    j->journal_path = j->output ? format("%s.journal", j->output) : NULL;
    if (!team.rank) {
        log->spool = temporary_file();
        read_earlier_runs(log);
    }
    sw_draft_discard(&output_draft); /* which a kill would leave behind */
    rouse_team();
    team.at_work = true;
    broadcast(&log->count, sizeof log->count);
    log->places = resized(log->places, 2 * log->count + 1, sizeof(place));
    broadcast(log->places, log->count * sizeof(place));
    size_t left = 0;
    for (size_t lot = 0; lot < lots; lot++)
        left += !is_whole(log, lot);
    log->whole_lots = left >= 4 * team.size;
    result(j, "batches_resumed", (double)log->count);
    if (log->count && !team.rank && !j->quiet)
        fprintf(stderr, "skyweave: resuming; %s has %zu finished batch%s\n",
                j->journal_path, log->count, log->count > 1 ? "es" : "");
    return log;
}

static bool my_turn(journal *log)
{
    return log->turn++ % team.size == team.rank;
}

bool takes_lot(journal *log, size_t lot)
{
    if (is_whole(log, lot) || (log->whole_lots && !my_turn(log)))
        return false;
    log->lot = lot;
    log->lot_stamp = log->stamp(log->user, lot);
    log->j->part = lot;
    log->j->parts = log->lots;
    return true;
}

bool takes_batch(journal *log, size_t batch)
{
    return !finished(log, log->lot, batch) && (log->whole_lots || my_turn(log));
}

static void take_part(void *user, FILE *file)
{
    if (!spool_part(user, file))
        die(WRONG_CALL, "the ranks were not given the same options");
}

void gather(journal *log)
{
    FILE *mine = log->mine ? log->mine : temporary_file();
    collect(mine, take_part, log);
    fclose(mine);
    end_progress(log->j);
    if (team.rank) {
        end_program();
        _Exit(0);
    }
    turn_to_reading(log->spool);
    sort_places(log);
    bool sound = true;
    for (size_t k = 1; k < log->count; k++)
        sound &= by_place(&log->places[k - 1], &log->places[k]) != 0;
    for (size_t lot = 0; lot < log->lots; lot++)
        sound &= is_whole(log, lot);
    if (!sound)
        die(FAILED_JOB, "the ranks did not read the same input; is every file "
                        "on every machine?");
    place *places = log->places;
    log->places = memcpy(lasting(log->count, sizeof *places), places,
                         log->count * sizeof *places);
    free(places);
    sw_draft *d = &output_draft;
    if (d->file && !(d->file = freopen(d->name, "wb", d->file)))
        die(FAILED_JOB, "cannot write %s: %s", d->path, strerror(errno));
}

FILE *read_entry(journal *log, size_t k)
{
    if (k >= log->count)
        return NULL;
    fseeko(log->spool, log->places[k].at, SEEK_SET);
    return log->spool;
}

void read_back(FILE *file, void *bytes, size_t count)
{
    if (fread(bytes, 1, count, file) < count)
        die(FAILED_JOB, "cannot read a temporary file: %s", strerror(errno));
}

const char *read_text(FILE *file, char **text, size_t *room)
{
    if (getdelim(text, room, '\0', file) < 0)
        die(FAILED_JOB, "cannot read a temporary file: %s", strerror(errno));
    return *text;
}
