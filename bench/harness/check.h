/* How a benchmark gives up. A wrong answer or a failed call ends the program with a message on
 * standard error, so no figure is ever printed for work that was not done. */
#ifndef BENCH_HARNESS_CHECK_H
#define BENCH_HARNESS_CHECK_H

#include <roost/status.h>

ROOST_BEGIN_DECLARATIONS

void fail(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

/* Zeroed memory for `count` items, to be given to free. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* A positive number from the command line. */
uint32_t parse_count(const char *text);

/* These two are inline so that they cost a timed loop no more than a client's own test would. */
static inline void check(bool holds, const char *complaint)
{
    if (!holds) {
        fail("%s", complaint);
    }
}

static inline void check_status(roost_status status)
{
    if (status != ROOST_OK) {
        fail("%s", roost_error_message());
    }
}

ROOST_END_DECLARATIONS

#endif
