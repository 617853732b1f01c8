/* Tangled from noweb/1-core/context.nw; edit that file. */
#pragma once
#include "skyweave/status.h"

typedef struct sw_context sw_context;

typedef enum {
    SW_LOG_INFO,   /* a choice that the library made */
    SW_LOG_WARNING /* a reason to doubt the result */
} sw_log_level;

typedef void sw_log_fn(void *user, sw_log_level level, const char *text);

/* Told the fraction of a long task that is done. Returning false cancels. */
typedef bool sw_progress_fn(void *user, const char *task, double fraction);
/* Start from sw_context_defaults. */
typedef struct {
    size_t size;
    const char *device; /* "auto" (the default), "cpu", "cuda" or "cuda:N" */
    size_t threads;     /* CPU threads, at most 4096; 0 for OpenMP's default */
    size_t job_bytes;   /* "auto" takes the CPU if the GPU has less free */
    sw_log_fn *log;
    sw_progress_fn *progress;
    void *user; /* passed to both callbacks */
} sw_context_options;

SW_INLINE sw_context_options sw_context_defaults(void)
{
    sw_context_options o = {sizeof o, NULL, 0, 0, NULL, NULL, NULL};
    return o;
}

/* Makes a context; options may be NULL. If it fails, *ctx is NULL or a context
 * on the CPU that holds the message. Destroy it in either case. */
SW_API sw_status sw_context_create(const sw_context_options *options,
                                   sw_context **ctx);

/* Frees a context, or ignores NULL. Destroy its plans and arrays first. */
SW_API void sw_context_destroy(sw_context *ctx);

/* The processor that was taken: "cpu" or "cuda:N". */
SW_API const char *sw_context_device(const sw_context *ctx);

/* Why the latest failed call failed; valid until the next failure. */
SW_API const char *sw_message(const sw_context *ctx);
/* Waits until all queued work is done, and reports any failure in it. */
SW_API sw_status sw_synchronize(sw_context *ctx);

/* The cudaStream_t on which work is queued; NULL on the CPU. */
SW_API void *sw_context_stream(const sw_context *ctx);
